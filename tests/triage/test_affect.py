import csv

import numpy as np
import pytest

from preceptor.schema.labels import Role
from preceptor.schema.session import Features, Sentence, Turn
from preceptor.triage.affect import incongruent_turns, volatility


def client(index, text="I'm great, really happy.", **fields):
    return Turn(id=index, speaker="C", role=Role.CLIENT, text=text, **fields)


def faces(brows, smile=0.0, frames=90):
    return [
        client(i, features=Features(au04=brow, au12=smile, face_frames=frames, face_coverage=1))
        for i, brow in enumerate(brows)
    ]


def test_volatility_is_change_per_second_and_needs_ten_sentences():
    said = [Sentence(text="x", sentiment=0.5 * (i % 2)) for i in range(10)]
    assert volatility([client(0, sentences=said, start=10, end=100)]) == pytest.approx(4.5 / 90)
    assert volatility([client(0, "word " * 250, sentences=said)]) == pytest.approx(4.5 / 100)
    assert volatility([client(0, sentences=said, start=0, end=1)]) == 0.4
    assert volatility([client(0, sentences=said[1:])]) is None


@pytest.mark.parametrize(
    ("turns", "scale", "rules", "expected"),
    [
        (faces([0.2, 0.1, 2.0, 0.2]), "intensity", "default", [2]),
        (faces([0.2, 0.1, 2.0, 0.2], smile=1.5), "intensity", "default", []),
        (faces([0.2, 0.1, 2.0, 0.2], frames=3), "intensity", "default", None),
        (faces([0.2, 0.1, 0.7, 0.2]), "intensity", "default", []),
        (faces([0.2, 0.1, 0.7, 0.2]), "probability", "default", [2]),
        (faces([1.0, 1.1, 1.0]), "intensity", "default", []),
        (faces([1.0, 1.1, 1.0]), "intensity", "paper", [0, 1, 2]),
        ([client(0)], None, "default", None),
    ],
)
def test_incongruence(turns, scale, rules, expected):
    assert incongruent_turns(turns, scale, rules) == expected


@pytest.mark.parametrize("count", [4, 5, 7, 10])
@pytest.mark.parametrize(
    ("raised", "episode", "fires"), [(0, 0, False), (0.5, 0, False), (0, 2, True)]
)
def test_a_real_face_fires_only_with_a_brow_episode(shared_data, count, raised, episode, fires):
    with (shared_data / "formats/openface2/smoothed_60fps.csv").open() as file:
        rows = list(csv.DictReader(file, skipinitialspace=True))
    frames = np.array([[float(row[f"AU{n}_r"]) for n in ("01", "04", "12")] for row in rows])
    means = np.array([part.mean(axis=0) for part in np.array_split(frames, count)])
    means[:, 1] += raised
    means[means[:, 2].argmin(), 1] += episode
    turns = [
        client(i, features=Features(au01=a, au04=b, au12=c, face_frames=100, face_coverage=1))
        for i, (a, b, c) in enumerate(means)
    ]
    assert bool(incongruent_turns(turns, "intensity")) is fires


def test_a_few_stray_times_are_not_the_sessions_length():
    said = [Sentence(text="x", sentiment=0.5 * (i % 2)) for i in range(10)]
    rest = [client(i, "word " * 50) for i in range(1, 5)]
    first = client(0, "word " * 50, sentences=said, start=0, end=2)
    assert volatility([first, *rest]) == pytest.approx(4.5 / 100)
