"""From risk readings, the questionnaire and the LLM's codes to flags."""

import re
from collections.abc import Iterable, Iterator, Sequence

from ..schema.labels import ALERT_KINDS, CONCERN_KINDS, Level, RiskKind, Role
from ..schema.session import SessionInfo, Turn
from ..schema.settings import TriageSettings
from ..schema.text import words
from ..schema.triage import Flag, RiskReading

QUESTIONNAIRE, LANGUAGE_MODEL = "PHQ-9 item 9", "language model"
_TRANSCRIBERS_NOTE = re.compile(r"\[[^][]*]|\([^()]*\)|<[^<>]*>")


def spoken_flags(
    readings: Iterable[RiskReading], turns: Sequence[Turn], settings: TriageSettings
) -> list[tuple[Flag, RiskReading]]:
    """The gravest flag of each kind in each turn, whoever speaks, with the reading behind it."""
    gravest: dict[tuple[int, RiskKind], tuple[Flag, RiskReading]] = {}
    for reading in readings:
        turn = turns[reading.turn]
        for level, kind, confidence in _findings(reading, settings):
            flag = _at(turn, kind=kind, level=level, confidence=round(confidence, 3))
            rival = gravest.setdefault((turn.id, kind), (flag, reading))[0]
            if (level.rank, confidence) > (rival.level.rank, rival.confidence):
                gravest[turn.id, kind] = flag, reading
    return list(gravest.values())


def _findings(
    reading: RiskReading, settings: TriageSettings
) -> Iterator[tuple[Level, RiskKind, float]]:
    harm = max(ALERT_KINDS, key=reading.kinds.__getitem__)
    worry = max(CONCERN_KINDS, key=reading.kinds.__getitem__)
    if reading.alert >= settings.alert_from:
        yield Level.ALERT, harm, reading.alert
    elif reading.alert >= settings.possible_alert_from:
        yield Level.CONCERN, harm, reading.alert
    elif reading.note >= settings.note_from:
        yield Level.NOTE, harm, reading.note
    # The levels exclude each other, so a chance of an alert that raised nothing counts here.
    unused = reading.alert if reading.alert < settings.possible_alert_from else 0.0
    if (chance := min(reading.concern + unused, 1.0)) >= settings.concern_from:
        yield Level.CONCERN, worry, chance
    for kind, least in reading.plain_concerns.items():
        yield Level.CONCERN, kind, least


def session_flags(turns: Sequence[Turn], info: SessionInfo) -> Iterator[Flag]:
    if info.phq9_item9:
        yield Flag(kind=RiskKind.SUICIDE, level=Level.CONCERN, turn=None, source=QUESTIONNAIRE)
    if any(turn.role is not Role.UNKNOWN for turn in turns) and not any(map(_client_speaks, turns)):
        yield Flag(
            kind=RiskKind.NO_CLIENT_SPEECH, level=Level.CONCERN, turn=None, source="transcript"
        )


def _client_speaks(turn: Turn) -> bool:
    """An "[inaudible]" is no speech."""
    return turn.role is Role.CLIENT and bool(words(_TRANSCRIBERS_NOTE.sub(" ", turn.text)))


def unscreened_flag(turn: Turn) -> Flag:
    """For a turn of an English session that is in another language."""
    return _at(
        turn,
        kind=RiskKind.OTHER_LANGUAGE,
        level=Level.CONCERN,
        source="transcript",
        quote=turn.text,
    )


def llm_flags(
    turns: Sequence[Turn], known: Sequence[Flag], settings: TriageSettings
) -> Iterator[Flag]:
    """What only the LLM saw: an alert if it is confident, and otherwise a concern."""
    flagged = {(flag.turn, flag.level) for flag in known}
    for turn in turns:
        code = turn.llm_codes.get("risk")
        if code is None or code.label == "none":
            continue
        is_sure = code.label == "alert" and code.confidence >= settings.llm_alert_from
        level = Level.ALERT if is_sure else Level.CONCERN
        if not {(turn.id, level), (turn.id, Level.ALERT)} & flagged:
            yield _at(
                turn,
                kind=RiskKind.UNSPECIFIED,
                level=level,
                confidence=code.confidence,
                source=LANGUAGE_MODEL,
                quote=turn.text,
            )


def _at(turn: Turn, **fields: object) -> Flag:
    return Flag.model_validate({"turn": turn.id, "line": turn.line, "start": turn.start, **fields})
