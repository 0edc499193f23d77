"""The networks that join a turn's words with its sound."""

import math

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModel

from ..schema.hub import locate

WIDTH, ATTENTION_HEADS = 256, 8
_CHUNK_SAMPLES, _SHORTEST_SAMPLES = 160_000, 1_600  # at 16 kHz
_FRAMES_PER_STATE, _MOST_STATES = 4, 400
_DROPOUT = 0.1


class AudioEncoder:
    """A frozen encoder of the wav2vec 2.0 family, WavLM and HuBERT included."""

    def __init__(self, name: str, layers: int | None = None) -> None:
        """The first `layers` hold the prosody; later ones turn to the words, and cost time."""
        self.model = AutoModel.from_pretrained(locate(name, "config.json"), dtype=torch.float32)
        self.model.encoder.layers = self.model.encoder.layers[:layers]
        self.model.config.num_hidden_layers = len(self.model.encoder.layers)
        self.model.eval().to("cuda" if torch.cuda.is_available() else "cpu")

    @torch.no_grad()
    def states(self, sound: np.ndarray) -> Tensor:
        """A row for each 80 ms, or more in a turn of over half a minute."""
        sound = (sound - sound.mean()) / (sound.std() + 1e-5)
        samples = torch.from_numpy(np.pad(sound, (0, max(_SHORTEST_SAMPLES - len(sound), 0))))
        chunks = samples.to(self.model.device).tensor_split(math.ceil(len(sound) / _CHUNK_SAMPLES))
        frames = torch.cat([self.model(chunk[None]).last_hidden_state[0] for chunk in chunks])
        count = min(math.ceil(len(frames) / _FRAMES_PER_STATE), _MOST_STATES)
        return nn.functional.adaptive_avg_pool1d(frames.T, count).T.half().cpu()


class FusionNetwork(nn.Module):
    """From each turn's token states and audio states, both of any length, to its logits."""

    def __init__(self, text_width: int, audio_width: int, labels: int) -> None:
        super().__init__()
        self.centre = nn.Buffer(torch.zeros(audio_width))
        self.spread = nn.Buffer(torch.ones(audio_width))
        self.audio = nn.Sequential(nn.Dropout(_DROPOUT), nn.Linear(audio_width, WIDTH))
        self.output = nn.Sequential(nn.Dropout(_DROPOUT), nn.Linear(WIDTH, labels))

    def standardise(self, sounds: list[Tensor]) -> None:
        """A few of an audio encoder's dimensions are far larger than the rest."""
        sample = torch.cat(sounds[:: len(sounds) // 1000 + 1]).float()
        self.centre[:], self.spread[:] = sample.mean(dim=0), sample.std(dim=0, correction=0) + 1e-4

    def hear(self, sounds: list[Tensor]) -> tuple[Tensor, Tensor]:
        states, real = _padded(sounds)
        return self.audio((states - self.centre) / self.spread), real


class AudioAlone(FusionNetwork):
    """Late fusion's classifier of the sound, whose probabilities are averaged with the words'."""

    def forward(self, words: list[Tensor], sounds: list[Tensor]) -> Tensor:
        audio, real = self.hear(sounds)
        return self.output(_mean(nn.functional.gelu(audio), real))


class CrossAttention(FusionNetwork):
    """Each token asks the sound how it was said, then passes a feed-forward block."""

    def __init__(self, text_width: int, audio_width: int, labels: int) -> None:
        super().__init__(text_width, audio_width, labels)
        self.text = nn.Sequential(nn.LayerNorm(text_width), nn.Linear(text_width, WIDTH))
        self.attention = nn.MultiheadAttention(WIDTH, ATTENTION_HEADS, _DROPOUT, batch_first=True)
        self.feed_forward = nn.Sequential(
            nn.Linear(WIDTH, 2 * WIDTH), nn.GELU(), nn.Linear(2 * WIDTH, WIDTH)
        )
        self.attended_norm, self.fused_norm = nn.LayerNorm(WIDTH), nn.LayerNorm(WIDTH)

    def forward(self, words: list[Tensor], sounds: list[Tensor]) -> Tensor:
        (tokens, spoken), (audio, real) = _padded(words), self.hear(sounds)
        text = self.text(tokens)
        heard, _ = self.attention(text, audio, audio, key_padding_mask=~real, need_weights=False)
        attended = self.attended_norm(text + heard)
        return self.output(_mean(self.fused_norm(attended + self.feed_forward(attended)), spoken))


NETWORKS: dict[str, type[FusionNetwork]] = {
    "late-fusion": AudioAlone,
    "cross-attention": CrossAttention,
}


def _padded(rows: list[Tensor]) -> tuple[Tensor, Tensor]:
    """The batch, and which of its places are not padding."""
    batch = pad_sequence(rows, batch_first=True).float()
    return batch, torch.arange(batch.shape[1]) < torch.tensor(list(map(len, rows)))[:, None]


def _mean(states: Tensor, real: Tensor) -> Tensor:
    return (states * real[..., None]).sum(dim=1) / real.sum(dim=1, keepdim=True)
