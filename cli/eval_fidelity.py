"""`preceptor eval fidelity`"""

from pathlib import Path
from typing import Annotated

from typer import Option

from . import options


def command(
    data: Annotated[
        Path, Option(help="AnnoMI, a table with a quality column, or with --labels any sessions.")
    ],
    out: options.Out,
    labels: Annotated[
        Path | None,
        Option(help="A table with session_id, and quality (good, poor) or alliance (1 to 5)."),
    ] = None,
    manual: Annotated[str, Option(help="mi, cbt, or the clinic's own manual as a file.")] = "mi",
    therapist: options.Therapist = None,
    first_words: Annotated[
        int, Option(min=200, help="The length of the equal excerpts that are also scored.")
    ] = 300,
    by: Annotated[str | None, Option(help="A column to break the recall down by.")] = None,
    refit: Annotated[
        bool, Option("--refit", help="Fit the MI score to these ratings, cross-validated.")
    ] = False,
) -> None:
    """Score fidelity and the alliance estimate against people's ratings."""
    from ..eval.fidelity import evaluate_fidelity

    summary = evaluate_fidelity(
        data,
        out,
        labels,
        manual=manual,
        therapist=therapist,
        first_words=first_words,
        by=by,
        refit=refit,
    )
    print(*summary.lines(), f"Results: {out / 'fidelity.html'}", sep="\n")
