import csv

import pyarrow.parquet
import pytest

from preceptor.review import read_report, review
from preceptor.review.features import export_features
from preceptor.schema.errors import SettingsError
from preceptor.schema.settings import ReviewSettings

TURNS = "speaker,text,start,end\nTherapist,How is Margaret?,0,2\nClient,=2+2 is all I think,2,4\n"
FACE = "timestamp,success,AU04_r\n" + "".join(f"{at / 10},1,1.5\n" for at in range(40))


def test_both_tables_hold_every_turn_and_a_bad_session_stops_no_other(preceptor, tmp_path):
    for name, content in {"a.csv": TURNS, "a_openface.csv": FACE, "b.csv": ""}.items():
        (tmp_path / name).write_text(content)
    out = tmp_path / "out"
    result = preceptor("features", tmp_path, "--out", out, status=1)
    assert "error: b.csv" in result.stderr
    assert "2 turns, 1 with voice or face features" in result.stdout
    typed = pyarrow.parquet.read_table(out / "features.parquet")
    assert typed["au04"].to_pylist() == [None, 1.5]
    assert typed.schema.field("f0_mean_hz").type == "double"
    therapist, client = csv.DictReader((out / "features.csv").read_text().splitlines())
    assert (therapist["behaviour"], therapist["au04"], client["au04"]) == ("question", "", "1.5")
    assert "Margaret" not in therapist["text"]
    assert client["text"].startswith("'=")


def test_an_input_is_never_written_over(tmp_path):
    (tmp_path / "features.csv").write_text(TURNS)
    for out in (tmp_path, tmp_path / "features.csv"):
        with pytest.raises(SettingsError):
            export_features([tmp_path / "features.csv"], out, None, ReviewSettings())
    assert (tmp_path / "features.csv").read_text() == TURNS


def test_the_examples_frames_reach_the_report(root, tmp_path):
    review(root / "examples" / "sessions" / "cbt_disclosure.csv", tmp_path, writer="none")
    report = read_report(tmp_path / "cbt_disclosure.json")
    assert not [notice for notice in report.notices if "left out" in notice]
    assert all(turn.features.voiced is not None for turn in report.turns)
    strained = [report.turns[e.turns[0]] for e in report.evidence if e.kind == "incongruence"]
    assert [turn.text[:29] for turn in strained] == ["I was always the sensible one"]
