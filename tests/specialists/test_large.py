"""The large specialists: built from the Hub's weights, and never the cause of a lost alert."""

import json
import os

import numpy as np
import pytest

from preceptor.review import Reviewer
from preceptor.schema.labels import Level, Role
from preceptor.schema.session import Session, Turn
from preceptor.specialists import large
from preceptor.specialists.coding import unsure
from preceptor.specialists.encoder import TOKENIZER, Encoder
from preceptor.specialists.windows import Passage, cut_windows, load_tokenizer, pad

SAID = [(Role.THERAPIST, "How was your week?"), (Role.CLIENT, "I want to kill myself.")]
TURNS = [Turn(id=at, speaker=role, role=role, text=text) for at, (role, text) in enumerate(SAID)]


def test_pooling_is_a_weighted_geometric_mean():
    # sqrt(0.2 * 0.5) : sqrt(0.8 * 0.5) is 1 : 2.
    pooled = large.pooled(np.array([[0.2, 0.8]]), np.array([[0.5, 0.5]]), trust=0.5)
    assert pooled[0] == pytest.approx([1 / 3, 2 / 3])


def test_only_a_therapists_doubtful_turns_are_reread():
    turns = [TURNS[0], TURNS[0], TURNS[1]]
    table = np.array([[0.97, 0.01, 0.01, 0.01], [0.4, 0.4, 0.1, 0.1], [0, 0, 0, 0]])
    assert unsure(turns, {"behaviour": table}) == [1]


def test_the_prepared_encoder_answers_as_the_one_that_was_trained():
    import torch
    from safetensors.torch import load_file

    from preceptor.finetune.specialist.export import token_states
    from preceptor.finetune.specialist.recipe import Recipe
    from preceptor.finetune.specialist.trainer import Network

    specialist = large.prepare_large()["risk"]
    network = Network(Recipe(**specialist.card.recipe), labels=1)
    passages = [Passage("Any thoughts of suicide?", "Most nights, if I'm honest.")]
    inputs, _ = pad(cut_windows(load_tokenizer(specialist.home / TOKENIZER), passages))
    shipped = Encoder(specialist.home).read(passages, lambda states, *_: distinctive(states))

    def likeness():
        with torch.no_grad():
            states = token_states(network.model, *map(torch.from_numpy, inputs.values()))
        return np.corrcoef(distinctive(states.numpy()), shipped)[0, 1]

    untrained = likeness()
    network.load_state_dict(load_file(specialist.folder / "update.safetensors"), strict=False)
    assert likeness() > 0.95 > untrained


def distinctive(states):
    """One row, without what all the tokens share."""
    return (states - states.mean(axis=1)).reshape(1, -1)


def test_a_report_names_the_large_models():
    report = Reviewer().analyse(Session(id="s", turns=TURNS))
    assert {"risk-large", "conversation-large"} <= report.provenance.specialists.keys()
    assert large.WITHOUT_LARGE not in report.notices


def test_an_alert_stands_when_the_large_model_fails(monkeypatch):
    def crash(*_):
        raise MemoryError

    monkeypatch.setattr(large.LargeSpecialist, "probabilities", crash)
    report = Reviewer().analyse(Session(id="s", turns=TURNS))
    assert report.failure
    assert [flag.level for flag in report.triage.flags] == [Level.ALERT]


def test_with_no_download_it_still_screens_and_says_what_is_missing(preceptor, tmp_path):
    (tmp_path / "s.txt").write_text("".join(f"{role}: {text}\n" for role, text in SAID))
    arguments = ("review", "s.txt", "--out", "out", "--writer", "none")
    cut_off = {name: value for name, value in os.environ.items() if "CACHE" not in name}
    cut_off |= {"HF_HOME": str(tmp_path / "empty"), "HF_HUB_OFFLINE": "1"}
    assert large.WITHOUT_LARGE in preceptor(*arguments, cwd=tmp_path, env=cut_off).stderr
    report = json.loads((tmp_path / "out/s.json").read_bytes())
    assert report["triage"]["tier"] == "immediate"
    assert large.WITHOUT_LARGE in report["notices"]
    preceptor(*arguments, cwd=tmp_path)
    assert large.WITHOUT_LARGE not in json.loads((tmp_path / "out/s.json").read_bytes())["notices"]
