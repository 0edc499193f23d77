"""Text without labels, on which a small specialist learns what its teacher would answer.

It need not make sense. Scraps and splices show where the teacher draws each line.
"""

import random
import re
from collections.abc import Iterable, Iterator, Sequence

from ...schema.labels import Role
from ...schema.session import Turn
from ...schema.text import is_backchannel, sentences
from ...specialists.passages import turn_passage
from ...specialists.windows import Passage
from .recipe import Example
from .written import read_written, written_sessions

_SECOND_PERSON = {
    "i": "you",
    "me": "you",
    "my": "your",
    "mine": "yours",
    "myself": "yourself",
    "i'm": "you're",
    "i've": "you've",
    "i'd": "you'd",
    "i'll": "you'll",
    "am": "are",
}
_REFLECTING = ("So ", "It sounds like ", "And ", "I think ", "Maybe ", "Okay, so ", "", "", "")


def asking(passage: Passage, tasks: Iterable[str], share: float) -> Example:
    return Example(passage, dict.fromkeys(tasks, ()), share=share, is_labelled=False)


def scrambled(passages: Sequence[Passage], count: int, chance: random.Random) -> Iterator[Passage]:
    """Each is a stretch of one passage, one with words left out, or the halves of two."""
    wordy = [passage for passage in passages if len(passage.text.split()) >= 4]
    for _ in range(count if wordy else 0):
        one, other = chance.choices(wordy, k=2)
        words, more = one.text.split(), other.text.split()
        start, end = sorted(chance.sample(range(len(words) + 1), 2))
        draw = chance.random()
        if draw < 0.3:
            words = words[start:end]
        elif draw < 0.6:
            words = [word for word in words if chance.random() > 0.2] or words
        else:
            words = words[:end][-40:] + more[chance.randrange(len(more)) :][:40]
        yield Passage((other if chance.random() < 0.2 else one).before, " ".join(words))


def for_turns(examples: Sequence[Example], comments: Sequence[str]) -> list[Example]:
    """Made of the training turns alone, so that a held-out fold stays unseen."""
    chance = random.Random(0)
    therapist, client = (
        [example.passage for example in examples if example.place and task in example.labels]
        for task in ("behaviour", "talk")
    )
    said = [Passage("", text) for passage in therapist for text in sentences(passage.text)]
    said += scrambled(therapist, 16_000, chance)
    replies = list(scrambled(client, 12_000, chance))
    for turns in written_sessions():
        for at, turn in enumerate(turns):
            (said if turn.role is Role.THERAPIST else replies).append(turn_passage(turns, at))
    said += [
        Passage("", chance.choice(_REFLECTING) + _in_second_person(text))
        for passage in (*client, *replies[-3000:])
        for text in sentences(passage.text)
        if not is_backchannel(text)
    ]
    written = [example.passage for example in examples if not example.place]
    said += scrambled(written, 6000, chance)
    said += [Passage("", text) for text in chance.choices(comments, k=6000)]
    for row in read_written("risk_*.tsv"):
        if row["before"] and chance.random() < 0.4:
            said.append(Passage("", row["before"]))
            replies.append(Passage(f"# {row['before']}", row["text"]))
    return [
        *(asking(passage, _therapist_tasks(passage.text), 0.2) for passage in dict.fromkeys(said)),
        *(asking(passage, ["talk"], 0.2) for passage in dict.fromkeys(replies)),
    ]


def for_sentences(examples: Sequence[Example], talk: Iterable[Sequence[Turn]]) -> list[Example]:
    """Speech, which the labelled comments and written sentences are not."""
    chance = random.Random(0)
    spoken = {
        text: "skills" if turn.role is Role.THERAPIST else "stances"
        for turns in (*talk, *written_sessions())
        for turn in turns
        for text in sentences(turn.text)
    }
    asked = [asking(Passage("", text), ["emotions", task], 0.4) for text, task in spoken.items()]
    for task, count in (("emotions", 60_000), ("skills", 12_000), ("stances", 3000)):
        known = [example.passage for example in examples if task in example.labels]
        asked += [asking(passage, [task], 0.25) for passage in scrambled(known, count, chance)]
    return asked


def for_risk(examples: Sequence[Example], public: Iterable[Passage]) -> list[Example]:
    chance = random.Random(0)
    known = {example.passage for example in examples}
    risky = [example.passage for example in examples if "kind" in example.labels]
    mixed = [*risky, *chance.sample([example.passage for example in examples], len(risky) // 2)]
    return [
        *(asking(p, ["level", "act"], 0.2) for p in dict.fromkeys(public) if p not in known),
        *(asking(p, ["level", "act"], 0.2) for p in scrambled(mixed, 60_000, chance)),
    ]


def _in_second_person(text: str) -> str:
    return re.sub(r"[\w']+", lambda word: _SECOND_PERSON.get(word[0].lower(), word[0]), text)


def _therapist_tasks(text: str) -> list[str]:
    return ["behaviour", *(["question"] if "?" in text else ["reflection"] * ("you" in text))]
