"""`preceptor eval techniques`"""

from pathlib import Path
from typing import Annotated

from typer import Option

from . import options


def command(
    data: options.Data,
    out: options.Out,
    writer: options.Writer = "auto",
    model: options.Model = None,
    adapter: options.Adapter = None,
    untuned: Annotated[
        bool, Option("--untuned", help="Also score the adapter's base model without it.")
    ] = False,
    specialist: options.Specialists = None,
    bundled: Annotated[bool, Option(help="Score the bundled specialist too.")] = True,
    predictions: Annotated[
        list[Path] | None, Option(help="A table with session_id, turn and a column for each task.")
    ] = None,
    task: Annotated[
        list[str] | None, Option(help="A label column, or TASK=COLUMN; by default, all.")
    ] = None,
    label_map: Annotated[
        Path | None, Option(help="Your labels and ours: YAML, JSON or a table of two columns.")
    ] = None,
    sessions: options.Sessions = None,
    by: options.By = None,
    unpunctuated: options.Unpunctuated = False,
    include_seen: Annotated[
        bool, Option("--include-seen", help="Score sessions that a model was trained on, too.")
    ] = False,
    sample: Annotated[int | None, Option(help="Score only this many sessions, at random.")] = None,
    allow_remote: options.AllowRemote = False,
) -> None:
    """Score the specialist, and any LLM or predictions that you name, against people's codes."""
    from ..eval.output import in_words
    from ..eval.techniques import evaluate_techniques

    results = evaluate_techniques(
        data,
        out,
        label_map,
        sessions,
        writer=writer,
        model=model,
        adapter=adapter,
        allow_remote=allow_remote,
        untuned=untuned,
        specialists=specialist or [],
        bundled=bundled,
        predictions=predictions or [],
        tasks=task or [],
        by=by or [],
        unpunctuated=unpunctuated,
        include_seen=include_seen,
        sample=sample,
    )
    for name, description in results.systems.items():
        print(f"{name}: {description}")
    for cause, ids in results.left_out.items():
        print(f"Sessions left out ({cause}): {len(ids)}")
    for note in results.notes:
        print(f"Note: {note}")
    for task_name, result in results.tasks.items():
        print(f"\n{task_name}, {result.turns} turns")
        width = max(map(len, result.systems))
        for name, scores in result.systems.items():
            print(
                f"  {name:{width}}  macro-F1 {in_words(scores.macro_f1)}"
                f"  accuracy {in_words(scores.accuracy)}"
            )
    print(f"\nResults: {out / 'techniques.html'}")
