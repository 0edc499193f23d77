"""Words with sound, from a coded table and its recordings to the report."""

import runpy
from itertools import product

import numpy as np
import pytest
import torch
from transformers import AutoModel, AutoTokenizer, WavLMConfig, WavLMModel

from preceptor.finetune.specialist import fusion
from preceptor.finetune.specialist.fusion_fit import Part, fit_fusion, score_fusion
from preceptor.finetune.specialist.recipe import Example, FusionRecipe
from preceptor.finetune.specialist.train import finetune_specialist
from preceptor.finetune.specialist.turns import coded_table
from preceptor.review import read_report, review
from preceptor.schema.errors import InputError
from preceptor.schema.specialist import FUSIONS, Head
from preceptor.schema.tables import write_csv
from preceptor.specialists.encoder import BUNDLED_ENCODER
from preceptor.specialists.fusion import Heard
from preceptor.specialists.fusion_networks import NETWORKS
from preceptor.specialists.windows import Passage

WORDS = {"good": "Wonderful, well done!", "bad": "I am sorry about that terrible week."}
PITCHES = {"high": 320, "low": 110}


@pytest.fixture(scope="module")
def corpus(root, tmp_path_factory):
    """Hums in place of speech: the label is the words' mood with the hum's pitch."""
    write_wav = runpy.run_path(root / "benchmarks" / "synthesis.py")["write_wav"]
    folder, random, rows = tmp_path_factory.mktemp("corpus"), np.random.default_rng(0), []
    for session in range(4):
        hums = []
        for at, (mood, tone) in enumerate([*product(WORDS, PITCHES)] * 4):
            pitch = PITCHES[tone] * random.uniform(0.95, 1.05)
            hums.append((np.arange(8000) * pitch / 16_000 % 1 - 0.5) / 2)
            rows.append(
                {"session_id": f"s{session}", "speaker": "Therapist", "text": WORDS[mood]}
                | {"start": at / 2, "end": (at + 1) / 2, "style": f"{mood} {tone}"}
            )
        write_wav(folder / f"s{session}.wav", np.concatenate(hums))
    write_csv(folder / "coded.csv", list(rows[0]), rows)
    return folder, rows


@pytest.fixture(scope="module")
def encoders(tmp_path_factory):
    """The first layer of the real text encoder, and a small random WavLM."""
    text, audio = tmp_path_factory.mktemp("text"), tmp_path_factory.mktemp("audio")
    AutoModel.from_pretrained(BUNDLED_ENCODER, num_hidden_layers=1).save_pretrained(text)
    AutoTokenizer.from_pretrained(BUNDLED_ENCODER).save_pretrained(text)
    torch.manual_seed(0)
    sizes = {"hidden_size": 48, "intermediate_size": 48, "conv_dim": [32] * 7}
    WavLMModel(WavLMConfig(num_hidden_layers=4, **sizes)).save_pretrained(audio)
    return {"encoder": str(text), "audio_encoder": str(audio)}


def test_review_uses_the_sound_and_says_when_it_cannot(corpus, encoders, tmp_path):
    (folder, rows), out = corpus, tmp_path / "style"
    card = finetune_specialist(
        folder / "coded.csv", out, architecture="cross-attention", **encoders
    )
    assert card.scores[fusion.WORDS_ALONE]["style: macro-F1"] < 0.6
    assert card.scores[fusion.WORDS_AND_SOUND]["style: macro-F1"] > 0.9

    sessions = tmp_path / "sessions"
    for name in ("heard", "unheard"):
        write_csv(sessions / f"{name}.csv", ["speaker", "text", "start", "end"], rows[:16])
    (sessions / "heard.wav").write_bytes((folder / "s0.wav").read_bytes())
    review(sessions, tmp_path / "out", writer="none", specialists=[out])
    heard, unheard = (read_report(tmp_path / "out" / f"{n}.json") for n in ("heard", "unheard"))
    assert [turn.codes["style"].label for turn in heard.turns] == [r["style"] for r in rows[:16]]
    assert "used the sound as well as the words in 16 of its 16 turns" in heard.notices[-1]
    assert len({turn.codes["style"].label for turn in unheard.turns}) <= 2
    assert "used the words alone" in unheard.notices[-1]


HEADS = [
    Head(task="words", labels=["0", "1"]),
    Head(task="sound", labels=["0", "1"], multi_label=True),
    Head(task="match", labels=["0", "1"]),
]


def planted(count):
    """One bit is in the tokens, and another in the sound; `match` is whether they differ."""
    bits = torch.randint(2, (count, 2)).tolist()
    words, sounds = (
        [
            torch.randn(3 + at % 3, 8) / 2 + torch.eye(8)[pair[side]] * 2
            for at, pair in enumerate(bits)
        ]
        for side in (0, 1)
    )
    labels = [{"words": a, "sound": b, "match": a ^ b} for a, b in bits]
    examples = [Example(Passage("", ""), {k: (str(v),) for k, v in one.items()}) for one in labels]
    from_words = {head.task: np.full((count, 2), 0.5) for head in HEADS}
    from_words["words"] = np.eye(2)[[a for a, _ in bits]] * 0.9 + 0.05
    return Part(examples, Heard(words, sounds, from_words))


@pytest.mark.parametrize("architecture", FUSIONS)
def test_only_cross_attention_learns_how_words_and_sound_go_together(architecture):
    torch.manual_seed(0)
    recipe = FusionRecipe(architecture=architecture, fusion_epochs=8)
    card, network = fit_fusion(recipe, HEADS, planted(96), planted(48))
    scores = score_fusion(card, network, planted(96))
    assert min(scores["words: macro-F1"], scores["sound: macro-F1"]) > 0.9
    if architecture == "late-fusion":
        assert card.text_weights["sound"] < 0.2 < 0.8 < card.text_weights["words"]
        assert scores["match: macro-F1"] < 0.7
    else:
        assert scores["match: macro-F1"] > 0.9


@pytest.mark.parametrize("architecture", FUSIONS)
def test_a_turns_code_does_not_depend_on_its_batch(architecture):
    network, (words, sounds, _) = NETWORKS[architecture](8, 8, 2).eval(), planted(3).heard
    torch.testing.assert_close(network(words, sounds)[:1], network(words[:1], sounds[:1]))


def test_no_session_is_in_two_parts(corpus):
    folder, rows = corpus
    parts = fusion.split_folds(coded_table(folder / "coded.csv", "style"), None)
    assert sorted(len({rows[at]["session_id"] for at in part}) for part in parts) == [1, 1, 2]
    assert sorted(at for part in parts for at in part) == list(range(len(rows)))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"session_id": "s9"}, r"no recording for 1 sessions \(s9\)"),
        ({"start": 90, "end": 91}, r"odd\.csv:65: this coded turn has no start and end inside"),
    ],
)
def test_a_turn_that_cannot_be_heard_is_named(corpus, encoders, tmp_path, change, cause):
    folder, rows = corpus
    write_csv(folder / "odd.csv", list(rows[0]), [*rows[:-1], rows[-1] | change])
    with pytest.raises(InputError, match=cause):
        finetune_specialist(folder / "odd.csv", tmp_path, architecture="late-fusion", **encoders)
