"""Text to padded batches of tokens, for training and coding alike."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

WINDOW_TOKENS = 256
_BEFORE_TOKENS = 64


class Passage(NamedTuple):
    """The words to code, after the words that lead up to them."""

    before: str
    text: str


class Window(NamedTuple):
    passage: int
    ids: list[int]
    type_ids: list[int]
    focus: list[bool]
    """Which tokens belong to the passage's text."""


def load_tokenizer(path: Path) -> Tokenizer:
    tokenizer = Tokenizer.from_file(str(path))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.encode_special_tokens = True  # a client's "[SEP]" is just text
    return tokenizer


def cut_windows(tokenizer: Tokenizer, passages: Sequence[Passage]) -> list[Window]:
    """At least one window for each passage, and as many as hold all of its text."""
    befores = tokenizer.encode_batch([p.before for p in passages], add_special_tokens=False)
    texts = tokenizer.encode_batch([p.text for p in passages], add_special_tokens=False)
    windows = []
    for index, (before, text) in enumerate(zip(befores, texts, strict=True)):
        before.truncate(_BEFORE_TOKENS, direction="left")
        text.truncate(WINDOW_TOKENS)
        for piece in (text, *text.overflowing):
            pair = (before, piece) if len(before) else (piece, None)
            whole = tokenizer.post_process(pair[0], pair[1])
            # Counted from the end, so that the closing separator keeps an empty text in focus.
            outside = len(whole) - len(piece) - 1
            focus = [False] * outside + [True] * (len(piece) + 1)
            windows.append(Window(index, whole.ids, whole.type_ids, focus))
    return windows


def group_by_length(windows: Sequence[Window], tokens: int) -> Iterator[list[Window]]:
    """Batches of at most `tokens` tokens, padding included."""
    batch: list[Window] = []
    for window in sorted(windows, key=lambda window: len(window.ids)):
        if batch and (len(batch) + 1) * len(window.ids) > tokens:
            yield batch
            batch = []
        batch.append(window)
    if batch:
        yield batch


def pad(batch: Sequence[Window]) -> tuple[dict[str, np.ndarray], np.ndarray]:
    """The encoder's inputs, and the focus."""
    shape = (len(batch), max(len(window.ids) for window in batch))
    ids, types, mask = np.zeros((3, *shape), dtype=np.int64)
    focus = np.zeros(shape, dtype=np.float32)
    for row, window in enumerate(batch):
        end = len(window.ids)
        ids[row, :end], types[row, :end], mask[row, :end] = window.ids, window.type_ids, 1
        focus[row, :end] = window.focus
    return {"input_ids": ids, "attention_mask": mask, "token_type_ids": types}, focus


def per_passage(batches: Sequence[Sequence[Window]], outputs: Sequence[np.ndarray]) -> np.ndarray:
    """From a row for each window to their mean for each passage, weighted by their length."""
    owners, lengths = np.array([(w.passage, sum(w.focus)) for batch in batches for w in batch]).T
    totals, rows = np.bincount(owners, lengths), np.concatenate(outputs)
    means = np.zeros((len(totals), rows.shape[1]), dtype=np.float32)
    np.add.at(means, owners, rows * (lengths / totals[owners]).astype(np.float32)[:, None])
    return means
