import math
from statistics import fmean, pstdev

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from preceptor.schema.labels import Role
from preceptor.schema.session import Features, Session, Turn
from preceptor.schema.streams import Stream, Streams
from preceptor.serialize.cues import describe
from preceptor.serialize.pooling import pool
from preceptor.serialize.pooling_windows import pool_stream, windows_of

CLIENT = frozenset("C")


def turns_at(*spans):
    roles = {"T": Role.THERAPIST, "C": Role.CLIENT}
    return [
        Turn(id=at, speaker=who, role=roles[who], text="one two three", start=start, end=end)
        for at, (who, start, end) in enumerate(spans)
    ]


def voice(voiced, pitch=200.0, hz=100):
    voiced = np.array(voiced, dtype=float)
    values = {"f0_hz": np.where(voiced == 1, pitch, np.nan), "voiced": voiced}
    return Stream("v.csv", "voice", np.arange(len(voiced)) / hz, values, speakers=CLIENT)


def face(levels, times=None, scale="intensity"):
    times = np.arange(len(levels)) / 10 if times is None else np.array(times, dtype=float)
    return Stream("f.csv", "face", times, {"au04": np.array(levels, dtype=float)}, scale, CLIENT)


def pooled(turns, *streams):
    return pool(Session(id="s", turns=turns), Streams(list(streams)))


# On the frames' own grid, so that edges fall on frames; turns overlap, and come in any order.
SPANS = st.lists(
    st.tuples(st.sampled_from("TC"), st.integers(0, 70), st.integers(0, 30)), max_size=8
).map(lambda spans: turns_at(*((who, at / 10, (at + long) / 10) for who, at, long in spans)))


@given(
    SPANS,
    st.lists(st.sampled_from([None, 0, 0]) | st.floats(50, 500), min_size=20, max_size=80),
)
def test_voice_pooling_matches_a_plain_loop(turns, frames):
    """A frame is None (scrubbed), 0 (unvoiced) or its pitch."""
    voiced = [math.nan if frame is None else frame > 0 for frame in frames]
    stream = voice(voiced, np.array(frames, dtype=float), hz=10)
    found = pool_stream(stream, windows_of(turns))
    for turn in turns:
        own = [
            at
            for at, frame in enumerate(frames)
            if turn.speaker == "C" and frame is not None and turn.start <= at / 10 < turn.end
            if not any(t.speaker == "T" and t.start <= at / 10 < t.end for t in turns)
        ]
        expected = {}
        if own:
            paused = [
                any(frames[max(first, 0) : first + 3] == [0] * 3 for first in range(at - 2, at + 1))
                for at in own
            ]
            expected["voiced"] = fmean(frames[at] > 0 for at in own)
            expected["pause_share"] = fmean(paused)
            expected["speech_rate_wpm"] = 180 / (turn.end - turn.start)
        if pitches := [frames[at] for at in own if frames[at]]:
            expected |= {"f0_mean_hz": fmean(pitches), "f0_sd_hz": pstdev(pitches)}
        assert found.get(turn.id, {}) == pytest.approx(expected, abs=1e-3)


@given(SPANS, st.dictionaries(st.integers(0, 90), st.none() | st.floats(0, 5), min_size=10))
def test_face_pooling_matches_a_plain_loop(turns, frames):
    frames = {at / 10: level for at, level in sorted(frames.items())}
    found = pool_stream(face(list(frames.values()), list(frames)), windows_of(turns))
    for turn in turns:
        own = [
            level
            for time, level in frames.items()
            if turn.speaker == "C" and level is not None and turn.start <= time < turn.end
        ]
        features = found.get(turn.id, {})
        assert features.get("au04") == (pytest.approx(fmean(own), abs=1e-3) if own else None)
        assert features.get("face_frames", 0) == len(own)


def test_coverage_counts_failed_and_unwritten_frames():
    times = [at / 10 for at in range(60) if not 40 <= at < 45]
    levels = [math.nan if 1 <= time < 1.5 else 1 for time in times]
    session = pooled(turns_at(("C", 0, 2), ("T", 2, 4), ("C", 4, 6)), face(levels, times))
    first, therapist, last = (turn.features for turn in session.turns)
    assert first == last == Features(au04=1, face_frames=15, face_coverage=0.75)
    assert therapist is None
    assert session.face_scale == "intensity"


def test_a_turn_with_no_end_lasts_until_the_next_and_has_no_rate():
    session = pooled(turns_at(("C", 0, None), ("T", 2, None)), voice([1] * 150 + [0] * 150))
    assert session.turns[0].features == Features(
        f0_mean_hz=200, f0_sd_hz=0, voiced=0.75, pause_share=0.25
    )


@pytest.fixture(scope="module")
def talk():
    """Ten minutes of turns, and the client's voicing at 100 frames a second."""
    random = np.random.default_rng(0)
    edges = np.cumsum(random.uniform(1, 11, 101))
    turns = turns_at(*(("TC"[at % 2], edges[at], edges[at + 1] - 0.4) for at in range(100)))
    times = np.arange(0, edges[-1], 0.01)
    return turns, windows_of(turns).of(CLIENT).cover(times) & (random.random(len(times)) < 0.6)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda voiced: voice(np.roll(voiced, 3430)), "comes 34.3 s later"),
        (lambda voiced: voice(np.roll(voiced, -380)), "comes 3.8 s earlier"),
        (lambda voiced: voice(voiced[:20_000]), "runs from 0 to 200 s"),
        (lambda voiced: voice(np.tile(voiced, 3)), "Check that they are of one recording"),
        (lambda voiced: voice(voiced * 0), "muted microphone"),
        (lambda voiced: voice(voiced[:1]), "no series of frames"),
        (lambda voiced: face(np.resize([1, np.nan, np.nan, np.nan], 7000)), "only 25%"),
        (lambda voiced: face([1] * 100, np.arange(100) / 1000), "too close together"),
    ],
)
def test_a_stream_that_does_not_line_up_is_named_and_left_out(talk, spoil, cause):
    turns, voiced = talk
    session = pooled(turns, spoil(voiced))
    assert [cause in notice and ".csv was left out" in notice for notice in session.notices] == [
        True
    ]
    assert not any(turn.features for turn in session.turns)
    assert session.face_scale is None


def test_a_stream_that_lines_up_is_used_as_far_as_it_goes(talk):
    turns, voiced = talk
    assert pooled(turns, voice(voiced)).notices == []
    session = pooled(turns, voice(voiced[:-6000]))
    assert "early, so the last turns were not measured" in session.notices[0]
    assert session.turns[1].features.f0_mean_hz == 200
    assert session.turns[-1].features is None


def test_an_untimed_transcript_gets_a_notice():
    assert "have no times" in pooled(turns_at(("C", None, None)), face([1] * 20)).notices[0]


def test_two_scales_are_never_mixed():
    other = face([0.9] * 40, scale="probability")
    other.speakers = frozenset("T")
    session = pooled(turns_at(("C", 0, 2), ("T", 2, 4)), face([2] * 40), other)
    assert [turn.features and turn.features.au04 for turn in session.turns] == [2, None]
    assert "another scale" in session.notices[0]


def test_cues_are_against_each_speakers_own_baseline():
    def turn(who, **features):
        return Turn(id=0, speaker=who, text="x", features=Features(**features))

    usual = [turn("T", f0_mean_hz=110), turn("C", f0_mean_hz=220, f0_sd_hz=30, au04=0.2)] * 3
    odd = turn("C", f0_mean_hz=220, f0_sd_hz=10, au04=0.55)
    assert describe([*usual, odd], "intensity") == [""] * 6 + ["voice flatter than usual"]
    assert describe([*usual, odd], "probability")[-1] == "voice flatter than usual; brow lowered"
    assert describe([*usual, turn("C")], "intensity")[-1] == ""
