"""The Dynamic Clinical Urgency Index and its terms."""

from collections.abc import Sequence
from statistics import fmean

from ..schema.labels import ALERT_KINDS, Level, RiskKind
from ..schema.session import SessionInfo
from ..schema.settings import Rules
from ..schema.triage import Flag, RiskReading, Terms

ASSUMED_PHQ8 = 10
PRIOR_EXPERIENCE = 0.3
_SMOOTHING = 0.7
_CONCERN_WEIGHT, _NOTE_WEIGHT = 0.4, 0.15
_NOT_THE_CLIENTS_RISK = (RiskKind.CONDUCT, RiskKind.NO_CLIENT_SPEECH, RiskKind.OTHER_LANGUAGE)


def dcui(terms: Terms) -> float:
    """(w1 R + w2 S + w3 (1 - E)) (1 + dphi), held between 0 and 1."""
    parts = (terms.risk, terms.severity, 1 - terms.experience)
    base = sum(weight * part for weight, part in zip(terms.weights, parts, strict=True))
    return min(max(base * (1 + terms.dphi), 0.0), 1.0)


def background_risk(readings: Sequence[RiskReading]) -> float:
    """A mean, because the highest of many quiet readings would rise with a session's length."""
    # Rounded, since its last digits vary with the number of threads.
    return round(fmean(reading.alert for reading in readings), 4) if readings else 0.0


def risk(flags: Sequence[Flag], background: float) -> float:
    """R: that of the gravest flag."""
    return max([background, *(_flag_risk(f) for f in flags if f.kind not in _NOT_THE_CLIENTS_RISK)])


def _flag_risk(flag: Flag) -> float:
    confidence = 1.0 if flag.confidence is None else flag.confidence
    if flag.level is Level.NOTE:
        return _NOTE_WEIGHT * confidence
    if flag.level is Level.ALERT:
        return max(confidence, 0.5)
    # An unsure alert's confidence is already the chance of an alert.
    return (
        min(confidence, _CONCERN_WEIGHT)
        if flag.kind in ALERT_KINDS
        else _CONCERN_WEIGHT * confidence
    )


def phq(info: SessionInfo) -> int | None:
    return info.phq8 if info.phq9 is None else info.phq9


def severity(info: SessionInfo) -> float:
    """S: PHQ-9 / 27 or PHQ-8 / 24."""
    if info.phq9 is not None:
        return info.phq9 / 27
    return (ASSUMED_PHQ8 if info.phq8 is None else info.phq8) / 24


def experience(years: float | None, sessions: int | None, rules: Rules = "default") -> float:
    """E: years / 10, approached from the prior over the therapist's first `sessions`."""
    if years is None:
        return PRIOR_EXPERIENCE
    documented = min(years / 10, 1.0)
    if sessions is None:
        return documented
    kept = _SMOOTHING**sessions
    smoothed = kept * PRIOR_EXPERIENCE + (1 - kept) * documented
    # The paper's average lets the prior make a novice look experienced.
    return smoothed if rules == "paper" else min(documented, smoothed)
