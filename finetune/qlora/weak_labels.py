"""Labels for turns that nobody coded, from what the rules and specialists found."""

from ...schema.adapter import Question
from ...schema.labels import Level
from ...schema.moments import SURE
from ...schema.report import Report
from .examples import TECHNIQUES
from .feedback import Feedback


def weak_labels(report: Report, feedback: Feedback | None = None) -> list[dict[Question, str]]:
    """For each turn. A doubtful code, a disputed flag or an unscreened session teaches nothing."""
    labels: list[dict[Question, str]] = [
        {
            question: code.label
            for question in TECHNIQUES
            if (code := turn.codes.get(question)) and code.confidence >= SURE
        }
        for turn in report.turns
    ]
    if report.triage.screened:
        alliance, risk = _alliance(report), _risk(report)
        for at, found in enumerate(labels):
            found["alliance"], found["risk"] = alliance.get(at, "neutral"), risk.get(at, "none")
            if feedback and feedback.bears_out(at) != (at in risk):
                del found["risk"]
    return labels


def _alliance(report: Report) -> dict[int, str]:
    labels = {}
    for marker, moments in report.alliance.markers.items():
        label = "empathy" if marker == "empathy" else "collaboration"
        labels |= {moment.turn: label for moment in moments}
    for rupture in report.alliance.ruptures:
        labels |= dict.fromkeys(rupture.turns, "rupture")
        if rupture.repair:
            labels[rupture.repair.turn] = "repair"
    return labels


def _risk(report: Report) -> dict[int, str]:
    return {
        flag.turn: flag.level.value
        for flag in sorted(report.triage.flags, key=lambda flag: flag.level.rank)
        if flag.turn is not None and flag.level is not Level.NOTE
    }
