"""The model card and the loss plot, generated from a run's record."""

import io
import math
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from ...schema.adapter import AdapterCard
from ...schema.files import write_private
from ..splits import Split
from .config import Config
from .lessons import PROVENANCE
from .model import compute_dtype
from .monitors import describe_scores
from .plan import Plan

Log = dict[str, Any]
_LIBRARIES = ("preceptor", "torch", "transformers", "trl", "peft", "bitsandbytes")
_DEMONSTRATION = "**A demonstration, not for clinical use.** The model is too small to rely on."


def best_validation(history: Sequence[Log], config: Config) -> Log | None:
    """By the mean of the therapist's and the client's macro-F1; without labels, by the loss."""

    def merit(log: Log) -> tuple[float, float]:
        scores = [value for name, value in log.items() if name.endswith("_f1")]
        return sum(scores) * (config.best_by == "f1"), -log["eval_loss"]

    finite = [log for log in history if math.isfinite(log.get("eval_loss", math.nan))]
    return max(finite, key=merit, default=None)


def write_card(
    out: Path, card: AdapterCard, config: Config, plan: Plan, split: Split, history: Sequence[Log]
) -> None:
    best, step = best_validation(history, config), history[-1]["step"]
    settings = config.model_dump(exclude_none=True, exclude={"teacher", "therapist", "max_hours"})
    sections = {
        "Use": [
            "Decision support for clinical supervisors: `preceptor review --adapter FOLDER`.",
            f"Tasks: {', '.join(card.tasks)}. Prompt version: {card.prompt_version}.",
        ],
        "Limits": [
            "- It misses some disclosures, and its feedback can be wrong. It is not diagnostic.",
            "- No clinician has checked the model-written examples or the weak labels.",
            "- An adapter can repeat its training text. Guard it as you guard those sessions.",
        ],
        "Data in each epoch": [
            "| Origin | Labels | Examples | Tokens | Targets | Weak targets |",
            "|---|---|--:|--:|--:|--:|",
            *(
                f"| {origin} | {PROVENANCE[origin]} | {' | '.join(f'{n:,}' for n in counts)} |"
                for origin, *counts in plan.shares
            ),
            "",
            *(f"- {source}" for source in config.credits),
            f"- Sessions, listed in split.json: {len(split.train)} for training, "
            f"{len(split.validation)} for validation, {len(split.test)} untouched for testing.",
        ],
        "Training": [
            f"{step:,} of {plan.steps:,} steps on {plan.device}, in "
            f"{str(compute_dtype(config)).removeprefix('torch.')}, on "
            f"{'an NF4' if config.four_bit else 'an unquantised'} base.",
            f"These are the weights of step {best['step']:,}: validation {describe_scores(best)}. "
            "Validation chose them, so for a fair figure run `preceptor eval techniques`."
            if best
            else "There was no validation part, so these are the last weights.",
            "",
            "![Loss by step](loss.png)",
        ],
        "Settings": [
            ", ".join(
                f"`{name}: {value}`" for name, value in settings.items() if name != "credits"
            ),
            "",
            ", ".join(f"{name} {version(name)}" for name in _LIBRARIES),
        ],
    }
    lines = ["---", f"base_model: {card.base_model}", "library_name: peft", "---", ""]
    lines += [f"# A preceptor adapter for {Path(card.base_model).name}"]
    lines += ["", _DEMONSTRATION] if card.demonstration else []
    for title, body in sections.items():
        lines += ["", f"## {title}", "", *body]
    write_private(out / "README.md", "\n".join(lines) + "\n")
    write_private(out / "loss.png", _loss_plot(history))


def _loss_plot(history: Sequence[Log]) -> bytes:
    figure = Figure(figsize=(6.4, 3.2), layout="constrained")
    axes = figure.subplots()
    for key, label, style in (("loss", "training", "-"), ("eval_loss", "validation", "o-")):
        if points := [(log["step"], log[key]) for log in history if key in log]:
            runs = np.array_split(np.array(points), min(len(points), 100))
            axes.plot(*np.array([run.mean(axis=0) for run in runs]).T, style, label=label)
    axes.set(xlabel="step", ylabel="loss", yscale="log")
    axes.legend(frameon=False)
    figure.savefig(image := io.BytesIO(), format="png")
    return image.getvalue()
