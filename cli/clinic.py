"""`preceptor clinic`: making a store, filling it, and serving it."""

import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from typer import Exit, Option, Typer, launch

from ..schema.errors import SettingsError, require
from . import clinic_people, clinic_upkeep, options
from .clinic_options import Folder, KeyFile, opened

app = Typer()
Port = Annotated[int, Option(min=0, max=65535, help="0 takes any that is free.")]


@app.callback()
def _needs_the_extra() -> None:
    require("sqlcipher3", "clinic")


@app.command()
def init(folder: Folder, key_file: KeyFile) -> None:
    """Make a store, and its key if that is absent."""
    from ..clinic.store import Store

    Store.create(folder, key_file).close()
    print(f"Made {folder}. Without {key_file} nobody can open it: keep a copy somewhere safe.")
    print(f"Next: set up alerts in {folder / 'settings.yaml'}, and add people (`clinic person`).")


@app.command()
def add(
    folder: Folder,
    paths: options.Paths,
    sessions: Annotated[Path, Option(help="A table with session_id, consent and what is known.")],
    key_file: KeyFile,
    therapist: options.Therapist = None,
    writer: Annotated[str | None, Option(help="In place of the one in settings.yaml.")] = None,
) -> None:
    """Review and store the sessions that have consent, and send their alerts."""
    from ..clinic import alerts, erasure, intake, queue, work
    from ..clinic.store import operator
    from ..ingest.sessions_table import read_sessions_table
    from ..ingest.sources import discover
    from ..review.session import Reviewer

    options.check_exist(paths)
    table = read_sessions_table(sessions)
    with opened(folder, key_file) as store:
        settings = store.settings.review
        reviewer = Reviewer(settings.model_copy(update={"writer": writer or settings.writer}))
        sources = list(discover(paths, exclude=store.folder, besides=[sessions]))
        arrivals = (
            intake.listed(one, table)._replace(therapist_label=therapist) for one in sources
        )
        taken = intake.accept_all(store, operator(), arrivals)
        new = sum(receipt.is_new for _, receipt in taken.receipts)
        print(f"Added: {new}. Already there: {len(taken.receipts) - new}.", flush=True)
        notes = [erasure.expire(store).warning]
        if taken.refused:
            print(f"Left out for want of consent: {len(taken.refused)}")
        if not table.has_consent_column:
            notes.append(f"{sessions.name} has no consent column. Add one, with a yes for each.")
        if kept := sum(intake.is_stored(store, source) for source in taken.refused):
            notes.append(f"{kept} of those were added earlier. `clinic withdraw` erases them.")
        if back := sum(intake.was_erased(store, one) for one, got in taken.receipts if got.is_new):
            notes.append(f"Erased earlier, and now added again: {back}. `clinic erase` undoes it.")
        if unmatched := table.unmatched(source.id for source in sources):
            notes.append(f"In the sessions table, but not found: {len(unmatched)}")
        work.review_all(store, reviewer, store.settings.base_url)
        numbers = {receipt.number for _, receipt in taken.receipts}
        rows = [row for row in queue.queue_rows(store) if row.number in numbers]
        for row in (row for row in rows if row.status in ("immediate", "failed")):
            print(f"{row.tier}: {row.session_id}. {row.reason}")
        notes += alerts.gaps(store) if any(row.is_unanswered for row in rows) else []
    for note in filter(None, notes):
        print(note, file=sys.stderr)
    raise Exit(1 if any(row.status == "failed" for row in rows) else 0)


@app.command("queue")
def show_queue(
    folder: Folder,
    key_file: KeyFile,
    signed_off: Annotated[bool, Option("--signed-off", help="Those that have left it.")] = False,
) -> None:
    """Print the queue, the most urgent first."""
    from ..clinic import intake, queue
    from ..clinic.store import operator

    with opened(folder, key_file) as store:
        store.log(operator(), "view_queue")
        rows = queue.queue_rows(store, queue.SIGNED_OFF if signed_off else queue.OPEN)
        refused = intake.count_refused(store)
    width = max((len(row.session_id) for row in rows), default=0)
    for row in rows:
        waited = queue.duration((row.signed_at or time.time()) - row.received_at)
        state = " Not acknowledged." if row.is_unanswered else ""
        print(
            f"{row.session_id:{width}}  {row.tier:9}  #{row.number:<5} {waited:>7}  "
            f"{row.reason or 'Not reviewed yet.'}{state}"
        )
    if not rows:
        print("No sessions.")
    if refused:
        print(f"Left out for want of consent: {refused}")


@app.command()
def serve(
    folder: Folder,
    key_file: KeyFile,
    host: Annotated[str, Option(help="Any other needs a certificate.")] = "127.0.0.1",
    port: Port = 8400,
    tls_cert: Annotated[Path | None, Option(help="A certificate chain, as PEM.")] = None,
    tls_key: Annotated[Path | None, Option(help="Its key, unless it is in that file.")] = None,
    watch: Annotated[
        Path | None, Option(help="A folder to take sessions from. Stored files are removed.")
    ] = None,
) -> None:
    """Run the workspace, its reviews and its alerts."""
    from ..clinic.inbox import Inbox
    from ..clinic.web.server import Listener, run
    from ..review.session import Reviewer

    if tls_key and not tls_cert:
        raise SettingsError("--tls-key needs --tls-cert.")
    with opened(folder, key_file) as store:
        inbox = Inbox(store, watch) if watch else None
        listener = Listener.open(store.settings, host, port, tls_cert, tls_key)
        reviewer = Reviewer(store.settings.review)
        print(f"The workspace is at {listener.url}", flush=True)
        run(store, reviewer, listener, inbox)


@app.command()
def demo(
    port: Port = 0,
    browser: Annotated[bool, Option(help="Open the workspace in a browser.")] = True,
) -> None:
    """Open a workspace filled with fictional sessions. It is erased when you stop it."""
    from ..clinic import demo
    from ..clinic.settings import SETTINGS_FILE
    from ..clinic.store import Store
    from ..clinic.web.server import Listener, run
    from ..review.session import Reviewer

    with TemporaryDirectory(prefix="preceptor-demo-") as scratch:
        folder, key_file = Path(scratch, "store"), Path(scratch, "key")
        Store.create(folder, key_file).close()
        (folder / SETTINGS_FILE).write_text(demo.SETTINGS)
        with Store(folder, key_file) as store:
            listener = Listener.open(store.settings, "127.0.0.1", port)
            print("Reviewing the fictional examples...", flush=True)
            reviewer = Reviewer(store.settings.review)
            password = demo.fill(store, reviewer)
            print(f"Sign in as {', '.join(f'{p.name} ({p.role})' for p in demo.PEOPLE)}.")
            print(f"Password: {password}")
            print(f"The workspace is at {listener.url} (Ctrl-C stops and erases it)", flush=True)
            if browser:
                launch(listener.url)
            run(store, reviewer, listener)


app.add_typer(clinic_people.app)
app.add_typer(clinic_upkeep.app)
