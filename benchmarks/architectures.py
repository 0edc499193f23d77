"""The papers' architectures and losses, trained alike on a small encoder and a small budget.

    python benchmarks/architectures.py [heads] [losses] [multilingual] [--data CORPORA] [--work DIR]

CORPORA is the folder that `preceptor download` fills. With --work, a stopped run resumes, and each
model is kept there as a specialist. --encoder, --examples and --epochs give a larger run.
"""

import argparse
import random
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import get_args

import numpy as np
from sklearn.metrics import roc_auc_score

from preceptor.eval.intervals import bootstrap_totals
from preceptor.eval.metrics import ratio
from preceptor.eval.output import in_words
from preceptor.finetune.specialist.calibration import calibrate
from preceptor.finetune.specialist.emotions import goemotions
from preceptor.finetune.specialist.export import export_encoder
from preceptor.finetune.specialist.losses import targets
from preceptor.finetune.specialist.multilingual import MULTILINGUAL_ENCODER, multilingual
from preceptor.finetune.specialist.nrc import xed
from preceptor.finetune.specialist.recipe import Example, Loss, Recipe, TrainingSet
from preceptor.finetune.specialist.trainer import fit
from preceptor.schema.specialist import Head, SpecialistCard
from preceptor.specialists.encoder import TOKENIZER
from preceptor.specialists.model import CARD, Specialist, bundled, calibrated
from preceptor.specialists.windows import load_tokenizer

CORPORA = Path(__file__).parents[2] / "shared" / "data"
SMALL_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
SMALL = Recipe(learning_rate=2e-3, batch_tokens=512, unpunctuated_share=0)
XED_LINES = 2_000


@dataclass(frozen=True)
class Run:
    data: Path
    work: Path
    encoder: str | None
    examples: int
    epochs: int

    def train(self, data: TrainingSet, encoder: str, **changes: str) -> Specialist:
        """Calibrated on validation data. The models of one encoder share its export."""
        encoder = self.encoder or encoder
        recipe = SMALL.model_copy(update={"encoder": encoder, "epochs": self.epochs, **changes})
        examples, home = subset(data.examples, self.examples), self.work / Path(encoder).name
        folder = home / "-".join(
            map(str, (data.name, len(examples), self.epochs, *changes.values()))
        )
        if not (home / TOKENIZER).exists():
            export_encoder(encoder, home)
        if not (folder / CARD).exists():
            folder.mkdir(exist_ok=True)
            fit(examples, data.heads, recipe, load_tokenizer(home / TOKENIZER), folder)
            card = SpecialistCard(
                name=data.name,
                encoder=encoder,
                unit=data.unit,
                heads=data.heads,
                languages=data.languages,
            )
            (folder / CARD).write_text(card.model_dump_json(), encoding="utf-8")
        model = Specialist(folder)
        if not model.card.heads[0].thresholds:
            logits = logits_of(model, data.validation)
            model.card.heads = [
                calibrate(head, logits[head.task], targets(head, data.validation)[0], balance=0)
                for head in data.heads
            ]
            (folder / CARD).write_text(model.card.model_dump_json(), encoding="utf-8")
        return model


def subset(examples: Sequence[Example], size: int) -> list[Example]:
    return random.Random(0).sample(examples, min(size, len(examples)))


def logits_of(model: Specialist, examples: Sequence[Example]) -> dict[str, np.ndarray]:
    return model.logits([example.passage for example in examples])


def tally(truth: np.ndarray, chosen: np.ndarray) -> np.ndarray:
    """For each example and label: whether it is a hit, and whether it is true plus chosen."""
    return np.stack([truth * chosen, truth + chosen], axis=1)[..., truth.any(axis=0)]


def macro_f1(tallies: np.ndarray) -> np.ndarray:
    return np.nanmean(ratio(2 * tallies[..., 0, :], tallies[..., 1, :]), axis=-1)


def report(
    name: str, head: Head, logits: np.ndarray, test: Sequence[Example], baseline: np.ndarray | None
) -> np.ndarray:
    """Print one model's line, over the labels that occur in `test`. Returns its tallies."""
    truth = targets(head, test)[0]
    tuned, occurs = tally(truth, calibrated(head, logits) >= head.thresholds), truth.any(axis=0)
    untuned, always = (macro_f1(tally(truth, chosen).sum(0)) for chosen in (logits >= 0, 1))
    times = bootstrap_totals(
        lambda both: ratio(macro_f1(both[..., 0, :, :]), macro_f1(both[..., 1, :, :])),
        np.stack([tuned, tuned if baseline is None else baseline], axis=1),
    )
    print(
        f"  {name}: macro-F1 {in_words(bootstrap_totals(macro_f1, tuned))}, "
        f"{'the baseline' if baseline is None else in_words(times) + ' times the baseline'}; "
        f"{untuned:.3f} at 0.5; always yes {always:.3f}; "
        f"AUC {roc_auc_score(truth[:, occurs], logits[:, occurs]):.3f}",
        flush=True,
    )
    return tuned


def compare(run: Run, data: TrainingSet, field: str, options: Sequence[str]) -> None:
    """The first option is the baseline."""
    ((name, test),), lines = data.tests.items(), []
    print(f"{name}, {len(test):,} examples")
    for option in options:
        model = run.train(data, SMALL_ENCODER, **{field: option})
        logits, (head,) = logits_of(model, test)["emotions"], model.card.heads
        lines.append(report(option, head, logits, test, lines[0] if lines else None))


def heads(run: Run) -> None:
    compare(run, xed(run.data), "architecture", ("mean", "label-query"))


def losses(run: Run) -> None:
    compare(run, goemotions(run.data), "loss", get_args(Loss))


def languages(run: Run) -> None:
    """The baseline is the bundled specialist, which knows only English."""
    data, english = multilingual(run.data), Specialist(bundled("sentences"))
    model = run.train(data, MULTILINGUAL_ENCODER)
    for name, test in data.tests.items():
        test = subset(test, XED_LINES) if "XED" in name else test
        print(f"{name}, {len(test):,} examples")
        theirs, ours = logits_of(english, test), logits_of(model, test)
        baseline = report("bundled", english.card.heads[0], theirs["emotions"], test, None)
        for head in model.card.heads[: None if "XED" in name else 1]:
            report(f"multilingual, {head.task}", head, ours[head.task], test, baseline)


if __name__ == "__main__":
    comparisons = {"heads": heads, "losses": losses, "multilingual": languages}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("chosen", nargs="*", default="heads", choices=comparisons)
    parser.add_argument("--data", type=Path, default=CORPORA)
    parser.add_argument("--work", type=Path)
    parser.add_argument("--encoder")
    parser.add_argument("--examples", type=int, default=20_000)
    parser.add_argument("--epochs", type=int, default=2)
    options = vars(parser.parse_args())
    chosen = options.pop("chosen")
    with tempfile.TemporaryDirectory() as scratch:
        for name in [chosen] if isinstance(chosen, str) else chosen:
            comparisons[name](Run(**options | {"work": options["work"] or Path(scratch)}))
