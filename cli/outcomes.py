"""`preceptor outcomes`"""

import sys
from pathlib import Path
from typing import Annotated

from typer import Option

from .options import Out, Reports


def command(
    reports: Reports,
    table: Annotated[Path, Option(help="A table with session_id and the outcome.")],
    target: Annotated[
        str, Option(help="A numeric column, or a pattern like 'CARE*' for its items' mean.")
    ],
    out: Out,
    group: Annotated[
        str | None, Option(help="A column whose sessions share a fold. A client's always do.")
    ] = None,
    minus: Annotated[str | None, Option(help="A column to subtract, to predict a change.")] = None,
    missing: Annotated[
        list[float] | None, Option(help="A number that stands for no answer, like -99.")
    ] = None,
    features: Annotated[
        str, Option(help="Any of emotions, behaviour, voice and face, joined by commas.")
    ] = "emotions",
    folds: Annotated[int, Option(help="The outer folds, which are scored.")] = 10,
    inner_folds: Annotated[int, Option(help="The folds that tune and choose a learner.")] = 5,
    seed: Annotated[int, Option(help="Draws the folds.")] = 0,
) -> None:
    """Predict an outcome from the client's emotions, by nested cross-validation over clients."""
    from ..outcomes.output import PAGE
    from ..outcomes.predict import predict_outcome
    from ..report.numbers import number

    summary = predict_outcome(
        reports,
        table,
        out,
        target=target,
        group=group,
        minus=minus,
        missing=missing or [],
        features=features.lower().replace("behavior", "behaviour").replace(",", " ").split(),
        folds=folds,
        inner_folds=inner_folds,
        seed=seed,
    )
    for caveat in summary.caveats:
        print(caveat, file=sys.stderr)
    low, high = map(number, summary.r_interval)
    print(summary.verdict)
    print(
        f"r {number(summary.r)} ({low} to {high}), MAE {number(summary.mae)}, "
        f"normalised RMSE {number(summary.nrmse)}; {summary.sessions} sessions"
    )
    print(f"Page: {out / PAGE}")
