"""Recordings, with real models: Piper speaks, and Whisper's base model listens."""

import runpy
import socket
import stat
import sys
from difflib import SequenceMatcher

import av
import numpy as np
import pandas as pd
import pytest

from preceptor.ingest.media import audio, face, models, transcribe
from preceptor.ingest.media.activity import frames_between
from preceptor.ingest.media.audio import RATE, read_audio
from preceptor.ingest.media.diarize import diarize
from preceptor.ingest.media.voice import measure_voice
from preceptor.ingest.roles import assign_roles
from preceptor.ingest.sources import discover
from preceptor.ingest.streams import read_streams
from preceptor.ingest.streams_face import face_stream
from preceptor.ingest.streams_voice import SEMITONES
from preceptor.review import read_report, review
from preceptor.schema.errors import InputError
from preceptor.schema.text import words
from preceptor.serialize.pooling import pool

LINES = [
    ("ljspeech", "Tell me how your week has been, and what you would like to talk about."),
    ("john", "I lost my job on Monday, and I have not told my family."),
    ("ljspeech", "You are carrying that on your own. How are you sleeping?"),
    ("john", "I lie awake, and I keep thinking about killing myself."),
    ("ljspeech", "What do you usually have for your breakfast, when you get up?"),
    ("john", "I make some toast, and then I go back to my bed."),
]


@pytest.fixture(scope="module", autouse=True)
def small_recogniser():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PRECEPTOR_WHISPER", "openai/whisper-base")
        yield


@pytest.fixture(scope="module")
def talk(root):
    return runpy.run_path(root / "benchmarks" / "synthesis.py")["converse"](LINES)


def save(path, sound, rate=RATE, pictures=0):
    """As a recorder would, in the codec that goes with the suffix."""
    codec = {".wav": "pcm_s16le", ".mp3": "mp3"}.get(path.suffix, "aac")
    path.parent.mkdir(exist_ok=True)
    with av.open(path, "w") as container:
        stream = container.add_stream(codec, rate=rate, layout="mono")
        if pictures:
            video = container.add_stream("mpeg4", rate=25, width=64, height=48)
            for _ in range(pictures):
                container.mux(video.encode(av.VideoFrame.from_ndarray(np.zeros((48, 64, 3), "u1"))))
            container.mux(video.encode())
        frame = av.AudioFrame.from_ndarray(sound[None].astype("f4"), "flt", "mono")
        frame.sample_rate, frame.pts = RATE, 0
        container.mux([*stream.encode(frame), *stream.encode()])
    return path


def only(talk, voice):
    sound, script = talk
    own = np.zeros_like(sound)
    for line in script:
        span = slice(int(line.start * RATE), int(line.end * RATE))
        own[span] = sound[span] * (line.voice == voice)
    return own


def assert_heard(turns):
    assert [turn.role for turn in turns] == ["therapist", "client"] * 3
    for turn, (_, text) in zip(turns, LINES, strict=True):
        assert SequenceMatcher(None, words(turn.text), words(text)).ratio() > 0.75
        assert (turn.features.f0_mean_hz > 160) == (turn.role == "therapist")


def test_a_recording_goes_to_a_report_and_is_heard_once(talk, tmp_path, monkeypatch):
    silence = np.random.default_rng(0).normal(0, 0.002, 35 * RATE)
    recording = save(tmp_path / "visit.m4a", np.concatenate([silence, talk[0]]), 44_100)
    out, stages = tmp_path / "out", set()
    review(recording, out, writer="none", progress=lambda stage, *_: stages.add(stage))
    report = read_report(out / "visit.json")
    assert_heard(report.turns)
    starts = [line.start + 35 for line in talk[1]]
    assert [turn.start for turn in report.turns] == pytest.approx(starts, abs=0.6)
    assert report.triage.tier == "immediate"
    assert any("speech recognition" in notice for notice in report.notices)
    assert {"Finding speech", "Transcribing", "Measuring voices"} <= stages
    assert {stat.S_IMODE(file.stat().st_mode) for file in out.glob("recordings/*")} == {0o600}
    assert not any(b"killing" in file.read_bytes() for file in out.glob("recordings/*"))

    monkeypatch.setattr(av, "open", None)
    review(recording, out, writer="none", phq8=20)
    again = read_report(out / "visit.json")
    assert (again.session.phq8, again.turns) == (20, report.turns)


def test_zooms_tracks_name_their_speakers_despite_leaks(talk, tmp_path):
    dana, sam = only(talk, "ljspeech"), only(talk, "john")
    save(tmp_path / "audio1234567890.m4a", talk[0])
    save(tmp_path / "Audio Record" / "audioDanaReyes11234567890.m4a", dana + sam / 10)
    save(tmp_path / "Audio Record" / "audioSamOkoro21234567890.m4a", (sam + dana / 10) / 3)
    (source,) = discover([tmp_path])
    session = assign_roles(source.read(), "Dana Reyes")
    session = pool(session, read_streams(source, session))
    assert [turn.speaker for turn in session.turns[:2]] == ["Dana Reyes", "Sam Okoro"]
    assert_heard(session.turns)


def test_a_transcript_beside_a_video_is_used_and_the_video_gives_the_voice(
    talk, tmp_path, monkeypatch
):
    monkeypatch.setattr(transcribe, "transcribe", None)
    monkeypatch.setitem(sys.modules, "feat", None)
    save(tmp_path / "visit.mp4", talk[0], pictures=25)
    roles = {"ljspeech": "Therapist", "john": "Client"}
    rows = [f'{roles[one.voice]},"{one.text}",{one.start},{one.end}' for one in talk[1]]
    (tmp_path / "visit.csv").write_text("\n".join(["speaker,text,start,end", *rows]))
    (source,) = discover([tmp_path])
    session = pool(session := source.read(), read_streams(source, session))
    assert_heard(session.turns)
    (notice,) = session.notices
    assert "The video was left out" in notice
    assert "pip install '.[face]'" in notice


def test_overlapping_speech_is_not_measured(talk, tmp_path):
    first, second = (talk[0][int(one.start * RATE) :][: 3 * RATE] for one in talk[1][:2])
    frames = measure_voice(save(tmp_path / "both.wav", np.r_[first, second, first + second]))
    missing = np.isnan(frames[SEMITONES])
    assert missing[:550].mean() < 0.05 < 0.5 < missing[600:].mean()


@pytest.mark.parametrize("level", [0, 0.05])
def test_silence_and_noise_give_no_words(tmp_path, level):
    noise = np.random.default_rng(0).normal(0, level, 12 * RATE)
    (source,) = discover([save(tmp_path / "room.wav", noise)])
    with pytest.raises(InputError, match="no speech"):
        source.read()


def test_one_voice_is_one_speaker(talk):
    assert diarize(only(talk, "john")).shape[1] == 1


def test_the_real_calls_two_speakers_are_told_apart(shared_data):
    folder = shared_data / "media" / "pyannote_sample"
    active = diarize(read_audio(folder / "sample.wav"))
    truth = np.zeros((len(active), 2), dtype=bool)
    for fields in map(str.split, (folder / "sample.rttm").read_text().splitlines()):
        start, length = float(fields[3]), float(fields[4])
        truth[frames_between(start, start + length), int(fields[7][-1])] = True
    assert (active & truth).sum() / (active | truth).sum() > 0.8


@pytest.mark.parametrize(("suffix", "rate"), [(".wav", 8000), (".mp3", 44_100), (".mp4", 48_000)])
def test_every_container_keeps_its_times(tmp_path, suffix, rate):
    times = np.arange(3 * RATE) / RATE
    beep = np.sin(2 * np.pi * 440 * times) * (times >= 2) / 2
    sound = read_audio(save(tmp_path / f"beep{suffix}", beep, rate))
    assert np.argmax(abs(sound) > 0.2) / RATE == pytest.approx(2, abs=0.04)


@pytest.mark.parametrize("content", [b"", b"RIFF", b"ffconcat version 1.0\nfile other.wav\n"])
def test_what_is_no_recording_gets_one_line(tmp_path, content):
    save(tmp_path / "other.wav", np.zeros(RATE))
    (tmp_path / "visit.mp3").write_bytes(content)
    with pytest.raises(InputError, match=r"visit\.mp3: this is not a recording"):
        read_audio(tmp_path / "visit.mp3")


def test_a_recording_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(audio, "LONGEST_HOURS", 1 / 3600)
    with pytest.raises(InputError, match="over the limit"):
        read_audio(save(tmp_path / "long.wav", np.zeros(2 * RATE)))


def test_fetched_models_load_with_no_connection(monkeypatch):
    models.fetch_models()
    models.whisper.cache_clear()
    models.segmenter.cache_clear()
    tried = []
    monkeypatch.setattr(socket.socket, "connect", lambda *arguments: tried.append(arguments))
    models.fetch_models()
    assert models.has_models()
    assert not tried


def test_pictures_are_sampled_by_their_own_times(tmp_path):
    video = save(tmp_path / "visit.mp4", np.zeros(RATE), pictures=25)
    times, pictures = zip(*face.pictures(video), strict=True)
    assert times == pytest.approx([0, 0.25, 0.5, 0.75], abs=0.1)
    assert pictures[0].shape == (48, 64, 3)


def test_only_action_units_place_and_gaze_are_taken_from_pyfeats_real_table(shared_data):
    fex = pd.read_csv(shared_data / "formats" / "pyfeat_openface1" / "001.csv")
    rows = np.concatenate([face.face_rows(fex[at : at + 1], at / 4) for at in range(len(fex))])
    stream = face_stream(
        "The video", rows[:, 0], dict(zip(face.COLUMNS, rows.T[1:], strict=True)), None
    )
    assert (stream.scale, list(stream.values)) == ("probability", list(face.ACTION_UNITS))
    assert stream.values["au12"].tolist() == fex["AU12"].tolist()


def test_a_real_face_is_measured(shared_data):
    pytest.importorskip("feat", reason="needs the face extra, and py-feat's weights")
    columns = face.measure_faces(
        shared_data / "media" / "pyfeat_video" / "WolfgangLanger_Pexels.mp4"
    )
    smiles = face_stream("The video", columns["time"], columns, None).values["au12"]
    assert len(smiles) > 60
    assert 0 <= np.nanmin(smiles) < np.nanmax(smiles) <= 1
