"""From users' files to lessons."""

import json
import shutil

import pytest

from preceptor.finetune.qlora import written
from preceptor.finetune.qlora.alpaca import export_alpaca
from preceptor.finetune.qlora.material import prepare
from preceptor.finetune.qlora.sources import read_corpus
from preceptor.schema.errors import InputError, PreceptorError
from preceptor.schema.prompts import LABELS
from preceptor.serialize import report_task

RECORD = {"instruction": "Give feedback.", "input": "T: Stop it.", "output": "Ask first."}


def lessons(paths, config, **options):
    return prepare(read_corpus(paths, config, **options), config)


def test_names_are_gone_and_the_test_part_is_absent(table, configure, alpaca):
    named = alpaca(RECORD | {"output": "Ask about her sister Margaret."})
    corpus = read_corpus([table, named], configure())
    text = prepare(corpus, configure()).model_dump_json()
    assert "Margaret" not in text and "Ask about her sister" in text
    for entry in corpus.entries[:10]:
        assert (f"saw {entry.name[1:]} zebras" in text) == (entry.part != "test")


def test_a_clients_records_follow_their_sessions(table, configure, alpaca):
    records = [RECORD | {"input": f"Note {n}", "client_id": f"c{n}"} for n in range(5)]
    parts = [entry.part for entry in read_corpus([table, alpaca(*records)], configure()).entries]
    assert parts[10:] == parts[:10:2] == parts[1:10:2]
    assert set(parts) == {"train", "validation", "test"}


def test_only_a_yes_is_trained_on(table, configure, alpaca, tmp_path):
    sessions = tmp_path / "sessions.csv"
    sessions.write_text("session_id,consent\ns0,yes\ns1,no\ns2,\n")
    records = alpaca(RECORD | {"session_id": "s1"}, RECORD | {"session_id": "s0", "consent": False})
    corpus = read_corpus([table, records], configure(), sessions)
    assert [entry.name for entry in corpus.entries] == ["s0"]
    assert corpus.notices == ["Left out for want of consent: 11."]


def test_a_folder_may_mix_every_kind_and_hold_the_output(table, configure, alpaca, root, tmp_path):
    shutil.copy(table, tmp_path)
    shutil.copy(root / "examples/sessions/poor_mi.txt", tmp_path)
    (tmp_path / "empty.txt").touch()
    (tmp_path / "out").mkdir()
    alpaca(RECORD), alpaca(RECORD, name="out/train.jsonl")
    corpus = read_corpus([tmp_path], configure(), out=tmp_path / "out")
    names = {entry.name for entry in corpus.entries}
    assert names == {"records.jsonl:1", "poor_mi", *(f"s{n}" for n in range(10))}
    [notice] = corpus.notices
    assert "empty.txt" in notice


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("layout", ["{0}\r\n\r\n{0}", "[{0},\n {0}]"])
def test_alpaca_records_are_read_as_people_save_them(configure, tmp_path, encoding, layout):
    path = tmp_path / "records.json"
    record = json.dumps(RECORD | {"output": "Don’t rush.", "id": 3}, ensure_ascii=False)
    path.write_bytes(layout.format(record).encode(encoding))
    outputs = [entry.record.output for entry in read_corpus([path], configure()).entries]
    assert outputs == ["Don’t rush."] * 2


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.jsonl", json.dumps(RECORD) + '\n{"instruction": "zebra"}', "a.jsonl:2: output"),
        ("a.jsonl", '{"instruction": "zebra', "a.jsonl:1: Invalid JSON"),
        ("a.csv", "speaker,text,risk\nclient,Hello,zebra\n", "a.csv:2: the risk label"),
        ("a.csv", "speaker,text,behaviour\ntherapist,zebra,joke\n", "a.csv:2: the behaviour"),
        ("a.txt", "", "a.txt"),
    ],
)
def test_a_bad_file_is_named_without_its_words(configure, tmp_path, name, content, cause):
    (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=cause) as error:
        read_corpus([tmp_path / name], configure())
    assert "zebra" not in str(error.value)


def test_unlabelled_sessions_get_weak_labels_and_cues(configure, root):
    config = configure(weak_labels=True, composed_reports=1, validation_share=0)
    train = lessons([root / "examples" / "sessions"], config).train
    lines = [line for dialogue in train.dialogues for line in dialogue.lines]
    assert {dialogue.origin for dialogue in train.dialogues} == {"unlabelled sessions"}
    assert not any(line.labels for line in lines) and any(line.cue for line in lines)
    assert {line.weak.get("behaviour") for line in lines} >= set(LABELS["behaviour"])
    assert 0 < sum(line.weak["risk"] == "alert" for line in lines) < len(lines) / 10
    [gravest] = train.exchanges
    assert (gravest.origin, gravest.name) == ("composed reports", "cbt_disclosure")


def test_the_alpaca_export_reads_back_unchanged(configure, root, tmp_path):
    config = configure(composed_reports=5)
    export_alpaca([root / "examples/sessions/poor_mi.txt"], tmp_path, config)
    record = json.loads((tmp_path / "train.jsonl").read_text())
    assert record["instruction"] == report_task.INSTRUCTION
    assert json.loads(record["output"])["growth"][0]["on"] in record["input"]
    [again] = lessons([tmp_path / "train.jsonl"], config).train.exchanges
    assert all(getattr(again, key) == record[key] for key in ("instruction", "input", "output"))


@pytest.mark.parametrize("teacher", ["vllm", "http://teacher.invalid:8000"])
def test_a_teacher_must_be_a_url_on_this_machine(table, configure, teacher):
    with pytest.raises(PreceptorError, match=r"must be a URL|--allow-remote"):
        lessons([table], configure(teacher=teacher))


def test_written_lessons_teach_every_label_and_some_cues():
    lines = [line for dialogue in written.dialogues() for line in dialogue.lines]
    assert any(line.cue for line in lines)
    for own in (lines, next(written.snippets(2000, seed=0)).lines):
        for question, labels in LABELS.items():
            assert {line.labels.get(question) for line in own} - {None} == set(labels)
