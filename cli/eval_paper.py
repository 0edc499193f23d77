"""`preceptor eval paper`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from . import options


def command(
    daic: Annotated[Path, Argument(metavar="DAIC_DIR", help="DAIC-WOZ's participant folders.")],
    out: options.Out = Path("paper-results"),
    ids: Annotated[Path | None, Option(help="The participants to use; by default, all.")] = None,
    sessions: options.Sessions = None,
    manual: options.Manual = "cbt",
    writer: options.Writer = "auto",
    model: options.Model = None,
    adapter: options.Adapter = None,
    allow_remote: options.AllowRemote = False,
) -> None:
    """Repeat the supervision paper's evaluation, and show its figures beside ours."""
    from ..eval.output import in_words
    from ..eval.paper import evaluate_paper

    results = evaluate_paper(
        daic,
        out,
        ids,
        sessions,
        manual=manual,
        writer=writer,
        model=model,
        adapter=adapter,
        allow_remote=allow_remote,
    )
    print(f"Sessions: {len(results.train)} for training, {len(results.test)} for testing.")
    for figure in results.figures.values():
        print(f"{figure.title}: {in_words(figure.here)}; published {in_words(figure.published)}")
        print(f"  {figure.basis}")
    for note in results.notes:
        print(f"Note: {note}")
    print(f"Results: {out / 'paper.html'}")
