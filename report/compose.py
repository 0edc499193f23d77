"""The narrative that is composed from the evidence when no language model writes one."""

from collections.abc import Iterable, Iterator, Sequence

from ..schema.labels import Role
from ..schema.narrative import Claim, Evidence, Narrative
from ..schema.narrative import EvidenceKind as Kind
from ..schema.report import Report
from .numbers import count, percent
from .phrases import Wording, phrasebook, reflect

# What matters most comes first.
_STRENGTHS = (
    Kind.ASSESSMENT, Kind.REPAIR, Kind.REFLECTION, Kind.AFFIRMATION, Kind.OPEN_QUESTION,
    Kind.AUTONOMY, Kind.EMPATHY, Kind.COLLABORATION, Kind.GOAL, Kind.ELEMENT,
)  # fmt: skip
_GROWTH = (
    Kind.UNASSESSED_ALERT, Kind.CONDUCT, Kind.CONFRONTATION, Kind.RUPTURE, Kind.ADVICE,
    Kind.MISSED_DISTRESS, Kind.MISSED_CHANGE_TALK, Kind.CLOSED_QUESTIONS, Kind.LONG_INPUT,
    Kind.MISSING_ELEMENT, Kind.STACKED_QUESTIONS,
)  # fmt: skip
_ALLIANCE = (Kind.RUPTURE, Kind.REPAIR, Kind.EMPATHY, Kind.COLLABORATION, Kind.GOAL)
_RISK = (Kind.UNASSESSED_ALERT, Kind.ALERT, Kind.CONDUCT, Kind.CONCERN, Kind.INCONGRUENCE)
_QUESTIONS = (*_RISK, *_GROWTH, Kind.CHANGE_TALK, Kind.SUSTAIN_TALK)
_POINTS = 3


def compose(report: Report) -> Narrative:
    """Reads `report.evidence`."""
    evidence = report.evidence
    unrepaired = [item for item in evidence if not (item.kind == Kind.RUPTURE and item.turns[1:])]
    growth = _pick(unrepaired, _GROWTH, _POINTS)
    strengths = _pick(evidence, _strength_order(report), _POINTS)
    unused = [item for item in evidence if item not in growth and item not in strengths]
    return Narrative(
        summary=list(_summary(report)),
        strengths=[_claim(item) for item in strengths],
        growth=[_claim(item, rewording=_rewording(item, report)) for item in growth],
        alliance=[_claim(item) for item in _pick(unused, _ALLIANCE, 2, taken=strengths)],
        risk=[_claim(item) for item in _pick(evidence, _RISK, len(_RISK))],
        questions=[
            _claim(item, question)
            for item in _pick(unrepaired, _QUESTIONS, _POINTS)
            if (question := _wording(item).question)
        ],
    )


def _strength_order(report: Report) -> Sequence[Kind]:
    """MI's elements are the general skills again; another manual's are its heart."""
    if report.fidelity.manual == "mi":
        return _STRENGTHS
    return (*_STRENGTHS[:2], Kind.ELEMENT, *_STRENGTHS[2:])


def _pick(
    evidence: Sequence[Evidence], kinds: Iterable[Kind], limit: int, taken: Sequence[Evidence] = ()
) -> list[Evidence]:
    """The best piece of each kind, never two about the same turn."""
    used = {item.turns[0] for item in taken if item.turns}
    picked: list[Evidence] = []
    for kind in dict.fromkeys(kinds):
        fresh = (item for item in evidence if item.kind == kind and used.isdisjoint(item.turns[:2]))
        if best := next(fresh, None):
            picked.append(best)
            used.update(best.turns[:2])
    return picked[:limit]


def _wording(evidence: Evidence) -> Wording:
    return phrasebook().evidence[Kind(evidence.kind)]


def _claim(evidence: Evidence, text: str | None = None, rewording: str | None = None) -> Claim:
    if text is None:
        wording = _wording(evidence)
        template = wording.followed if evidence.turns[1:] and wording.followed else wording.text
        if evidence.kind == Kind.CONCERN and not (evidence.turns or evidence.quote):
            template = "The session's records point to {detail}. Check them, and ask about it."
        text = template.format(detail=evidence.detail)
    return Claim(text=text, turns=evidence.turns, evidence=[evidence.id], rewording=rewording)


def _rewording(evidence: Evidence, report: Report) -> str | None:
    if evidence.kind == Kind.UNASSESSED_ALERT:
        risks = phrasebook().risks.values()
        return next(risk.ask for risk in risks if risk.name == evidence.detail)
    if evidence.kind == Kind.MISSING_ELEMENT:
        return next(one.example for one in report.fidelity.elements if one.name == evidence.detail)
    wording = _wording(evidence)
    if wording.after_reflection and (heard := reflect(_client_words(evidence, report))):
        return f"{heard} {wording.after_reflection}"
    return wording.rewording


def _client_words(evidence: Evidence, report: Report) -> str:
    """What the therapist was answering."""
    if evidence.role is Role.CLIENT:
        return evidence.quote or ""
    before = report.turns[max(evidence.turns[0] - 1, 0)]
    return before.sentences[-1].text if before.role is Role.CLIENT and before.sentences else ""


def _summary(report: Report) -> Iterator[Claim]:
    evidence = report.evidence
    for item in _pick(evidence, [Kind.UNASSESSED_ALERT], 1):
        yield _claim(item, f"First, a disclosure of {item.detail} has not been assessed.")
    if balance := _balance(report):
        yield Claim(text=balance)
    for item in _pick(evidence, [Kind.RUPTURE, Kind.CHANGE_TALK, Kind.SUSTAIN_TALK], 2):
        yield _claim(item, _strain(item) if item.kind == Kind.RUPTURE else None)
    surest = {item.kind: item for item in reversed(evidence) if item.built_in is None}
    for item in sorted(surest.values(), key=lambda item: -(item.confidence or 0))[:_POINTS]:
        task, _, label = item.kind.partition(":")
        yield _claim(item, f"Your own {task} specialist marks this turn as {label}.")


def _strain(rupture: Evidence) -> str:
    outcome = "is addressed" if rupture.turns[1:] else "is left unrepaired"
    return f"The client {rupture.detail}, and the strain {outcome}."


def _balance(report: Report) -> str | None:
    counts = report.fidelity.counts
    if counts is None:
        return None
    questions = counts.open_questions + counts.closed_questions
    opened = f" ({counts.open_questions} open)" if questions else ""
    return (
        f"The therapist spoke {percent(counts.talk_share)} of the words, with "
        f"{count(counts.reflections, 'reflection')}, {count(questions, 'question')}{opened} "
        f"and {count(counts.inputs, 'sentence')} of information or advice."
    )
