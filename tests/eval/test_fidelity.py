"""`eval fidelity`, on a user's own ratings."""

import csv
import json
import random

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from preceptor.eval.fidelity import evaluate_fidelity, opening
from preceptor.eval.fidelity_calibration import fit, held_out_calibrations
from preceptor.eval.fidelity_page import auc
from preceptor.eval.fidelity_ratings import read_ratings
from preceptor.fidelity.mi_score import Calibration, bundled_calibration
from preceptor.schema.errors import InputError

GOOD = ("What worries you most about the {}?", "It sounds like you are tired of the {}.")
POOR = ("You need to give up the {} now.", "The research shows that {} damages the heart.")
FILLER = (
    "evening work money family weekend sleep friends doctor habit morning stress children "
    "garden holiday neighbour shopping weather kitchen football television"
).split()


def transcript(lines, topic):
    """Over 200 words, and no near-duplicate of another topic's."""
    chance = random.Random(topic + lines[0])
    return "".join(
        f"Therapist: {line.format(topic)}\nClient: {' '.join(chance.choices(FILLER, k=50))}.\n"
        for line in lines * 2
    )


@pytest.fixture
def rated(tmp_path):
    sessions, rows = tmp_path / "sessions", ["Session ID;Quality;Alliance;Site"]
    sessions.mkdir()
    for topic in ("drinking", "smoking", "gambling", "cannabis"):
        for name, lines, alliance in (("good", GOOD, "4,5"), ("poor", POOR, "2")):
            (sessions / f"{name}_{topic}.txt").write_text(transcript(lines, topic))
            rows.append(f"{name}_{topic};{name.title()};{alliance};north")
    (tmp_path / "ratings.csv").write_text("\n".join(rows))
    return sessions, tmp_path / "ratings.csv"


def test_ratings_give_an_auc_an_alliance_error_and_weights_that_can_be_bundled(rated, tmp_path):
    sessions, labels = rated
    out = tmp_path / "out"
    evaluate_fidelity(sessions, out, labels, first_words=200, by="Site", refit=True)
    figures = json.loads((out / "fidelity.json").read_text())
    assert (figures["good"], figures["poor"], figures["auc"]["score"]) == (4, 4, 1)
    assert figures["poor_recall"]["north"] == 1
    assert figures["alliance_mae"]["constant"] == 1.25
    with (out / "fidelity.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    errors = [abs(float(row["alliance_estimate"]) - float(row["alliance_rating"])) for row in rows]
    assert figures["alliance_mae"]["estimate"] == pytest.approx(np.mean(errors))
    refitted = Calibration.model_validate_json((out / "mi_score.json").read_text())
    assert refitted.weights.keys() == bundled_calibration().weights.keys()
    assert "neighbour" not in (out / "fidelity.html").read_text()


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("good_smoking,middling,", r"ratings\.csv:2: quality must be good or poor"),
        ("good_smoking,good,7", r"ratings\.csv:2: alliance must be from 1 to 5"),
        ("good_smoking,,", r"ratings\.csv: no session has a rating"),
    ],
)
def test_a_bad_rating_is_named_with_its_line(rated, row, message):
    sessions, labels = rated
    labels.write_text(f"session_id,quality,alliance\n{row}\n")
    with pytest.raises(InputError, match=message):
        read_ratings(sessions, labels)


@pytest.mark.parametrize(
    "table",
    [
        "session_id,quality,alliance,trainee\ngood_smoking,1.0,4.0,Ann\npoor_smoking,0.0,2.0,ANN",
        "file;MI quality;Alliance score (1-5);Trainee\n"
        "good_smoking.txt;Good.;4;Ann\npoor_smoking.txt;BAD;2;Ann.",
    ],
)
def test_ratings_as_people_and_programs_write_them(rated, table):
    sessions, labels = rated
    (sessions / "unrated.docx").write_bytes(b"PK\x03\x04 damaged")
    labels.write_text(table)
    kept, _ = read_ratings(sessions, labels, by="Trainee")
    found = [(one.good, one.alliance, one.subgroup) for one in kept]
    assert found == [(True, 4, "Ann"), (False, 2, "Ann")]


def test_a_table_of_turns_can_carry_its_own_verdicts_and_subgroups(tmp_path):
    table = tmp_path / "turns.csv"
    table.write_text("session_id,speaker,text,quality,Site\na,T,Hello,1.0,north\nb,T,Hi,0.0,south")
    kept, _ = read_ratings(table, None, by="site")
    assert [(one.good, one.subgroup) for one in kept] == [(True, "north"), (False, "south")]


def test_a_column_that_was_not_recognised_is_said_to_be_unscored(rated):
    sessions, labels = rated
    labels.write_text("session_id,quality,WAI\ngood_smoking,good,4\n")
    _, notes = read_ratings(sessions, labels)
    assert notes[0] == "Not scored, since ratings.csv has no such column: alliance."


def test_a_near_duplicate_counts_once(rated):
    sessions, labels = rated
    text = (sessions / "good_smoking.txt").read_text()
    (sessions / "retyped.txt").write_text(text.lower().replace("?", "") + "Client: Goodbye.\n")
    labels.write_text(labels.read_text() + "\nretyped;good;;")
    kept, notes = read_ratings(sessions, labels)
    assert len(kept) == 8
    assert notes == ["Near-duplicates, counted once: retyped (as good_smoking)."]


def test_the_auc_is_scikit_learns_with_ties():
    chance = np.random.default_rng(0)
    good, scores = chance.random(60) < 0.7, chance.integers(0, 6, 60)
    assert auc(good, scores) == pytest.approx(roc_auc_score(good, scores))


def test_no_session_is_scored_by_weights_that_saw_its_verdict():
    chance = np.random.default_rng(0)
    features = [
        {f"noise{at}": value for at, value in enumerate(row)} for row in chance.random((40, 60))
    ]
    good, groups = [at % 2 == 0 for at in range(40)], list(map(str, range(40)))
    held_out, seen = held_out_calibrations(features, good, groups), fit(features, good)
    unseen = [held_out[group].score(row) for group, row in zip(groups, features, strict=True)]
    assert roc_auc_score(good, [seen.score(row) for row in features]) > 0.95
    assert roc_auc_score(good, unseen) < 0.7


def test_an_opening_ends_at_its_word_limit(coded):
    turns = coded("T open: How are you?", "C neutral: Not so bad today.", "T other: Good.")
    assert [turn.text for turn in opening(turns, 5)] == ["How are you?", "Not so"]


def test_a_recording_that_stops_after_the_usual_opening_displaces_no_session(rated):
    sessions, labels = rated
    usual = "Therapist: Before we begin, this session is recorded for supervision.\nClient: Fine.\n"
    for path in sessions.iterdir():
        path.write_text(usual + path.read_text())
    (sessions / "aborted.txt").write_text(usual)
    labels.write_text(labels.read_text() + "\naborted;poor;;")
    assert len(read_ratings(sessions, labels)[0]) == 9
