"""The second look is kept only where the turns around tell something."""

import numpy as np
import pytest

from preceptor.finetune.specialist.second_look import Reading, add_second_look
from preceptor.schema.labels import Role
from preceptor.schema.session import Turn
from preceptor.schema.specialist import Head
from preceptor.specialists.second_look import revised

HEAD = Head(task="behaviour", labels=["a", "b"], role=Role.THERAPIST)


def readings(reply_tells):
    """Sessions that the first look could not code at all."""
    chance = np.random.default_rng(0)
    for session in range(20):
        labels, noise = chance.integers(2, size=(2, 40))
        replies = [
            "Yeah." if bit else "It was last week." for bit in (labels if reply_tells else noise)
        ]
        said = [s for reply in replies for s in (("therapist", "The job."), ("client", reply))]
        turns = [
            Turn(id=at, speaker=who, role=who, text=text) for at, (who, text) in enumerate(said)
        ]
        truth = {2 * at: label for at, label in enumerate(labels)}
        yield Reading(turns, np.full((80, 2), 0.5), truth, fold=session % 4)


def test_it_learns_what_the_reply_tells_and_leaves_the_other_role_alone():
    sessions = list(readings(reply_tells=True))
    head, tables = add_second_look(HEAD, sessions)
    assert tables[0][::2].argmax(axis=1).tolist() == list(sessions[0].truth.values())
    assert (tables[0][1::2] == 0.5).all()
    lone = revised(head, sessions[0].turns[:1], np.full((1, 2), 0.5))
    assert lone[0] == pytest.approx([0.5, 0.5], abs=0.1)


def test_it_is_dropped_when_it_would_fit_only_noise():
    head, tables = add_second_look(HEAD, list(readings(reply_tells=False)))
    assert head.second_look is None
    assert (tables[0] == 0.5).all()
