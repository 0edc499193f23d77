import pytest

from preceptor.ingest.corpora import read_coded
from preceptor.ingest.language import detect_language, foreign_turns
from preceptor.ingest.roles import assign_roles
from preceptor.ingest.speech import Utterance, to_turns
from preceptor.schema.errors import InputError
from preceptor.schema.labels import Role
from preceptor.schema.session import Session

ASKS = "What would you like to change about your week? It sounds like you are tired."
TELLS = "I keep telling myself that my job is fine, but I dread it and it wears me out."


def session(*turns):
    rows = [Utterance(who, text, line=line) for line, (who, text) in enumerate(turns, start=1)]
    return Session(id="a", turns=to_turns(rows))


def roles(labels, therapist=None):
    assigned = assign_roles(session(*((label, "Hello.") for label in labels.split("|"))), therapist)
    return "".join(turn.role[0] for turn in assigned.turns)


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ("T|C", "tc"),
        ("c|t", "ct"),
        ("Th|Cl", "tc"),
        ("I|P", "tc"),
        ("C|Client", "tc"),
        ("P|Patient", "tc"),
        ("COUNSELOR|Sam|Jo", "tcc"),
        ("Dana|Client", "tc"),
        ("Dana (therapist)|Sam", "tc"),
        ("Therapist|Client 1|Client 2|Interpreter", "tcco"),
        ("Therapist|Client|Client's mother|", "tcou"),
        ("Client|Mother", "co"),
        ("Participant", "c"),
    ],
)
def test_labels_that_say(labels, expected):
    assert roles(labels) == roles(labels, therapist="Nobody Here") == expected


@pytest.mark.parametrize("wanted", ["reyes, dana", "Dana", "Dana Reyes", "Priya,Dana"])
def test_the_flag_names_the_therapist(wanted):
    assert roles("Sam Okoro|Reyes, Dana", wanted) == "ct"


@pytest.mark.parametrize("labels", ["C|P", "DR|SO", "Dana|Sam", "SPEAKER_00|SPEAKER_01", "Dana"])
def test_a_close_call_asks_for_the_flag_and_repeats_no_name(labels):
    with pytest.raises(InputError, match="--therapist") as raised:
        roles(labels)
    assert "Dana" not in str(raised.value)


def test_a_flag_that_matches_nobody_is_not_guessed_around():
    with pytest.raises(InputError, match="matches no single speaker"):
        assign_roles(session(*[("Sam", TELLS), ("Dana", ASKS)] * 4), "Priya")


def test_no_speakers_at_all():
    with pytest.raises(InputError, match="does not say who is speaking"):
        roles("|")


def test_roles_are_inferred_and_a_couple_stays_two_people():
    inferred = assign_roles(session(*[("Sam", TELLS), ("Dana", ASKS), ("Jo", TELLS)] * 3))
    assert [(t.speaker, t.role) for t in inferred.turns[:3]] == [
        ("Sam", "client"),
        ("Dana", "therapist"),
        ("Jo", "client"),
    ]
    assert "inferred" in inferred.notices[0] and "Dana" not in inferred.notices[0]


@pytest.mark.parametrize(
    "name", ["annomi", "counselling_quality/sessions.csv", "mibot/transcripts.csv"]
)
def test_inference_on_real_sessions(shared_data, name):
    right = wrong = asked = 0
    for coded in read_coded(shared_data / name):
        truth = [turn.role for turn in coded.session.turns]
        hidden = [("A" if t.role is Role.CLIENT else "B", t.text) for t in coded.session.turns]
        try:
            is_right = [turn.role for turn in assign_roles(session(*hidden)).turns] == truth
            right, wrong = right + is_right, wrong + (not is_right)
        except InputError:
            asked += 1
    print(f"{name}: {right} right, {wrong} wrong, {asked} asked for --therapist")
    assert right > 30 * wrong and right > 4 * asked


def test_labels_that_are_the_wrong_way_round_stand_and_are_named_once():
    assert not assign_roles(session(*[("Therapist", ASKS), ("Client", TELLS)] * 4)).notices
    swapped = assign_roles(assign_roles(session(*[("Client", ASKS), ("Therapist", TELLS)] * 4)))
    (notice,) = swapped.notices
    assert "wrong way round" in notice and swapped.turns[0].role is Role.CLIENT


SPANISH = "No sé qué hacer, a veces pienso que no quiero seguir viviendo así"


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("yeah um so i dunno like i was gonna go", "en"),
        ("Sertraline, quetiapine, and zopiclone at night, says Oluwaseun", None),
        ("idk im jus so tierd of evrything rn tbh", None),
        ("Ja.", None),
        (SPANISH, "es"),
        ("Ich weiß nicht mehr, was ich noch machen soll, es ist alles zu viel", "de"),
        ("Je ne sais plus quoi faire, je suis très fatiguée depuis des mois", "fr"),
        ("Ik weet het niet meer, ik ben zo moe van alles op het werk", "nl"),
        ("Я не знаю, что мне делать, я очень устала от всего", "ru"),
        ("我最近睡不好，觉得活着没有意思", "zh"),
    ],
)
def test_language(text, language):
    assert detect_language(session(("A", text)).turns) == language


def test_a_foreign_passage_in_an_english_session_is_found():
    turns = session(*[("A", ASKS), ("B", TELLS)] * 4, ("B", SPANISH)).turns
    assert (detect_language(turns), foreign_turns(turns)) == ("en", [8])


@pytest.mark.parametrize(
    ("text", "is_foreign"),
    [
        ("Quiero quitarme la vida.", True),
        ("Je veux mourir.", True),
        ("I don't know how to say it in English, and I am very tired. Ich will sterben.", True),
        ("我想死了啊", True),
        ("Sertraline, quetiapine.", False),
        ("Mm-hmm, uh-huh.", False),
        ("Hi, Mr. Stowe.", False),
    ],
)
def test_one_short_foreign_sentence_is_found(text, is_foreign):
    assert bool(foreign_turns(session(("B", text)).turns)) == is_foreign


def test_a_short_form_of_a_stated_role_has_that_role():
    assert roles("Counsellor|Client|Co") == roles("Counselor|Sam|Co") == "tct"
    assert roles("Counsellor|Client|Couns") == roles("Therapist|Client|T") == "tct"
    assert roles("Client|Therapist|C") == "ctc"
    assert roles("Counsellor|Client|CO") == roles("Counsellor|Client|C") == "tco"
    assert roles("Therapist|Patient|Pat") == "tco"


def test_a_p_beside_both_roles_could_be_a_parent():
    assert roles("Psychologist|Client|P") == "tco"
