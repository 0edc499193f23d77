import csv
import json
import shutil

import pytest
from sklearn.metrics import cohen_kappa_score, f1_score

from preceptor.eval.techniques import TechniqueSettings, evaluate_techniques, score_techniques
from preceptor.eval.techniques.cases import read_label_map
from preceptor.finetune.splits import Split, identify
from preceptor.ingest.corpora import read_coded
from preceptor.schema.errors import PreceptorError
from preceptor.specialists.model import bundled, read_card

LINES = {
    "question": "What would you like to change about your {}?",
    "reflection": "So it sounds like you're worried about your {}.",
    "input": "Research shows that regular exercise improves {} and lowers blood pressure.",
    "other": "Mm-hmm.",
}
TOPICS = ["sleep", "weight", "mood", "health"]
HEADER = ["session_id", "speaker", "text", "behaviour", "site"]
ROWS = [
    row
    for topic in TOPICS
    for label, line in LINES.items()
    for row in (
        [topic, "therapist", line.format(topic), label, "north" if topic < "n" else "south"],
        [topic, "client", f"I am not sure about my {topic}.", "", ""],
    )
]


def save(path, header, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header, *rows])
    return path


@pytest.fixture
def data(tmp_path):
    return save(tmp_path / "coded.csv", HEADER, ROWS)


@pytest.fixture
def score(tmp_path):
    """Scores a table of predictions, and no model."""

    def run(data, header, rows, **options):
        path = save(tmp_path / "theirs.csv", header, rows)
        return evaluate_techniques(data, tmp_path, predictions=[path], bundled=False, **options)

    return run


def test_the_command_scores_the_specialist_beside_both_baselines(preceptor, data, tmp_path):
    printed = preceptor("eval", "techniques", "--data", data, "--out", tmp_path, "--by", "Site")
    task = json.loads((tmp_path / "techniques.json").read_text())["tasks"]["behaviour"]
    assert list(task["systems"]) == ["specialist", "majority class", "TF-IDF"]
    assert task["systems"]["specialist"]["macro_f1"] > 0.8
    assert task["systems"]["majority class"]["macro_f1"] == pytest.approx(0.1)  # 0.4, 0, 0, 0
    assert [one["value"] for one in task["subgroups"][:2]] == ["north", "south"]
    assert "4 never seen" in printed.stdout
    assert "Paired differences" in (tmp_path / "techniques.html").read_text()


def test_saved_predictions_score_as_their_model_did(data, tmp_path):
    evaluate_techniques(data, tmp_path)
    saved = tmp_path / "predictions_specialist.csv"
    task = evaluate_techniques(data, tmp_path / "again", predictions=[saved]).tasks["behaviour"]
    assert task.systems[saved.stem] == task.systems["specialist"]
    assert task.comparisons[0].macro_f1 == (0, 0, 0)


def test_figures_match_scikit_learn_and_a_missing_answer_is_wrong(data, score):
    truth = list(LINES) * 4
    given = ["input", "question", "", *truth[3:]]
    rows = [[TOPICS[at // 4], at % 4 * 2, label] for at, label in enumerate(given)]
    results = score(data, ["Session", "Turn", "Prediction"], rows[::-1])
    theirs = results.tasks["behaviour"].systems["theirs"]
    expected = f1_score(truth, given, labels=list(LINES), average="macro")
    assert theirs.macro_f1.value == pytest.approx(expected)
    assert theirs.kappa.value == pytest.approx(cohen_kappa_score(truth, given))
    assert (theirs.accuracy.value, theirs.unanswered) == (13 / 16, 1)
    assert theirs.calibration_error is None


def test_sessions_without_predictions_are_named(data, score):
    results = score(data, HEADER, [*ROWS[:16], ["stray", *ROWS[0][1:]]])
    assert results.left_out == {"'theirs' has no predictions for them": ["mood", "health"]}
    assert any("stray" in note for note in results.notes)


@pytest.mark.parametrize(
    ("header", "rows", "cause"),
    [
        (
            ["session_id", "turn", "behaviour"],
            [["mood", n, "input"] for n in (1, 3, 5, 7)],
            "from 0",
        ),
        (["session_id", "turn", "behaviour"], [["mood", 0, "input"]] * 2, "repeated"),
        (["session_id", "turn", "behaviour"], [["mood", 0, "OQ"]], "label-map"),
        (["session_id", "turn", "behaviour", "confidence"], [["mood", 0, "input", 90]], "0 to 1"),
        (["session_id", "behaviour"], [["mood", "input"]] * 3, "3 rows for 8 turns"),
        (["session_id", "behaviour"], [["other", "input"]], "Check the ids"),
        (HEADER, ROWS[::-1], "not the words of turn 0"),
    ],
)
def test_predictions_that_may_be_misaligned_are_refused(data, score, header, rows, cause):
    with pytest.raises(PreceptorError, match=cause):
        score(data, header, rows)


def test_a_task_of_ones_own_may_have_several_labels(tmp_path, score):
    header = ["speaker", "text", "focus"]
    truth, given = ["Dreams; work", "work", "none", "dreams"], ["dreams", "work", "work", "Dreams"]
    data = save(tmp_path / "own.csv", header, [["therapist", "Go on.", cell] for cell in truth])
    task = score(data, ["focus"], [[cell] for cell in given]).tasks["focus"]
    theirs = task.systems["theirs"]
    scores = {label: one.f1.value for label, one in theirs.classes.items()}
    assert scores == {"dreams": 1, "none": 0, "work": 0.5}
    assert (theirs.macro_f1.value, theirs.accuracy.value) == (0.5, 0.5)
    with pytest.raises(PreceptorError, match="No model here codes focus"):
        evaluate_techniques(data, tmp_path)


def test_one_session_in_another_scheme_is_scored_without_intervals(tmp_path):
    codes = {"question": "OQ", "reflection": "CR", "input": "GI", "other": "NO", "": "C+"}
    rows = [[{"therapist": "T", "client": "C"}[r[1]], r[2], codes[r[3]]] for r in ROWS[:8]]
    data = save(tmp_path / "one.csv", ["speaker", "text", "MISC code"], rows)
    (tmp_path / "map.yaml").write_text("OQ: question\nCR: reflection\nGI: input\nNO: other\n")
    options = {"tasks": ["behaviour=MISC code"], "unpunctuated": True}
    results = evaluate_techniques(data, tmp_path, tmp_path / "map.yaml", **options)
    task = results.tasks["behaviour"]
    assert (task.turns, list(task.systems)) == (4, ["specialist", "majority class"])
    assert task.systems["specialist"].macro_f1.low is None
    assert "need at least two" in results.notes[0]


@pytest.mark.parametrize(
    "text", ["from,to\nOQ,question\nX,\n", "OQ;question\r\nX;\r\nSR;input\r\n"]
)
def test_a_label_map_may_be_a_table_with_or_without_a_header(tmp_path, text):
    (tmp_path / "map.csv").write_text(text)
    assert read_label_map(tmp_path / "map.csv").items() >= {("OQ", "question"), ("X", "")}


def test_only_consenting_sessions_count_and_a_client_is_one_group(data, score, tmp_path):
    rows = [[topic, topic < "n", "no" if topic == "sleep" else "yes"] for topic in TOPICS]
    table = save(tmp_path / "sessions.csv", ["session_id", "client_id", "consent"], rows)
    results = score(data, HEADER, ROWS, sessions=table)
    assert (results.sessions, results.tasks["behaviour"].groups) == (TOPICS[1:], 2)


def test_the_worst_errors_are_de_identified_and_stay_text(tmp_path, score):
    said = "My name is Maria Lopez <script>alert(1)</script>"
    data = save(tmp_path / "one.csv", HEADER[1:4], [["therapist", said, "input"]])
    score(data, ["behaviour"], [["other"]])
    page = (tmp_path / "techniques.html").read_text()
    assert "&lt;script&gt;" in page and "<script>" not in page
    assert "Lopez" not in page + (tmp_path / "techniques.json").read_text()


@pytest.mark.parametrize("unpunctuated", [False, True])
def test_annomi_is_scored_out_of_fold_as_on_the_model_card(shared_data, unpunctuated):
    small = bundled("conversation")
    settings = TechniqueSettings(
        tasks=["behaviour"], unpunctuated=unpunctuated, specialists=[small]
    )
    results, _ = score_techniques(read_coded(shared_data / "annomi"), settings)
    form = "unpunctuated" if unpunctuated else "as written"
    carded = read_card(small).scores[f"Out of fold, {form}"]
    alone, both = (
        results.tasks["behaviour"].systems[name].macro_f1.value
        for name in ("conversation", "specialist")
    )
    assert alone == pytest.approx(carded["behaviour: macro-F1"], abs=0.002)
    assert alone + 0.01 < both < 0.85  # more would mean that a model had seen these sessions
    assert "108 scored out of fold" in results.systems["specialist"]


def test_an_excerpt_of_a_training_session_is_not_scored_silently(shared_data):
    coded = read_coded(shared_data / "annomi")[0]
    coded.session.turns, coded.labels = coded.session.turns[:10], coded.labels[:10]
    results, _ = score_techniques([coded], TechniqueSettings())
    assert "under the same id or client as: 0." in results.notes[0]


@pytest.fixture
def adapter(tiny_adapter, data, tmp_path):
    """A real adapter whose record says that it learned from all but the last two sessions."""
    folder = shutil.copytree(tiny_adapter, tmp_path / "adapter")
    first, second, *rest = (identify(coded.session) for coded in read_coded(data))
    Split(seed=0, train=[first], validation=[second], test=rest).save(folder)
    return folder


def test_an_adapter_is_scored_on_its_test_part_beside_its_base(adapter, data, tmp_path):
    results = evaluate_techniques(
        data, tmp_path, writer="transformers", adapter=adapter, untuned=True
    )
    assert results.left_out == {"'LLM' was trained or tuned on them": TOPICS[:2]}
    task = results.tasks["behaviour"]
    assert list(task.systems)[:4] == ["LLM", "LLM without adapter", "specialist", "combined"]
    assert (task.turns, task.systems["LLM"].unanswered) == (8, 0)
    assert task.systems["LLM"].reliability != task.systems["LLM without adapter"].reliability


def test_an_adapters_own_sessions_are_scored_only_on_request(adapter, tmp_path):
    seen = save(tmp_path / "renamed.csv", HEADER, [["x", *row[1:]] for row in ROWS[:8]])
    with pytest.raises(PreceptorError, match="no session is left to score"):
        evaluate_techniques(seen, tmp_path, adapter=adapter, writer="transformers")
    results = evaluate_techniques(
        seen, tmp_path, adapter=adapter, writer="transformers", include_seen=True
    )
    assert "figures flatter it" in results.notes[0]


def test_a_numbered_label_is_the_same_however_a_spreadsheet_wrote_it(tmp_path, score):
    rows = [["a", "therapist", "Go on.", "1"], ["a", "client", "I will not.", "-1"]]
    data = save(tmp_path / "own.csv", ["session_id", "speaker", "text", "warmth"], rows)
    results = score(data, ["session_id", "turn", "warmth"], [["a", 0, "1.0"], ["a", 1, "'-1"]])
    assert results.tasks["warmth"].systems["theirs"].accuracy.value == 1


def test_a_subgroup_can_be_named_by_its_heading_in_the_sessions_table(data, score, tmp_path):
    table = save(
        tmp_path / "people.csv", ["session_id", "Age"], zip(TOPICS, [15, 15, 40, 40], strict=True)
    )
    results = score(data, HEADER, ROWS, sessions=table, by=["Age"])
    assert [part.turns for part in results.tasks["behaviour"].subgroups[:2]] == [8, 8]
