"""`preceptor review`"""

import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Exit, Option

from . import options

if TYPE_CHECKING:
    from ..review import Batch

_MOST_NAMED = 20


def command(
    paths: options.Paths,
    out: options.Out,
    writer: options.Writer = "auto",
    model: options.Model = None,
    adapter: options.Adapter = None,
    sessions: options.Sessions = None,
    therapist: options.Therapist = None,
    phq8: Annotated[
        int | None, Option(help="For sessions that have no score of their own.")
    ] = None,
    experience_years: Annotated[
        float | None, Option(help="The therapist's years of practice.")
    ] = None,
    manual: options.Manual = None,
    specialist: options.Specialists = None,
    protocols: Annotated[Path | None, Option(help="The clinic's risk protocols, as YAML.")] = None,
    triage: Annotated[Path | None, Option(help="Weights and cut-offs, as YAML.")] = None,
    rules: Annotated[
        str, Option(help="default, or paper for the paper's literal rules.")
    ] = "default",
    deidentify: Annotated[bool, Option(help="Replace names, places and contact details.")] = True,
    client_face: options.ClientFace = None,
    allow_remote: options.AllowRemote = False,
    ray: Annotated[str | None, Option(help="HOST:PORT of a Ray cluster to run on.")] = None,
) -> None:
    """Write a report for each session, and a queue with the urgent ones first."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    from ..review import review
    from ..schema.files import load_yaml
    from ..schema.settings import TriageSettings

    if len(paths) == 1:  # With nothing to review, a slip must not leave a failure in the queue.
        options.check_exist(paths)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    console = Console(stderr=True)
    with Progress(
        *columns, console=console, disable=not console.is_terminal, transient=True
    ) as bar:
        line = bar.add_task("Reading", total=None)
        batch = review(
            paths,
            out,
            sessions,
            ray=ray,
            progress=lambda stage, done, total: bar.update(
                line, description=stage, completed=done, total=total
            ),
            writer=writer,
            model=model,
            adapter=adapter,
            allow_remote=allow_remote,
            therapist=therapist,
            phq8=phq8,
            experience_years=experience_years,
            manual=manual,
            specialists=specialist or [],
            protocols=protocols,
            triage=load_yaml(TriageSettings, triage) if triage else TriageSettings(),
            rules=rules,
            deidentify=deidentify,
            client_face=client_face,
        )
    _print_summary(batch)
    raise Exit(1 if batch.failures else 0)


def _print_summary(batch: Batch) -> None:
    for failure in dict.fromkeys(batch.failures):
        print(f"error: {failure}", file=sys.stderr)
    if batch.unmatched_ids:
        print(
            f"In the sessions table, but not found: {_named(batch.unmatched_ids)}", file=sys.stderr
        )
    if batch.unlisted_ids:
        print(f"Not in the sessions table: {_named(batch.unlisted_ids)}", file=sys.stderr)
    for notice in batch.notices:
        print(notice)
    if batch.unchanged:
        print(f"Unchanged since the last run: {batch.unchanged}")
    immediate = [entry for entry in batch.queue if entry.status == "immediate"]
    for entry in immediate[:_MOST_NAMED]:
        page = "" if entry.page == f"{entry.session_id}.html" else f" ({entry.page})"
        print(f"Immediate: {entry.session_id}{page}. {entry.reason}")
    counts = Counter(entry.status for entry in batch.queue)
    tally = ", ".join(f"{count} {status}" for status, count in counts.items())
    print(f"Queue ({tally or 'empty'}): {batch.index}")


def _named(ids: Sequence[str]) -> str:
    more = f" and {len(ids) - _MOST_NAMED} more" if len(ids) > _MOST_NAMED else ""
    return ", ".join(ids[:_MOST_NAMED]) + more
