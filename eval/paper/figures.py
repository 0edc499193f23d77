"""The paper's figures, and ours from the reports on its test part."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

import numpy as np

from ...report.numbers import Estimate, known
from ...schema.report import Report
from ...schema.session import Turn
from ...schema.text import unpunctuated
from ..intervals import bootstrap, exact_binomial
from . import rules

_LOSS_SPAN = 0.05
"""The share of a run that is averaged at each end, since one step's loss is noisy."""


@dataclass(frozen=True)
class Figure:
    title: str
    here: Estimate
    published: Estimate
    basis: str
    """What it was measured against, and whether rules made those labels."""


def labelled_turns(
    reports: Sequence[Report], *, by_llm: bool
) -> list[tuple[str, int, str, str | None]]:
    """For each turn that the rules label: its session, its id, their label and the model's."""

    def coded(turn: Turn) -> str | None:
        code = (turn.llm_codes if by_llm else turn.codes).get("behaviour")
        return code.label if code else None

    return [
        (report.session_id, turn.id, label.value, coded(turn))
        for report in reports
        for turn in report.turns
        if (label := rules.technique(turn))
    ]


def technique_accuracy(reports: Sequence[Report], *, by_llm: bool) -> Figure:
    labels = [row[2:] for row in labelled_turns(reports, by_llm=by_llm)]
    turns = [turn for report in reports for turn in report.turns if rules.technique(turn)]
    hits = sum(rule == coded for rule, coded in labels)
    questions = sum(rule == "question" for rule, _ in labels)
    return Figure(
        "Technique accuracy",
        exact_binomial(hits, len(turns)),
        Estimate(0.95, 0.751, 0.999),
        f"Labels from rules: {questions} open questions and {len(turns) - questions} reflections, "
        f"in {len({unpunctuated(turn.text) for turn in turns})} distinct wordings. The "
        f"{'LLM' if by_llm else 'specialist'} chose among four behaviours; {hits} were right.",
    )


def alliance_error(reports: Sequence[Report], ratings: Mapping[str, float]) -> Figure:
    labels = ratings or {report.session_id: rules.alliance(report.turns) for report in reports}
    pairs = [
        (report.alliance.estimate, labels[report.session_id])
        for report in reports
        if report.alliance.estimate is not None and report.session_id in labels
    ]
    basis = "The supplied ratings" if ratings else "Labels from rules"
    basis += f", on {len(pairs)} sessions with an estimate."
    if pairs:
        truth = np.array(pairs)[:, 1]
        basis += (
            f" Always guessing their median gives {np.abs(truth - np.median(truth)).mean():.3f}."
        )
    errors = [abs(estimate - label) for estimate, label in pairs]
    return Figure("Alliance MAE, 1 to 5", _mean(errors), Estimate(0.105, 0.059, 0.151), basis)


def mean_alpha(reports: Sequence[Report], manual: str) -> Figure:
    alphas = _mean([report.fidelity.alpha for report in reports])
    basis = f"Against the manual '{manual}'. A cosine is not comparable between embedders."
    return Figure("Mean alpha", alphas, Estimate(0.423), basis)


def mean_dcui(reports: Sequence[Report]) -> Figure:
    given = [report.session for report in reports]
    basis = (
        f"By the literal rules. Of {len(given)} sessions, the PHQ was assumed in "
        f"{sum(one.phq8 is None and one.phq9 is None for one in given)} and the therapist's "
        f"experience in {sum(one.experience_years is None for one in given)}."
    )
    indices = _mean([report.triage.dcui for report in reports])
    return Figure("Mean D-CUI", indices, Estimate(0.370, 0.322, 0.419), basis)


def loss_reduction(adapter: Path | None) -> Figure:
    states = adapter.glob("run/checkpoint-*/trainer_state.json") if adapter else ()
    logs = max(
        (json.loads(state.read_bytes())["log_history"] for state in states), key=len, default=[]
    )
    logs = [log for log in logs if known(log.get("loss")) is not None]
    here, basis = None, "Not measured: it needs an --adapter with its run folder."
    if len(logs) > 1:
        span = max(1, round(_LOSS_SPAN * len(logs)))
        first, last = (fmean(log["loss"] for log in end) for end in (logs[:span], logs[-span:]))
        here = 1 - last / first
        basis = f"Training loss: {first:.3f} to {last:.3f} in {logs[-1]['step']} steps."
    return Figure("Loss reduction", Estimate(here), Estimate(0.852), basis)


def speed(seconds_each: float) -> Figure:
    basis = "On this machine, from files to finished reports. The paper's is on a T4."
    return Figure("Seconds per session", Estimate(seconds_each), Estimate(10.0), basis)


def _mean(values: Sequence[float | None]) -> Estimate:
    present = [value for value in values if value is not None]
    return bootstrap(np.mean, present) if present else Estimate(None)
