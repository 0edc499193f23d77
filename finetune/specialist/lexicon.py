"""nBERT's labelling: a sentence has the emotions of its words, in the user's own NRC lexicon."""

import re
from collections.abc import Mapping
from pathlib import Path

from ...ingest.deidentify import deidentify
from ...ingest.files import read_file
from ...ingest.grids import read_text
from ...ingest.sources import discover
from ...ingest.tables import parse_number
from ...schema.errors import InputError
from ...schema.text import sentences, words
from ...specialists.windows import Passage
from ..splits import Member, identify
from .nrc import NRC_EMOTIONS, nrc_training_set
from .recipe import Example, TrainingSet

Lexicon = Mapping[str, set[str]]

_CELL = re.compile(r"[^\s,;\"]+")
_FEWEST_CLIENTS = 3
# The lexicon lists base forms. These take cries, cried, hates, hoping and sobbing back to theirs.
_INFLECTIONS = [
    (re.compile(f"(?:{ending})$"), base)
    for ending, base in (
        ("ie[sd]", "y"),
        ("(?<!s)s", ""),
        ("es", ""),
        ("ed|ing", "e"),
        ("ed|ing", ""),
        (r"(.)\1(?:ed|ing)", r"\1"),
    )
]


def read_lexicon(path: Path) -> Lexicon:
    """The word-level file: a word, an emotion and 0 or 1 on each line, after any preamble."""
    lexicon: dict[str, set[str]] = {}
    for line in read_text(path.name, read_file(path)).lower().splitlines():
        match _CELL.findall(line):
            case [word, emotion, holds] if emotion in NRC_EMOTIONS:
                lexicon.setdefault(word, set()).update([emotion] * (parse_number(holds) == 1))
    if not any(lexicon.values()):
        raise InputError(
            f"{path.name}: no line has a word, an emotion and a 1. "
            "Give the NRC Emotion Lexicon's word-level file."
        )
    return lexicon


def emotions_in(text: str, lexicon: Lexicon) -> tuple[str, ...]:
    found: set[str] = set()
    for word in words(text):
        bases = (ending.sub(base, word) for ending, base in _INFLECTIONS)
        forms = (word, *(base for base in bases if len(base) > 2))
        found |= next((lexicon[form] for form in forms if form in lexicon), set())
    return tuple(sorted(found))


def lexicon_labelled(transcripts: Path, lexicon_file: Path) -> TrainingSet:
    """The de-identified sentences of every session that has consent, split by client."""
    lexicon = read_lexicon(lexicon_file)
    sources = [one for one in discover([transcripts]) if one.consents and one.path != lexicon_file]
    sessions = [source.read() for source in sources]
    examples, members, clients = [], [], set()
    for session in sessions:
        seen = identify(session)
        member = Member((session.info.client_id or seen.fingerprint, seen.fingerprint))
        clients.add(member.ties[0])
        for text in (one for turn in deidentify(session).turns for one in sentences(turn.text)):
            examples.append(Example(Passage("", text), {"emotions": emotions_in(text, lexicon)}))
            members.append(member)
    if len(clients) < _FEWEST_CLIENTS:
        raise InputError(
            f"{transcripts.name}: scoring needs sessions of at least {_FEWEST_CLIENTS} clients. "
            "Add more sessions."
        )
    data = nrc_training_set(examples, members, "Held-out sessions (the lexicon's labels)")
    data.sessions = list(map(identify, sessions))
    data.sources = [f"{len(sessions)} sessions, labelled by {lexicon_file.name}"]
    data.limits = [
        "Its scores show how well it imitates a word list, and not whether it reads emotions.",
        "The NRC lexicon may not be redistributed: check its terms before sharing this model.",
    ]
    return data
