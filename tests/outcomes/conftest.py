"""Synthetic reports, whose emotions are whatever a test plants."""

import csv
import itertools

import numpy as np
import pytest

from preceptor.schema.labels import Role, Tier
from preceptor.schema.report import Report
from preceptor.schema.session import Sentence, Turn
from preceptor.schema.triage import Triage

EMOTIONS = ("anger", "fear", "joy", "neutral", "sadness", "surprise")


class Study:
    """A folder of reports, with a table and an output folder beside it."""

    def __init__(self, folder):
        self.reports, self.out, self.table = folder / "reports", folder / "out", folder / "t.csv"
        self.reports.mkdir()

    def add(self, session_id, client, therapist=None, *, stem=None, features=None, **fields):
        """`client` and `therapist` have a row of `EMOTIONS`, or a dict of some, for each turn."""
        turns = []
        for pair in itertools.zip_longest(client, () if therapist is None else therapist):
            for role, row in zip((Role.CLIENT, Role.THERAPIST), pair, strict=True):
                if row is not None:
                    turns.append(_turn(len(turns), role, row, f"Words of {session_id}.", features))
        triage = Triage(dcui=0.1, tier=Tier.ROUTINE)
        report = Report(session_id=session_id, turns=turns, triage=triage, **fields)
        self.save(report, stem)
        return report

    def save(self, report, stem=None):
        (self.reports / f"{stem or report.session_id}.json").write_text(report.model_dump_json())

    def fill(self, emotions, **columns):
        """A session for each row of `emotions`, and a table of `columns`."""
        ids = [f"s{at:03}" for at in range(len(emotions))]
        for session_id, row in zip(ids, emotions, strict=True):
            self.add(session_id, [row], [row])
        self.write_table(session_id=ids, **columns)

    def write_table(self, **columns):
        with self.table.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([columns, *zip(*columns.values(), strict=True)])

    def read(self, name):
        with (self.out / f"{name}.csv").open(encoding="utf-8") as file:
            return list(csv.DictReader(file))

    @property
    def page(self):
        return (self.out / "index.html").read_text(encoding="utf-8")


def _turn(at, role, row, text, features):
    given = row if isinstance(row, dict) else dict(zip(EMOTIONS, map(float, row), strict=True))
    emotions = dict.fromkeys(EMOTIONS, 0.0) | given
    felt = [name for name, chance in emotions.items() if chance >= 0.5]
    sentence = Sentence(text=text, emotions=emotions, felt=felt, sentiment=emotions["joy"])
    return Turn(id=at, speaker=role, role=role, text=text, sentences=[sentence], features=features)


@pytest.fixture
def study(tmp_path):
    return Study(tmp_path)


@pytest.fixture
def chance():
    return np.random.default_rng(0)
