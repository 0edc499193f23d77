"""Seeded splits that keep a client's sessions together, and an adapter's record of its own."""

import hashlib
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Literal, NamedTuple, Self, get_args

from ..schema.base import Record
from ..schema.errors import SettingsError
from ..schema.files import load_yaml, write_private
from ..schema.session import Session
from ..schema.specialist import SeenSession
from ..schema.text import fingerprint

SPLIT_FILE = "split.json"
Part = Literal["train", "validation", "test"]


def identify(session: Session) -> SeenSession:
    """`session` as it was read, before de-identification."""
    return SeenSession(id=session.id, fingerprint=fingerprint(turn.text for turn in session.turns))


class Split(Record):
    seed: int
    train: list[SeenSession] = []
    validation: list[SeenSession] = []
    test: list[SeenSession] = []

    @property
    def seen(self) -> list[SeenSession]:
        """Validation counts, since it chose the checkpoint."""
        return [*self.train, *self.validation]

    def part_of(self, session: Session) -> Part | None:
        """By its words, so a renamed copy is known and another session under its id is not."""
        words = identify(session).fingerprint
        for part in get_args(Part):
            if any(one.fingerprint == words for one in getattr(self, part)):
                return part
        return None

    def save(self, folder: Path) -> None:
        write_private(folder / SPLIT_FILE, self.model_dump_json(indent=1) + "\n")

    @classmethod
    def load(cls, folder: Path) -> Self:
        if not (folder / SPLIT_FILE).is_file():
            raise SettingsError(
                f"{folder}: no {SPLIT_FILE} here, so the sessions that it trained on are unknown. "
                "Copy the adapter's whole folder."
            )
        return load_yaml(cls, folder / SPLIT_FILE)


class Member(NamedTuple):
    """One thing to be placed. Members that share any tie are placed together."""

    ties: tuple[str, ...]
    fold: int | None = None
    testable: bool = True
    """False without people's labels: there would be nothing to score."""


def assign_parts(
    members: Sequence[Member],
    seed: int,
    validation_share: float = 0.1,
    test_share: float = 0.2,
    test_fold: int | None = 1,
) -> list[Part]:
    """Shares are of groups. Of a corpus with folds, `test_fold` is the test part."""
    groups = _groups(member.ties for member in members)
    order = sorted(
        set(groups), key=lambda group: hashlib.sha256(f"{seed}/{group}".encode()).digest()
    )
    labelled = {group for group, one in zip(groups, members, strict=True) if one.testable}
    folded = {group for group, one in zip(groups, members, strict=True) if one.fold is not None}
    test = {
        group
        for group, one in zip(groups, members, strict=True)
        if test_fold is not None and one.fold == test_fold
    }
    if not test or test >= labelled:
        test, folded = set(), set()
    unfolded = labelled - folded
    test |= _share([group for group in order if group in unfolded], test_share)
    rest = [group for group in order if group not in test]
    validation = _share([group for group in rest if group in labelled], validation_share)
    validation |= _share([group for group in rest if group not in labelled], validation_share)
    return [
        "test" if group in test else "validation" if group in validation else "train"
        for group in groups
    ]


def _share(groups: Sequence[str], share: float) -> set[str]:
    """At least one, unless that leaves none to train on."""
    if not share or not groups:
        return set()
    return set(groups[: min(max(round(share * len(groups)), 1), len(groups) - 1)])


def _groups(ties: Iterable[tuple[str, ...]]) -> list[str]:
    """For each member, the least of all the ties that it is linked to."""
    leaders: dict[str, str] = {}

    def leader(tie: str) -> str:
        while leaders.setdefault(tie, tie) != tie:
            leaders[tie] = tie = leaders[leaders[tie]]
        return tie

    firsts = []
    for linked in ties:
        roots = {leader(tie) for tie in linked}
        leaders.update(dict.fromkeys(roots, min(roots)))
        firsts.append(linked[0])
    return [leader(tie) for tie in firsts]
