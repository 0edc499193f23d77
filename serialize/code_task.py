"""The task "code": windows of turns, with a marker after each turn for each question.

    T: What brings you here? => ^ ~
    C [flatter than usual]: My wife made me come. => ^ ~

A code is the next-token distribution at its marker and never enters the text, so one forward
pass codes a whole window.
"""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Self

from ..schema.adapter import WINDOW_TOKENS, AdapterCard, Question
from ..schema.errors import WriterError
from ..schema.labels import Role
from ..schema.prompts import LABELS, Marker, Scores, Window
from ..schema.session import Code, Turn
from .tokens import PromptTokenizer, as_data

INSTRUCTION = "Code each therapy turn: => technique, ^ alliance, ~ risk."
MARKERS: dict[Question, str] = {"behaviour": " =>", "talk": " =>", "alliance": " ^", "risk": " ~"}
SPEAKERS = {Role.THERAPIST: "T", Role.CLIENT: "C", Role.OTHER: "O", Role.UNKNOWN: "O"}
_TECHNIQUE: dict[Role, Question] = {Role.THERAPIST: "behaviour", Role.CLIENT: "talk"}
_CONTEXT_TOKENS = 32
"""A window opens with this much of the turn before it, since "Yeah" needs its question."""


class CodeTask:
    """Every marker is always in the text, but only those of the questions in `read` are listed."""

    def __init__(
        self,
        tokenizer: PromptTokenizer,
        window_tokens: int = WINDOW_TOKENS,
        read: Collection[Question] = tuple(LABELS),
    ) -> None:
        self._read = read
        self._encode = tokenizer.encode
        self._window_tokens = window_tokens
        self._head = tokenizer.frame(INSTRUCTION)[0]
        self._marker_ids = {question: self._encode(text) for question, text in MARKERS.items()}
        self.label_ids = {
            question: tuple(self._encode(f" {label}")[0] for label in labels)
            for question, labels in LABELS.items()
        }
        if any(len(set(ids)) < len(ids) for ids in self.label_ids.values()):
            raise WriterError("Two codes start with the same token. Choose another base model.")

    @classmethod
    def of(cls, tokenizer: PromptTokenizer, card: AdapterCard | None) -> Self:
        """The task as an adapter was trained on it."""
        return cls(tokenizer, card.window_tokens, card.questions) if card else cls(tokenizer)

    def windows(self, turns: Sequence[Turn], cues: Sequence[str] | None = None) -> list[Window]:
        """Windows that hold every word. `cues` has a few words, or none, for each turn."""
        windows: list[Window] = []
        context: list[int] = []
        for turn, cue in zip(turns, cues or [""] * len(turns), strict=True):
            lead = self._encode(f"\n{_lead(turn, cue)}")
            questions = questions_for(turn.role)
            overhead = len(lead) + sum(len(self._marker_ids[question]) for question in questions)
            for piece in self._pieces(turn.text, overhead):
                if (
                    not windows
                    or len(windows[-1].ids) + overhead + len(piece) > self._window_tokens
                ):
                    windows.append(Window([*self._head, *context]))
                windows[-1].ids += lead + piece
                self._mark(windows[-1], turn.id, questions)
                context = self._encode(f"\n{SPEAKERS[turn.role]}:") + piece[-_CONTEXT_TOKENS:]
        return windows

    def _pieces(self, text: str, overhead: int) -> Iterator[list[int]]:
        """A turn's tokens, in equal parts if one window cannot hold them."""
        ids = self._encode(f" {as_data(text)}")
        context = _CONTEXT_TOKENS + len(self._encode("\nT:"))
        room = self._window_tokens - len(self._head) - context - overhead
        size = math.ceil(len(ids) / math.ceil(len(ids) / room))
        return (ids[start : start + size] for start in range(0, len(ids), size))

    def _mark(self, window: Window, turn: int, questions: Iterable[Question]) -> None:
        for question in questions:
            window.ids += self._marker_ids[question]
            if question in self._read:
                marker = Marker(len(window.ids) - 1, turn, question, self.label_ids[question])
                window.markers.append(marker)


def line(turn: Turn, cue: str = "") -> str:
    """A turn as every model reads it, before it is cut into one model's windows."""
    markers = "".join(MARKERS[question] for question in questions_for(turn.role))
    return f"{_lead(turn, cue)} {as_data(turn.text)}{markers}"


def _lead(turn: Turn, cue: str) -> str:
    return SPEAKERS[turn.role] + (f" [{as_data(cue)}]:" if cue else ":")


def questions_for(role: Role) -> list[Question]:
    """Risk is asked of every turn, since speakers' labels get swapped."""
    return [_TECHNIQUE[role], "alliance", "risk"] if role in _TECHNIQUE else ["alliance", "risk"]


def parse(windows: Sequence[Window], scores: Sequence[Scores]) -> dict[int, dict[str, Code]]:
    """The codes of each turn, by its id and then by question."""
    pieces: defaultdict[tuple[int, Question], list[list[float]]] = defaultdict(list)
    for window, window_scores in zip(windows, scores, strict=True):
        for marker, logits in zip(window.markers, window_scores, strict=True):
            pieces[marker.turn, marker.question].append(_softmax(logits))
    codes: defaultdict[int, dict[str, Code]] = defaultdict(dict)
    for (turn, question), distributions in pieces.items():
        codes[turn][question] = _code(question, distributions)
    return dict(codes)


def _softmax(logits: Sequence[float]) -> list[float]:
    top = max(logits)
    weights = [math.exp(logit - top) for logit in logits]
    total = sum(weights)
    if not math.isfinite(total):
        raise WriterError("The model gave no finite score for a code. Check its precision.")
    return [weight / total for weight in weights]


def _code(question: Question, pieces: list[list[float]]) -> Code:
    """A long turn is as risky as its riskiest piece; its other codes are the pieces' mean."""
    if question == "risk":
        merged = max(pieces, key=lambda p: (p.index(max(p)), p[-1]))
    else:
        merged = [sum(column) / len(pieces) for column in zip(*pieces, strict=True)]
    probabilities = {label: round(p, 4) for label, p in zip(LABELS[question], merged, strict=True)}
    label = max(probabilities, key=probabilities.__getitem__)
    return Code(label=label, confidence=probabilities[label], probabilities=probabilities)
