"""`preceptor eval reports`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Exit, Option

from . import options


def command(
    out: options.Out,
    paths: Annotated[list[Path] | None, Argument(help="Sessions, as for `review`.")] = None,
    data: Annotated[list[Path] | None, Option(help="The same, as an option.")] = None,
    writer: options.Writer = "auto",
    model: options.Model = None,
    adapter: options.Adapter = None,
    sessions: options.Sessions = None,
    therapist: options.Therapist = None,
    manual: options.Manual = None,
    allow_remote: options.AllowRemote = False,
    limit: Annotated[int | None, Option(min=1, help="Only the first so many sessions.")] = None,
) -> None:
    """Measure a writer: valid answers, claims kept, fallbacks, alerts covered and speed."""
    from ..eval.reports import evaluate_reports
    from ..schema.settings import ReviewSettings

    if not (inputs := [*(paths or []), *(data or [])]):
        raise BadParameter("Name the sessions to write about.")
    settings = ReviewSettings(
        writer=writer,
        model=model,
        adapter=adapter,
        allow_remote=allow_remote,
        therapist=therapist,
        manual=manual,
    )
    scores = evaluate_reports(inputs, out, settings, sessions, limit)
    for label, value in scores.rows():
        print(f"{label}: {'-' if value is None else round(value, 3)}")
    print(f"Results: {out / 'reports.html'}")
    raise Exit(1 if scores.unreadable_sessions or scores.unfinished_sessions else 0)
