"""`preceptor clinic`: the audit log, backups, keys, exports and erasure."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from ..schema.errors import SettingsError
from . import options
from .clinic_options import Folder, KeyFile, opened

if TYPE_CHECKING:
    from ..clinic.erasure import Erasure
    from ..schema.report import Report

app = Typer()


@app.command()
def audit(
    folder: Folder,
    key_file: KeyFile,
    expect: Annotated[str | None, Option(help="A link that an earlier audit printed.")] = None,
    show: Annotated[bool, Option("--show", help="Print the entries, as CSV.")] = False,
) -> None:
    """Verify that no entry of the audit log was changed or removed."""
    from ..clinic import audit
    from ..schema.tables import csv_text

    with opened(folder, key_file) as store, store.connection() as db:
        if show:
            rows = (entry._asdict() for entry in audit.entries(db))
            print(csv_text(audit.Entry._fields, rows), end="")
        last = audit.verify(db, folder, expect)
    verdict = f"The audit log is intact: {last.number} entries. Its last link is {last.link}"
    print(verdict, file=sys.stderr if show else sys.stdout)


@app.command()
def backup(folder: Folder, out: options.Out, key_file: KeyFile) -> None:
    """Copy the store, encrypted, to a new folder. The workspace can be running."""
    from ..clinic.upkeep import back_up

    with opened(folder, key_file) as store:
        back_up(store, out, key_file)
    print(f"Backed up to {out}. It needs the same key.")


@app.command()
def restore(
    backup: Annotated[Path, Argument(help="A folder written by `clinic backup`.")],
    out: options.Out,
    key_file: KeyFile,
) -> None:
    """Check a backup, and make a new store of it."""
    from ..clinic.upkeep import restore

    restore(backup, out, key_file)
    print(f"Restored to {out}. Repeat any withdrawal that came after the backup.")


@app.command("rotate-key")
def rotate_key(
    folder: Folder,
    key_file: KeyFile,
    new_key_file: Annotated[Path, Option(help="Made if it is absent.")],
) -> None:
    """Encrypt the store under a new key. Stop the workspace first."""
    from ..clinic.upkeep import rotate_key

    with opened(folder, key_file) as store:
        rotate_key(store, key_file, new_key_file)
    print(f"The store now needs {new_key_file}. Earlier backups still need {key_file}.")


@app.command()
def export(
    folder: Folder,
    out: options.Out,
    key_file: KeyFile,
    client: Annotated[str | None, Option(help="Only this client_id's sessions.")] = None,
) -> None:
    """Write the reports, unencrypted, as `preceptor review` does."""
    from ..clinic.exports import export_reports
    from ..clinic.store import operator

    with opened(folder, key_file) as store:
        count = export_reports(store, operator(), out, client)
    print(f"Reports exported, not encrypted: {count}. {out / 'index.html'}")


@app.command("export-corrections")
def export_corrections(folder: Folder, out: options.Out, key_file: KeyFile) -> None:
    """Write supervisors' judgements, unencrypted, for `preceptor finetune` and `eval`."""
    from ..clinic.exports import export_corrections
    from ..clinic.store import operator

    with opened(folder, key_file) as store:
        counts = export_corrections(store, operator(), out, _alpaca_record)
    for name, count in counts.items():
        print(f"{out / name}: {count} rows")


@app.command()
def erase(
    folder: Folder,
    number: Annotated[int, Argument(help="The session's number in `clinic queue` and its link.")],
    key_file: KeyFile,
) -> None:
    """Erase one session and its exports."""
    from ..clinic import erasure, sessions
    from ..clinic.store import operator

    with opened(folder, key_file) as store:
        sessions.get(store, number)
        _print_erased(erasure.erase(store, operator(), ("number = ?", number), "by request"))


@app.command()
def expire(folder: Folder, key_file: KeyFile) -> None:
    """Erase what is past its retention period, as `serve` does every hour."""
    from ..clinic import erasure

    with opened(folder, key_file) as store:
        _print_erased(erasure.expire(store))


def _print_erased(erased: Erasure) -> None:
    print(f"Sessions erased: {erased.sessions}.")
    if erased.warning:
        raise SettingsError(erased.warning)


def _alpaca_record(report: Report) -> dict[str, object] | None:
    from ..finetune.qlora.feedback import report_lesson

    lesson = report_lesson(report, "Alpaca records")
    return lesson.model_dump(include={"instruction", "input", "output"}) if lesson else None
