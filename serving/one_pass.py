"""vLLM's way to score all the markers of a window in one pass, in process or over HTTP."""

from typing import Any

import numpy as np

from ..schema.prompts import Scores, Window

_UNSCORED = -1


def scoring_request(window: Window) -> tuple[list[int], dict[str, Any]]:
    """The prompt and its sampling parameters: a row of candidates for each position."""
    first, last = window.markers[0].position, window.markers[-1].position
    width = max(len(marker.label_ids) for marker in window.markers)
    rows = [[_UNSCORED] * width for _ in range(first, last + 1)]
    for marker in window.markers:
        rows[marker.position - first][: len(marker.label_ids)] = marker.label_ids
    parameters = {
        "max_tokens": 1,
        "temperature": 0,
        "detokenize": False,
        "prompt_logprob_start": first,
        "prompt_logprob_token_ids": rows,
    }
    # vLLM does not score a prompt's last position, so any token must follow the last marker.
    return [*window.ids[: last + 1], window.ids[last]], parameters


def marker_scores(window: Window, rows: np.ndarray) -> Scores:
    first = window.markers[0].position
    return [
        rows[marker.position - first, : len(marker.label_ids)].tolist() for marker in window.markers
    ]
