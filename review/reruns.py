"""A second review of the same words must not lose what the first one found."""

from ..schema.labels import Level
from ..schema.report import Report
from ..schema.triage import Flag
from ..triage.flags import LANGUAGE_MODEL
from .session import Reviewer

_KEPT = "Some flags come from an earlier review of this session, and were not looked for again."


def with_earlier_flags(report: Report, earlier: Report, reviewer: Reviewer) -> Report:
    """`report` with the flags that it could not have raised.

    Those are the language model's, and after a failure the classifier's too.
    """
    turns = report.turns or earlier.turns
    is_aligned = [turn.line for turn in turns] == [turn.line for turn in earlier.turns]

    def placed(flag: Flag) -> Flag:
        if flag.turn is None or not is_aligned:
            return flag.model_copy(update={"turn": None, "assessment": []})
        text = turns[flag.turn].text  # which may be de-identified where the earlier was not
        return flag if (flag.quote or "") in text else flag.model_copy(update={"quote": text})

    def is_raised(flag: Flag) -> bool:
        place = flag.turn if is_aligned else flag.line
        return (place, flag.level) in raised or (place, Level.ALERT) in raised

    raised = {
        (f.turn if is_aligned else f.line, f.level) for f in report.triage.flags if f.confidence
    }
    kept = [
        placed(flag)
        for flag in earlier.triage.flags
        if flag.level is not Level.NOTE and flag.confidence is not None and not is_raised(flag)
        if report.failure or flag.source == LANGUAGE_MODEL
    ]
    if not kept:
        return report
    triage = report.triage.model_copy(update={"flags": [*report.triage.flags, *kept]})
    update = {"turns": turns, "triage": triage, "notices": [*report.notices, _KEPT]}
    return reviewer.rescore(report.model_copy(update=update))
