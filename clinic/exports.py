"""What leaves the store unencrypted. Each file is on record, so that erasure can follow it."""

import csv
import io
import json
from collections.abc import Callable, Collection, Iterator, Sequence
from pathlib import Path

from ..report.queue import QueueEntry, write_queue
from ..report.store import read_report, report_paths, write_report
from ..schema.errors import SettingsError
from ..schema.files import write_private
from ..schema.labels import TASK_LABELS, Role
from ..schema.report import Report
from ..schema.tables import write_csv
from . import sessions
from .corrections import RISK, Corrections, gravest_level, load_corrections
from .reports import load_report, with_override
from .sessions import RATINGS, StoredSession
from .store import Store

Cells = dict[str, object]
Lesson = Callable[[Report], Cells | None]
"""A report's feedback as an Alpaca record, if any of it can be taught."""

TURNS, FEEDBACK = "training/turns.csv", "training/feedback.jsonl"
FLAGS, VERDICTS = "evaluation/flags.csv", "evaluation/sessions.csv"
_TABLES = {
    TURNS: ("session_id", "client_id", "speaker", "text", "start", "end", *TASK_LABELS, RISK),
    FLAGS: ("session_id", "speaker", "before", "text", "level"),
    VERDICTS: ("session_id", "client_id", "therapist_id", "risk", "alliance", *RATINGS),
}
_JUDGED = "signed_at IS NOT NULL OR number IN (SELECT session FROM corrections)"


def exported_name(number: int) -> str:
    """A session's own id need be neither unique nor fit for a file's name."""
    return f"session-{number}"


def export_reports(store: Store, actor: str, out: Path, client_id: str | None = None) -> int:
    """A folder like that of `preceptor review`. Gives the number of reports."""
    whose = ("client_id = ?", client_id) if client_id else sessions.EVERY
    chosen = sessions.select(store, sessions.both(("status IS NOT NULL",), whose))
    _claim(store, actor, "export_report", chosen, out, lambda name: [f"{name}.json"])
    entries = []
    for session in chosen:
        report = with_override(load_report(store, session), session)
        write_report(out, report, exported_name(session.number))
        entries.append(QueueEntry.of(report, exported_name(session.number)))
    write_queue(out, entries)
    return len(chosen)


def export_corrections(store: Store, actor: str, out: Path, lesson: Lesson) -> dict[str, int]:
    """Only what a supervisor said is a label. Gives the number of rows in each file."""
    chosen = sessions.select(store, (_JUDGED,))
    rows: dict[str, list[Cells]] = {name: [] for name in (*_TABLES, FEEDBACK)}
    _claim(store, actor, "export_corrections", chosen, out, lambda _: list(rows))
    for session in chosen:
        report, labels = load_report(store, session), load_corrections(store, session.number)
        ids = {"session_id": exported_name(session.number), "client_id": session.client_id}
        is_taught = session.signed_at and session.edited_sections
        found = {
            TURNS: _turns(report, labels),
            FLAGS: _flags(report, labels),
            VERDICTS: [_verdict(report, session)] if session.signed_at else [],
            FEEDBACK: [lesson(report)] if is_taught else [],
        }
        for name, own in found.items():
            rows[name] += [row | ids for row in own if row]
    for name, columns in _TABLES.items():
        write_csv(out / name, columns, rows[name])
    write_private(out / FEEDBACK, "".join(f"{json.dumps(row)}\n" for row in rows[FEEDBACK]))
    return {name: len(own) for name, own in rows.items()}


def erase_exported(store: Store, numbers: Collection[int]) -> list[Path]:
    """Take these sessions out of every export. Gives the files that were moved, or unreadable."""
    query = "SELECT DISTINCT path FROM exports WHERE session IN (SELECT value FROM json_each(?))"
    paths = list(map(Path, store.column(query, json.dumps(list(numbers)))))
    names, missed = set(map(exported_name, numbers)), []
    queues = {path.parent for path in paths if path.suffix == ".json" and path.is_file()}
    for path in paths:
        try:
            _erase_from(path, names)
        except Exception:  # The store's own copy must go, whatever became of an export.
            missed.append(path)
    for folder in queues:
        try:
            left = report_paths(folder)
            write_queue(folder, (QueueEntry.of(read_report(path), path.stem) for path in left))
        except Exception:
            missed += [folder / "queue.csv", folder / "index.html"]
    return missed


def _erase_from(path: Path, names: Collection[str]) -> None:
    if path.suffix == ".json":
        path.with_suffix(".html").unlink(missing_ok=True)
        path.unlink()
    elif path.suffix == ".jsonl":
        lines = path.read_bytes().splitlines(keepends=True)
        kept = (line for line in lines if json.loads(line)["session_id"] not in names)
        write_private(path, b"".join(kept))
    else:
        table = csv.DictReader(io.StringIO(path.read_bytes().decode(), newline=""))
        rows = [row for row in table if row["session_id"] not in names]
        write_csv(path, table.fieldnames or (), rows)


def _claim(
    store: Store,
    actor: str,
    action: str,
    chosen: Sequence[StoredSession],
    out: Path,
    files: Callable[[str], list[str]],
) -> None:
    """The record comes before the files, so that no crash leaves an export unknown."""
    out = out.resolve()
    if not chosen:
        raise SettingsError(f"{store.folder}: there is no such session to export yet.")
    if out.is_relative_to(store.folder.resolve()):
        raise SettingsError(
            f"{out}: an export is not encrypted. Choose a folder outside the store."
        )
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise SettingsError(f"{out}: something is already there. Choose a new folder.")
    with store.transaction():
        for session in chosen:
            store.log(actor, action, session.number, str(out))
            for name in files(exported_name(session.number)):
                store.run("REPLACE INTO exports VALUES (?, ?)", session.number, str(out / name))


def _turns(report: Report, labels: Corrections) -> Iterator[Cells]:
    """The whole session, since a turn is coded in its context."""
    for turn in report.turns if any(turn.id in labels for turn in report.turns) else ():
        own = labels.get(turn.id, {})
        yield {
            **turn.model_dump(include={"text", "start", "end"}),
            "speaker": turn.speaker if turn.role is Role.UNKNOWN else turn.role,
            **own,
            RISK: "none" if own.get(RISK) == "note" else own.get(RISK),  # the writer has no "note"
        }


def _flags(report: Report, labels: Corrections) -> Iterator[Cells]:
    for turn in report.turns:
        if level := labels.get(turn.id, {}).get(RISK):
            before = report.turns[turn.id - 1].text if turn.id else None
            yield {"speaker": turn.role, "before": before, "text": turn.text, "level": level}


def _verdict(report: Report, session: StoredSession) -> Cells:
    gravest = next((flag.turn for flag in report.triage.flags_by_urgency), None)
    found = gravest_level(report, gravest) if report.triage.screened else None
    return {
        "therapist_id": session.therapist_id,
        "risk": session.override_tier or found,
        "alliance": session.alliance_rating,
        **session.ratings,
    }
