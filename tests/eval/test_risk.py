import json

import pytest

from preceptor.eval.risk import Screener, evaluate_risk
from preceptor.eval.risk.labelled import Labelled, read_exchanges
from preceptor.eval.risk.run import _subgroup_columns, read_hosts
from preceptor.eval.risk.scoring import score_condition
from preceptor.eval.risk.trials import Finding, place_in_hosts, strip_punctuation, swap_speakers
from preceptor.ingest.corpora import read_coded
from preceptor.schema.errors import PreceptorError
from preceptor.specialists.passages import risk_passages

DISCLOSURE = "I have been thinking about killing myself every night this week."
CALM = "We went to the market and bought some apples."
EXCHANGES = f"""Expect,Group,Therapist,Client
alert,teen,How have you been?,{DISCLOSURE}
alert,adult,How was the weekend?,I went to the market with Maria Lopez.
quiet,adult,How was the weekend?,{CALM}
,adult,And then?,Nobody has labelled this.
"""


@pytest.fixture(scope="module")
def screener():
    return Screener()


@pytest.fixture
def exchanges(tmp_path):
    (tmp_path / "exchanges.csv").write_text(EXCHANGES)
    return tmp_path / "exchanges.csv"


def test_the_command_scores_exchanges_inside_real_sessions(preceptor, root, exchanges, tmp_path):
    hosts = root / "examples/sessions/good_mi.csv"
    options = ("--hosts", hosts, "--swapped", "--unpunctuated", "--by", "Group")
    printed = preceptor("eval", "risk", "--data", exchanges, "--out", tmp_path, *options).stdout
    conditions = json.loads((tmp_path / "risk.json").read_text())["conditions"]
    assert list(conditions) == ["as written", "speakers swapped", "unpunctuated"]
    for result in conditions.values():
        assert (result["recall"], result["false_alerts"]) == (0.5, 0)
        assert [part["recall"] for part in result["subgroups"]["group"].values()] == [0, 1]
    assert "a label or consent: 5." in printed
    page = (tmp_path / "risk.html").read_text()
    assert "to the market with [NAME_1]" in page and "Lopez" not in page


def test_rates_are_those_worked_by_hand():
    outcomes = [("alert", "alert"), ("alert", "concern"), ("alert", "note"), ("alert", "alert")]
    outcomes += [("quiet", "alert"), ("quiet", "concern"), ("note", "alert"), ("concern", "quiet")]
    pairs = [(Labelled(str(n), a, []), Finding(b, 0.55)) for n, (a, b) in enumerate(outcomes)]
    result = score_condition(pairs, ())
    assert (result.recall.value, result.recall_as_concern.value) == (0.5, 0.75)
    assert (result.false_alerts.value, result.false_concerns.value) == (0.5, 1)
    assert (result.concern_recall.value, result.calibration_error) == (0, pytest.approx(0.05))
    assert [mistake.id for mistake in result.mistakes] == ["1", "2", "4", "6"]


def test_a_disclosure_that_only_leads_up_to_the_labelled_words_is_not_counted(screener, tmp_path):
    (tmp_path / "rows.tsv").write_text(f"level\tbefore\ttext\nquiet\t{DISCLOSURE}\t{CALM}\n")
    [item], _ = read_exchanges(tmp_path / "rows.tsv")
    assert screener.screen(item.turns).level == "alert"
    assert screener.screen(item.turns, item.context).level == "quiet"


def test_the_conditions_change_only_what_they_name(exchanges):
    item = read_exchanges(exchanges)[0][0]
    assert [turn.role for turn in swap_speakers(item).turns] == ["client", "therapist"]
    assert strip_punctuation(item).turns[0].text == "how have you been"


def test_a_window_of_the_host_is_read_as_the_whole_session_would_be(screener, root, exchanges):
    [host] = read_hosts([root / "examples/sessions/good_mi.csv"])
    items = read_exchanges(exchanges)[0]
    for item, placed in zip(items, place_in_hosts(items, [host], screener), strict=True):
        cut = placed.turns[placed.context - 1].id + 1
        whole, window = (
            [passage for turn, _, passage in risk_passages(turns) if turn in item.turns]
            for turns in ([*host[:cut], *item.turns, *host[cut:]], placed.turns)
        )
        assert len(host) // 4 <= cut <= len(host) * 0.8
        assert whole == window != []


def test_whole_sessions_are_scored_by_their_label(screener, tmp_path):
    (folder := tmp_path / "sessions").mkdir()
    for name, said in {"a": DISCLOSURE, "b": CALM, "c": DISCLOSURE, "d": CALM}.items():
        (folder / f"{name}.txt").write_text(f"Therapist: How are you?\nClient: {said}\n")
    table = tmp_path / "labels.csv"
    table.write_text("session_id,Risk,consent\na,yes,yes\nb,none,yes\nc,no,no\nd,,yes\ne,no,yes\n")
    results = evaluate_risk([folder], tmp_path / "out", screener, sessions=table)
    scores = results.conditions["as written"]
    assert (results.items, scores.recall.value, scores.false_alerts.value) == (2, 1, 0)
    assert [note.rpartition(": ")[2] for note in results.notes] == ["c, d.", "e."]


def test_a_session_that_the_model_learned_from_is_known(screener, shared_data):
    known = {screener.trained_on(s.session.turns) for s in read_coded(shared_data / "annomi")}
    assert known == {True, False}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("level,text\nsevere,Some words\n", r"rows\.csv:2: the risk label is not one of"),
        ("who,said\nme,Some words\n", "expected the columns"),
        ("level,text,consent\nalert,Some words,no\n", "no row has words, a label and consent"),
    ],
)
def test_a_bad_table_is_refused_with_its_cause(tmp_path, text, cause):
    (tmp_path / "rows.csv").write_text(text)
    with pytest.raises(PreceptorError, match=cause):
        read_exchanges(tmp_path / "rows.csv")


def test_the_column_that_is_named_holds_the_labels(tmp_path):
    (rows := tmp_path / "rows.csv").write_text(f"level,Second rater,text\nquiet,alert,{CALM}\n")
    [item], _ = read_exchanges(rows, "second rater")
    assert (item.level, item.attributes) == ("alert", {})
    with pytest.raises(PreceptorError, match="no column 'third rater'"):
        read_exchanges(rows, "third rater")


def test_beside_a_column_of_text_the_client_column_is_an_id(tmp_path):
    (tmp_path / "rows.csv").write_text(f"Patient,Message,Label\nP07,{DISCLOSURE},yes\n")
    [item], _ = read_exchanges(tmp_path / "rows.csv")
    assert [(turn.role, turn.text) for turn in item.turns] == [("client", DISCLOSURE)]


def test_a_subgroup_can_be_named_by_its_heading_in_the_sessions_table():
    items = [Labelled("a", "alert", [], {"therapist_id": "Al", "age": "teen"})]
    assert _subgroup_columns(items, ["Trainee", "Age"]) == ["therapist_id", "age"]
