"""A report as one self-contained page."""

from typing import Any, NamedTuple

from ..schema.labels import Act, Level, RiskKind, Role, Skill, Stance
from ..schema.moments import SURE, shows
from ..schema.narrative import SECTIONS, Claim, Evidence, EvidenceKind
from ..schema.report import Report
from ..schema.session import Turn
from ..schema.triage import Flag, Protocol
from .evidence import flags_to_show, own_labels
from .excerpts import Excerpt, claim_excerpts, flag_excerpts, focused, gist, reply_to
from .grouping import grouped
from .phrases import manual_title, phrasebook, title_of
from .second_opinion import disagreements
from .templating import environment
from .timeline import timeline

_SUICIDE_STEPS = (Act.ASK_THOUGHTS, Act.ASK_PLAN, Act.ASK_MEANS, Act.ASK_INTENT, Act.SAFETY_PLAN)
_ALERTS = (EvidenceKind.UNASSESSED_ALERT, EvidenceKind.ALERT)
_NOTABLE: dict[Role, list[str]] = {
    Role.THERAPIST: [skill for skill in Skill if skill is not Skill.TRANSITIONAL],
    Role.CLIENT: [Stance.COMPLAINT, Stance.WITHDRAWAL],
}
_STEPS = {RiskKind.ABUSE: (Act.ASK_SAFETY, Act.SAFETY_PLAN)}


class ShownFlag(NamedTuple):
    position: int
    """Its place in `report.triage.flags`."""
    flag: Flag
    lines: list[Excerpt]


class FlagGroup(NamedTuple):
    """The flags of one kind and level, which share a protocol."""

    kind: RiskKind
    level: Level
    flags: list[ShownFlag]
    assessed: bool | None
    steps: dict[Act, int | None]
    """The turn in which each step of an assessment was taken."""
    protocol: Protocol | None


class ShownClaim(NamedTuple):
    claim: Claim
    title: str | None
    lines: list[Excerpt]
    gist: str | None
    """The few words that a claim in a list rests on."""
    elsewhere: list[int]
    """Other turns that show the same."""
    is_absence: bool
    doubtful: bool


def render_report(report: Report) -> str:
    return environment().get_template("report.html").render(page_context(report))


def page_context(report: Report) -> dict[str, Any]:
    """What report.html, and any template that extends it, is rendered with."""
    evidence = {item.id: item for item in report.evidence}
    differences = disagreements(report)
    return {
        "report": report,
        "phrases": phrasebook(),
        "manual": manual_title(report.fidelity.manual),
        "flag_groups": _flag_groups(report),
        "claims": {
            section: [_shown(one, evidence, report) for one in getattr(report.narrative, section)]
            for section in SECTIONS
        },
        "timeline": timeline(report) if report.turns else None,
        "disagreements": differences,
        "own_labels": own_labels(report.turns),
        "turn_flags": grouped(report.triage.flags_by_urgency, lambda flag: flag.turn),
        "turn_disagreements": grouped(differences, lambda one: one.turn.id),
        "turn_labels": _turn_labels,
        "excerpt": lambda moment: focused(report.turns[moment.turn], moment.quote),
        "reply": lambda moment: reply_to(report.turns, moment.turn),
        "whole": lambda turn: focused(turn, None),
    }


def _flag_groups(report: Report) -> list[FlagGroup]:
    triage = report.triage
    positions = {id(flag): position for position, flag in enumerate(triage.flags)}
    shown = (
        ShownFlag(positions[id(flag)], flag, flag_excerpts(flag, report.turns))
        for flag in flags_to_show(report)
    )
    groups = grouped(shown, lambda one: (one.flag.kind, one.flag.level))
    protocols = dict(triage.protocols)
    return [
        FlagGroup(
            kind,
            level,
            flags,
            assessed=False if flags[0].flag.is_unassessed else flags[0].flag.assessed,
            steps=_steps(flags[0].flag, triage.flags),
            protocol=None if level is Level.NOTE else protocols.pop(kind, None),
        )
        for (kind, level), flags in groups.items()
    ]


def _steps(first: Flag, flags: list[Flag]) -> dict[Act, int | None]:
    """The surest words can be an assessment's last answer, after most of its questions."""
    alike = [flag for flag in flags if flag.kind is first.kind] if first.assessed else [first]
    taken = sorted((step for flag in alike for step in flag.assessment), key=lambda s: -s.turn)
    expected = dict.fromkeys(_STEPS.get(first.kind, _SUICIDE_STEPS))
    return expected | {step.act: step.turn for step in taken}


def _shown(claim: Claim, evidence: dict[str, Evidence], report: Report) -> ShownClaim:
    cited = next((evidence[name] for name in claim.evidence if name in evidence), None)
    lines = claim_excerpts(claim, cited, report.turns)
    if cited is None:
        return ShownClaim(claim, None, lines, None, [], is_absence=False, doubtful=False)
    alike = (one for one in report.evidence if (one.kind, one.detail) == (cited.kind, cited.detail))
    turns = {*claim.turns, *(turn for one in alike for turn in one.turns[:1])}
    is_absence = cited.kind == EvidenceKind.MISSING_ELEMENT
    return ShownClaim(
        claim,
        title_of(cited),
        lines,
        gist=None if is_absence or cited.kind in _ALERTS else gist(cited),
        elsewhere=sorted(turns - {line.turn.id for line in lines}),
        is_absence=is_absence,
        doubtful=not is_absence and _is_doubtful(cited),
    )


def _is_doubtful(evidence: Evidence) -> bool:
    # An alert is never softened, and an element's figure may be a cosine and no probability.
    exempt = (*_ALERTS, EvidenceKind.ELEMENT)
    return evidence.kind not in exempt and (evidence.confidence or 1) < SURE


def _turn_labels(turn: Turn) -> list[str]:
    """The finer codes of a turn, for the transcript's margin."""
    skills = (name for name in _NOTABLE.get(turn.role, ()) if shows(turn, [name]))
    own = (kind.replace(":", ": ", 1) for kind in own_labels([turn]))
    return [label.replace("_", " ") for label in dict.fromkeys([*skills, *own])]
