"""One placeholder for each person, place or number, the same through a session."""

import itertools
import re
from collections import Counter
from collections.abc import Iterable, Sequence

from ...schema.session import Session
from ..labels import is_anonymous
from . import people
from .lexicon import Sort, fold, is_personal
from .patterns import find_shapes
from .places import find_places
from .tokens import Found, Kind, Words

_PLACEHOLDER = re.compile(rf"\[({'|'.join(Kind)})_(\d+)\]")


def deidentify(session: Session) -> Session:
    """The same turns, ids and lines, with identifiers replaced in the text and the labels."""
    texts = [turn.text for turn in session.turns]
    speakers = {turn.speaker for turn in session.turns}
    placeholders = _Placeholders(texts)
    turns = [
        turn.model_copy(update={"text": placeholders.put_in(turn.text, found)})
        for turn, found in zip(session.turns, find_identifiers(texts, speakers), strict=True)
    ]
    return hide_speakers(session.model_copy(update={"turns": turns}))


def hide_speakers(session: Session) -> Session:
    """Labels that could be names become S1, S2 and so on, in order of first speaking."""
    labels = list(dict.fromkeys(turn.speaker for turn in session.turns))
    free = (f"S{number}" for number in itertools.count(1) if f"S{number}" not in labels)
    renamed = {label: label if is_anonymous(label) else next(free) for label in labels}
    turns = [turn.model_copy(update={"speaker": renamed[turn.speaker]}) for turn in session.turns]
    return session.model_copy(update={"turns": turns})


def find_identifiers(texts: Sequence[str], speakers: Iterable[str] = ()) -> list[list[Found]]:
    """For each of a session's turns, spans in order that do not overlap."""
    shapes = [
        _apart(find_shapes(text, before)) for before, text in itertools.pairwise(["", *texts])
    ]
    turns = [Words(_blanked(text, found)) for text, found in zip(texts, shapes, strict=True)]
    for words in turns:
        find_places(words)
        people.find_people(words)
        people.complete_names(words)
    seen = _seen_in(turns) | _seen_in_labels(speakers)
    for words in turns:
        people.find_again(words, seen)
        people.complete_names(words)
    return [_apart([*found, *words.found()]) for found, words in zip(shapes, turns, strict=True)]


def _apart(candidates: Iterable[Found]) -> list[Found]:
    """Where two overlap, the earlier candidate wins."""
    taken: set[int] = set()
    kept = []
    for found in candidates:
        if taken.isdisjoint(range(found.start, found.end)):
            taken.update(range(found.start, found.end))
            kept.append(found)
    return sorted(kept, key=lambda found: found.start)


def _blanked(text: str, spans: Iterable[Found]) -> str:
    characters = list(text)
    for found in spans:
        characters[found.start : found.end] = "#" * (found.end - found.start)
    return "".join(characters)


def _seen_in(turns: Iterable[Words]) -> dict[str, Kind]:
    """The plain words of "Green Valley Foods" mean nothing apart, but those of a name do."""
    return {
        token.key: token.kind
        for words in turns
        for token in words.tokens
        if token.kind
        and len(token.key) > 1
        and (token.kind is Kind.NAME or token.sort is not Sort.WORD)
    }


def _seen_in_labels(speakers: Iterable[str]) -> dict[str, Kind]:
    return {
        token.key: Kind.NAME
        for label in speakers
        if not is_anonymous(label)
        for token in Words(re.sub(r"[\d_]", " ", label)).tokens
        if len(token.key) > 1 and (token.sort is not Sort.WORD or is_personal(token.key))
    }


class _Placeholders:
    """`Sarah`, `Sarah Okoro` and `Ms Okoro` share a number; `Tom Okoro` has his own."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._counts: Counter[str] = Counter()
        self._assigned: dict[tuple[str, ...], str] = {}
        self._full_names: set[str] = set()
        for kind, number in (used for text in texts for used in _PLACEHOLDER.findall(text)):
            self._counts[kind] = max(self._counts[kind], int(number[:6]))

    def put_in(self, text: str, spans: Iterable[Found]) -> str:
        pieces, end = [], 0
        for found in spans:
            pieces += [text[end : found.start], self._of(text[found.start : found.end], found.kind)]
            end = found.end
        return "".join([*pieces, text[end:]])

    def _of(self, said: str, kind: Kind) -> str:
        parts = tuple(re.findall(r"\w+", fold(said)))
        key = ("".join(parts),) if kind in (Kind.PHONE, Kind.ID) else parts
        if key in self._assigned:
            return self._assigned[key]
        placeholder = self._assigned.get(key[:1]) if kind is Kind.NAME else None
        if placeholder is None or placeholder in self._full_names:
            self._counts[kind] += 1
            placeholder = f"[{kind}_{self._counts[kind]}]"
        self._assigned[key] = placeholder
        if kind is Kind.NAME and len(key) > 1:
            self._full_names.add(placeholder)
            for part in key:
                self._assigned.setdefault((part,), placeholder)
        return placeholder
