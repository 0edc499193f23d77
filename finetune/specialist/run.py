"""A whole run: cross-validate, calibrate, train on everything, and write the card."""

import hashlib
import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from ...schema.errors import SettingsError
from ...schema.files import private_folder
from ...schema.specialist import Head, SpecialistCard
from ...specialists import out_of_fold
from ...specialists.encoder import BUNDLED_ENCODER, ENCODER_FILES, TOKENIZER, WEIGHTS
from ...specialists.model import CARD, HEADS, UPDATE, ByTask, Specialist, calibrated
from ...specialists.windows import load_tokenizer
from .calibration import calibrate
from .card import score, write_card
from .cross_validation import conclude
from .export import export_encoder
from .heads import ARCHITECTURES
from .losses import targets
from .recipe import Example, Recipe, TrainingSet
from .trainer import as_recognised, fit
from .witnesses import fit_witnesses

_REVISION_RATE = 0.4


def train_specialist(
    data: TrainingSet, recipe: Recipe, out: Path, hold_out: int | None = None
) -> SpecialistCard:
    """Write a specialist to `out`. Run again after an interruption, it goes on where it stopped.

    With `hold_out`, it trains once, and that fold calibrates and scores it.
    """
    if recipe.architecture not in ARCHITECTURES:
        raise SettingsError(f"Unknown architecture. Choose one of: {', '.join(ARCHITECTURES)}.")
    if hold_out is not None:
        data = _without_fold(data, hold_out)
    run = _Run(data, recipe, private_folder(out))
    (out / out_of_fold.OUT_OF_FOLD).unlink(missing_ok=True)
    final = run.fit(data.examples)
    if data.revision:
        final = run.fit(revised := data.revision(), start=final)
        data = replace(data, examples=[*data.examples, *revised])
    if data.validation:
        heads = run.calibrate(data.validation, logits := _logits(final, data.validation))
        validated = score(heads, data.validation, _probabilities(heads, logits))
        scores = {"Validation set, also used for calibration": validated}
    else:
        heads, scores = run.cross_validate()
    for name, examples in data.tests.items():
        scores[name] = score(heads, examples, _probabilities(heads, _logits(final, examples)))
    for name in (UPDATE, HEADS):
        shutil.copyfile(final.folder / name, out / name)
    digest = hashlib.sha256((out / UPDATE).read_bytes() + repr(heads).encode()).hexdigest()[:12]
    card = run.card.model_copy(update={"heads": heads, "scores": scores, "digest": digest})
    write_card(card, out)
    if data.name == "risk":
        fit_witnesses(data, Specialist(out))
    for folder in out.glob("fit-*"):
        shutil.rmtree(folder)
    return card


def _without_fold(data: TrainingSet, fold: int) -> TrainingSet:
    held = [example for example in data.examples if example.fold == fold]
    if not held:
        raise SettingsError(f"No session is in fold {fold}. Choose another --hold-out.")
    rest = [example for example in data.examples if example.fold != fold]
    unseen = {example.place[0] for example in held if example.place}
    sessions = [session for session in data.sessions if session.fingerprint not in unseen]
    return replace(data, examples=rest, validation=held, sessions=sessions)


def _logits(specialist: Specialist, examples: Sequence[Example]) -> ByTask:
    return specialist.logits([example.passage for example in examples])


def _probabilities(heads: Sequence[Head], logits: ByTask) -> ByTask:
    return {head.task: calibrated(head, logits[head.task]) for head in heads}


def _join(parts: Sequence[ByTask]) -> ByTask:
    return {task: np.concatenate([part[task] for part in parts]) for task in parts[0]}


class _Run:
    def __init__(self, data: TrainingSet, recipe: Recipe, out: Path) -> None:
        self.data, self.recipe, self.out = data, recipe, out
        self.card = SpecialistCard(
            encoder=recipe.encoder,
            recipe=recipe.model_dump(),
            **{name: getattr(data, name) for name in _FROM_DATA},
        )
        if recipe.encoder == BUNDLED_ENCODER and not recipe.layers:
            for name in ENCODER_FILES:
                shutil.copyfile(WEIGHTS / name, out / name)
        else:
            export_encoder(recipe.encoder, out, recipe.layers)

    def fit(self, examples: Sequence[Example], start: Specialist | None = None) -> Specialist:
        """Its folder is named for what it learns from, so only an identical run resumes it."""
        gentler = {"epochs": 1, "learning_rate": self.recipe.learning_rate * _REVISION_RATE}
        recipe = self.recipe.model_copy(update=gentler if start else {})
        job = repr((recipe.model_dump(exclude={"balance"}), self.data.heads, examples))
        folder = private_folder(self.out / f"fit-{hashlib.sha256(job.encode()).hexdigest()[:8]}")
        if not (folder / CARD).exists():
            tokenizer = load_tokenizer(self.out / TOKENIZER)
            fit(examples, self.data.heads, recipe, tokenizer, folder, start and start.folder)
            (folder / CARD).write_text(self.card.model_dump_json(), encoding="utf-8")
        return Specialist(folder)

    def calibrate(self, examples: Sequence[Example], logits: ByTask) -> list[Head]:
        heads = []
        for head in self.data.heads:
            truth, known = targets(head, examples)
            heads.append(
                calibrate(head, logits[head.task][known], truth[known], self.recipe.balance)
            )
        return heads

    def cross_validate(self) -> tuple[list[Head], dict[str, dict[str, float]]]:
        """The calibrated heads, and scores in which each fold is calibrated on the others."""
        examples = self.data.examples
        folds = sorted({example.fold for example in examples if example.fold is not None})
        held = [[example for example in examples if example.fold == fold] for fold in folds]
        written, recognised = [], []
        for fold, part in zip(folds, held, strict=True):
            model = self.fit([example for example in examples if example.fold != fold])
            written.append(_logits(model, part))
            recognised.append(model.logits([as_recognised(example.passage) for example in part]))
        fold_heads = [
            self.calibrate(sum(held[:i] + held[i + 1 :], []), _join(written[:i] + written[i + 1 :]))  # noqa: RUF017
            for i in range(len(folds))
        ]
        everyone = [example for part in held for example in part]
        heads = self.calibrate(everyone, _join(written))
        chances = {
            punctuated: _join(list(map(_probabilities, fold_heads, logits, strict=True)))
            for punctuated, logits in ((True, written), (False, recognised))
        }
        return conclude(self.data, heads, everyone, chances, self.out, self.recipe.second_look)


_FROM_DATA = ("name", "unit", "heads", "languages", "sources", "sessions", "limits")
