"""Every word is read, and the 8-bit encoder stays true to the original."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from safetensors.numpy import load_file

from preceptor.schema.session import Turn
from preceptor.specialists.embedder import embed
from preceptor.specialists.encoder import BUNDLED_ENCODER, TENSORS, TOKENIZER, WEIGHTS, merged
from preceptor.specialists.passages import RISK_WORDS, risk_passages
from preceptor.specialists.windows import Passage, cut_windows, load_tokenizer

speech = st.lists(st.sampled_from(["so", "I", "went.", "why?", "and", "home"]), max_size=150)


@pytest.fixture(scope="module")
def tokenizer():
    return load_tokenizer(WEIGHTS / TOKENIZER)


@given(st.lists(speech.map(" ".join), max_size=4))
def test_the_risk_screen_covers_every_word(texts):
    turns = [Turn(id=i, speaker="S", text=text) for i, text in enumerate(texts)]
    unread = [list(text) for text in texts]
    for turn, (start, end), passage in risk_passages(turns):
        assert passage.text == turn.text[start:end]
        assert len(passage.text.split()) <= RISK_WORDS
        unread[turn.id][start:end] = " " * (end - start)
    assert not "".join(map("".join, unread)).strip()


def test_a_backchannel_does_not_hide_the_screening_question():
    texts = ["Any thoughts of suicide?", "Um.", "Mm-hmm.", "Sometimes."]
    *_, (_, _, last) = risk_passages([Turn(id=i, speaker="S", text=t) for i, t in enumerate(texts)])
    assert "suicide" in last.before


def test_a_long_turn_is_read_to_its_end(tokenizer):
    windows = cut_windows(tokenizer, [Passage("earlier", "word " * 1000 + "zebra")])
    read = [id_ for w in windows for id_, inside in zip(w.ids, w.focus, strict=True) if inside]
    assert read.count(tokenizer.token_to_id("word")) == 1000
    assert tokenizer.token_to_id("zebra") in read
    assert tokenizer.token_to_id("earlier") not in read


def test_a_control_token_in_speech_is_text(tokenizer):
    (window,) = cut_windows(tokenizer, [Passage("", "one [SEP] two")])
    assert window.ids.count(tokenizer.token_to_id("[SEP]")) == 1


def test_embeddings_match_sentence_transformers_whatever_shares_the_batch():
    from sentence_transformers import SentenceTransformer

    texts = ["I could not sleep.", "What would you like to be different about your drinking?"]
    ours = embed(texts)
    assert (ours * SentenceTransformer(BUNDLED_ENCODER).encode(texts)).sum(axis=1).min() > 0.98
    np.testing.assert_allclose(embed(texts[:1])[0], ours[0], atol=0.01)


def test_no_pair_of_products_can_overflow_sixteen_bits():
    stored = load_file(WEIGHTS / TENSORS)
    codes = {name: one for name, one in merged(stored, {}).items() if name.endswith("dense.codes")}
    assert codes
    for name, one in codes.items():
        assert 2 * 255 * int(np.abs(one).max()) < 2**15 < 2 * 255 * int(np.abs(stored[name]).max())
