"""On made-up interviews in DAIC-WOZ's format: the corpus itself needs a signed agreement."""

import json
import shutil

import pytest

from preceptor.eval.paper import evaluate_paper, rules
from preceptor.eval.paper.figures import loss_reduction
from preceptor.eval.paper.split import paper_split, read_ids
from preceptor.finetune.splits import Split, identify
from preceptor.ingest.sessions_table import read_sessions_table
from preceptor.ingest.sources import discover
from preceptor.ingest.tables import read_table
from preceptor.schema.session import Turn

IDS = [str(number) for number in range(300, 310)]
PROMPTS = ["what do you do to relax", "it sounds like you are worn out", "do you travel a lot"]
ANSWER = "well i like walking by the river with my dog for about {} minutes and then i read a book"


@pytest.fixture
def daic(tmp_path):
    for name in IDS:
        lines = ["start_time\tstop_time\tspeaker\tvalue"]
        for at, prompt in enumerate(PROMPTS * 4):
            lines.append(f"{at * 10}\t{at * 10 + 2}\tEllie\t{prompt}")
            lines.append(f"{at * 10 + 3}\t{at * 10 + 9}\tParticipant\t{ANSWER.format(name)}")
        (folder := tmp_path / "daic" / f"{name}_P").mkdir(parents=True)
        (folder / f"{name}_TRANSCRIPT.csv").write_text("\n".join(lines))
    return tmp_path / "daic"


def test_106_sessions_split_84_to_22_in_any_order():
    ids = [str(number) for number in range(300, 406)]
    train, test = paper_split(ids)
    assert (len(train), len(test), sorted(train + test)) == (84, 22, ids)
    assert paper_split(ids[::-1]) == (train, test)


@pytest.mark.parametrize(
    "text", ["301\n302_P\n", "301, 302", "Participant_ID,PHQ8\n301,4\n302,9\n"]
)
def test_ids_are_a_list_or_a_table(tmp_path, text):
    (tmp_path / "ids.csv").write_text(text)
    assert read_ids(tmp_path / "ids.csv") == {"301", "302"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("so how have you been sleeping", "question"),
        ("What I hear is that you're tired.", "reflection"),
        ("do you travel a lot", None),
        ("That sounds hard. What happened?", None),
        ("that sounds hard how do you cope", None),
    ],
)
def test_the_rules_label_only_clear_cases(text, expected):
    assert rules.technique(Turn(id=0, speaker="Ellie", role="therapist", text=text)) == expected


def test_the_command_prints_each_figure_beside_the_papers(preceptor, daic, tmp_path):
    (tmp_path / "ids.txt").write_text("\n".join([*IDS, "999"]))
    scores = "".join(f"{name},1,18,0\n" for name in IDS)
    header = "Participant_ID,PHQ8_Binary,PHQ8_Score,Gender\n"
    (daic / "train_split_Depression_AVEC2017.csv").write_text(header + scores)
    options = ("--ids", tmp_path / "ids.txt", "--out", tmp_path / "out", "--writer", "none")
    printed = preceptor("eval", "paper", daic, *options).stdout
    assert "Labels from rules: 8 open questions and 8 reflections" in printed
    assert "published 0.950 (0.751 to 0.999)" in printed and "not found: 999" in printed
    results = json.loads((tmp_path / "out/paper.json").read_text())
    figures = {name: figure["here"] for name, figure in results["figures"].items()}
    assert figures.pop("loss_reduction") is None and None not in figures.values()
    # 0.35 * 18/24 + 0.25 * (1 - 0.3) = 0.438; risk and volatility add a little.
    assert 0.437 < figures["dcui"] < 0.47
    assert "the PHQ was assumed in 0 and the therapist's experience in 2" in printed
    turns = read_table(tmp_path / "out/turns.csv").rows
    assert figures["technique_accuracy"] == sum(t["rule"] == t["coded"] for t in turns) / 16
    table = read_sessions_table(tmp_path / "out/split.csv")
    assert list(filter(table.consents, IDS)) == results["train"]


def test_supplied_ratings_replace_the_rule(daic, tmp_path):
    (table := tmp_path / "rated.csv").write_text("id,alliance\n" + "".join(f"{n},5\n" for n in IDS))
    error = evaluate_paper(daic, tmp_path, sessions=table, writer="none").figures["alliance_mae"]
    rows = (tmp_path / "sessions.csv").read_text().splitlines()[1:]
    estimates = [float(row.split(",")[2]) for row in rows]
    assert error.here.value == pytest.approx(5 - sum(estimates) / 2)
    assert error.basis.startswith("The supplied ratings")


def test_a_test_session_that_the_adapter_saw_is_left_out(daic, tiny_adapter, tmp_path):
    adapter = shutil.copytree(tiny_adapter, tmp_path / "adapter")
    seen, unseen = paper_split(IDS)[1]
    [source] = discover([daic / f"{seen}_P"])
    Split(seed=0, train=[identify(source.read())]).save(adapter)
    results = evaluate_paper(daic, tmp_path / "out", writer="transformers", adapter=adapter)
    assert results.scored == [unseen]
    assert "The LLM chose" in results.figures["technique_accuracy"].basis


def test_loss_reduction_is_from_the_latest_checkpoint(tmp_path):
    logs = [{"step": 1, "loss": 2.0}, {"step": 9, "loss": 1.0}, {"step": 10, "loss": 0.5}]
    for end in (2, 3):
        (folder := tmp_path / f"run/checkpoint-{logs[end - 1]['step']}").mkdir(parents=True)
        (folder / "trainer_state.json").write_text(json.dumps({"log_history": logs[:end]}))
    assert loss_reduction(tmp_path).here.value == 0.75
