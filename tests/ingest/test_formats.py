"""One conversation in every format, and the traps of each."""

import csv
import datetime
import io
import json

import docx
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from preceptor.ingest.sources import from_bytes
from preceptor.schema.errors import InputError

TALK = [
    ("Therapist", "So the plan was: one walk a day. How did it go?", 1, 5),
    ("Client", 'My sister said, "just go"; I didn\'t & I regret it.', 6, 11),
    ("Therapist", "Can we meet at 10:30", 12, 15),
    ("Client", "NA", 16, 17),
    ("Therapist", "What stopped you at the café?", 62, 65),
    ("Client", "7", 66, 67),
]


def read(content, name="visit.txt"):
    [source] = from_bytes(name, content.encode() if isinstance(content, str) else content)
    return source.read()


def said(content, name="visit.txt"):
    return [(turn.speaker, turn.text) for turn in read(content, name).turns]


def clock(seconds, mark=None):
    return f"00:{seconds // 60:02}:{seconds % 60:02}" + (f"{mark}000" if mark else "")


def table(rows, **dialect):
    buffer = io.StringIO()
    csv.writer(buffer, **dialect).writerows(rows)
    return buffer.getvalue()


def saved(document):
    buffer = io.BytesIO()
    document.save(buffer)
    return buffer.getvalue()


def workbook(*sheets):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    return saved(book)


def word(paragraphs=(), rows=()):
    document = docx.Document()
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    grid = document.add_table(len(rows), len(rows[0]) if rows else 1)
    for cells, row in zip(grid.rows, rows, strict=True):
        for cell, value in zip(cells.cells, row, strict=True):
            cell.text = str(value)
    return saved(document)


def lines(pattern, joint="\n"):
    return joint.join(
        pattern.format(
            n=n,
            who=who,
            text=text,
            s=start,
            e=end,
            at=clock(start),
            short=f"{start // 60}:{start % 60:02}",
            vtt=f"{clock(start, '.')} --> {clock(end, '.')}",
            srt=f"{clock(start, ',')} --> {clock(end, ',')}",
            escaped=text.replace("&", "&amp;").replace("'", "&#x27;"),
        )
        for n, (who, text, start, end) in enumerate(TALK, start=1)
    )


def textgrid():
    text = 'File type = "ooTextFile"\nObject class = "TextGrid"\n\n0\n70\n<exists>\n2\n'
    for tier in ("Therapist", "Client"):
        own = [(s, e, words.replace('"', '""')) for who, words, s, e in TALK if who == tier]
        text += f'"IntervalTier"\n"{tier}"\n0\n70\n{len(own)}\n'
        text += "".join(f'{start}\n{end}\n"{words}"\n' for start, end, words in own)
    return text


HEADER = ("speaker", "text", "start", "end")
RECORDS = [dict(zip(HEADER, turn, strict=True)) for turn in TALK]
COMMAS = [(who, text, f"{start},0", f"{end},0") for who, text, start, end in TALK]
TIMES = [(w, t, datetime.time(0, *divmod(s, 60)), datetime.timedelta(0, e)) for w, t, s, e in TALK]
TIMED = {
    "plain.csv": table([HEADER, *TALK]),
    "bom.csv": table([HEADER, *TALK]).encode("utf-8-sig"),
    "windows.csv": table([HEADER, *TALK]).encode("cp1252"),
    "unicode.txt": table([HEADER, *TALK], delimiter="\t").encode("utf-16"),
    "german.csv": table([HEADER, *COMMAS], delimiter=";"),
    "titled.csv": table([["Session 4"], [], [" Speaker ", "TEXT", "Start (s)", "End Time"], *TALK]),
    "unquoted.tsv": "speaker\ttext\tstart\tend\n" + lines("{who}\t{text}\t{s}\t{e}"),
    "clocks.csv": table([HEADER, *((w, t, clock(s), clock(e)) for w, t, s, e in TALK)]),
    "days.csv": table([HEADER, *((w, t, s / 86400, e / 86400) for w, t, s, e in TALK)]),
    "millis.csv": table([HEADER, *((w, t, s * 1000, e * 1000) for w, t, s, e in TALK)]),
    "book.xlsx": workbook([["About"], ["Typed by the office"]], [["Session 4"], HEADER, *TIMES]),
    "table.docx": word(["Session 4"], [HEADER, *TALK]),
    "zoom.vtt": "WEBVTT\n\n" + lines("{n}\n{vtt}\n{who}: {text}", "\n\n"),
    "teams.vtt": "WEBVTT\n\nNOTE a\nb\n\n"
    + lines("3f/{n}-0\n{vtt}\n<v {who}>{escaped}</v>", "\n\n"),
    "captions.srt": lines("{n}\n{srt}\n[{who}]: <i>{text}</i>", "\n\n").replace("\n", "\r\n"),
    "misnamed.csv": lines("{n}\n{srt}\n{who}: {text}", "\n\n"),
    "old_teams.docx": word(lines("{vtt}\n{who}\n{text}", "|").split("|")),
    "whisperx.json": json.dumps({"segments": RECORDS, "speaker_embeddings": {"a": [0.1]}}),
    "turns.jsonl": "\n".join(map(json.dumps, RECORDS)),
    "praat.TextGrid": textgrid().encode("utf-16"),
    "nist.stm": ";; comment\n" + lines("visit 1 {who} {s} {e} <o,f0,female> {text}"),
    "noscribe.html": "<html><body><p>Title</p>"
    + lines('<p><a name="ts_{s}000_{e}000_S0{n}">{who}: <span>[{at}]</span> {escaped}</a></p>'),
}
STARTED = {
    "ranges.txt": lines("[{at} - {at}] {who}: {text}"),
    "otter.txt": lines("{who}  {short}  \n{text}", "\n\n") + "\n\nTranscribed by https://otter.ai",
    "teams.docx": word(
        [
            *("Meeting", "15 August 2026, 06:07pm", "Therapist started transcription"),
            *lines("{who}   {short}\n{text}", "|").split("|"),
            "Therapist stopped transcription",
        ]
    ),
    "meet.md": lines("### {at}\n\n**{who}:** {text}") + "\n### Transcription ended after 00:01:09",
    "noscribe.txt": "Title\nTranscribed with noScribe vers. 0.7\nAudio file: a.mp3\n(A: 1 | B: 1)\n"
    + lines("{who}: [{at}] {text} (..)"),
    "rev.txt": lines("{who} ({short}):\n{text}", "\n\n"),
    "stamped.txt": lines("{at} {who}: {text}"),
}
UNTIMED = {
    "typed.txt": lines("{who}: {text}"),
    "mac.txt": lines("{who}:{text}", "\r"),
    "headed.txt": "Session 4\nTherapist: Dana Reyes\nClient: Sam Okoro\nDate: 3 May\n\n"
    + lines("{who}: {text}"),
    "wrapped.txt": lines("{who}: {text}")
    .replace("the plan", "\nthe plan")
    .replace(" 10:", "\n10:"),
    "listed.md": lines("{n}. **{who}**: {text}"),
    "dashed.txt": lines("{who} - {text}"),
    "script.txt": lines("{who}\n{text}", "\n\n"),
    "typed.docx": word(lines("{who}:\t{text}").split("\n")),
    "headless.docx": word(rows=[turn[:2] for turn in TALK]),
    "typed.rtf": "{\\rtf1\\ansi " + lines("{who}: {text}", "\\par\n").replace("é", "\\'e9") + "}",
    "typed.html": "<html><body>" + lines("<p><b>{who}:</b> {escaped}</p>"),
    "unquoted.csv": "speaker,text\n" + lines("{who},{text}"),
}
EVERY_FORMAT = TIMED | STARTED | UNTIMED


@pytest.mark.parametrize("name", EVERY_FORMAT)
def test_every_format_gives_the_same_turns(name):
    turns = read(EVERY_FORMAT[name], name).turns
    assert [(t.id, t.role, t.text) for t in turns] == [
        (number, who.lower(), text) for number, (who, text, _, _) in enumerate(TALK)
    ]
    assert [t.start for t in turns] == [None if name in UNTIMED else turn[2] for turn in TALK]
    if name in TIMED:
        assert [t.end for t in turns] == [turn[3] for turn in TALK]


SPEECH = st.text("abcé ,;:\"'|=-\n", min_size=1).filter(lambda text: "a" in text)


@given(st.lists(SPEECH, min_size=1, max_size=8), st.sampled_from(",;\t"))
def test_any_speech_survives_a_table(texts, delimiter):
    rows = [("speaker", "text"), *(("Client", text) for text in texts)]
    turns = read(table(rows, delimiter=delimiter), "visit.csv").turns
    assert [turn.text for turn in turns] == [" ".join(text.split()) for text in texts]


PIECES = st.sampled_from(
    ["I want it over", "note: pills", "10:30 tonight", "She said: go", "7", "[cries]", "", "- no"]
)


@given(st.lists(PIECES, max_size=6))
def test_no_word_of_a_wrapped_turn_is_lost(pieces):
    wrapped = "\n".join(pieces)
    for content in (
        f"T: How are you?\nC: Well\n{wrapped}\nT: Go on.\nC: No.",
        f"1\n00:00:01,000 --> 00:00:02,000\nClient: Well\n{wrapped}\n",
    ):
        text = " ".join(turn.text for turn in read(content).turns)
        assert all(piece.lstrip("- ") in text for piece in pieces)


@given(st.sampled_from(sorted(EVERY_FORMAT)), st.integers(0, 100), st.binary(max_size=4))
def test_a_damaged_file_is_read_or_refused_in_one_line(name, percent, junk):
    content = EVERY_FORMAT[name]
    content = content.encode() if isinstance(content, str) else content
    for source in from_bytes(name, content[: len(content) * percent // 100] + junk):
        try:
            assert source.read().turns
        except InputError as error:
            assert str(error).startswith(name)
            assert "\n" not in str(error) and "sister" not in str(error)
            assert "Unexpected" not in str(error)
            source.salvage()


def test_a_tables_rows_stay_apart_and_a_merged_cell_repeats_its_speaker():
    turns = read("speaker,text\nClient,One.\n,Two.\nCLIENT,Three.\n", "a.csv").turns
    assert [(t.speaker, t.line) for t in turns] == [("Client", 2), ("Client", 3), ("Client", 4)]


def test_a_role_column_wins_over_the_label():
    turns = read("speaker,role,text\nDoctor,client,Hi.\nAl,therapist,Hello.\n", "a.csv").turns
    assert [turn.role for turn in turns] == ["client", "therapist"]


def test_minutes_that_a_spreadsheet_stored_as_hours():
    rows = [(who, text, datetime.time(*divmod(start, 60))) for who, text, start, _ in TALK]
    session = read(workbook([HEADER[:3], *rows]), "a.xlsx")
    assert [turn.start for turn in session.turns] == [turn[2] for turn in TALK]
    assert "minutes" in session.notices[0]


def test_speech_that_an_unquoted_line_break_cut_off_is_kept():
    content = "speaker,text\nClient,I have been\nthinking of dying\nTherapist,Go on.\n"
    assert said(content, "a.csv")[0] == ("Client", "I have been thinking of dying")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("speaker,text,start\nClient,I want to die,soon\n", "a.csv:2: start is not a time"),
        ('speaker,text\nClient,"I want to die\nTherapist,Go on\n', "a.csv:2: a double quote"),
        ("speaker,text,start\nClient,Well, I want to die,1\n", "a.csv:2: the row has more cells"),
        ("a,b\nClient,I want to die\n", "no header with the columns speaker and text"),
        ('{"segments": [{"text": "I want to die', "JSON is damaged"),
    ],
)
def test_a_refused_file_still_gives_up_its_words(content, cause):
    [source] = from_bytes("a.csv", content.encode())
    with pytest.raises(InputError, match=cause):
        source.read()
    assert any("I want to die" in turn.text for turn in source.salvage())


def test_numbered_turns_are_two_speakers_but_a_couple_is_two_clients():
    assert [who for who, _ in said("T1: Hi\nC1: Hi\nT2: So\nC2: Well")] == ["T", "C", "T", "C"]
    couple = "Therapist: Hi\nClient 1: Hi\nClient 2: Hi\nClient 1: So\nClient 2: No"
    assert {who for who, _ in said(couple)} == {"Therapist", "Client 1", "Client 2"}


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("T: So.\nC (crying): No.", [("T", "So."), ("C", "(crying) No.")]),
        ("dana: hi\nsam: hello", [("dana", "hi"), ("sam", "hello")]),
        ("Therapist: So? Client: No.", [("Therapist", "So?"), ("Client", "No.")]),
        (
            "Therapist: Hi Sam\nClient: Hi Dana\nTherapist: So",
            [("Therapist", "Hi Sam"), ("Client", "Hi Dana")],
        ),
        (
            "Al: So\nJo: Bills\nRent: 400\nAl: Oh\nJo: Yes",
            [("Al", "So"), ("Jo", "Bills Rent: 400")],
        ),
    ],
)
def test_typed_labels(content, expected):
    assert said(content)[:2] == expected


def test_sparse_times_are_still_seconds():
    turns = read("speaker,text,start\nT,Hi,0\nC,Hi,600\nT,Bye,3000\n", "a.csv").turns
    assert [turn.start for turn in turns] == [0, 600, 3000]


def test_a_note_above_the_turns_is_kept_and_a_title_is_not():
    turns = said("Session 4\nClient had cuts on both arms.\nT: Hi\nC: Hi")
    assert turns[:2] == [("Unknown", "Client had cuts on both arms."), ("T", "Hi")]


def cues(*texts):
    return "".join(
        f"{n}\n00:00:{n:02},000 --> 00:00:{n:02},900\n{text}\n\n" for n, text in enumerate(texts, 1)
    )


def test_cues_merge_and_a_colon_in_an_unnamed_one_invents_no_speaker():
    content = cues("Dana: One", "Dana: two", "the plan was: walk", "Sam: Yes", "Sam: and no")
    turns = read(content).turns
    assert [(t.speaker, t.text, t.start, t.end) for t in turns] == [
        ("Dana", "One two", 1, 2.9),
        ("Unknown", "the plan was: walk", 3, 3.9),
        ("Sam", "Yes and no", 4, 5.9),
    ]


def test_cues_that_name_or_mark_only_a_change_of_speaker():
    assert said(cues("T: One", "two", "C: Yes", "and no")) == [
        ("T", "One two"),
        ("C", "Yes and no"),
    ]
    assert said(cues(">> One", "two", ">> Yes")) == [("Speaker 1", "One two"), ("Speaker 2", "Yes")]


def test_teams_cues_are_sorted_and_may_hold_two_voices():
    content = (
        "WEBVTT\n\n00:09.000 --> 00:10.000\n<v Reyes, Dana>Last.\n\n"
        "00:01.000 --> 00:02.000\n<v Reyes, Dana>What felt\ndifferent?</v><v Sam>Less <3</v>\n"
    )
    assert said(content) == [
        ("Reyes, Dana", "What felt different?"),
        ("Sam", "Less <3"),
        ("Reyes, Dana", "Last."),
    ]


def test_zoom_captions_count_from_the_first_and_lose_their_repeats():
    content = (
        "[Dana] 23:59:58\nhow was the week\n\n[Dana] 23:59:59\nwas the week for you\n\n"
        "[Sam] 00:00:03\nlong\n"
    )
    turns = read(content).turns
    assert [(t.text, t.start) for t in turns] == [("how was the week for you", 0), ("long", 5)]


def test_a_whisperx_segment_is_cut_where_its_words_change_speaker():
    words = [
        {"word": "Hours?", "start": 1.0, "end": 1.5, "speaker": "SPEAKER_00"},
        {"word": "About", "start": 2.0, "end": 2.4, "speaker": "SPEAKER_01"},
        {"word": "4."},
    ]
    segment = {"start": 1, "end": 3, "text": " Hours? About 4.", "words": words}
    turns = read(json.dumps({"segments": [segment, {"start": 4, "end": 5, "text": "Hm"}]})).turns
    assert [(t.speaker, t.text, t.start) for t in turns] == [
        ("SPEAKER_00", "Hours?", 1),
        ("SPEAKER_01", "About 4.", 2),
        ("Unknown", "Hm", 4),
    ]


def test_whisper_cpp_and_whisper_tsv_count_milliseconds():
    segment = {"offsets": {"from": 1500, "to": 4000}, "text": " Hello there"}
    for content in (
        json.dumps({"transcription": [segment]}),
        "start\tend\ttext\n1500\t4000\tHello",
    ):
        [turn] = read(content).turns
        assert (turn.start, turn.end) == (1.5, 4)


def test_tracked_insertions_are_read_and_deletions_are_not():
    document = docx.Document()
    paragraph = document.add_paragraph("Client: I have ")
    for tag, text in (("ins", "often"), ("del", "never")):
        run = paragraph.add_run(text)._r
        change = docx.oxml.OxmlElement(f"w:{tag}")
        paragraph._p.append(change)
        change.append(run)
    run[0].tag = docx.oxml.ns.qn("w:delText")
    assert said(saved(document), "a.docx") == [("Client", "I have often")]
