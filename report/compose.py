"""The narrative that is composed from the evidence when no language model writes one."""

from collections.abc import Iterable, Iterator, Sequence

from ..schema.labels import Role
from ..schema.moments import is_run_on
from ..schema.narrative import Claim, Evidence, Narrative
from ..schema.narrative import EvidenceKind as Kind
from ..schema.report import Report
from .numbers import count, percent
from .phrases import manual_title, phrasebook, wording_of
from .reflecting import reflect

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
_QUESTIONS = tuple(dict.fromkeys((*_RISK, *_GROWTH, Kind.CHANGE_TALK, Kind.SUSTAIN_TALK)))
_HARMFUL = (Kind.CONDUCT, Kind.CONFRONTATION)
_ONE_SIDED_FROM = 0.88
_GOING_FURTHER = (Kind.REFLECTION, Kind.OPEN_QUESTION)
_RESEMBLES = {"close": "is close to", "partial": "is partly that of", "deviation": "departs from"}
_POINTS = 3


def compose(report: Report) -> Narrative:
    """Reads `report.evidence`."""
    evidence = report.evidence
    unrepaired = [item for item in evidence if not (item.kind == Kind.RUPTURE and item.turns[1:])]
    # A second missing element is worth raising only where the session fell short.
    second = () if report.fidelity.band == "close" else (Kind.MISSING_ELEMENT,)
    growth = _pick(unrepaired, _GROWTH + second, _POINTS)
    strengths = _strengths(report, growth)
    is_troubled = report.triage.alerts or report.fidelity.band == "deviation"
    to_ask_about = _QUESTIONS if is_troubled else _QUESTIONS + _GOING_FURTHER
    unused = [item for item in evidence if item not in growth and item not in strengths]
    return Narrative(
        summary=list(_summary(report)),
        strengths=[_claim(item) for item in strengths],
        growth=[_claim(item, rewording=_rewording(item, report)) for item in growth],
        alliance=[_remark(item) for item in _pick(unused, _ALLIANCE, 2, taken=strengths)],
        risk=[_claim(item) for item in _pick(evidence, _RISK, len(_RISK))],
        questions=[
            _claim(item, question)
            for item in _pick(unrepaired, to_ask_about, _POINTS)
            if (question := wording_of(item).question)
        ],
    )


def _strengths(report: Report, growth: Sequence[Evidence]) -> list[Evidence]:
    """Most of MI's elements are the general skills again; another manual's are its heart."""
    if report.fidelity.manual != "mi":
        order = (*_STRENGTHS[:2], Kind.ELEMENT, Kind.ELEMENT, *_STRENGTHS[2:])
        return _pick(report.evidence, order, _POINTS, taken=growth)
    distinct = phrasebook().evidence[Kind.ELEMENT].details
    evidence = [
        one for one in report.evidence if one.kind != Kind.ELEMENT or one.detail in distinct
    ]
    return _pick(evidence, _STRENGTHS, _POINTS, taken=growth)


def _pick(
    evidence: Sequence[Evidence], kinds: Iterable[Kind], limit: int, taken: Sequence[Evidence] = ()
) -> list[Evidence]:
    """The best piece for each mention of a kind, never two about the same turn."""
    used = {item.turns[0] for item in taken if item.turns}
    picked: list[Evidence] = []
    for kind in kinds:
        for item in evidence:
            if item.kind == kind and item not in picked and used.isdisjoint(item.turns[:2]):
                picked.append(item)
                used.update(item.turns[:2])
                break
    return picked[:limit]


def _claim(evidence: Evidence, text: str | None = None, rewording: str | None = None) -> Claim:
    if text is None:
        wording = wording_of(evidence)
        text = wording.followed if evidence.turns[1:] and wording.followed else wording.text
        if evidence.kind == Kind.CONCERN and not (evidence.turns or evidence.quote):
            text = "The session's records point to {detail}. Check them, and ask about it."
    return Claim(
        text=text.replace("{detail}", evidence.detail or ""),
        turns=evidence.turns,
        evidence=[evidence.id],
        rewording=rewording,
    )


def _rewording(evidence: Evidence, report: Report) -> str | None:
    if evidence.kind == Kind.UNASSESSED_ALERT:
        risks = phrasebook().risks.values()
        return next(risk.ask for risk in risks if risk.name == evidence.detail)
    wording = wording_of(evidence)
    heard = next(filter(None, map(reflect, _client_words(evidence, report))), None)
    if heard and wording.after_reflection:
        return f"{heard} {wording.after_reflection}"
    if evidence.kind == Kind.MISSING_ELEMENT:
        return next(one.example for one in report.fidelity.elements if one.name == evidence.detail)
    return wording.rewording


def _client_words(evidence: Evidence, report: Report) -> list[str]:
    """What the therapist was answering, the latest sentence first."""
    if not evidence.turns:
        return []
    at = evidence.turns[0]
    if report.turns[at].role is Role.CLIENT:
        return [evidence.quote or ""]
    before = report.turns[max(at - 1, 0)]
    is_flagged = any(flag.turn == before.id for flag in report.triage.flags)
    if before.role is not Role.CLIENT or is_flagged:
        return []
    return [sentence.text for sentence in reversed(before.sentences)]


def _summary(report: Report) -> Iterator[Claim]:
    evidence = report.evidence
    for item in _pick(evidence, [Kind.UNASSESSED_ALERT], 1):
        yield _claim(item, "First, a disclosure of {detail} has not been assessed.")
    if overview := " ".join(filter(None, [_adherence(report), _balance(report)])):
        yield Claim(text=overview)
    for item in _pick(evidence, [Kind.RUPTURE, Kind.CHANGE_TALK, Kind.SUSTAIN_TALK], 2):
        yield _remark(item)
    surest = {item.kind: item for item in reversed(evidence) if item.built_in is None}
    for item in sorted(surest.values(), key=lambda item: -(item.confidence or 0))[:_POINTS]:
        task, _, label = item.kind.partition(":")
        yield _claim(item, f"Your own {task} specialist marks this turn as {label}.")


def _remark(evidence: Evidence) -> Claim:
    """What happened, without the advice that a growth point would add."""
    if evidence.kind != Kind.RUPTURE:
        return _claim(evidence)
    outcome = "is addressed" if evidence.turns[1:] else "is left unrepaired"
    return _claim(evidence, f"The client {evidence.detail}, and the strain {outcome}.")


def _balance(report: Report) -> str | None:
    counts = report.fidelity.counts
    if counts is None:
        return None
    share = f"The therapist spoke {percent(counts.talk_share)} of the words"
    if (counts.talk_share or 0) >= _ONE_SIDED_FROM:
        return f"{share}. The client is barely heard, unless the speaker labels are wrong."
    if 2 * sum(is_run_on(turn.text) for turn in report.turns) > len(report.turns):
        return f"{share}. The transcript lacks punctuation, so the counts below are rough."
    questions = counts.open_questions + counts.closed_questions
    opened = f" ({counts.open_questions} open)" if questions else ""
    return (
        f"{share}, with {count(counts.reflections, 'reflection')}, {count(questions, 'question')}"
        f"{opened} and {count(counts.inputs, 'sentence')} of information or advice."
    )


def _adherence(report: Report) -> str | None:
    fidelity, manual = report.fidelity, manual_title(report.fidelity.manual)
    if fidelity.band is None:
        return "The session is too short to score." if fidelity.unscored == "too_short" else None
    if fidelity.basis != "coverage":
        # The score is an average, in which one harmful remark is lost.
        if fidelity.band == "close" and _pick(report.evidence, _HARMFUL, 1):
            return f"On average the style is close to {manual}, but a remark needs your attention."
        return f"The style {_RESEMBLES[fidelity.band]} {manual}."
    absent = [element.name for element in fidelity.elements if not element.turns]
    total = len(fidelity.elements)
    if len(absent) == total:
        return f"No element of {manual} was found. Check that it is the right manual."
    named = f" Not found: {'; '.join(absent)}." if 0 < len(absent) <= _POINTS else ""
    return f"The session shows {total - len(absent)} of the {total} elements of {manual}.{named}"
