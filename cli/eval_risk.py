"""`preceptor eval risk`"""

from pathlib import Path
from typing import Annotated

from typer import Option

from . import options


def command(
    out: options.Out,
    data: Annotated[
        list[Path] | None,
        Option(help="Labelled exchanges (by default, ours); or transcripts, with --sessions."),
    ] = None,
    sessions: options.Sessions = None,
    label: Annotated[str | None, Option(help="The column that holds the risk label.")] = None,
    hosts: Annotated[
        list[Path] | None, Option(help="Real sessions, to place each exchange in the middle of.")
    ] = None,
    swapped: Annotated[
        bool, Option("--swapped", help="Also with therapist and client swapped.")
    ] = False,
    unpunctuated: options.Unpunctuated = False,
    by: options.By = None,
    triage: Annotated[Path | None, Option(help="Other cut-offs to try, as YAML.")] = None,
    specialist: Annotated[
        Path | None, Option(help="A folder written by `finetune specialist risk`.")
    ] = None,
) -> None:
    """Measure how many disclosures the risk screen catches, and how often it cries wolf."""
    from ..eval.output import in_words
    from ..eval.risk import Screener, evaluate_risk
    from ..eval.risk.page import MEASURES
    from ..schema.files import load_yaml
    from ..schema.settings import TriageSettings

    results = evaluate_risk(
        data or (),
        out,
        Screener(specialist, load_yaml(TriageSettings, triage) if triage else None),
        sessions=sessions,
        label=label,
        hosts=hosts or (),
        by=by or (),
        swapped=swapped,
        unpunctuated=unpunctuated,
    )
    for note in results.notes:
        print(f"Note: {note}")
    for name, result in results.conditions.items():
        print(
            f"{name.capitalize()}: {result.disclosures} disclosures, {result.negatives} negatives"
        )
        for measure, title in MEASURES.items():
            print(f"  {title}: {in_words(getattr(result, measure))}")
    print(f"Results: {out / 'risk.html'}")
