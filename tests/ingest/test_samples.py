"""Real exports and corpora, checked against their own text."""

import csv
import io
import json
import re

import docx
import pytest

from preceptor.ingest.language import detect_language
from preceptor.ingest.sources import discover, from_bytes
from preceptor.schema.text import words


def read(path):
    [source] = discover([path])
    return source.read()


def words_of(turns):
    return words(" ".join(turn.text for turn in turns))


def test_zoom(shared_data):
    path = shared_data / "formats/zoom/meeting001_transcript.vtt"
    cues = re.findall(r"--> .*\n(?:(\w+ \w+): )?(.*)", path.read_text())
    turns = read(path).turns
    assert len(cues) == 300
    assert words_of(turns) == words(" ".join(text for _, text in cues))
    assert {turn.speaker for turn in turns} == {name or "Unknown" for name, _ in cues}
    assert (turns[0].start, turns[0].end) == (4.859, 21.24)


def test_noscribes_three_exports_agree(shared_data):
    folder = shared_data / "formats/noscribe"
    html, text, vtt = (read(folder / f"interview.{end}").turns for end in ("html", "txt", "vtt"))
    body = (folder / "interview.txt").read_text().split("(12 seconds pause)")[1]
    assert words_of(html) == words(re.sub(r"S0\d:|\[[\d:]+\]", "", body))
    assert [(t.speaker, t.text) for t in html] == [(t.speaker, t.text) for t in text]
    assert words_of(vtt) == words_of(html)  # its voice tags miss a name that was edited
    assert (html[1].speaker, html[1].text, html[1].start) == ("S02", "Ist das herrlich.", 30.09)
    assert (html[0].start, text[0].start, vtt[0].start) == (12.14, 12, None)
    assert detect_language(html) == "de"


@pytest.mark.parametrize(("name", "paragraph"), [("gmeet*", 16), ("teams*", 3)])
def test_teams_and_meet(shared_data, name, paragraph):
    [path] = (shared_data / "formats/teams_meet_docx").glob(name)
    sample, document, buffer = json.loads(path.read_text()), docx.Document(), io.BytesIO()
    for text in sample["paragraphs"]:
        document.add_paragraph(text)
    document.save(buffer)
    [turn] = from_bytes("meeting.docx", buffer.getvalue())[0].read().turns
    expected = sample["expected"]
    assert (turn.speaker, turn.start) == (expected["speaker_label"], expected["start_time"])
    assert turn.text == " ".join(sample["paragraphs"][paragraph].split()[2 + (paragraph == 3) :])


def test_a_textgrid_for_each_speaker(shared_data):
    folder = shared_data / "formats/textgrid_primock57"
    session = read(folder)
    assert session.id == "day1_consultation01"
    for role, name in (("therapist", "doctor"), ("client", "patient")):
        grid = (folder / f"day1_consultation01_{name}.TextGrid").read_text()
        text = re.sub(r"<[^>]*>", " ", " ".join(re.findall(r'text = "(.*)"', grid)))
        assert words_of(turn for turn in session.turns if turn.role == role) == words(text)
    starts = [turn.start for turn in session.turns]
    assert starts == sorted(starts)


def test_whisper_timestamped(shared_data):
    path = shared_data / "formats/whisper_timestamped/smartphone.mp3.words.json"
    turns = read(path).turns
    assert words_of(turns) == words(json.loads(path.read_text())["text"])
    assert (len(turns), turns[0].start, detect_language(turns)) == (36, 0.38, "fr")


def test_stm_with_its_recording(shared_data):
    [source] = discover([shared_data / "media/pyannote_sample"])
    rows = [line.split(maxsplit=5) for line in source.path.read_text().splitlines()]
    assert words_of(source.read().turns) == words(" ".join(row[5] for row in rows))
    assert [file.name for file in source.recordings] == ["sample.wav"]


def test_feature_tables_are_never_transcripts(shared_data):
    folders = [shared_data / "formats" / name for name in ("openface2", "pyfeat_openface1")]
    assert ["features" in source.fault for source in discover(folders)] == [True] * 4


@pytest.mark.parametrize(
    ("name", "column", "count"),
    [
        ("annomi/AnnoMI-simple.csv", "utterance_text", 108),
        ("counselling_quality/sessions.csv", "vol_text", 90),
        ("mibot/transcripts.csv", "text", 106),
        ("misc_codes/chatbot_sessions.csv", "utt_text", 10),
    ],
)
def test_corpora(shared_data, name, column, count):
    with (shared_data / name).open(newline="") as file:
        texts = [" ".join(row[column].split()) for row in csv.DictReader(file)]
    sessions = [source.read() for source in discover([shared_data / name])]
    turns = [turn for session in sessions for turn in session.turns]
    assert len(sessions) == count
    assert [turn.text for turn in turns] == list(filter(None, texts))
    assert {turn.role for turn in turns} == {"therapist", "client"}
    assert {detect_language(session.turns) for session in sessions} == {"en"}
