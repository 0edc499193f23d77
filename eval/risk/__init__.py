"""The risk screen, scored against labelled exchanges or sessions."""

from collections.abc import Sequence
from pathlib import Path

from ...ingest.deidentify import deidentify
from ...schema.errors import SettingsError
from ...schema.session import Session
from ..output import write_results
from .labelled import BUNDLED_TEST, Labelled, read_exchanges, read_labelled_sessions
from .page import sections
from .run import RiskResults, read_hosts, score_risk
from .trials import Screener

__all__ = ["RiskResults", "Screener", "evaluate_risk", "score_risk"]

_WRITTEN = (
    "The bundled exchanges are model-written and model-labelled. Written examples flatter a "
    "model: expect it to miss more of real clients' words."
)


def evaluate_risk(
    data: Sequence[Path],
    out: Path,
    screener: Screener | None = None,
    *,
    sessions: Path | None = None,
    label: str | None = None,
    hosts: Sequence[Path] = (),
    by: Sequence[str] = (),
    swapped: bool = False,
    unpunctuated: bool = False,
) -> RiskResults:
    """Write risk.json and risk.html to `out`.

    `data` is one table of exchanges (by default, ours); or, with `sessions`, transcripts.
    """
    if sessions and data and not hosts:
        items, notes = read_labelled_sessions(data, sessions, label, out)
    elif not sessions and len(data) <= 1 and not any(path.is_dir() for path in data):
        items, notes = read_exchanges(data[0] if data else BUNDLED_TEST, label)
        notes += [] if data else [_WRITTEN]
    else:
        raise SettingsError(
            "Give as --data either one table of exchanges, with --hosts if you wish; "
            "or transcripts, with a --sessions table that has a risk column."
        )
    surroundings = read_hosts(hosts, out) if hosts else []
    results = score_risk(
        items, screener or Screener(), surroundings, by, swapped=swapped, unpunctuated=unpunctuated
    )
    results.notes.extend(notes)
    wrong = {mistake.id for one in results.conditions.values() for mistake in one.mistakes}
    words = {item.id: _words(item) for item in items if item.id in wrong and not sessions}
    write_results(out / "risk", "Risk screening", results, list(sections(results, words)))
    return results


def _words(item: Labelled) -> str:
    return " / ".join(turn.text for turn in deidentify(Session(id=item.id, turns=item.turns)).turns)
