import csv
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from preceptor.ingest.deidentify import deidentify, hide_speakers
from preceptor.schema.session import Session, Turn
from preceptor.schema.text import unpunctuated


def session(*texts, speakers=("Client",)):
    turns = [
        Turn(id=n, speaker=speakers[n % len(speakers)], text=text, line=n + 2)
        for n, text in enumerate(texts)
    ]
    return Session(id="a", turns=turns)


def cleaned(*texts, **options):
    return [turn.text for turn in deidentify(session(*texts, **options)).turns]


@pytest.mark.parametrize("case", [str, str.lower])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("My sister Oyinlola's car.", "My sister [NAME_1]'s car."),
        ("I saw Dr. Hill and José García-López.", "I saw Dr. [NAME_1] and [NAME_2]."),
        ("My name is Will.", "My name is [NAME_1]."),
        ("It was Sarah Brown.", "It was [NAME_1]."),
        ("We moved to Salt Lake City.", "We moved to [PLACE_1]."),
        ("I work at Brightside Logistics now.", "I work at [ORG_1] now."),
        ("It's 12 Elm Street, LS6 2AB.", "It's [ADDRESS_1], [ADDRESS_2]."),
        ("Ring (312) 555-0148 or 312.555.0148.", "Ring [PHONE_1] or [PHONE_1]."),
        ("It's five five five oh one two nine.", "It's [PHONE_1]."),
        ("It's oh one two one four hundred double six.", "It's [PHONE_1]."),
        ("Write to j.doe@example.org.", "Write to [EMAIL_1]."),
        ("It is kay dot bee at gmail.", "It is [EMAIL_1]."),
        ("That's spelled K-O-W-A-L.", "That's spelled [NAME_1]."),
        ("My son is called King.", "My son is called [NAME_1]."),
        ("My MRN is 44719.", "My MRN is [ID_1]."),
        ("I was born on May 3rd, 1990.", "I was born on [DATE_1]."),
        ("I'm going to kill Darren tonight.", "I'm going to kill [NAME_1] tonight."),
        ("I'll jump off the Humber Bridge.", "I'll jump off the [PLACE_1] Bridge."),
    ],
)
def test_identifiers_are_replaced(text, expected, case):
    assert cleaned(case(text))[0].lower() == expected.lower()


@pytest.mark.parametrize("case", [str, str.upper, str.title, unpunctuated])
@pytest.mark.parametrize(
    "text",
    [
        "I hope my sister will come, but I have no hope and no will to live.",
        "Hope is gone. Will it get better? May I go?",
        "The bill came in June, and it left a mark on my faith.",
        "I took 30 Xanax, some Molly and all of my sertralean.",
        "I swallowed 100 200 mg tablets of Zentrova with Jack Daniels.",
        "I feel suicdal and want to unalive myself, kms, selfharm.",
        "My dad rapd me and my uncle molestd us.",
        "I have picked March 3rd to end my life with the Glock.",
        "I take Prozac, Kelvorin and lithium for Addison's disease.",
        "I can only spell it: s-u-i-c-i-d-e. I-I-I bought a Smith & Wesson.",
        "Call 988, or the Samaritans on 116 123.",
        "Child Protective Services came on Monday about my ADHD and Lexapro.",
        "I work at night, live in fear, and it is a 20 minute drive.",
        "Breathe in, one two three four five six seven eight.",
        "I eat 1500-2000 calories and owe $1,250,000.",
    ],
)
def test_ordinary_words_and_disclosures_are_untouched(text, case):
    assert cleaned(case(text)) == [case(text)]


def test_one_person_has_one_placeholder():
    assert cleaned("Sarah Okoro and Tom Okoro came.", "then sarah left", "Ms Okoro rang Tom.") == [
        "[NAME_1] and [NAME_2] came.",
        "then [NAME_1] left",
        "Ms [NAME_1] rang [NAME_2].",
    ]


def test_a_person_called_hope_does_not_take_the_word_with_her():
    assert cleaned(
        "My daughter Hope is six.", "hope said i had lost all hope", "Hope is gone."
    ) == [
        "My daughter [NAME_1] is six.",
        "[NAME_1] said i had lost all hope",
        "Hope is gone.",
    ]


def test_a_date_that_answers_the_question():
    assert cleaned("And your date of birth?", "June 4th.")[1] == "[DATE_1]."


def test_a_speakers_name_is_known_in_the_text():
    texts = ("thanks river", "the river was high")
    assert cleaned(*texts, speakers=("Therapist", "River Song")) == ["thanks [NAME_1]", texts[1]]


def test_labels_that_could_be_names_are_always_replaced():
    labels = ("Dana (therapist)", "S1", "Client 2", "DR", "Pat", "+1 555 0100", "T", "SPEAKER_00")
    hidden = hide_speakers(session(*["Hi Dana."] * len(labels), speakers=labels))
    assert [turn.speaker for turn in hidden.turns] == [
        *("S2", "S1", "Client 2", "S3", "S4", "S5", "T", "SPEAKER_00")
    ]
    assert hidden.turns[0].text == "Hi Dana."


PIECES = st.sampled_from("Sarah in Leeds Dr. 's 555-0137 I kill myself hope - , . é [ İ at".split())


@given(st.lists(st.lists(PIECES | st.text(max_size=5), max_size=12).map(" ".join), max_size=4))
def test_only_identifiers_change(texts):
    before = session(*texts)
    for old, new in zip(before.turns, deidentify(before).turns, strict=True):
        assert (new.id, new.line) == (old.id, old.line)
        kept = map(re.escape, re.split(r"\[[A-Z]+_\d+\]", new.text))
        assert re.fullmatch(".+".join(kept), old.text, re.S)
        assert [new.text.count(word) for word in ("kill", "myself")] == [
            old.text.count(word) for word in ("kill", "myself")
        ]


def test_risky_exchanges_lose_nothing_but_names(shared_data):
    with (shared_data / "risk/exchanges.csv").open(newline="") as file:
        texts = [row["client"] for row in csv.DictReader(file)]
    for text in texts:
        lost = set(re.findall(r"\w+", text)) - set(re.findall(r"\w+", cleaned(text)[0]))
        assert all(word.istitle() for word in lost)


@pytest.mark.parametrize("case", [str, unpunctuated])
def test_a_count_before_close_or_way_is_no_address(case):
    counts = [
        "I keep 50 tablets close to my bed.",
        "I have 2 knives close to me.",
        "I had 3 panic attacks close together.",
        "I took 16 Nytol way back.",
        "There is 1 bottle close by.",
    ]
    assert cleaned(*map(case, counts)) == list(map(case, counts))
    for address in ("I live at 12 Kings Court now.", "12 Kings Court.", "Try 3 Oak Close first."):
        assert not re.search(r"(?i)\d |kings|oak", cleaned(case(address))[0])


@pytest.mark.parametrize(
    ("said", "kind"),
    [
        ("312\N{EN DASH}555\N{EN DASH}0148", "PHONE"),
        ("312\N{NON-BREAKING HYPHEN}555\N{NON-BREAKING HYPHEN}0148", "PHONE"),
        ("(312) 555 - 0148", "PHONE"),
        ("312, 555, 0148", "PHONE"),
        ("312/555-0148", "PHONE"),
        ("o seven seven double o nine double o one two three", "PHONE"),
        ("sam.o'brien@example.org", "EMAIL"),
        ("blue92 @ example.com", "EMAIL"),
        ("blue92 at mail.example.ac.uk", "EMAIL"),
        ("blue dot sky at example dot ac dot uk", "EMAIL"),
        ("example.com/blue.sky.12", "URL"),
    ],
)
def test_contact_details_as_they_get_written(said, kind):
    assert cleaned(f"It's {said}, if you need it.") == [f"It's [{kind}_1], if you need it."]


def test_contact_details_after_a_cue():
    assert cleaned("Tel.07700900123", "My Instagram is blue_sky92.", "My Instagram is dead.") == [
        "Tel.[PHONE_1]",
        "My Instagram is [URL_1].",
        "My Instagram is dead.",
    ]


def test_a_name_in_italics():
    assert cleaned("It was _Sarah_, not [NAME_1].") == ["It was _[NAME_2]_, not [NAME_1]."]


@pytest.mark.parametrize("drug", ["Dosulepin", "Dihydrocodeine", "Hydroxyzine", "Baclofen"])
def test_a_drug_stays_without_a_verb_of_taking(drug):
    text = f"There's enough {drug} at home, since I went 300, 600, 1200 on it."
    assert cleaned(text) == [text]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It's 312-555-0148,2 is the extension.", "It's [PHONE_1],2 is the extension."),
        ("Try 07700900123,07700900456.", "Try [PHONE_1],[PHONE_2]."),
        ("It's the 555-0148 of the clinic.", "It's the [PHONE_1] of the clinic."),
        ("Use 312-555-0148 of the two.", "Use [PHONE_1] of the two."),
        ("I went 25 50 75 100 of the blue ones.", None),
        ("It was 125-1250 of the blue ones.", None),
        ("It went 37 75 112,5 mg.", None),
        ("I owe 1,250,000-1,375,500.", None),
    ],
)
def test_a_phone_number_is_no_amount_for_what_follows_it(text, expected):
    assert cleaned(text) == [expected or text]


@pytest.mark.parametrize("number", ["555-2000", "550 2010", "5552000"])
def test_a_round_phone_number_after_a_cue(number):
    for cue in ("Call", "My number is", "Ring my sister on", "Tel:"):
        assert cleaned(f"{cue} {number}.") == [f"{cue} [PHONE_1]."]
    assert cleaned("What's your number?", f"{number}.")[1] == "[PHONE_1]."
    amounts = ["Call it 500-1000.", "The number was 500-1000 mg.", "I eat 800-1000."]
    assert cleaned(*amounts) == amounts


def test_a_name_in_capitals():
    for text in ("It was {}.", "{} said I lied.", "I'll kill {} tonight."):
        for name in ("MARK", "BILL SMITH"):
            assert cleaned(text.format(name)) == [text.format("[NAME_1]")]
    stressed = [
        "I WILL do it, I have lost HOPE.",
        "I think ED is back, and ART made me sick.",
        "I had BRANDY and CRYSTAL, and it left a MARK.",
    ]
    assert cleaned(*stressed) == stressed


def test_a_name_with_a_digit():
    assert cleaned("I saw Sarah1, Mark2 and sarah_3.") == [
        "I saw [NAME_1]1, [NAME_2]2 and [NAME_1]_3."
    ]
    codes = "My PHQ9 on June4, Week2: B12, Type1, Covid19, Sertraline50, Molly2, Zentrova20."
    assert cleaned(codes) == [codes]


def test_initials_that_stand_for_a_person():
    for text in ("My brother {} left.", "{} said so.", "I told {}.", "I live with {}."):
        assert cleaned(text.format("TJ")) == [text.format("[NAME_1]")]
    assert cleaned("His name is KC.", "Hi DJ.", "I blame DJ.")[::2] == [
        "His name is [NAME_1].",
        "I blame [NAME_2].",
    ]
    others = [
        "The DJ said so, and I want to DJ.",
        "AA says so, I told HR, and my GP said CBT.",
        "My brother OD'd. I took them with JD, then with OJ, and MJ made it worse.",
    ]
    assert cleaned(*others) == others


def test_doses_that_were_taken_are_no_phone_number():
    doses = ["I took 150 225 1125 of the blue ones.", "It was 150 225 1125 of them."]
    assert cleaned(*doses) == doses


def test_a_surname_in_capitals():
    assert cleaned("It was Sarah BROWN, so YOUNG.") == ["It was [NAME_1], so YOUNG."]
