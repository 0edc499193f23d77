"""Folders, zips, companions, consent and limits."""

import io
import pickle
import zipfile

import pytest

from preceptor.ingest import limits
from preceptor.ingest.documents import html_text
from preceptor.ingest.sources import discover, from_bytes
from preceptor.schema.errors import InputError

TALK = "speaker,text\nTherapist,How are you?\nClient,Tired.\n"
FACE = "frame, timestamp, confidence, success, AU04_r\n1, 0.0, 0.9, 1, 0.3\n"
VOICE = ",".join(["0.5"] * 74) + "\n"
WOZ = (
    "start_time\tstop_time\tspeaker\tvalue\n"
    "1.0\t2.0\tEllie\tsleep_well (how have you been sleeping)\n\n"
    "3.0\t4.0\tParticipant\tnot great <sigh> xxx\n"
    "4.5\t6.0\tParticipant\ti'm up every <ev> every night\n"
    "7.0\t8.0\tParticipant\tscrubbed_entry\n"
)
LABELS = "Participant_ID,PHQ8_Binary,PHQ8_Score,Gender\n301,1,14,0\n318,0,3,1\n"


def lay_out(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def companions(*paths, **options):
    return {s.id: sorted(f.name for f in s.companions) for s in discover(paths, **options)}


def test_files_of_one_name_are_one_session(tmp_path):
    names = ["a.csv", "a_2.csv", "GMT1_Recording.transcript.vtt"]
    media = ["a.wav", "a_2.mp4", "a_3.wav", "b_therapist.wav", "b_client.wav"]
    media += ["GMT1_Recording.m4a", "GMT1_Recording_640x360.mp4"]
    features = {"a_openface.csv": FACE, "a.covarep.csv": VOICE, "a_2_face.csv": FACE}
    lay_out(tmp_path, dict.fromkeys(names, TALK) | dict.fromkeys(media, "RIFF") | features)
    assert companions(tmp_path) == {
        "a": ["a.covarep.csv", "a.wav", "a_openface.csv"],
        "a_2": ["a_2.mp4", "a_2_face.csv"],
        "a_3": [],
        "b": ["b_therapist.wav"],
        "GMT1_Recording.transcript": ["GMT1_Recording.m4a", "GMT1_Recording_640x360.mp4"],
    }
    alone = {"a": ["a.covarep.csv", "a.wav", "a_openface.csv"]}
    assert companions(tmp_path / "a.csv") == companions(tmp_path / "a.wav") == alone
    assert len(list(discover([*tmp_path.iterdir(), tmp_path]))) == 5


def test_a_zoom_folder_is_one_recording(tmp_path):
    tracks = ["Audio Record/audioDana11234567.m4a", "Audio Record/audioSam21234567.m4a"]
    files = ["audio1234567.m4a", "video1234567.mp4", "recording.conf", "chat.txt", *tracks]
    chat = "14:02:31 From Dana to Everyone:\n\tCan you hear me?"
    [source] = discover([lay_out(tmp_path / "Tuesday", dict.fromkeys(files, chat))])
    assert (source.id, source.is_recording, len(source.recordings)) == ("Tuesday", True, 4)
    assert "chat" in source.notices[0]


def test_clutter_records_and_reports_are_passed_over(tmp_path):
    files = {
        "a.csv": TALK,
        "sessions.csv": "session_id,phq8,notes\na,4,moved from the Tuesday clinic this term\n",
        "outcomes.csv": "ParticipantID,change\na,2\n",
        **dict.fromkeys([".hidden.csv", "~$a.docx", "README.md", "out/x.csv", "old/x.json"], TALK),
        **dict.fromkeys(["old/queue.csv", "old/index.html"], ""),
    }
    assert companions(lay_out(tmp_path, files), exclude=tmp_path / "out") == {"a": []}


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("empty.csv", "", "empty"),
        ("header.csv", "speaker,text\n", "no speech"),
        ("photo.png", b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not a"),
        ("old.doc", b"\xd0\xcf\x11\xe0" + bytes(99), "Save it as DOCX"),
        ("cut.docx", b"PK\x03\x04abc", "damaged"),
        ("cut.zip", b"PK\x03\x04abc", "damaged"),
        ("scan.pdf", b"%PDF-1.4 abc", "PDF"),
        ("stray_openface.csv", FACE, "no transcript goes with them"),
        ("odd.csv", "id,a,b\n1,Al,I have been feeling very low\n", "speaker and text"),
        ("report.json", '{"format": 1, "turns": [], "triage": {}}', "a report"),
    ],
)
def test_what_cannot_be_read_fails_in_plain_sight(tmp_path, name, content, cause):
    sources = {
        s.path.name: s for s in discover([lay_out(tmp_path, {"a.csv": TALK, name: content})])
    }
    assert len(sources["a.csv"].read().turns) == 2
    with pytest.raises(InputError, match=f"{name}.*{cause}"):
        sources[name].read()


def test_a_transcript_of_short_answers_is_not_taken_for_records():
    content = "start_time\tstop_time\tspeaker\tvalue\n0\t2\tEllie\thi\n2\t4\tParticipant\tnot bad\n"
    [source] = from_bytes("301_TRANSCRIPT.csv", content.encode())
    assert [turn.text for turn in source.read().turns] == ["hi", "not bad"]


def test_a_missing_path_and_an_empty_folder_fail(tmp_path):
    assert "No such file" in next(discover([tmp_path / "gone.csv"])).fault
    assert "no session" in next(discover([tmp_path])).fault


def test_a_named_transcript_is_read_even_beside_reports(tmp_path):
    lay_out(tmp_path, {"a.csv": TALK, "a.json": "{}", "queue.csv": "", "index.html": ""})
    assert [source.path.name for source in discover(tmp_path.iterdir())] == ["a.csv"]


def test_a_link_back_up_the_tree_is_followed_once(tmp_path):
    lay_out(tmp_path, {"week/a.csv": TALK})
    (tmp_path / "week/up").symlink_to(tmp_path)
    assert len(list(discover([tmp_path]))) == 1


@pytest.mark.parametrize("packing", ["folders", "a zip each", "one zip"])
def test_daic_woz(tmp_path, packing):
    def participant(n, folder):
        files = {
            "TRANSCRIPT.csv": WOZ,
            "COVAREP.csv": VOICE,
            "CLNF_AUs.txt": FACE,
            "AUDIO.wav": "x",
        }
        return {f"{folder}{n}_{name}": content for name, content in files.items()}

    labels = {"train_split_Depression_AVEC2017.csv": LABELS}
    folders = participant(301, "301_P/") | participant(318, "318_P/") | labels
    files = {
        "folders": folders,
        "a zip each": {f"{n}_P.zip": zipped(participant(n, "")) for n in (301, 318)} | labels,
        "one zip": {"daic.zip": zipped(folders)},
    }
    first, shifted = pickle.loads(pickle.dumps(list(discover([lay_out(tmp_path, files[packing])]))))
    session = first.read()
    assert (session.id, session.info.source, session.info.phq8) == ("301", "301_P", 14)
    assert [(t.role, t.text, t.start, t.end) for t in session.turns] == [
        ("therapist", "how have you been sleeping", 1, 2),
        ("client", "not great i'm up every every night", 3, 6),
    ]
    assert {file.read_bytes().decode() for file in first.feature_files} == {VOICE, FACE}
    assert shifted.read().turns[0].start == 35.32


def test_e_daic_is_all_the_participant(tmp_path):
    files = {
        "data/600_P/600_Transcript.csv": "Start_Time,End_Time,Text,Confidence\n"
        "52.4,55.1,I moved here,0.9\n2.0,58.0,two years ago,0.8\n",
        "data/600_P/features/600_OpenFace2.1.0_Pose_gaze_AUs.csv": FACE,
        "labels/dev_split.csv": "Participant_ID,Gender,PHQ_Binary,PHQ_Score\n600,male,0,10\n",
    }
    [source] = discover([lay_out(tmp_path, files) / "data/600_P"])
    session = source.read()
    assert [turn.role for turn in session.turns] == ["client", "client"]
    assert (session.info.phq8, len(source.feature_files)) == (10, 1)


def test_an_rttm_names_the_speakers_of_a_plain_transcript(tmp_path):
    files = {
        "a.tsv": "start\tend\ttext\n0.5\t2\tHow are you\n2.5\t3\tTired\n",
        "a.rttm": "SPEAKER a 1 0 2.6 <NA> <NA> x <NA>\nSPEAKER a 1 2.6 1 <NA> <NA> y <NA>\n",
    }
    [source] = discover([lay_out(tmp_path, files)])
    assert [turn.speaker for turn in source.read().turns] == ["x", "y"]


def test_a_table_of_many_sessions_honours_its_consent_column():
    content = "session_id,speaker,text,consent\na,Client,One,Yes\nb,Client,Two,\na,Client,Three,\n"
    agreed, silent = from_bytes("week.csv", content.encode())
    assert [turn.text for turn in agreed.read().turns] == ["One", "Three"]
    assert (silent.id, silent.consents, silent.salvage()) == ("b", False, [])
    with pytest.raises(InputError, match="consent"):
        silent.read()
    [broken] = from_bytes("week.csv", f'{content}c,Client,"Four,no\n'.encode())
    assert broken.fault and broken.salvage() == []


def test_the_digest_follows_a_sessions_own_content():
    def digests(name, content):
        return [source.digest for source in from_bytes(name, content.encode())]

    assert digests("a.csv", TALK) == digests("b.csv", TALK) != digests("a.csv", TALK + "Client,x")
    many = "session_id,speaker,text\na,Client,One\nb,Client,Two\n"
    before, after = digests("week.csv", many), digests("week.csv", many + "b,Client,More\n")
    assert before[0] == after[0] and before[1] != after[1]


@pytest.mark.parametrize("name", ["bomb.zip", "bomb.docx"])
def test_a_zip_that_expands_too_far_is_refused(name):
    [source] = from_bytes(name, zipped({"word/document.xml": bytes(40 * limits.MEGABYTE)}))
    assert "expanded: 40 MB is over the limit" in source.fault


def test_a_file_or_a_session_over_the_limit_is_refused(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(limits.FILE_BYTES + 1)
    assert "over the limit of 200 MB" in next(discover([tmp_path])).fault
    assert "2,000,000 lines" in from_bytes("tall.csv", b"\n" * (limits.FILE_LINES + 1))[0].fault
    [source] = from_bytes("long.csv", (TALK + "Client,x\n" * limits.SESSION_TURNS).encode())
    with pytest.raises(InputError, match="20,000 turns"):
        source.read()


def test_transcripts_beside_earlier_reports_are_still_found(tmp_path):
    (tmp_path / "week1").mkdir()
    for name in ("a.txt", "a.html", "a.json", "index.html", "queue.csv"):
        (tmp_path / "week1" / name).write_text("Therapist: Hello.\nClient: Hello.\n")
    assert [source.path.name for source in discover([tmp_path])] == ["a.txt"]


def test_sessions_below_earlier_reports_are_found_but_not_what_was_kept(tmp_path):
    kept = ["recordings/0123456789abcdef.transcript.json", "0123456789abcdef.voice.npz.sealed"]
    files = ["queue.csv", "index.html", "week2/a.csv", "recordings/b.csv", "table.csv", *kept]
    lay_out(tmp_path, dict.fromkeys(files, TALK))
    assert companions(tmp_path, besides=[tmp_path / "table.csv"]) == {"a": [], "b": []}


@pytest.mark.parametrize("method", [zipfile.ZIP_DEFLATED, zipfile.ZIP_LZMA, zipfile.ZIP_ZSTANDARD])
def test_a_damaged_member_fails_alone(method):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method) as archive:
        archive.writestr("a.csv", TALK * 50)
        archive.writestr("b.csv", TALK)
    data = bytearray(packed.getvalue())
    data[38:52] = b"\xff" * 14
    damaged, sound = from_bytes("week.zip", bytes(data))
    assert "cannot be read from its zip" in damaged.fault
    assert len(sound.read().turns) == 2


@pytest.mark.parametrize("unclosed", ["<!-- part 2", '<a href="x', "<title>Monday", "<!-- " * 30])
def test_markup_that_never_closes_loses_no_speech(unclosed):
    page = f"<p>Therapist: Go on.</p>{unclosed}<p>Client: I want to die.</p>"
    assert "Client: I want to die." in html_text(page)
