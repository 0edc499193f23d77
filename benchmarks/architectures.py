"""The papers' architectures and losses, trained alike on a small encoder and a small budget.

    python benchmarks/architectures.py [heads|losses|multilingual] [--data CORPORA] [--work DIR]

CORPORA is the folder that `preceptor download` fills. With --work, a stopped run resumes.
"""

import argparse
import random
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import get_args

import numpy as np

from preceptor.eval.intervals import bootstrap_totals
from preceptor.eval.metrics import ratio
from preceptor.eval.output import in_words
from preceptor.finetune.specialist.calibration import calibrate
from preceptor.finetune.specialist.emotions import goemotions
from preceptor.finetune.specialist.export import export_encoder
from preceptor.finetune.specialist.losses import targets
from preceptor.finetune.specialist.recipe import Example, Loss, Recipe, TrainingSet
from preceptor.finetune.specialist.research import RESEARCH
from preceptor.finetune.specialist.run import train_specialist
from preceptor.finetune.specialist.trainer import fit
from preceptor.schema.specialist import SpecialistCard
from preceptor.specialists.encoder import TOKENIZER
from preceptor.specialists.model import CARD, Specialist, calibrated
from preceptor.specialists.windows import load_tokenizer

SMALL = Recipe(
    encoder="sentence-transformers/all-MiniLM-L6-v2",
    epochs=1,
    learning_rate=2e-3,
    batch_tokens=512,
    unpunctuated_share=0,
)
COMMENTS, TEST_LINES = 12_000, 2_000


def subset(examples: Sequence[Example], size: int) -> list[Example]:
    return random.Random(0).sample(examples, size)


def macro_f1(tallies: np.ndarray) -> np.ndarray:
    """From each label's hits, and its true and chosen examples together."""
    return np.nanmean(ratio(2 * tallies[..., 0, :], tallies[..., 1, :]), axis=-1)


def tally(truth: np.ndarray, chosen: np.ndarray) -> np.ndarray:
    return np.stack([truth * chosen, truth + chosen], axis=1)


def train_and_test(data: TrainingSet, recipe: Recipe, folder: Path) -> np.ndarray:
    """The test set's tallies: at a threshold of 0.5, and at thresholds tuned on validation data."""
    (head,), (test,) = data.heads, data.tests.values()
    if not (folder / CARD).exists():
        folder.mkdir(exist_ok=True)
        fit(data.examples, data.heads, recipe, load_tokenizer(folder.parent / TOKENIZER), folder)
        card = SpecialistCard(name=data.name, encoder=recipe.encoder, unit=data.unit, heads=[head])
        (folder / CARD).write_text(card.model_dump_json(), encoding="utf-8")
    held, logits = (
        Specialist(folder).logits([example.passage for example in part])[head.task]
        for part in (data.validation, test)
    )
    tuned = calibrate(head, held, targets(head, data.validation)[0], balance=0)
    decisions = (logits >= 0, calibrated(tuned, logits) >= tuned.thresholds)
    return np.array([tally(targets(head, test)[0], chosen) for chosen in decisions])


def compare(data: TrainingSet, field: str, options: Sequence[str], work: Path) -> None:
    """The first option is the baseline."""
    if not (work / TOKENIZER).exists():
        export_encoder(SMALL.encoder, work)
    results = {
        option: train_and_test(data, SMALL.model_copy(update={field: option}), work / option)
        for option in options
    }
    baseline = results[options[0]][1]
    print(f"Macro-F1 on {len(baseline):,} test examples, after training on {len(data.examples):,}")
    for option, (untuned, tuned) in results.items():
        times = bootstrap_totals(
            lambda both: macro_f1(both[..., 0, :, :]) / macro_f1(both[..., 1, :, :]),
            np.stack([tuned, baseline], axis=1),
        )
        print(
            f"{option}: {macro_f1(untuned.sum(0)):.3f} at 0.5, "
            f"{in_words(bootstrap_totals(macro_f1, tuned))} tuned; "
            f"{in_words(times)} times {options[0]}"
        )


def heads(corpora: Path, work: Path) -> None:
    compare(RESEARCH["nrc"][0](corpora), "architecture", ("mean", "label-query"), work)


def losses(corpora: Path, work: Path) -> None:
    data = goemotions(corpora)
    compare(replace(data, examples=subset(data.examples, COMMENTS)), "loss", get_args(Loss), work)


def multilingual(corpora: Path, work: Path) -> None:
    build, recipe = RESEARCH["multilingual"]
    data = build(corpora)
    data.examples = subset(data.examples, COMMENTS)
    data.tests = {
        name: subset(examples, TEST_LINES) if "XED" in name else examples
        for name, examples in data.tests.items()
    }
    card = train_specialist(
        data, SMALL.model_copy(update={"encoder": recipe.encoder}), work / "all"
    )
    for name, examples in data.tests.items():
        print_beside_always_yes(name, card.scores[name], data, examples)


def print_beside_always_yes(
    name: str, scores: Mapping[str, float], data: TrainingSet, examples: Sequence[Example]
) -> None:
    for head in data.heads:
        truth = targets(head, examples)[0]
        truth = truth[:, truth.any(axis=0)]
        ours, trivial = (
            scores[f"{head.task}: macro-F1"],
            macro_f1(tally(truth, truth * 0 + 1).sum(0)),
        )
        print(
            f"{name}, {head.task}: {ours:.3f}; {ours / trivial:.2f} times always yes ({trivial:.3f})"
        )


if __name__ == "__main__":
    comparisons = {run.__name__: run for run in (heads, losses, multilingual)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("comparison", nargs="?", choices=comparisons, default="heads")
    parser.add_argument("--data", type=Path, default=Path("corpora"))
    parser.add_argument("--work", type=Path)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        comparisons[arguments.comparison](arguments.data, arguments.work or Path(scratch))
