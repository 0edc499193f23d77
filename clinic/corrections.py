"""A supervisor's judgement, laid over a report and carried into each later version of it."""

from collections.abc import Iterable, Mapping

from ..schema.labels import Level, RiskKind, Role
from ..schema.narrative import Claim, Evidence, Section
from ..schema.report import Report
from ..schema.session import Code, Turn
from ..schema.triage import Flag
from .store import Store

SUPERVISOR = "a supervisor"
"""The `source` of a flag that a person set."""
RISK = "risk"
"""The task under which a turn's corrected flags are recorded."""
WHOLE_SESSION = -1
"""Stands for the turn of a flag that has none."""
Corrections = dict[int, dict[str, str]]
"""Labels by turn, then by task."""

CODES: dict[Role, dict[str, dict[str, str]]] = {
    Role.THERAPIST: {
        "Open question": {"behaviour": "question", "question": "open"},
        "Closed question": {"behaviour": "question", "question": "closed"},
        "Simple reflection": {"behaviour": "reflection", "reflection": "simple"},
        "Complex reflection": {"behaviour": "reflection", "reflection": "complex"},
        "Information or advice": {"behaviour": "input"},
        "Other": {"behaviour": "other"},
    },
    Role.CLIENT: {
        "Change talk": {"talk": "change"},
        "Neutral": {"talk": "neutral"},
        "Sustain talk": {"talk": "sustain"},
    },
}
_SUBTYPES = ("question", "reflection")


def load_corrections(store: Store, number: int) -> Corrections:
    found: Corrections = {}
    for turn, task, label in store.run(
        "SELECT turn, task, label FROM corrections WHERE session = ?", number
    ):
        found.setdefault(turn, {})[task] = label
    return found


def code_name(turn: Turn) -> str | None:
    """The name in `CODES` of how the turn is coded now."""
    labels = {task: code.label for task, code in turn.codes.items()}
    choices = CODES.get(turn.role, {})
    return next((name for name, code in choices.items() if code.items() <= labels.items()), None)


def recode(turn: Turn, labels: Mapping[str, str]) -> None:
    """Counts are by sentence, so the sentences that gave the turn its old code change with it."""
    old = turn.codes.get("behaviour")
    coded = [one for one in turn.sentences if "behaviour" in one.codes]
    alike = [one for one in coded if old and one.codes["behaviour"].label == old.label]
    longest = sorted(coded, key=lambda one: len(one.text))[-1:]
    for target in (turn, *(alike or longest)):
        target.codes = {
            **{task: code for task, code in target.codes.items() if task not in _SUBTYPES},
            **{
                task: Code(label=label, confidence=1, probabilities={label: 1})
                for task, label in labels.items()
            },
        }


def reflag(report: Report, turn: Turn | None, kind: RiskKind, level: Level | None) -> None:
    """Add, change or (with no level) remove the flag of one kind on one turn."""
    place = (turn.id if turn else None, kind)
    flags = report.triage.flags
    old = next((flag for flag in flags if (flag.turn, flag.kind) == place), None)
    report.triage.flags = [flag for flag in flags if flag is not old]
    if level is not None:
        at = {"line": turn.line, "start": turn.start, "quote": turn.text} if turn else {}
        flag = old or Flag(turn=place[0], kind=kind, level=level, **at)
        update = {"level": level, "confidence": None, "source": SUPERVISOR}
        report.triage.flags.append(flag.model_copy(update=update))


def gravest_level(report: Report, turn: int | None) -> str:
    flags = (flag for flag in report.triage.flags_by_urgency if flag.turn == turn)
    return next((flag.level.value for flag in flags), "none")


def carry_over(new: Report, old: Report, corrections: Corrections) -> None:
    """After another review, corrections still hold, and only a person can take an alert away."""
    judged = {turn for turn, labels in corrections.items() if RISK in labels}
    has_new_item9 = new.session.phq9_item9 != old.session.phq9_item9

    def is_judged(flag: Flag) -> bool:
        if flag.turn is None:
            return WHOLE_SESSION in judged and not (has_new_item9 and flag.kind is RiskKind.SUICIDE)
        return flag.turn in judged

    found = {(flag.turn, flag.kind): flag for flag in new.triage.flags if not is_judged(flag)}
    for flag in old.triage.flags if judged else _flags_for(old, new):
        again = found.get((flag.turn, flag.kind))
        is_lost = flag.level is Level.ALERT and not (again and again.level is Level.ALERT)
        if is_judged(flag) or is_lost:
            found[flag.turn, flag.kind] = flag
    new.triage.flags = list(found.values())
    new.turns = new.turns or old.turns
    for turn in new.turns:
        labels = {task: v for task, v in corrections.get(turn.id, {}).items() if task != RISK}
        if labels in CODES.get(turn.role, {}).values():
            recode(turn, labels)


def _flags_for(old: Report, new: Report) -> list[Flag]:
    """`old`'s flags. A transcript without speakers is screened, and then set aside for what is
    heard: an alert of a kind that was not heard keeps its words and its line, but has no turn."""
    before, after = ([(turn.line, turn.start) for turn in one.turns] for one in (old, new))
    if not (before and after) or before == after:
        return old.triage.flags
    heard = {flag.kind for flag in new.triage.alerts}
    return [
        flag.model_copy(update={"turn": None, "assessment": []})
        for flag in reversed(old.triage.flags_by_urgency)  # of each kind, the last one stands
        if flag.turn is None or (flag.level is Level.ALERT and flag.kind not in heard)
    ]


def keep_feedback(new: Report, old: Report, sections: Iterable[Section]) -> None:
    """Put `old`'s claims into these sections of `new`, whose evidence is numbered afresh."""
    cited = {evidence.id: evidence for evidence in old.evidence}

    def renumbered(claim: Claim) -> Claim:
        ids = [_place(cited[name], new.evidence) for name in claim.evidence if name in cited]
        return claim.model_copy(update={"evidence": ids})

    for section in sections:
        setattr(new.narrative, section, list(map(renumbered, getattr(old.narrative, section))))


def _place(item: Evidence, evidence: list[Evidence]) -> str:
    """The id of `item` in `evidence`, to which it is added if it is not there."""
    for other in evidence:
        if (other.kind, other.turns, other.detail) == (item.kind, item.turns, item.detail):
            return other.id
    evidence.append(item.model_copy(update={"id": f"E{len(evidence) + 1}"}))
    return evidence[-1].id
