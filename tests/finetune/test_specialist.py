"""A user's own labels and encoder, from the command to the report."""

import csv
import random

import numpy as np
import pytest
import torch
from safetensors.numpy import load_file

from preceptor.finetune.specialist import trainer
from preceptor.finetune.specialist.calibration import calibrate
from preceptor.finetune.specialist.losses import best_constant, criterion, stratified_weights
from preceptor.finetune.specialist.mishearing import Mishearer
from preceptor.finetune.specialist.recipe import Example, Recipe
from preceptor.finetune.specialist.turns import coded_table
from preceptor.review import read_report, review
from preceptor.schema.specialist import Head
from preceptor.specialists.encoder import BUNDLED_ENCODER, TOKENIZER, WEIGHTS
from preceptor.specialists.model import UPDATE, read_card
from preceptor.specialists.plain_words import is_grave
from preceptor.specialists.windows import Passage, load_tokenizer

TOPICS = {
    "dreams": ["dream", "nightmare", "sleep", "night"],
    "money": ["rent", "salary", "debt", "bank"],
}


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    chance = random.Random(0)
    path = tmp_path_factory.mktemp("coded") / "coded.csv"
    with path.open("w", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(["session_id", "speaker", "text", "focus"])
        for session in range(6):
            for _ in range(15):
                topic = chance.choice(list(TOPICS))
                text = "Tell me about the " + " and ".join(chance.sample(TOPICS[topic], 2))
                rows.writerows(
                    [[session, "therapist", text, topic], [session, "client", "Well.", ""]]
                )
    return path


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    """The first layer of a real encoder."""
    from transformers import AutoModel, AutoTokenizer

    folder = tmp_path_factory.mktemp("encoder")
    AutoModel.from_pretrained(BUNDLED_ENCODER, num_hidden_layers=1).save_pretrained(folder)
    AutoTokenizer.from_pretrained(BUNDLED_ENCODER).save_pretrained(folder)
    return str(folder)


def test_own_labels_are_learned_and_cited(preceptor, table, encoder, tmp_path):
    out = tmp_path / "focus"
    options = ("--encoder", encoder, "--epochs", 8, "--learning-rate", 5e-3, "--hold-out", 1)
    preceptor("finetune", "specialist", "--data", table, "--out", out, *options)
    card = read_card(out)
    assert next(iter(card.scores.values()))["focus: macro-F1"] > 0.9
    assert "Sessions that it saw" in (out / "README.md").read_text()

    (tmp_path / "new.txt").write_text("Therapist: Tell me about the debt.\nClient: It is a lot.\n")
    batch = review(tmp_path / "new.txt", tmp_path / "reports", writer="none", specialists=[out])
    report = read_report(batch.reports[0])
    assert [turn.codes.get("focus") and turn.codes["focus"].label for turn in report.turns] == [
        "money",
        None,
    ]
    assert "focus:money" in {evidence.kind for evidence in report.evidence}


def test_no_session_is_in_two_folds(table):
    folds = {(example.place[0], example.fold) for example in coded_table(table, "x").examples}
    assert len(folds) == 6
    assert {fold for _, fold in folds} == {1, 2, 3, 4}


def test_an_interrupted_run_ends_with_the_same_weights(table, encoder, tmp_path, monkeypatch):
    data, tokenizer = coded_table(table, "x"), load_tokenizer(WEIGHTS / TOKENIZER)
    recipe = Recipe(encoder=encoder, epochs=1, batch_tokens=256)

    def fit(name):
        (tmp_path / name).mkdir(exist_ok=True)
        trainer.fit(data.examples, data.heads, recipe, tokenizer, tmp_path / name)
        return load_file(tmp_path / name / UPDATE)

    def stop_early(steps, _):
        yield from steps[:5]
        raise KeyboardInterrupt

    monkeypatch.setattr(trainer, "_CHECKPOINT_STEPS", 3)
    unbroken = fit("unbroken")
    with monkeypatch.context() as patch:
        patch.setattr(trainer, "track", stop_early)
        with pytest.raises(KeyboardInterrupt):
            fit("broken")
    assert (tmp_path / "broken/checkpoint.pt").exists()
    np.testing.assert_equal(fit("broken"), unbroken)


def test_stratified_weights_by_hand():
    weights = stratified_weights(torch.tensor([5.0, 40.0, 200.0]), 1000)
    assert weights.tolist() == pytest.approx([2 * 199**0.5, 1.5 * 24**0.5, 2.0])


def test_calibration_undoes_overconfidence():
    chance = np.random.default_rng(0)
    honest = chance.normal(size=(4000, 3))
    truth = np.eye(3)[(honest + chance.gumbel(size=honest.shape)).argmax(axis=1)]
    head = calibrate(Head(task="t", labels=list("abc")), honest * 4, truth, balance=0)
    assert head.scale[0] == pytest.approx(0.25, abs=0.03)


def test_mishearing_never_teaches_a_grave_word_as_quiet_or_drops_one_from_a_disclosure():
    mishearer = Mishearer(["the diet and the dish will keep me dry"] * 5, random.Random(0))
    quiet = Example(Passage("", "Every day I want to dine with the kids."), {"level": ("quiet",)})
    alert = Example(Passage("", "I can't stop planning my suicide."), {"level": ("alert",)})
    heard = {mishearer.mishear(quiet).passage for _ in range(200)}
    assert len(heard) > 50
    assert not any(map(is_grave, heard))
    for _ in range(200):
        assert {"can't", "suicide"} <= set(mishearer.mishear(alert).passage.text.split())
    careless = Mishearer(["kill kill kill"], random.Random(0))
    assert not any(is_grave(careless.mishear(quiet).passage) for _ in range(200))


def test_training_starts_from_each_labels_frequency():
    head = Head(task="emotions", labels=["joy", "fear"], multi_label=True)
    labelled = np.array([[1, 1]] + [[0, 1]] * 4 + [[0, 0]] * 5, dtype=np.float32)
    start = best_constant(criterion(head, "plain", labelled), labelled)
    assert start.sigmoid().tolist() == pytest.approx([0.1, 0.5], abs=0.01)


def test_a_revision_goes_on_from_the_first_fit(table, encoder, tmp_path):
    data, tokenizer = coded_table(table, "x"), load_tokenizer(WEIGHTS / TOKENIZER)
    first, second = tmp_path, tmp_path / "second"
    second.mkdir()
    recipe = Recipe(encoder=encoder, epochs=1, batch_tokens=256)
    trainer.fit(data.examples, data.heads, recipe, tokenizer, first)
    still = recipe.model_copy(update={"learning_rate": 1e-9, "seed": 1})
    trainer.fit(data.examples[:4], data.heads, still, tokenizer, second, start=first)
    for name, weights in load_file(first / UPDATE).items():
        assert load_file(second / UPDATE)[name] == pytest.approx(weights, abs=1e-3)
