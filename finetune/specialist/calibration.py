"""Turning held-out logits into honest probabilities and decision thresholds."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.metrics import precision_recall_curve

from ...schema.specialist import Head
from ...specialists.model import calibrated


def calibrate(head: Head, logits: np.ndarray, truth: np.ndarray, balance: float) -> Head:
    """`head` with its scales, shifts and thresholds fitted to these held-out examples."""
    if not len(truth):
        return head
    if head.multi_label:
        fits = [_fit_label(head, logits[:, [i]], truth[:, [i]]) for i in range(len(head.labels))]
        scale, shift, thresholds = map(list, zip(*fits, strict=True))
    else:
        temperature, *shift = _fit_scaling(head, logits, truth)
        scale = [temperature] * len(shift)
        thresholds = (((truth.sum(axis=0) + 1) / len(truth)) ** balance).tolist()
    return head.model_copy(update={"scale": scale, "shift": shift, "thresholds": thresholds})


def _fit_scaling(head: Head, logits: np.ndarray, truth: np.ndarray) -> list[float]:
    """One scale and each label's shift, drawn gently to 1 and 0 in case examples are few."""
    start = np.array([1.0] + [0.0] * truth.shape[1])

    def cost(values: np.ndarray) -> float:
        trial = head.model_copy(update={"scale": [values[0]], "shift": list(values[1:])})
        chance = calibrated(trial, logits).clip(1e-9, 1 - 1e-9)
        fit = truth * np.log(chance) + head.multi_label * (1 - truth) * np.log1p(-chance)
        return 0.5 * np.sum((values - start) ** 2) - fit.sum()

    bounds = [(0.05, None)] + [(None, None)] * truth.shape[1]
    return minimize(cost, start, bounds=bounds).x.tolist()


def _fit_label(head: Head, logits: np.ndarray, truth: np.ndarray) -> tuple[float, float, float]:
    """Platt scaling, and the threshold with the best F1."""
    scale, shift = _fit_scaling(head, logits, truth)
    best = 0.0
    if truth.any():
        precision, recall, cuts = precision_recall_curve(truth[:, 0], logits[:, 0])
        f1 = precision * recall / np.maximum(precision + recall, 1e-9)
        # The middle of the near-best cuts carries over to new text better than the single best.
        best = np.median(cuts[f1[:-1] >= 0.97 * f1.max()])
    return scale, shift, float(np.clip(expit(best * scale + shift), 0.1, 0.9))
