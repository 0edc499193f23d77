"""Matching each element of a manual to the turns that show it."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

import numpy as np

from ..schema.fidelity import Element, Moment
from ..schema.labels import Role, Talk
from ..schema.moments import client_talk, ranked, showing, spoken
from ..schema.session import Turn
from ..schema.text import sentences, words
from .manuals import BUNDLED, Manual, ManualElement, bundled_manual

Embed = Callable[[Sequence[str]], np.ndarray]
"""Texts to rows of length 1."""

_CHUNK_WORDS = 120
_FEWEST_WORDS = 6
_KEY_SENTENCES = 12
# Cosines that suit the bundled encoder; docs/fidelity.md says how they were chosen.
_ABOUT_THERAPY_FROM = 0.35
_SAME_ELEMENT_FROM = 0.68
_MATCH_FROM, _OFF_SUBJECT_MATCH_FROM = 0.48, 0.65


def chunks(text: str) -> list[str]:
    """Stretches of equal length, since an encoder blurs or cuts a long text."""
    tokens = words(text)
    count = -(-len(tokens) // _CHUNK_WORDS)
    edges = np.linspace(0, len(tokens), count + 1).astype(int)
    return [" ".join(tokens[edges[at] : edges[at + 1]]) for at in range(count)]


def direction(vectors: np.ndarray) -> np.ndarray:
    total = vectors.sum(axis=0)
    return total / np.linalg.norm(total)


class Matcher:
    """Holds a manual's embeddings, which are computed once, when first needed."""

    def __init__(self, embed: Embed, manual: Manual) -> None:
        self._embed = embed
        self.manual = manual

    @cached_property
    def vector(self) -> np.ndarray:
        return direction(self._embed(chunks(self.manual.text)))

    def match(self, turns: Sequence[Turn]) -> list[Element]:
        elements = self.manual.elements
        if all(element.shown_by for element in elements):
            return [_found(one, _by_skill(turns, one), turns) for one in elements]
        by_meaning = self._by_meaning(turns)
        return [
            _found(element, _by_skill(turns, element) or alike, turns)
            for element, alike in zip(self._recognised, by_meaning, strict=True)
        ]

    @cached_property
    def _is_about_therapy(self) -> bool:
        known = (Matcher(self._embed, bundled_manual(name)).vector for name in BUNDLED)
        return max(float(self.vector @ vector) for vector in known) >= _ABOUT_THERAPY_FROM

    @cached_property
    def _recognised(self) -> list[ManualElement]:
        """A clinic's "Agree an agenda" is the bundled "Agenda", and borrows its skills."""
        elements = self.manual.elements
        if not self._is_about_therapy:  # A handbook's "Summary" is not a therapist's.
            return elements
        known = {
            name: element.model_dump(include={"shown_by", "fits", "example"})
            for manual in map(bundled_manual, BUNDLED)
            for element in manual.elements
            for name in (element.name, *element.also_called)
        }
        borrowed = list(known.values())
        likeness = self._embed([one.name for one in elements]) @ self._embed(list(known)).T
        return [
            element.model_copy(update=borrowed[row.argmax()])
            if row.max() >= _SAME_ELEMENT_FROM
            else element
            for element, row in zip(elements, likeness, strict=True)
        ]

    @cached_property
    def _keys(self) -> list[np.ndarray]:
        """For each element, the sentences nearest its name: a long chapter gets no more chances."""
        keys = []
        for element in self.manual.elements:
            said = [one for one in sentences(element.description) if _is_substantial(one)]
            vectors = self._embed([element.name, *said])
            keys.append(vectors[np.argsort(-vectors @ vectors[0])[:_KEY_SENTENCES]])
        return keys

    def _by_meaning(self, turns: Sequence[Turn]) -> list[list[Moment]]:
        """Each of the therapist's sentences counts for the one element that it is nearest."""
        said = [pair for pair in spoken(turns, Role.THERAPIST) if _is_substantial(pair[1].text)]
        vectors = self._embed([sentence.text for _, sentence in said])
        likeness = np.stack([(vectors @ keys.T).max(axis=1) for keys in self._keys], axis=1)
        least = _MATCH_FROM if self._is_about_therapy else _OFF_SUBJECT_MATCH_FROM
        found: list[list[Moment]] = [[] for _ in self._keys]
        for (turn, sentence), row in zip(said, likeness, strict=True):
            if (best := float(row.max())) >= least:
                moment = Moment(turn=turn.id, quote=sentence.text, confidence=round(best, 3))
                found[row.argmax()].append(moment)
        return [ranked(moments) for moments in found]


def _by_skill(turns: Sequence[Turn], element: ManualElement) -> list[Moment]:
    return showing(turns, Role.THERAPIST, *element.shown_by) if element.shown_by else []


def _is_substantial(sentence: str) -> bool:
    return len(words(sentence)) >= _FEWEST_WORDS


def _found(element: ManualElement, moments: list[Moment], turns: Sequence[Turn]) -> Element:
    return Element(
        name=element.name,
        turns=sorted(moment.turn for moment in moments),
        best=moments[0] if moments else None,
        example=element.example,
        opening=None if moments else next(_openings(element, turns), None),
    )


def _openings(element: ManualElement, turns: Sequence[Turn]) -> Iterator[Moment]:
    said = [pair for pair in spoken(turns, Role.THERAPIST) if _is_substantial(pair[1].text)]
    for place in element.fits:
        if place in list(Talk):
            yield from client_talk(turns, Talk(place))
        elif place in ("start", "end"):
            for turn, sentence in said[:1] if place == "start" else said[-1:]:
                yield Moment(turn=turn.id, quote=sentence.text, confidence=1)
        else:
            yield from showing(turns, Role.THERAPIST, place)
