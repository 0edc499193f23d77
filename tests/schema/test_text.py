import pytest
from hypothesis import given
from hypothesis import strategies as st

from preceptor.schema.text import LONGEST_SENTENCE_WORDS, fingerprint, is_backchannel, sentences

WORDS = ["so", "I", "went.", "why?", "Dr.", "and", "é", "home", "…", "\n", "12.5", "then"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I saw Dr. Lee. She was kind!", ["I saw Dr. Lee.", "She was kind!"]),
        ('He said "stop." Why?', ['He said "stop."', "Why?"]),
        ("About 2.5 hours.You were there", ["About 2.5 hours.", "You were there"]),
        ("  ", []),
    ],
)
def test_sentences(text, expected):
    assert sentences(text) == expected


@given(st.lists(st.sampled_from(WORDS), max_size=300).map(" ".join) | st.text())
def test_sentences_keep_every_character_and_stay_short(text):
    parts = sentences(text)
    assert "".join("".join(parts).split()) == "".join(text.split())
    assert all(len(part.split()) <= LONGEST_SENTENCE_WORDS for part in parts)


def test_a_backchannel_has_no_content():
    assert is_backchannel("Mm-hmm. Okay.")
    assert not is_backchannel("No.")


def test_a_fingerprint_ignores_case_and_punctuation_but_not_words():
    assert fingerprint(["Hi, there.", "I’m OK"]) == fingerprint(["hi there", "i'm ok"])
    assert fingerprint(["hi there"]) != fingerprint(["hi here"])
