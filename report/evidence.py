"""Numbered evidence: everything that a narrative may cite, the best of each kind first."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from ..schema.labels import TASK_LABELS, Level, RiskKind, Role
from ..schema.narrative import Evidence
from ..schema.narrative import EvidenceKind as Kind
from ..schema.report import Report
from ..schema.session import Turn
from ..schema.triage import Flag
from .findings import findings, grave_turns
from .phrases import phrasebook
from .technique import Finding

_EACH_KIND = 3
_OWN_WORDS_BONUS = 0.1
_UNLIMITED = (Kind.ELEMENT, Kind.RUPTURE, Kind.MISSED_DISTRESS)
_BY_BEHAVIOUR = {
    Kind.REFLECTION, Kind.OPEN_QUESTION, Kind.CLOSED_QUESTIONS, Kind.STACKED_QUESTIONS,
    Kind.LONG_INPUT, Kind.CHANGE_TALK, Kind.SUSTAIN_TALK, Kind.MISSED_CHANGE_TALK,
}  # fmt: skip
_SOURCES = {
    **dict.fromkeys(_BY_BEHAVIOUR, "behaviour classifier"),
    Kind.MISSED_DISTRESS: "emotion classifier",
    Kind.ELEMENT: "manual",
}


def collect_evidence(report: Report) -> list[Evidence]:
    found = [
        *_risk(report),
        *map(_from_finding, _best(findings(report))),
        *_missing_elements(report),
        *_own_specialists(report.turns),
    ]
    for number, evidence in enumerate(found, start=1):
        evidence.id = f"E{number}"
    return found


def own_labels(turns: Sequence[Turn]) -> dict[str, dict[int, float]]:
    """What the user's own specialists found: confidence by turn, for each `task:label`."""
    found: dict[str, dict[int, float]] = defaultdict(dict)
    for turn in turns:
        for codes in (*(sentence.codes for sentence in turn.sentences), turn.codes):
            for task, code in codes.items():
                if task not in TASK_LABELS:
                    found[f"{task}:{code.label}"][turn.id] = code.confidence
        for task, tags in turn.tags.items():
            for label, confidence in tags.items():
                found[f"{task}:{label}"][turn.id] = confidence
    return dict(sorted(found.items()))


def flags_to_show(report: Report) -> list[Flag]:
    """The most urgent first, and a client's own words before the therapist's echo of them."""
    by_client = {turn.id for turn in report.turns if turn.role is Role.CLIENT}

    def rank(flag: Flag) -> tuple[int, bool, float]:
        surety = (flag.confidence or 0) + _OWN_WORDS_BONUS * (flag.turn in by_client)
        return -flag.level.rank, bool(flag.assessed), -surety

    return sorted(report.triage.flags, key=rank)


def _risk(report: Report) -> Iterator[Evidence]:
    flags = flags_to_show(report)
    for flag in flags:
        yield Evidence(
            id="",
            kind=_kind_of(flag),
            turns=[] if flag.turn is None else [flag.turn],
            source=flag.source,
            confidence=flag.confidence,
            detail=phrasebook().risks[flag.kind].name,
            quote=flag.quote,
        )
    steps = {step.act: step.turn for flag in reversed(flags) for step in flag.assessment}
    for act, turn in steps.items():
        detail = phrasebook().acts[act]
        yield Evidence(
            id="", kind=Kind.ASSESSMENT, turns=[turn], source="risk classifier", detail=detail
        )
    for turn in (report.triage.incongruent_turns or [])[:_EACH_KIND]:
        yield Evidence(id="", kind=Kind.INCONGRUENCE, turns=[turn], source="face and words")


def _kind_of(flag: Flag) -> Kind:
    if flag.level is Level.ALERT:
        return Kind.ALERT if flag.assessed else Kind.UNASSESSED_ALERT
    if flag.kind is RiskKind.CONDUCT:
        return Kind.CONDUCT
    return Kind.CONCERN if flag.level is Level.CONCERN else Kind.NOTE


def _best(found: Iterable[Finding]) -> Iterator[Finding]:
    seen: Counter[Kind] = Counter()
    for finding in found:
        seen[finding.kind] += 1
        if seen[finding.kind] <= _EACH_KIND or finding.kind in _UNLIMITED:
            yield finding


def _from_finding(finding: Finding) -> Evidence:
    return Evidence(
        id="",
        kind=finding.kind,
        turns=[finding.moment.turn, *finding.then],
        source=_SOURCES.get(finding.kind, "skills classifier"),
        confidence=finding.moment.confidence,
        detail=finding.detail,
        quote=finding.moment.quote,
    )


def _missing_elements(report: Report) -> Iterator[Evidence]:
    """Only where the session was meant to follow the manual, and was long enough to."""
    fidelity, grave = report.fidelity, grave_turns(report)
    # Beside an alert or a harmful remark, a missing affirmation is beside the point.
    has_misconduct = any(flag.kind is RiskKind.CONDUCT for flag in report.triage.flags)
    if fidelity.manual == "mi" and (report.triage.alerts or has_misconduct):
        return
    teachable_first = sorted(fidelity.elements, key=lambda element: element.example is None)
    for element in teachable_first if fidelity.score is not None else ():
        # A manual of which nothing at all is found is likelier the wrong one than ignored.
        if not element.turns and (element.example or fidelity.coverage):
            missing = Evidence(
                id="", kind=Kind.MISSING_ELEMENT, turns=[], source="manual", detail=element.name
            )
            if element.opening and element.opening.turn not in grave:
                missing.turns, missing.quote = [element.opening.turn], element.opening.quote
            yield missing


def _own_specialists(turns: Sequence[Turn]) -> Iterator[Evidence]:
    for kind, confidences in own_labels(turns).items():
        source = f"{kind.partition(':')[0]} classifier"
        for turn, confidence in Counter(confidences).most_common(_EACH_KIND):
            yield Evidence(id="", kind=kind, turns=[turn], source=source, confidence=confidence)
