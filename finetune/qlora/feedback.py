"""Targets for the task "report". Written feedback is stored by turn and kind, with no speech."""

from functools import cache

from ...report import citations
from ...schema.base import Record
from ...schema.narrative import SECTIONS, Claim, Evidence, EvidenceKind, Narrative
from ...schema.report import Report
from ...serialize import report_task
from .lessons import Exchange, Origin
from .written import read_records


class Point(Record):
    turn: int | None = None
    kind: EvidenceKind
    detail: str | None = None
    text: str
    rewording: str | None = None


class Feedback(Record):
    session_id: str
    fingerprint: str
    summary: list[Point] = []
    strengths: list[Point] = []
    growth: list[Point] = []
    alliance: list[Point] = []
    risk: list[Point] = []
    questions: list[Point] = []

    def bears_out(self, flagged_turn: int | None) -> bool:
        """Whether its writer, who read the whole session, saw a risk at or beside that turn."""
        seen = (point.turn for point in self.risk if point.turn is not None)
        return flagged_turn is None or any(abs(turn - flagged_turn) <= 2 for turn in seen)


@cache
def written_feedback() -> dict[str, Feedback]:
    """By the session's fingerprint."""
    sessions = map(Feedback.model_validate, read_records("feedback"))
    return {feedback.fingerprint: feedback for feedback in sessions}


def with_feedback(report: Report, feedback: Feedback) -> Report:
    """`report` with this narrative, and with the evidence for it that the specialists missed."""
    evidence = [item.model_copy() for item in report.evidence]
    cited = {
        section: [(point, _find_or_add(point, evidence)) for point in getattr(feedback, section)]
        for section in SECTIONS
    }
    for number, item in enumerate(evidence, 1):
        item.id = f"E{number}"
    narrative = Narrative()
    for section, points in cited.items():
        claims = [
            Claim(text=point.text, turns=item.turns, evidence=[item.id], rewording=point.rewording)
            for point, item in points
        ]
        setattr(narrative, section, claims)
    return report.model_copy(update={"evidence": evidence, "narrative": narrative})


def _find_or_add(point: Point, evidence: list[Evidence]) -> Evidence:
    """An addition stands with its own kind, so that its number does not give the answer away."""
    turns = [] if point.turn is None else [point.turn]
    alike = [item for item in evidence if item.kind == point.kind]
    for item in alike:
        if item.turns[:1] == turns and (turns or item.detail == point.detail):
            return item
    added = Evidence(id="", kind=point.kind, turns=turns, source="feedback", detail=point.detail)
    evidence.insert(evidence.index(alike[0]) if alike else len(evidence) // 2, added)
    return added


def report_lesson(report: Report, origin: Origin) -> Exchange | None:
    """The report's narrative as a target: only the claims that serving would let through."""
    narrative = citations.check(report.narrative, report)
    narrative.growth = [claim for claim in narrative.growth if claim.rewording]
    if not citations.claims_of(narrative):
        return None
    shown, answer = report_task.lesson(report, narrative)
    return Exchange(
        origin=origin,
        name=report.session_id,
        session_id=report.session_id,
        client_id=report.session.client_id,
        instruction=report_task.INSTRUCTION,
        input=shown.text,
        output=answer,
    )
