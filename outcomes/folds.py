"""Folds that keep each group whole."""

import numpy as np

Split = tuple[np.ndarray, np.ndarray]
"""The rows to train on, and the rows held out."""


def grouped_folds(target: np.ndarray, groups: np.ndarray, folds: int, seed: int) -> list[Split]:
    """Random folds whose mean targets are nearly equal; fewer if there are fewer groups.

    Holding out a fold with a high mean lowers the mean that the model learns. Left to chance, that
    alone drags a pooled r to about -0.3 for 100 sessions, whatever the features.
    """
    members = np.unique(groups, return_inverse=True)[1]
    excess = np.bincount(members, target - target.mean())
    folds = min(folds, len(excess))
    drawn = np.random.default_rng(seed).permutation(len(excess))
    fold_of, totals = np.zeros(len(excess), dtype=int), np.zeros(folds)
    hands = np.split(drawn, range(len(drawn) % folds or folds, len(drawn), folds))
    for hand in hands:
        # The group furthest above the mean goes to the fold that is furthest below it.
        takers = np.argsort(totals, kind="stable")[: len(hand)]
        hand = hand[np.argsort(-excess[hand], kind="stable")]
        fold_of[hand] = takers
        totals[takers] += excess[hand]
    held = [fold_of[members] == fold for fold in range(folds)]
    return [(np.flatnonzero(~rows), np.flatnonzero(rows)) for rows in held]
