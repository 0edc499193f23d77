"""A session's fidelity to a manual: alpha, coverage, and the score that joins them."""

from collections.abc import Sequence

import numpy as np

from ..schema.fidelity import Band, Fidelity
from ..schema.labels import Skill
from ..schema.session import Turn
from ..schema.settings import Rules
from .counts import count_behaviours, is_too_short
from .manuals import BUNDLED, Manual, bundled_manual
from .matching import Embed, Matcher, chunks, direction
from .mi_score import bundled_calibration, mi_features

# The least score for "partial", and for "close".
_BANDS = {"calibrated": (0.35, 0.65), "coverage": (0.4, 0.75), "alpha": (0.3, 0.5)}


class FidelityScorer:
    """With no manual, sessions are described against the closer bundled one, and not scored."""

    def __init__(self, embed: Embed, manual: Manual | None, rules: Rules = "default") -> None:
        self._embed = embed
        self._manual = manual
        self._rules = rules
        manuals = [manual] if manual else map(bundled_manual, BUNDLED)
        self._matchers = [Matcher(embed, one) for one in manuals]

    def score(self, turns: Sequence[Turn]) -> Fidelity:
        return self.measure(turns)[0]

    def measure(self, turns: Sequence[Turn]) -> tuple[Fidelity, dict[str, float]]:
        """The result, and the features behind it where the score is the calibrated one."""
        passages = self._embed(chunks(" ".join(turn.text for turn in turns)))
        counts = count_behaviours(turns)
        if counts is None or not len(passages):
            name = self._manual.name if self._manual else None
            return Fidelity(manual=name, unscored="no_therapist"), {}
        session = direction(passages)
        matcher = max(self._matchers, key=lambda one: float(one.vector @ session))
        elements = matcher.match(turns)
        fidelity = Fidelity(
            alpha=round(float(matcher.vector @ session), 3),
            manual=matcher.manual.name,
            coverage=round(float(np.mean([bool(element.turns) for element in elements])), 3),
            elements=elements,
            counts=counts,
        )
        features: dict[str, float] = {}
        if self._manual is None:
            fidelity.unscored = "no_manual"
        elif is_too_short(turns):
            fidelity.unscored = "too_short"
        elif self._rules == "paper":
            fidelity.basis, fidelity.score = "alpha", max(fidelity.alpha or 0.0, 0.0)
        elif self._manual == bundled_manual("mi"):
            skilled = [
                found
                for found, asked in zip(elements, matcher.manual.elements, strict=True)
                if set(asked.shown_by) <= set(Skill)
            ]
            features = mi_features(turns, skilled, passages @ matcher.vector)
            fidelity.basis, fidelity.score = "calibrated", bundled_calibration().score(features)
        else:
            fidelity.basis, fidelity.score = "coverage", fidelity.coverage
        fidelity.band = band(fidelity)
        return fidelity, features


def band(fidelity: Fidelity) -> Band | None:
    if fidelity.score is None or fidelity.basis is None:
        return None
    partial, close = _BANDS[fidelity.basis]
    if fidelity.score >= close:
        return "close"
    return "partial" if fidelity.score >= partial else "deviation"
