"""What in a session deserves praise or discussion, and what the context rules out."""

from collections.abc import Iterator, Sequence

from ..schema.fidelity import Alliance
from ..schema.labels import Level, RiskKind, Skill
from ..schema.moments import is_run_on, replies
from ..schema.narrative import EvidenceKind as Kind
from ..schema.report import Report
from ..schema.session import Turn
from ..schema.wording import is_worded_as
from .technique import Finding, change_moments, good_moments, is_examining, is_model, poor_moments

_GRAVE_TURNS = 4
_RUN_ON_PRAISE_FROM = 0.75
_SKILLS = {
    Kind.AFFIRMATION: [Skill.AFFIRMATION],
    Kind.AUTONOMY: [Skill.AUTONOMY],
    Kind.COLLABORATION: [Skill.COLLABORATION, Skill.AUTONOMY],
    Kind.EMPATHY: [Skill.EMPATHETIC, Skill.VALIDATING, Skill.SUPPORTIVE],
    Kind.GOAL: [Skill.GOAL],
}
_ALWAYS_A_FAULT = (Kind.CONFRONTATION, Kind.RUPTURE)
_STRAINS = {"withdrawal": "withdraws", "confrontation": "objects to how the session is going"}


def findings(report: Report) -> list[Finding]:
    turns, about_change = report.turns, _is_about_change(report)
    grave, is_mi = grave_turns(report), report.fidelity.manual == "mi"
    faults = [
        finding
        for finding in (
            *poor_moments(turns, about_change),
            *_strains(report.alliance, turns, is_mi),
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
            and _is_borne_out(one, is_mi)
            and not (one.kind is Kind.AUTONOMY and one.moment.turn in grave)
        ),
    ]


def _is_borne_out(praise: Finding, is_mi: bool) -> bool:
    """In run-on speech the specialists are too often wrong to be believed alone."""
    quote = praise.moment.quote
    if not is_run_on(quote):
        return True
    if skills := _SKILLS.get(praise.kind):
        return any(is_worded_as(skill, quote) for skill in skills)
    if praise.kind is Kind.ELEMENT:
        return not is_mi
    return praise.moment.confidence >= _RUN_ON_PRAISE_FROM


def _is_about_change(report: Report) -> bool:
    """Beside an alert, reluctance is not something to roll with, nor the choice the client's."""
    return report.fidelity.manual == "mi" and not report.triage.alerts


def grave_turns(report: Report) -> set[int]:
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
    if report.triage.has_unassessed_alert:
        tainted.update(grave_turns(report))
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
