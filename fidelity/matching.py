"""Matching each element of a manual to the turns that show it."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

import numpy as np

from ..schema.fidelity import Element, Moment
from ..schema.labels import Role, Talk
from ..schema.moments import client_talk, moments, ranked, showing, spoken
from ..schema.session import Turn
from ..schema.text import sentences, words
from .manuals import BUNDLED, Manual, ManualElement, bundled_manual, recognised

Embed = Callable[[Sequence[str]], np.ndarray]
"""Texts to rows of length 1."""

_CHUNK_WORDS = 120
_FEWEST_WORDS = 6
_KEY_SENTENCES = 12
# Cosines that suit the bundled encoder; docs/fidelity.md says how they were chosen.
_ABOUT_THERAPY_FROM = 0.35
_MARGIN, _FEW_ELEMENTS = 0.18, 3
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
        alike = {} if all(one.shown_by for one in self._elements) else self._by_meaning(turns)
        return [
            _found(one, self._by_skill(turns, at) if one.shown_by else ranked(alike[at]), turns)
            for at, one in enumerate(self._elements)
        ]

    @cached_property
    def _is_about_therapy(self) -> bool:
        known = (Matcher(self._embed, bundled_manual(name)).vector for name in BUNDLED)
        return max(float(self.vector @ vector) for vector in known) >= _ABOUT_THERAPY_FROM

    @cached_property
    def _elements(self) -> list[ManualElement]:
        elements = self.manual.elements
        # A handbook's "Summary" is not a therapist's.
        if all(element.shown_by for element in elements) or not self._is_about_therapy:
            return elements
        return [recognised(element) for element in elements]

    @cached_property
    def _keys(self) -> list[np.ndarray]:
        """For each element, the sentences nearest its name: a long chapter gets no more chances."""
        keys = []
        for element in self.manual.elements:
            said = [one for one in sentences(element.description) if _is_substantial(one)]
            vectors = self._embed([element.name, *said])
            keys.append(vectors[np.argsort(-vectors @ vectors[0])[:_KEY_SENTENCES]])
        return keys

    def _likeness(self, said: Sequence[str]) -> np.ndarray:
        """A row for each sentence and a column for each element."""
        vectors = self._embed(said)
        return np.stack([(vectors @ keys.T).max(axis=1) for keys in self._keys], axis=1)

    def _by_skill(self, turns: Sequence[Turn], at: int) -> list[Moment]:
        """Where two elements borrow one skill, each sentence counts for the nearer."""
        skills = self._elements[at].shown_by
        found = showing(turns, Role.THERAPIST, *skills)
        rivals = [place for place, one in enumerate(self._elements) if one.shown_by == skills]
        if len(rivals) == 1:
            return found
        nearest = self._likeness([moment.quote for moment in found])[:, rivals].argmax(axis=1)
        return [moment for moment, best in zip(found, nearest, strict=True) if rivals[best] == at]

    def _by_meaning(self, turns: Sequence[Turn]) -> dict[int, list[Moment]]:
        """Each of the therapist's sentences counts for the one element that it is nearest."""
        said = [pair for pair in spoken(turns, Role.THERAPIST) if _is_substantial(pair[1].text)]
        likeness = self._likeness([sentence.text for _, sentence in said])
        least = _MATCH_FROM if self._is_about_therapy else _OFF_SUBJECT_MATCH_FROM
        found: dict[int, list[Moment]] = {at: [] for at in range(len(self._keys))}
        for (turn, sentence), row in zip(said, likeness, strict=True):
            # A sentence that is near every element shares only the manual's topic.
            stands_out = len(row) < _FEW_ELEMENTS or row.max() - np.median(row) >= _MARGIN
            if (best := float(row.max())) >= least and stands_out:
                moment = Moment(turn=turn.id, quote=sentence.text, confidence=round(best, 3))
                found[int(row.argmax())].append(moment)
        return found


def _is_substantial(sentence: str) -> bool:
    return len(words(sentence)) >= _FEWEST_WORDS


def _found(element: ManualElement, shown: list[Moment], turns: Sequence[Turn]) -> Element:
    return Element(
        name=element.name,
        turns=sorted(moment.turn for moment in shown),
        best=shown[0] if shown else None,
        example=element.example,
        opening=None if shown else next(_openings(element, turns), None),
    )


def _openings(element: ManualElement, turns: Sequence[Turn]) -> Iterator[Moment]:
    said = [pair for pair in spoken(turns, Role.THERAPIST) if _is_substantial(pair[1].text)]
    for place in element.fits:
        if place in list(Talk):
            yield from client_talk(turns, Talk(place))
        elif place == "story":
            told = (turn for turn in turns if turn.role is Role.CLIENT)
            longest = sorted(told, key=lambda turn: len(turn.text))[-1:]
            yield from moments(longest, Role.CLIENT, lambda turn, sentence: 1)
        elif place in ("start", "end"):
            for turn, sentence in said[:1] if place == "start" else said[-1:]:
                yield Moment(turn=turn.id, quote=sentence.text, confidence=1)
        else:
            yield from showing(turns, Role.THERAPIST, place)
