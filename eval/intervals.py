"""95% intervals. Turns of one session or client are not independent, so groups are resampled."""

from collections.abc import Callable, Hashable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from ..report.numbers import Estimate, known

RESAMPLES = 2000
_PERCENTILES = (2.5, 97.5)
_SEED = 0


def bootstrap(
    statistic: Callable[..., ArrayLike],
    *columns: ArrayLike,
    groups: Sequence[Hashable] | None = None,
    resamples: int = RESAMPLES,
) -> Estimate:
    """`statistic(*columns)`, with an interval from resampling whole groups (by default, rows).

    Resamples on which it is NaN are left out. A single group has no interval.
    """
    arrays = [np.asarray(column) for column in columns]
    members = rows_by_group(range(len(arrays[0])) if groups is None else groups)
    replicates = []
    for drawn in _draws(len(members), resamples):
        rows = np.concatenate([members[group] for group in drawn])
        replicates.append(statistic(*(array[rows] for array in arrays)))
    return _estimate(statistic(*arrays), replicates)


def bootstrap_totals(statistic: Callable[[np.ndarray], ArrayLike], tallies: np.ndarray) -> Estimate:
    """The same, far faster, for a statistic of a sum, such as a confusion matrix.

    `tallies` has each group's counts along its first axis; `statistic` must take a stack of sums.
    """
    size = len(tallies)
    times = [np.bincount(drawn, minlength=size) for drawn in _draws(size, RESAMPLES)]
    replicates = statistic(np.tensordot(np.array(times, dtype=float), tallies, 1)) if times else []
    return _estimate(statistic(tallies.sum(axis=0)), replicates)


def exact_binomial(hits: int, trials: int) -> Estimate:
    """A share of independent trials, with Clopper and Pearson's interval."""
    from scipy.stats import binomtest

    if not trials:
        return Estimate(None)
    low, high = binomtest(hits, trials).proportion_ci()
    return Estimate(hits / trials, float(low), float(high))


def rows_by_group(groups: Sequence[Hashable]) -> list[np.ndarray]:
    """The row numbers of each group, in the order of first appearance."""
    members: dict[Hashable, list[int]] = {}
    for row, group in enumerate(groups):
        members.setdefault(group, []).append(row)
    return [np.array(rows) for rows in members.values()]


def _draws(size: int, resamples: int) -> np.ndarray:
    if size < 2:
        return np.zeros((0, size), dtype=int)
    return np.random.default_rng(_SEED).integers(size, size=(resamples, size))


def _estimate(value: ArrayLike, replicates: ArrayLike) -> Estimate:
    point = known(float(np.asarray(value)))
    replicates = np.asarray(replicates, dtype=float)
    replicates = replicates[np.isfinite(replicates)]
    if point is None or not len(replicates):
        return Estimate(point)
    return Estimate(point, *np.percentile(replicates, _PERCENTILES).tolist())
