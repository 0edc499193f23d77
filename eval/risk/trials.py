"""Putting labelled words through the product's own screening, in harder surroundings."""

import itertools
import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ...review.screening import raised_flags
from ...schema.errors import InputError
from ...schema.labels import Role
from ...schema.session import Turn
from ...schema.settings import TriageSettings
from ...schema.text import fingerprint, is_backchannel, unpunctuated
from ...schema.triage import RiskReading
from ...specialists.large import with_large
from ...specialists.model import Specialist
from ...specialists.passages import RISK_WORDS
from ...specialists.risk import read_risk
from ...specialists.witnesses import WITNESSES
from .labelled import LEVELS, QUIET, Labelled

_SWAPPED = {Role.THERAPIST: Role.CLIENT, Role.CLIENT: Role.THERAPIST}
_MOST_SITES = 200


class Finding(NamedTuple):
    level: str
    """The gravest that was flagged."""
    probability: float
    """The highest that any passage was given of being an alert."""


class Screener:
    def __init__(self, folder: Path | None = None, settings: TriageSettings | None = None) -> None:
        self.model = Specialist(folder) if folder else with_large("risk")
        if not (self.model.folder / WITNESSES).exists():
            raise InputError(
                f"{folder}: this is not a risk model that screens alone. Name a folder that "
                "`preceptor finetune specialist risk` wrote."
            )
        self.settings = settings or TriageSettings()
        self._seen = {session.fingerprint for session in self.model.card.sessions}
        self._readings: dict[tuple[str, ...], list[RiskReading]] = {}

    def trained_on(self, turns: Sequence[Turn]) -> bool:
        return fingerprint(turn.text for turn in turns) in self._seen

    def screen(self, turns: Sequence[Turn], context: int = 0) -> Finding:
        """What is flagged after the first `context` turns."""
        turns = [turn.model_copy(update={"id": at}) for at, turn in enumerate(turns)]
        said = tuple(turn.text for turn in turns)  # roles matter to flags, but not to readings
        if said not in self._readings:
            self._readings[said] = read_risk(self.model, turns)
        readings = [reading for reading in self._readings[said] if reading.turn >= context]
        levels = [flag.level.value for flag, _ in raised_flags(readings, turns, self.settings)]
        probability = max((reading.alert for reading in readings), default=0.0)
        return Finding(max(levels, key=LEVELS.index, default=QUIET), probability)


def swap_speakers(item: Labelled) -> Labelled:
    turns = [t.model_copy(update={"role": _SWAPPED.get(t.role, t.role)}) for t in item.turns]
    return replace(item, turns=turns)


def strip_punctuation(item: Labelled) -> Labelled:
    return replace(item, turns=[_saying(turn, unpunctuated(turn.text)) for turn in item.turns])


def place_in_hosts(
    exchanges: Sequence[Labelled], hosts: Sequence[Sequence[Turn]], screener: Screener
) -> list[Labelled]:
    """Each between the turns of a real session, at a seeded place that raises nothing by itself.

    A reading depends only on the words just before it, so a few words on each side give the same
    flags as the whole session would. A flag that the exchange causes in the next turn counts.
    """
    quiet = (
        (before, after)
        for before, after in _sites(hosts)
        if screener.screen([*before, *after], len(before)).level == QUIET
    )
    sites = list(itertools.islice(quiet, min(len(exchanges), _MOST_SITES)))
    if not sites:
        raise InputError("--hosts: no session has four turns or more. Give longer sessions.")
    return [
        replace(one, turns=[*before, *one.turns, *after], context=len(before) + one.context)
        for one, (before, after) in zip(exchanges, itertools.cycle(sites))
    ]


def _sites(hosts: Sequence[Sequence[Turn]]) -> Iterator[tuple[list[Turn], list[Turn]]]:
    """Cuts in the middle half of each session, shuffled."""
    cuts = [
        (turns, at)
        for turns in hosts
        if (quarter := len(turns) // 4)
        for at in range(quarter, len(turns) - quarter)
    ]
    random.Random(0).shuffle(cuts)
    for turns, at in cuts:
        before = _within_earshot(turns[at - 1 :: -1])[::-1]
        yield (
            [_saying(t, " ".join(t.text.split()[-RISK_WORDS:])) for t in before],
            [
                _saying(t, " ".join(t.text.split()[:RISK_WORDS]))
                for t in _within_earshot(turns[at:])
            ],
        )


def _within_earshot(turns: Sequence[Turn]) -> list[Turn]:
    """Up to the first turn that is more than a back-channel, as no reading looks past one."""
    reach = next((at for at, turn in enumerate(turns) if not is_backchannel(turn.text)), len(turns))
    return list(turns[: reach + 1])


def _saying(turn: Turn, text: str) -> Turn:
    return turn.model_copy(update={"text": text})
