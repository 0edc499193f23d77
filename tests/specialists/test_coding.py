import pytest

from preceptor.ingest.corpora import read_coded
from preceptor.schema.labels import Role
from preceptor.schema.session import Turn
from preceptor.schema.text import unpunctuated
from preceptor.specialists.coding import Coder
from preceptor.specialists.out_of_fold import recode

SAID = [
    (Role.THERAPIST, "What brings you here today?", "question"),
    (Role.CLIENT, "I really need to stop drinking, for my kids.", "change"),
    (Role.THERAPIST, "It sounds like you're worried about what it does to them.", "reflection"),
    (Role.CLIENT, "I don't think my drinking is a problem.", "sustain"),
    (Role.THERAPIST, "The guideline is no more than fourteen units a week.", "input"),
    (Role.THERAPIST, "Mm-hmm.", "other"),
]


@pytest.fixture(scope="module")
def coder():
    return Coder()


def one(coder, role, text):
    return coder.code([Turn(id=0, speaker="S", role=role, text=text)])[0]


@pytest.mark.parametrize("form", [str, unpunctuated])
def test_plain_cases_with_or_without_punctuation(coder, form):
    turns = [Turn(id=i, speaker="S", role=r, text=form(t)) for i, (r, t, _) in enumerate(SAID)]
    coded = coder.code(turns)
    main = [turn.codes.get("behaviour") or turn.codes["talk"] for turn in coded]
    assert [code.label for code in main] == [label for *_, label in SAID]
    assert coded[0].codes["question"].label == "open"
    assert "question" not in coded[2].codes
    assert not turns[0].codes


def test_sentences_get_their_own_codes_skills_and_emotions(coder):
    turn = one(coder, Role.THERAPIST, "It took real courage to come in. Do you smoke every day?")
    assert "affirmation" in turn.sentences[0].skills
    assert turn.sentences[1].codes["question"].label == "closed"
    (sentence,) = one(coder, Role.CLIENT, "I am so scared of losing her.").sentences
    assert len(sentence.emotions) == 28
    assert "fear" in sentence.felt


def test_a_session_that_was_trained_on_has_out_of_fold_codes(coder, shared_data):
    turns = read_coded(shared_data / "annomi")[0].session.turns
    coded = coder.code(turns)
    honest = recode(coded, coder.specialists[0])
    assert [set(t.codes) & {"behaviour", "talk"} for t in honest] == [
        set(t.codes) & {"behaviour", "talk"} for t in coded
    ]
    assert [t.codes for t in honest] != [t.codes for t in coded]
    assert recode(coded[:-3], coder.specialists[0]) is None
