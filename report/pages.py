"""A report as one self-contained page."""

from typing import Any, NamedTuple

from ..schema.labels import Act, Level, RiskKind
from ..schema.moments import SURE, strength
from ..schema.narrative import SECTIONS, Claim, Evidence, EvidenceKind
from ..schema.report import Report
from ..schema.session import Turn
from ..schema.triage import Flag, Protocol
from .evidence import own_labels
from .excerpts import Excerpt, claim_excerpts, flag_excerpts, focused
from .grouping import grouped
from .phrases import phrasebook, title_of
from .second_opinion import disagreements
from .templating import environment
from .timeline import timeline

MANUAL_TITLES = {"mi": "motivational interviewing", "cbt": "cognitive behavioural therapy"}
_SUICIDE_STEPS = (Act.ASK_THOUGHTS, Act.ASK_PLAN, Act.ASK_MEANS, Act.ASK_INTENT, Act.SAFETY_PLAN)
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
        "manual": MANUAL_TITLES.get(report.fidelity.manual or "", report.fidelity.manual),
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
    }


def _flag_groups(report: Report) -> list[FlagGroup]:
    triage = report.triage
    shown = (
        ShownFlag(triage.flags.index(flag), flag, flag_excerpts(flag, report.turns))
        for flag in triage.flags_by_urgency
    )
    groups = grouped(shown, lambda one: (one.flag.kind, one.flag.level))
    protocols = dict(triage.protocols)
    return [
        FlagGroup(
            kind,
            level,
            flags,
            assessed=False if flags[0].flag.is_unassessed else flags[0].flag.assessed,
            steps=dict.fromkeys(_STEPS.get(kind, _SUICIDE_STEPS))
            | {step.act: step.turn for step in reversed(flags[0].flag.assessment)},
            protocol=None if level is Level.NOTE else protocols.pop(kind, None),
        )
        for (kind, level), flags in groups.items()
    ]


def _shown(claim: Claim, evidence: dict[str, Evidence], report: Report) -> ShownClaim:
    cited = next((evidence[name] for name in claim.evidence if name in evidence), None)
    return ShownClaim(
        claim,
        title_of(cited) if cited else None,
        claim_excerpts(claim, cited, report.turns),
        doubtful=cited is not None and _is_doubtful(cited),
    )


def _is_doubtful(evidence: Evidence) -> bool:
    # An alert is never softened, and an element's figure may be a cosine and no probability.
    exempt = (EvidenceKind.UNASSESSED_ALERT, EvidenceKind.ALERT, EvidenceKind.ELEMENT)
    return evidence.kind not in exempt and (evidence.confidence or 1) < SURE


def _turn_labels(turn: Turn) -> list[str]:
    """The finer codes of a turn, for the transcript's margin."""
    skills = (
        name for one in turn.sentences for name in one.skills if strength(one, [name]) >= SURE
    )
    own = (kind.replace(":", ": ", 1) for kind in own_labels([turn]))
    return [label.replace("_", " ") for label in dict.fromkeys([*skills, *own])]
