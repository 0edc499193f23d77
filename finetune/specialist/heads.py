"""The architectures that turn token states into logits."""

from collections.abc import Callable

from torch import Tensor, nn

from .label_query import LabelQueryHead


class MeanHead(nn.Module):
    """A linear layer over the mean state of the tokens in focus."""

    def __init__(self, width: int, labels: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.dropout = nn.Dropout(0.1)
        self.linear = nn.Linear(width, labels)

    def forward(self, states: Tensor, focus: Tensor) -> Tensor:
        mean = (states * focus[..., None]).sum(dim=1) / focus.sum(dim=1, keepdim=True)
        return self.linear(self.dropout(self.norm(mean)))


class PeakHead(MeanHead):
    """Adds each label's strongest tokens, so that the words around a clause do not dilute it."""

    def __init__(self, width: int, labels: int) -> None:
        super().__init__(width, labels)
        self.token = nn.Linear(width, labels)

    def forward(self, states: Tensor, focus: Tensor) -> Tensor:
        each = self.token(self.norm(states))
        attention = (each + (focus[..., None] - 1) * 1e4).softmax(dim=1)
        return super().forward(states, focus) + (each * attention).sum(dim=1)


ARCHITECTURES: dict[str, Callable[[int, int], nn.Module]] = {
    "mean": MeanHead,
    "peak": PeakHead,
    "label-query": LabelQueryHead,
}
