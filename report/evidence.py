"""Numbered evidence: everything that a narrative may cite, the best of each kind first."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from ..schema.fidelity import Alliance
from ..schema.labels import TASK_LABELS, Level, RiskKind
from ..schema.moments import replies
from ..schema.narrative import Evidence
from ..schema.narrative import EvidenceKind as Kind
from ..schema.report import Report
from ..schema.session import Turn
from ..schema.triage import Flag
from ..schema.wording import is_worded_as
from .phrases import phrasebook
from .technique import Finding, change_moments, good_moments, is_examining, is_model, poor_moments

_EACH_KIND = 3
_GRAVE_TURNS = 4
_ALWAYS_A_FAULT = (Kind.CONFRONTATION, Kind.RUPTURE)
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
_STRAINS = {"withdrawal": "withdraws", "confrontation": "objects to how the session is going"}


def collect_evidence(report: Report) -> list[Evidence]:
    found = [
        *_risk(report),
        *map(_from_finding, _best(_findings(report))),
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


def _risk(report: Report) -> Iterator[Evidence]:
    flags = report.triage.flags_by_urgency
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


def _findings(report: Report) -> list[Finding]:
    turns, about_change = report.turns, _is_about_change(report)
    grave = _grave_turns(report)
    faults = [
        finding
        for finding in (
            *poor_moments(turns, about_change),
            *_strains(report.alliance, turns, report.fidelity.manual == "mi"),
            *(change_moments(turns) if about_change else ()),
        )
        if finding.kind in _ALWAYS_A_FAULT or grave.isdisjoint([finding.moment.turn, *finding.then])
    ]
    elements = sorted(report.fidelity.elements, key=lambda element: -len(element.turns))
    praise = [
        *good_moments(turns, about_change),
        *_warmth(report.alliance),
        *(Finding(Kind.ELEMENT, one.best, (), one.name) for one in elements if one.best),
    ]
    tainted = _tainted(report, faults)
    return [
        *faults,
        *(
            one
            for one in praise
            if one.moment.turn not in tainted
            and is_model(one.moment, turns[one.moment.turn])
            and not (one.kind is Kind.AUTONOMY and one.moment.turn in grave)
        ),
    ]


def _is_about_change(report: Report) -> bool:
    """Beside an alert, reluctance is not something to roll with, nor the choice the client's."""
    return report.fidelity.manual == "mi" and not report.triage.alerts


def _grave_turns(report: Report) -> set[int]:
    """Talk of danger calls for closed questions and firm advice, which no tip should discourage."""
    about = {turn.id for turn in report.turns if is_worded_as("danger", turn.text)}
    for flag in report.triage.flags:
        about.update(step.turn for step in flag.assessment)
        if flag.turn is not None and flag.level is not Level.NOTE and flag.kind != RiskKind.CONDUCT:
            about.add(flag.turn)
    return {at + step for at in about for step in range(_GRAVE_TURNS)}


def _tainted(report: Report, faults: list[Finding]) -> set[int | None]:
    """Turns that earn no praise, however well phrased.

    They are faults, what a client protested at, and the replies that passed over a disclosure.
    """
    tainted: set[int | None] = {finding.moment.turn for finding in faults}
    for rupture in report.alliance.ruptures:
        if rupture.repair is None:
            tainted.update(range(rupture.turns[0] - 1, rupture.turns[-1]))
    for flag in report.triage.flags:
        if flag.kind is RiskKind.CONDUCT:
            tainted.add(flag.turn)
        elif flag.is_unassessed and flag.turn is not None:
            tainted.update([flag.turn, *(turn.id for turn in replies(report.turns, flag.turn, 2))])
    return tainted


def _strains(alliance: Alliance, turns: Sequence[Turn], is_mi: bool) -> Iterator[Finding]:
    gravest = sorted(alliance.ruptures, key=lambda r: (r.kind == "withdrawal", -len(r.turns)))
    for rupture in gravest:
        repair = [rupture.repair.turn] if rupture.repair else []
        yield Finding(Kind.RUPTURE, rupture.best, repair, _STRAINS[rupture.kind])
    for moment in alliance.coupling.missed if alliance.coupling else ():
        if is_mi or not is_examining(turns, moment.turn):
            reply = [turn.id for turn in replies(turns, moment.turn, 1)]
            yield Finding(Kind.MISSED_DISTRESS, moment, reply)


def _warmth(alliance: Alliance) -> Iterator[Finding]:
    yield from (Finding(Kind.REPAIR, one.repair) for one in alliance.ruptures if one.repair)
    for marker, moments in alliance.markers.items():
        yield from (Finding(Kind(marker), moment) for moment in moments)


def _best(findings: Iterable[Finding]) -> Iterator[Finding]:
    seen: Counter[Kind] = Counter()
    for finding in findings:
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
    fidelity, grave = report.fidelity, _grave_turns(report)
    if fidelity.manual == "mi" and not _is_about_change(report):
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
