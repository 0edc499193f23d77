"""Emotion dynamics, on sessions whose course is known."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from preceptor.outcomes.dynamics import describe_dynamics
from preceptor.outcomes.tags import tag_cells
from preceptor.schema.errors import SettingsError
from preceptor.schema.fidelity import Alliance, Coupling
from preceptor.schema.session import SessionInfo


def run(study, **options):
    return describe_dynamics(study.reports, study.out, **options)[0]


def one(rows, **wanted):
    (row,) = (row for row in rows if wanted.items() <= row.items())
    return row


def test_frequencies_correlations_and_the_course_of_a_session(study):
    sad, glad = {"sadness": 0.8, "fear": 0.4}, {"joy": 0.6}
    study.add("a", [sad, sad, sad, glad, glad], [glad] * 5)
    study.add("b", [sad, glad, glad, glad, glad], [glad] * 5)
    tables = run(study)
    sadness = one(tables["frequencies"], role="client", emotion="sadness")
    assert (sadness["value"], sadness["low"]) == (0.4, None)  # two clients give no interval
    assert one(tables["frequencies"], role="therapist", emotion="sadness")["value"] == 0
    pair = {"role": "client", "level": "sentence", "emotion": "sadness"}
    assert one(tables["correlations"], **pair, other="joy")["r"] == pytest.approx(-1)
    assert one(study.read("correlations"), **pair, other="anger")["r"] == ""
    course = [
        one(tables["within_sessions"], role="client", emotion="valence", part=part)["value"]
        for part in range(1, 6)
    ]
    assert course == pytest.approx([-1.2, -0.3, -0.3, 0.6, 0.6])
    last = one(study.read("trajectories"), session_id="b", role="client", part="5")
    assert (last["joy"], last["valence"]) == ("0.6", "0.6")
    assert "No client has two sessions" in study.page


def test_change_across_sessions_is_within_clients_and_in_date_order(study):
    # The saddest client drops out, which must not look like recovery.
    visits = [("a", "x", 0.5, "13/02/2026"), ("b", "x", 0.3, "01/02/2026"), ("c", "y", 0.9, "")]
    for name, _, sadness, _ in visits:
        study.add(name, [{"sadness": sadness}])
    ids, clients, _, dates = zip(*visits, strict=True)
    study.write_table(session_id=ids, client_id=clients, date=dates)
    tables = run(study, sessions=study.table)
    assert [row["visit"] for row in tables["sessions"]] == [2, 1, 1]
    change = one(tables["across_sessions"], role="client", emotion="sadness")
    assert (change["value"], change["sessions"]) == (pytest.approx(0.2), 1)


def test_a_result_never_replaces_the_users_table(study):
    study.table = study.table.with_name("sessions.csv")
    study.fill(np.eye(6), site="aaabbb")
    with pytest.raises(SettingsError, match="would replace it"):
        describe_dynamics(study.reports, study.table.parent, study.table)
    assert study.table.read_text().startswith("session_id,site")


def test_without_dates_session_2_comes_before_session_10(study):
    for name in ("week10", "week2"):
        study.add(name, [{"joy": 0.5}], session=SessionInfo(client_id="x"))
    assert one(run(study)["sessions"], session_id="week10")["visit"] == 2
    assert "Ordered by id" in study.page


@pytest.mark.parametrize("mirrors", [True, False])
def test_alignment_exceeds_shuffled_pairs_only_where_it_was_planted(study, chance, mirrors):
    def speaker():
        return (chance.random(6) + chance.random((8, 6))) / 2

    for at in range(40):
        client = speaker()
        study.add(f"s{at}", client, client / 2 if mirrors else speaker())
    measures = run(study)["measures"]
    for name in ("profile_alignment", "turn_alignment"):
        excess = one(measures, measure=f"{name}_excess")
        assert excess["low"] > 0.9 if mirrors else excess["low"] < 0 < excess["high"]


def test_coupling_counts_every_distressed_turn_once(study):
    for name, turns, met in (("a", [0], 1.0), ("b", [0, 2, 4], 1 / 3), ("c", [], None)):
        coupling = Coupling(
            correlation=met, distressed=turns, met_share=met, chance_share=0.2, missed=[]
        )
        study.add(name, [{"fear": 0.9}], [{"joy": 0.1}], alliance=Alliance(coupling=coupling))
    values = {row["measure"]: row["value"] for row in run(study)["measures"]}
    assert values["distress_met"] == pytest.approx(0.5)
    assert values["distress_met_excess"] == pytest.approx(0.3)
    assert values["distress_empathy_r"] == pytest.approx(2 / 3)


def test_a_breakdown_merges_spellings_shows_them_and_keeps_text_as_text(study, preceptor):
    topics = ["Anxiety", "Anxiety", "anxeity; grief", "=<script>", ""]
    study.fill(np.eye(6)[[1, 1, 0, 2, 2]], Topic=topics)
    options = ("--sessions", study.table, "--by", "topic", "--out", study.out)
    result = preceptor("dynamics", study.reports, *options)
    assert "'anxeity' is counted as 'Anxiety'" in result.stdout
    fear = one(study.read("frequencies_by_tag"), tag="Anxiety", role="client", emotion="fear")
    assert float(fear["value"]) == pytest.approx(2 / 3)
    tags = {row["tag"] for row in study.read("tags")}
    assert tags == {"Anxiety", "grief", "'=<script>", "(not given)"}
    assert "anxeity" in study.page
    assert "<script>" not in study.page


@pytest.mark.parametrize(
    "spellings",
    [
        ("self-harm", "Self harm", "selfharm", "SELF_HARM"),
        ("Female", "F", "female ", "femalle"),
        ("relationship", "Relationships"),
        ("fiancé", "fiance"),
        ("drugs & alcohol", "drugs and alcohol"),
        ("1", "1.0", "1,0"),
    ],
)
def test_spellings_of_one_tag_are_merged(spellings):
    assert tag_cells(spellings)[0] == [[spellings[0]]] * len(spellings)


@pytest.mark.parametrize(
    "tags",
    [
        ("male", "female"),
        ("married", "unmarried"),
        ("typical", "atypical"),
        ("bipolar I", "bipolar II"),
        ("site 1", "site 2"),
        ("HIV+", "HIV-", "HIV"),
        ("<18", ">18", "18", "-18"),
        ("1-10", "11-0"),
        ("hypomania", "hypermania"),
    ],
)
def test_different_tags_stay_apart(tags):
    assert tag_cells(tags) == ([[tag] for tag in tags], {})


def test_many_numbers_are_cut_into_thirds():
    tags, _ = tag_cells([*map(str, range(20, 29)), None])
    assert tags[::3] == [["20 to 22"], ["23 to 25"], ["26 to 28"], ["(not given)"]]


@given(st.lists(st.none() | st.text(max_size=12) | st.integers(-9, 9).map(str)))
def test_every_cell_gets_a_tag(cells):
    tags, merged = tag_cells(cells)
    assert len(tags) == len(cells)
    assert all(tags)
    assert not set(merged) & {tag for cell in tags for tag in cell}
