"""SHAP values for any model, by sampling orders of the features (Štrumbelj and Kononenko, 2014)."""

from collections.abc import Callable

import numpy as np

_REFERENCES = 48


def shap_values(
    predict: Callable[[np.ndarray], np.ndarray], rows: np.ndarray, training: np.ndarray, seed: int
) -> np.ndarray:
    """Each feature's part in each row's prediction.

    From a training row, features take the explained row's values one at a time, in a random order,
    and each is credited with the step that it causes. So a row's values add up to its prediction
    less the mean prediction for those training rows.
    """
    chance = np.random.default_rng(seed)
    count, width = rows.shape
    references = chance.permutation(training)[:_REFERENCES]
    values = np.zeros(rows.shape)
    for reference in references:
        ranks = chance.permutation(width)
        switched = ranks < np.arange(width + 1)[:, None]
        paths = np.where(switched, rows[:, None, :], reference)
        values += np.diff(predict(paths.reshape(-1, width)).reshape(count, -1))[:, ranks]
    return values / len(references)
