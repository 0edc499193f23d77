"""nBERT's label-query attention: each label looks for its own evidence among the tokens."""

import torch
from torch import Tensor, nn

_KEY_WIDTH = 64


class LabelQueryHead(nn.Module):
    """softmax(Q K' / sqrt(d)) V, with a learned query for each label (equations 18 to 20).

    What a label finds is added to the sentence's mean state, and scored by that label's weights.
    """

    def __init__(self, width: int, labels: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.dropout = nn.Dropout(0.1)
        self.embeddings = nn.Parameter(torch.randn(labels, width))
        self.query = nn.Linear(width, _KEY_WIDTH, bias=False)
        self.key = nn.Linear(width, _KEY_WIDTH, bias=False)
        self.value = nn.Linear(width, width, bias=False)
        self.linear = nn.Linear(width, labels)

    def forward(self, states: Tensor, focus: Tensor) -> Tensor:
        states, focus = self.norm(states), focus[:, None, :]
        scores = self.query(self.embeddings) @ self.key(states).mT / _KEY_WIDTH**0.5
        attention = (scores + (focus - 1) * 1e4).softmax(dim=-1)  # sentences, labels, tokens
        mean = focus @ states / focus.sum(dim=-1, keepdim=True)
        enriched = self.dropout(mean + self.value(attention @ states))
        return (enriched * self.linear.weight).sum(dim=-1) + self.linear.bias
