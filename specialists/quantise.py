"""The encoders' number format: signed bytes, with one scale for each row or column."""

import numpy as np


def quantise(weight: np.ndarray, axis: int, largest: int = 127) -> tuple[np.ndarray, np.ndarray]:
    """Codes and scales whose product is close to `weight`. Values along `axis` share a scale."""
    scales = np.maximum(np.abs(weight).max(axis=axis, keepdims=True), 1e-12) / np.float32(largest)
    return np.rint(weight / scales).astype(np.int8, order="C"), scales


def pack(weight: np.ndarray, *, is_embedding: bool) -> tuple[np.ndarray, np.ndarray]:
    """The codes and scales of a torch layer's weight, laid out as the graph takes them."""
    codes, scales = quantise(weight, axis=1)
    return (codes, scales) if is_embedding else (np.ascontiguousarray(codes.T), scales[:, 0])
