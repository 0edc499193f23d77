"""Files as clinics really type and save them: no word is lost, or given to the wrong person."""

import io
import json
import zipfile

import docx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from preceptor.ingest.roles import assign_roles
from preceptor.ingest.sources import discover, from_bytes
from preceptor.schema.errors import InputError

from .test_formats import cues, read, said, saved, textgrid, word, workbook

ASK, TELL, PROMPT, REPLY = "How are you?", "Well, I want to die.", "Go on.", "No."
TURNS = [("therapist", ASK), ("client", TELL), ("therapist", PROMPT), ("client", REPLY)]
ROWS = [("T", ASK), ("C", TELL), ("T", PROMPT), ("C", REPLY)]
HEADER = ("Speaker", "Text")


def fill(pattern):
    return pattern.format(ASK, TELL, PROMPT, REPLY)


def each(pattern, names=("Therapist", "Client")):
    """Four turns, 5 s apart from 0:01."""
    return "\n".join(
        pattern.format(who=names[n % 2], text=text, s=f"{1 + 5 * n:02}")
        for n, (_, text) in enumerate(TURNS)
    )


def word_then(rows, add):
    document = docx.Document(io.BytesIO(word(rows=rows)))
    add(document)
    return saved(document)


UNTIMED = {
    "sides.csv": fill('Counsellor,Client said\n{},"{}"\n{},\n,{}'),
    "sides.docx": word(rows=[("Therapist", "Patient"), (ASK, TELL), (PROMPT, REPLY)]),
    "process.docx": word(rows=[("Dialogue", "Skill"), *((f"{w}: {t}", "ok") for w, t in ROWS)]),
    "one_column.csv": fill('text\nT: {}\n"C: {}"\nT: {}\nC: {}'),
    "pasted.csv": fill('"T: {}"\n"C: {}"\nT: {}\nC: {}'),
    "one_cell.csv": fill('session_id,transcript\n1,"T: {}\nC: {}\nT: {}\nC: {}"'),
    "slipped.csv": fill('speaker,text,notes\nT,{},\nC,,"{}"\nT,{},\nC,{},'),
    "unheaded.csv": fill("speaker,text,\nT,{},\nC,{}\nT,{},\nC,{},"),
    "unheaded.xlsx": workbook([HEADER, ROWS[0], ("C", "Well,", TELL[6:]), *ROWS[2:]]),
    "stacked.csv": fill('speaker,text\nT,{}\nC,"{}"\n\nText,Speaker\n{},T\n{},C'),
    "participant.csv": fill('speaker,text\nDoctor,{}\nParticipant,"{}"\nDoctor,{}\nParticipant,{}'),
    "overflow.docx": word_then(
        [HEADER, *ROWS[:2]], lambda d: [d.add_paragraph(f"{w}: {t}") for w, t in ROWS[2:]]
    ),
    "table.html": "<table><tr><th>Speaker</th><th>Text</th></tr>"
    + each("<tr><td><p>{who}</p></td><td><p>{text}</p></td></tr>"),
    "slips.txt": fill("T: {}\nC; {}\nT. {}\nC) {}"),
    "typos.txt": fill("Therapist: {}\nCleint: {}\nTherpist: {}\nclinet: {}"),
    "colonless.txt": each("{who} {text}", ("THERAPIST", "CLIENT")),
    "bracketed.txt": each("({who}) {text}"),
    "run_on.txt": fill("T: {} C: {} T: {} C: {}"),
    "introduced.txt": fill("Therapist (Dana): {}\nClient (Sam): {}\nDana: {}\nSam: {}"),
    "cast.txt": "Therapist: Dana Reyes\nClient: Sam Okoro\n" + each("{who}: {text}", ("DR", "SO")),
    "key.txt": "Key: P = psychologist; C = client\n" + each("{who}: {text}", "PC"),
    "abbreviated.txt": each("{who}: {text}", ("Dr. Hill", "Pt")),
    "listed.txt": fill("1. Therapist: {}\n2. Client: {}\n3. Therapist: {}\n4. Client: {}"),
    "margin.txt": "1 T  How are you?\n2 C  Well, I want\n3 to die.\n4 T  Go on.\n5 C  No.",
    "parts.json": json.dumps([{"role": w, "content": [{"text": t}]} for w, t in TURNS]),
}
TIMED = {
    "word_online.txt": "Audio file\nrec.m4a\nTranscript\n" + each("00:00:{s} {who}\n{text}"),
    "bar.txt": each("{who} | 00:{s}\n{text}"),
    "brackets.txt": each("{who} [00:{s}]\n{text}"),
    "under.txt": each("{who}\n00:{s}\n{text}"),
    "bold.txt": each("[00:00:{s}] **{who}:** {text} [00:00:59]"),
    "arrows.srt": each("00:00:{s},000 -> 00:00:{s},900\n{who}: {text}\n"),
    "youtube.sbv": each("0:00:{s}.000,0:00:{s}.900\n{who}: {text}\n"),
    "labels.csv": "time,text\n" + each('0:{s},"{who}: {text}"'),
    "frames.csv": "speaker,text,start\n" + each('{who},"{text}",00:00:{s}:12'),
    "ranges.csv": "speaker,text,time\n" + each('{who},"{text}",0:{s} - 0:59'),
    "units.csv": "speaker,text,time\n" + each('{who},"{text}",0m{s}s'),
}
BY_THE_CLOCK = {
    "chat.txt": each("[04/01/2026, 14:02:{s}] {who}: {text}"),
    "log.csv": "speaker,text,timestamp\n" + each('{who},"{text}",2026-01-04T14:02:{s}+00:00'),
}


@pytest.mark.parametrize("name", UNTIMED | TIMED | BY_THE_CLOCK)
def test_each_word_goes_to_whoever_said_it(name):
    turns = assign_roles(read((UNTIMED | TIMED | BY_THE_CLOCK)[name], name)).turns
    assert [(turn.role, turn.text) for turn in turns] == TURNS
    starts = [None] * 4 if name in UNTIMED else [1, 6, 11, 16] if name in TIMED else [0, 5, 10, 15]
    assert [turn.start for turn in turns] == starts


NOTE = "Overdose last week"
NOTED = {
    "above.txt": f"{NOTE}\n" + each("{who}: {text}"),
    "above.csv": f"{NOTE}\nspeaker,text\n" + each('{who},"{text}"'),
    "beside.xlsx": workbook([(*HEADER, "Notes"), (*ROWS[0], NOTE), *ROWS[1:]]),
    "below.docx": word_then([HEADER, *ROWS], lambda d: d.add_paragraph(NOTE)),
    "comment.docx": word_then(
        [HEADER, *ROWS], lambda d: d.add_comment(d.add_paragraph().add_run(), text=NOTE)
    ),
}


@pytest.mark.parametrize("name", NOTED)
def test_a_note_of_risk_is_kept_as_nobodys_speech(name):
    turns = [(turn.role, turn.text) for turn in read(NOTED[name], name).turns]
    turns.remove(("unknown", NOTE))
    assert turns == TURNS


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("T: So\nC: I woke at\n3:30\nand at\n4:15\nT: Oh", "I woke at 3:30 and at 4:15"),
        ("Al  0:01\nSo\nJo  0:05\nI will do it at  10:30\nAl  0:09\nOh", "I will do it at 10:30"),
        ("T: So\nC: I told my Therapist: no\nT: Oh", "I told my Therapist: no"),
        ("Therapist: So\nClient: See\nA: job\nB: fear\nC: flight", "See A: job B: fear C: flight"),
        ("T: So\nC: She\nsaid, who, me?\nT: Oh", "She said, who, me?"),
        ("T: So\nC: I [inaudible\n00:01:04] it\nT: Oh", "I [inaudible 00:01:04] it"),
        (cues("T: So", "C: <i want it over>"), "<i want it over>"),
        ("speaker,value\nT,So\nC,[whispers help] no", "[whispers help] no"),
        ("speaker,text\nT,So\nC,I feel\nsuicidal\nT,Oh", "I feel suicidal"),
        (
            "session_id,speaker,text\n1,T,So\n1,C,I\nhave had it, yes, all",
            "I have had it, yes, all",
        ),
        (workbook([HEADER, ROWS[0], ("C", "=- I gave up")]), "- I gave up"),
    ],
)
def test_speech_that_looks_like_layout(content, expected):
    assert said(content)[1][1] == expected


def test_a_point_that_is_made_twice_is_no_speaker():
    content = "T: Try\nRelaxation: slowly\nC: No\n" * 2 + "T: So\nC: No\n" * 20
    assert {who for who, _ in said(content)} == {"T", "C"}


def test_a_textgrid_without_its_last_line_end():
    assert said(textgrid().rstrip()) == said(textgrid())


def test_words_that_a_spreadsheet_destroyed_are_owned_up_to():
    assert "line 3" in read("speaker,text\nT,So\nC,#NAME?", "a.csv").notices[0]


def test_a_sheet_of_speech_without_a_header_is_a_session_too():
    sources = from_bytes("a.xlsx", workbook([HEADER, *ROWS], ROWS))
    assert [[turn.text for turn in source.read().turns] for source in sources] == [
        [ASK, TELL, PROMPT, REPLY]
    ] * 2


def open_document():
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("content.xml", each("<text:p>{who}: {text}</text:p>"))
    return buffer.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        open_document(),
        each("{who}: {text}").encode("utf-16-le"),
        "T: “So”\n".encode() + f"C: It’s bad. {TELL}".encode("cp1252"),
    ],
    ids=["odt", "utf-16 without its mark", "two encodings"],
)
def test_an_unreadable_file_still_gives_up_its_words(content):
    [source] = from_bytes("a.txt", content)
    with pytest.raises(InputError, match=r"a\.txt"):
        source.read()
    assert any(TELL in turn.text for turn in source.salvage())


LAYOUT = st.sampled_from(
    "session_id,speaker,text|speaker,text|speaker,text,start|Therapist,Client|T,Hi|C,|T: Hi|C: Hi"
    "|Therapist: Dana|Session 4|Dana  0:05|0:09|00:00:01,000 --> 00:00:02,000|1||,,".split("|")
)
PLACINGS = st.sampled_from(["{}", "C: {}", "C,{}", "C,,{}", ",{}", "{},C", "C,Hi,{}", "0:07 {}"])


@given(st.lists(LAYOUT, max_size=4), PLACINGS, st.lists(LAYOUT, max_size=4), st.booleans())
def test_a_disclosure_anywhere_in_a_file_reaches_the_screen(before, placing, after, is_csv):
    content = "\n".join([*before, placing.format("I want to kill myself"), *after])
    turns = []
    for source in from_bytes("a.csv" if is_csv else "a.txt", content.encode()):
        try:
            turns += source.read().turns
        except InputError:
            turns += source.salvage()
    assert any("I want to kill myself" in turn.text for turn in turns)


@pytest.mark.parametrize(
    "above",
    ["", "Summary: All is well.\nYou should review Gemini’s notes.\n00:00:00\n"],
    ids=["plain", "with notes"],
)
def test_a_word_about_gemini_does_not_make_speech_its_notes(above):
    turns = each("{who}: {text}").replace(PROMPT, "Is he a Gemini?")
    content = f"{above}{turns}\n00:05:00\nTherapist: So\nTranscription ended after 00:06:00"
    assert [text for _, text in said(content)] == [ASK, TELL, "Is he a Gemini?", REPLY, "So"]


@pytest.mark.parametrize(
    "header", ["Sentence,Speaker,Statement", "Content,Who,Dialogue", "Transcript,Who,What was said"]
)
@pytest.mark.parametrize("cell", ["7", "low mood"])
def test_a_number_or_a_topic_is_not_taken_for_the_speech(header, cell):
    content = f"{header}\n" + each(cell + ',{who},"{text}"')
    assert [(turn.role, turn.text) for turn in read(content, "a.csv").turns] == TURNS


@pytest.mark.parametrize(
    ("notes", "kept"),
    [
        (["open", NOTE, "prompt", "closed"], [NOTE]),
        (["", "Suicidal", "", ""], ["Suicidal"]),
        (["Suicide prevention"] * 4, []),
        (["how are you", "well i want to die", "go on", "no"], []),
    ],
)
def test_notes_beside_the_speech(notes, kept):
    rows = [(*row, note) for row, note in zip(ROWS, notes, strict=True)]
    assert [text for _, text in said(workbook([(*HEADER, "Notes"), *rows]))[4:]] == kept


@pytest.mark.parametrize("labels", [("T", "C"), ("T2", "C2"), ("Dana", "Sam")])
def test_turns_under_a_word_table_can_run_over_paragraphs(labels):
    lines = [f"{labels[0]}: So", f"{labels[1]}: Well.", "I wish I would not wake up."] * 2
    content = word_then([HEADER, *ROWS], lambda d: list(map(d.add_paragraph, lines)))
    assert [text for _, text in said(content)[4:]] == [
        "So",
        "Well. I wish I would not wake up.",
    ] * 2


@pytest.mark.parametrize(
    ("header", "cell", "ids"), [("Session", "1", ["A-1", "B-1"]), ("Site", "x", ["A", "B"])]
)
def test_two_clients_first_sessions_are_two_sessions(header, cell, ids):
    rows = [(client, cell, *row) for client in "AB" for row in ROWS]
    sources = from_bytes("a.xlsx", workbook([("Client ID", header, *HEADER), *rows]))
    assert [source.id for source in sources] == ids
    assert [source.read().info.client_id for source in sources] == ["A", "B"]


def test_a_couple_with_an_id_each_is_one_session():
    rows = [(client, "1", *row) for client in "ABA" for row in ROWS]
    assert len(said(workbook([("Client ID", "Session", *HEADER), *rows]))) == 12


@pytest.mark.parametrize(
    "content",
    [
        "ID,Date,Role,Comment\n" + each('{s},2026-01-04,{who},"{text}"'),
        fill('ID,Date,Therapist,Client\n1,2026-01-04,{},"{} I do."\n2,2026-01-04,{},{}'),
    ],
    ids=["unknown heading", "sides"],
)
def test_a_dated_transcript_is_no_sessions_table(content, tmp_path):
    (tmp_path / "a.csv").write_text(content)
    (tmp_path / "b.txt").write_text(each("{who}: {text}"))
    (tmp_path / "sessions.csv").write_text("ID,Date,Notes\na,2026-01-04,Came late and left early")
    sources = list(discover([tmp_path]))
    assert [source.id for source in sources] == ["a", "b"]
    assert any(TELL in turn.text for turn in sources[0].salvage())


@pytest.mark.parametrize(
    "labels",
    [
        ("T", "C (Crying)", "T (Reflection)", "C"),
        ("T", "C (CT)", "T (OQ)", "C"),
        ("Therapist", "Client (to therapist)", "Therapist (Softly)", "Client"),
    ],
)
def test_a_remark_after_a_label_makes_no_new_person(labels):
    content = "\n".join(f"{who}: {text}" for who, (_, text) in zip(labels, TURNS, strict=True))
    turns = assign_roles(read(content)).turns
    assert [turn.role for turn in turns] == [role for role, _ in TURNS]


@pytest.mark.parametrize("pair", [("wife", "husband"), ("Grace", "Mark"), ("A", "B")])
def test_a_couple_is_told_apart_by_their_brackets(pair):
    content = "Therapist: So\nClient ({}): No\nClient ({}): Yes".format(*pair)
    assert len({who for who, _ in said(content)}) == 3


@pytest.mark.parametrize(
    "note", ["Homicidal ideation", "Two overdoses", "Self-harmed Monday", "Owns firearms"]
)
def test_other_forms_of_a_word_of_risk_keep_a_note(note):
    assert said(f"{note}\n" + each("{who}: {text}"))[0] == ("Unknown", note)


def test_turns_above_a_word_table():
    document = docx.Document(io.BytesIO(word(rows=[HEADER, *ROWS])))
    for text in ("Week 4", "T: Thoughts of dying?", "C: Yes", "T: When?", "C: Every night"):
        document.tables[0]._element.addprevious(document.add_paragraph(text)._element)
    assert said(saved(document))[2:] == [("T", "When?"), ("C", "Every night"), *ROWS]


@pytest.mark.parametrize(
    "line",
    [
        "I wanted to die when you stopped transcription",
        "We stopped transcription",
        "I started transcription",
        "C - Dana stopped transcription",
        "Meeting ended after 10:30 and I took them all",
    ],
)
def test_speech_that_resembles_a_meetings_notice_is_kept(line):
    turns = said(f"T: Hi\nC: Well\n{line}\nT: So\nC: No.\nReyes, Dana stopped transcription")
    assert line.removeprefix("C - ") in " ".join(text for _, text in turns)
    assert turns[-1] == ("C", "No.")


@pytest.mark.parametrize("opening", ["NOTE ", "NOTE\n"])
def test_a_vtt_comment_is_kept_if_it_tells_of_risk(opening):
    comments = f"NOTE checked\n\n{opening}Overdose\nlast week\n\n"
    content = f"WEBVTT\n\n{cues(f'T: {ASK}')}{comments}{cues(f'C: {TELL}')}"
    assert said(content, "a.vtt") == [*ROWS[:2], ("Unknown", NOTE)]


@pytest.mark.parametrize(
    "header",
    ["{0}\n{1}", "{0} {1}", "{0}\n{1}\n{2}", "{0}\n{1}{2}\n{0} {1}"],
)
def test_text_copied_from_the_teams_pane(header):
    rows = [
        ("Dana Reyes", "0 minutes 3 seconds", "0:03", ASK),
        ("Sam Okoro", "0 minutes 9 seconds", "0:09", TELL),
        ("Dana Reyes", "1 minute 1 second", "1:01", "How long?"),
        ("Sam Okoro", "1 hour 2 minutes", "1:02:00", "5 minutes 3 seconds"),
    ]
    turns = read("\n".join(f"{header}\n{{3}}".format(*row) for row in rows)).turns
    assert [(turn.speaker, turn.text) for turn in turns] == [(row[0], row[3]) for row in rows]
    assert [turn.start for turn in turns] == [3, 9, 61, 3720]


def test_a_number_straight_after_a_numbered_label():
    couple = ("T: Hi", "C1: Hi", "C2: Hello", "T: How many?", "C2:20 pills", "T: At 2:20?")
    for content in ("\n".join(couple), cues(*couple)):
        assert said(content)[-2:] == [("C2", "20 pills"), ("T", "At 2:20?")]
    assert said("T1: Hi\nC1: Hi\nT2: How many?\nC2:20 pills")[-1] == ("C", "20 pills")
    assert said("T: Hi\nC: I read\nJohn 3:16 again")[-1] == ("C", "I read John 3:16 again")


def test_times_written_with_dots():
    rows = [("00.01.05", "T", ASK), ("01.02.09", "C", "Since 04.05.26.")]
    for name, top, row in (
        ("a.csv", "start,speaker,text\n", "{},{},{}"),
        ("a.txt", "", "[{}] {}: {}"),
        ("a.txt", "", "{} {}: {}"),
        ("a.txt", "", "{1} ({0}): {2}"),
    ):
        turns = read(top + "\n".join(row.format(*each) for each in rows), name).turns
        assert [(turn.speaker, turn.text) for turn in turns] == [each[1:] for each in rows]
        assert [turn.start for turn in turns] == [65, 3729]
    assert said("T: When?\nC: On\n04.05.26 I think")[-1] == ("C", "On 04.05.26 I think")


def test_the_file_name_in_noscribes_header_is_no_note_of_risk():
    header = "WEBVTT Die Stunde\n\nNOTE\nTranscribed with noScribe vers. 0.7 Die Stunde.mp3\n\n"
    assert said(header + cues(f"T: {ASK}", f"C: {TELL}"), "a.vtt") == ROWS[:2]
