import csv
import io
import zipfile
from statistics import fmean

import numpy as np
import pytest

from preceptor.ingest import streams_table
from preceptor.ingest.roles import assign_roles
from preceptor.ingest.sources import discover
from preceptor.ingest.streams import read_streams
from preceptor.serialize.pooling import pool
from preceptor.triage.affect import incongruent_turns

TRANSCRIPT = "speaker,text,start,end\nTherapist,How are you?,0,2\nClient,Not so bad.,2,4\n"


def table(header, rows):
    return "\n".join([*filter(None, [header]), *rows]) + "\n"


OPENFACE = table(
    "frame, timestamp, confidence, success, AU04_r, AU12_r, AU04_c",
    (f"{at + 1}, {at / 10:.3f}, 0.98, 1, {0.5 + (at >= 20)}, 0.25, 1" for at in range(40)),
)


@pytest.fixture
def read(tmp_path):
    def run(files, client_face=None):
        files = (
            files
            if any("TRANSCRIPT" in name for name in files)
            else {"visit.csv": TRANSCRIPT, **files}
        )
        for name, content in files.items():
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return pooled(tmp_path, client_face)

    return run


def pooled(path, client_face=None):
    (source,) = discover([path])
    session = assign_roles(source.read())
    return pool(session, read_streams(source, session, client_face=client_face))


def measured(session):
    return [t.features and t.features.model_dump(exclude_none=True) for t in session.turns]


def covarep(pitch, voiced, rest="0.5"):
    return ",".join([str(pitch), str(voiced), *[rest] * 72])


def test_a_daic_folder_zipped_or_not(read, tmp_path, tmp_path_factory):
    frames = [covarep(300, 1)] * 190 + [covarep("NaN", "NaN", "NaN")] * 10
    frames += [covarep(100, 1), covarep(200, 1, "-Inf")] * 50
    frames += [covarep(400, 0)] * 50 + [covarep(0, 0, "0")] * 50  # unvoiced, then scrubbed
    files = {
        "301_TRANSCRIPT.csv": "start_time\tstop_time\tspeaker\tvalue\n"
        "0\t2\tEllie\thow are you\n2\t4\tParticipant\tnot so bad today\n"
        "4\t4.5\tEllie\tthat is good to hear\n",
        "301_COVAREP.csv": table("", frames),
        "301_FORMANT.csv": "1,2,3,4,5\n" * 400,
        "301_CLNF_AUs.txt": OPENFACE.replace("3.900, 0.98, 1, 1.5", "3.900, 0, 0, -100"),
        "301_CLNF_gaze.txt": table(
            "frame, timestamp, confidence, success, x_0, y_0, z_0, x_1, y_1, z_1, x_h0",
            (f"1, {at / 10}, 0.98, 1, {f'{int(at >= 30)}, 0, -1, ' * 2}0" for at in range(40)),
        ),
    }
    session = read(files)
    assert session.notices == []
    assert measured(session) == [
        None,
        {
            **{"f0_mean_hz": 150, "f0_sd_hz": 50, "voiced": 0.6667, "pause_share": 0.3333},
            **{"speech_rate_wpm": 120, "au04": 1.5, "au12": 0.25, "gaze_away_rad": 0.3927},
            **{"face_frames": 19, "face_coverage": 0.95},
        },
        None,
    ]
    archive = tmp_path_factory.mktemp("zipped") / "301_P.zip"
    with zipfile.ZipFile(archive, "w") as packed:
        for name, content in files.items():
            packed.writestr(name, content)
    assert measured(pooled(archive)) == measured(session)


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("name;frameTime;Loudness_sma3;F0semitoneFrom27.5Hz_sma3nz", "'x';{0};0.5;{1}"),
        (
            "file,start,end,Loudness_sma3,F0semitoneFrom27.5Hz_sma3nz",
            "x.wav,0 days 00:00:{0:09.6f},0 days 00:00:09,0.5,{1}",
        ),
    ],
)
def test_opensmile_pitch_is_in_hertz_over_voiced_frames(read, header, row):
    rows = (row.format(at / 100, at % 2 * (24 if at < 200 else 36)) for at in range(400))
    therapist, client = measured(read({"visit_egemaps.csv": table(header, rows)}))
    assert (therapist["f0_mean_hz"], client["f0_mean_hz"]) == (110, 220)
    assert (client["voiced"], client["loudness"], client["pause_share"]) == (0.5, 0.5, 0)


@pytest.mark.parametrize(
    "saved",
    [
        OPENFACE,
        OPENFACE.replace(", ", ",").lower(),
        OPENFACE.replace("\n", "\r\n\r\n").encode("utf-8-sig"),
        OPENFACE.replace(", ", "\t").encode("utf-16"),
        OPENFACE.replace(", ", ";").replace(".", ","),
        "Visit 4\n\n" + OPENFACE + ",,,,,,\n",
        "Visit 4,exported today,,,,,\n" + OPENFACE,
        "sep=,\n" + OPENFACE,
        OPENFACE + "41, 4.0",
        OPENFACE.replace("0.500, 0.98, 1, 0.5", "0.500, 0.98, 1, -nan(ind)"),
        OPENFACE.replace("0.500, 0.98, 1, 0.5", "0.500, 0.98, 1,#NAME?"),
        table(OPENFACE.splitlines()[0], reversed(OPENFACE.splitlines()[1:])),
    ],
    ids=range(12),
)
def test_frames_as_people_save_them(read, saved):
    session = read({"visit_openface.csv": saved})
    assert measured(session) == [
        None,
        {"au04": 1.5, "au12": 0.25, "face_frames": 20, "face_coverage": 1},
    ]
    assert (session.face_scale, session.notices) == ("intensity", [])


def test_a_files_name_says_whose_face_it_is(read):
    therapist, client = measured(read({"visit_openface_therapist.csv": OPENFACE}))
    assert (therapist["au04"], client) == (0.5, None)


TWO_FACES = table(
    "frame,face_id,timestamp,confidence,success,pose_Tx,AU04_r",
    (
        f"{at},{face},{at / 10},0.9,1,{place},{level}"
        for at in range(40)
        for face, place, level in ((0, 90, 1), (1, -90, 3))
        if (face, at) != (0, 25)
    ),
)


@pytest.mark.parametrize(("choice", "level"), [("left", 3), ("Right", 1), ("0", 1), ("1", 3)])
def test_the_chosen_face_is_never_mixed_with_the_other(read, choice, level):
    assert measured(read({"visit_openface.csv": TWO_FACES}, choice))[1]["au04"] == level


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (TWO_FACES, "Pass --client-face left or right or 0 or 1"),
        ("", "no rows of frames"),
        (OPENFACE.replace("0.98, 1", "0.98, 0"), "no face was tracked"),
        (OPENFACE.replace("1.5", "secret"), "text in place of numbers"),
        ("a,b,c\n1,2,3\n", "no pitch, action units or gaze"),
        ("AU04,AU12,frame\n0.1,0.1,0\n0.1,0.1,1\n", "frame rate in the file's name"),
        ("file,start,F0semitoneFrom27.5Hz_sma3nz_amean\nx,0,30\n", "it is a summary"),
        ("1,2,3\n4,5,6\n", "not COVAREP's VUV"),
    ],
    ids=range(8),
)
def test_an_unusable_file_is_a_notice_and_the_session_goes_on(read, content, cause):
    session = read({"visit_openface.csv": content})
    (notice,) = session.notices
    assert notice.startswith("visit_openface.csv was left out: ")
    assert cause in notice
    assert "secret" not in notice
    assert measured(session) == [None, None]


def test_a_table_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(streams_table, "TABLE_FRAMES", 30)
    assert "over the limit of 30 frames" in read({"visit_openface.csv": OPENFACE}).notices[0]


def test_pyfeat_frames_are_timed_by_their_rounded_clock(read):
    rows = (
        f"{'' if at == 75 else 0.2 + 0.5 * (at >= 50)},9,{at},00:{at // 25:02}"
        for at in range(0, 100, 5)
    )
    session = read({"visit_pyfeat.csv": table("AU04,Identity_1,frame,approx_time", rows)})
    assert measured(session)[1] == {"au04": 0.7, "face_frames": 9, "face_coverage": 0.9}
    assert session.face_scale == "probability"


def rows_of(path):
    return list(csv.DictReader(io.StringIO(path.read_text()), skipinitialspace=True))


@pytest.mark.parametrize(
    ("sample", "unit", "scale"),
    [
        ("openface2/demo.csv", "AU12_r", "intensity"),
        ("openface2/smoothed_60fps.csv", "AU12_r", "intensity"),
        ("pyfeat_openface1/001.csv", "AU12", "probability"),
    ],
)
def test_real_tables(read, shared_data, sample, unit, scale):
    path = shared_data / "formats" / sample
    own = [
        float(row[unit])
        for row in rows_of(path)
        if 2 <= float(row.get("timestamp") or int(row["frame"]) / 10) < 4
    ]
    session = read({"visit_face_10fps.csv": path.read_bytes()})
    assert session.turns[1].features.au12 == pytest.approx(fmean(own), abs=1e-4)
    assert (session.turns[1].features.face_frames, session.face_scale) == (len(own), scale)


def test_the_real_openface_1_table_is_used_once_its_clock_is_real(read, shared_data):
    path = shared_data / "formats" / "pyfeat_openface1" / "OpenFace_Test.csv"
    assert "too close together" in read({"visit_face.csv": path.read_bytes()}).notices[0]
    rows = [row | {"timestamp": str(at / 25)} for at, row in enumerate(rows_of(path))]
    session = read(
        {"visit_face.csv": table(",".join(rows[0]), (",".join(r.values()) for r in rows))}
    )
    expected = fmean(float(row["AU12_r"]) for row in rows[50:])
    assert session.turns[1].features.au12 == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("turn_s", [1, 1.5, 2, 3, 4, 5])
def test_incongruence_on_real_frames_needs_a_brow_episode(read, shared_data, turn_s):
    rows = rows_of(shared_data / "formats" / "openface2" / "smoothed_60fps.csv")
    starts = np.arange(0, 31 - turn_s, turn_s)
    lines = [f"Client,I feel great and really happy.,{at},{at + turn_s}" for at in starts]
    transcript = table("speaker,text,start,end", [*lines, "Therapist,I see.,31,32"])

    def reviewed(rise, start=0, end=99):
        raised = [
            row | {"AU04_r": str(float(row["AU04_r"]) + rise)}
            if start <= float(row["timestamp"]) < end
            else row
            for row in rows
        ]
        frames = table(",".join(rows[0]), (",".join(row.values()) for row in raised))
        return read({"visit.csv": transcript, "visit_openface.csv": frames})

    plain, raised = reviewed(0), reviewed(0.5)
    assert incongruent_turns(plain.turns, "intensity") == []
    assert incongruent_turns(raised.turns, "intensity") == []
    assert incongruent_turns(raised.turns, "intensity", "paper")
    unsmiling = [turn for turn in plain.turns[:-1] if turn.features.au12 < 0.3]
    assert unsmiling
    for turn in unsmiling[:: len(unsmiling) // 3 + 1]:
        assert incongruent_turns(reviewed(1.5, turn.start, turn.end).turns, "intensity") == [
            turn.id
        ]
