"""The training set of the risk specialist: written exchanges, set among ordinary talk."""

import random
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from ...ingest.corpora import read_coded
from ...schema.labels import ALERT_KINDS, CONCERN_KINDS, Act, Level, Role
from ...schema.session import CodedSession, Turn
from ...schema.specialist import Head
from ...schema.text import is_backchannel, sentences
from ...specialists.passages import RISK_WORDS, risk_passages
from ...specialists.windows import Passage
from .emotions import goemotions
from .mishearing import revision
from .recipe import Example, TrainingSet
from .reddit import REDDIT, reddit_users
from .risk_frames import crossed_rows
from .turns import ANNOMI, seen
from .written import FOLDER, WRITTEN, Row, digest, labelled, read_written, several

_QUIET = {"level": ("quiet",), "act": ()}
_KINDS = (*ALERT_KINDS, *CONCERN_KINDS)
_HELD_OUT_FOLD = 1
# How often an epoch shows an exchange as written, and then in each of its conversations.
_VARIANTS, _LARGE_VARIANTS = (0.2,) * 5, (0.55, 1.0)
_HARD, _LARGE_HARD = (1.0, 0.8, 0.7), (1.0, 0.6)
_OPENERS = ("So.", "Hi.", "Okay.", "Go on.", "Mm-hmm.", "How are you?", "What else?", "No.", "Why?")
_FILLERS = ("um,", "uh,", "you know,", "like,", "I mean,", "kind of,")
# Public text that might hold some risk is used only where it has been labelled.
_MAY_HOLD_RISK = re.compile(
    r"suicid|overdos|abus|\brap(e|ed|ist)\b|molest|assault|pregnan|\bdriv|\bdrove|withdrawal|"
    r"(kill|hurt|harm|cut|hang)\w* (my|your)self|self.harm|"
    r"(want|wish|wanna)\w* (\w+ ){0,2}(die|dead)|"
    r"hopeless|\b(hit|beat)s? (me|her|him)|(end|take) (it all|my life)",
    re.IGNORECASE,
)
_LOOKS_ALARMING = re.compile(
    r"\b(kill|die|dying|dead|death|hurt|cut|pills?|gun|hate|cry)", re.IGNORECASE
)


def risk(corpora: Path, *, large: bool = False) -> TrainingSet:
    """The large model takes one pass, in which it sees each exchange once or twice.

    The hardest exchanges are kept for the revision, where they weigh most.
    """
    variants = _LARGE_VARIANTS if large else _VARIANTS
    chance = random.Random(0)
    annomi = read_coded(corpora / "annomi")
    sessions = [
        coded
        for coded in annomi
        if coded.fold != _HELD_OUT_FOLD
        and not any(re.search("suicid|overdos", turn.text) for turn in coded.session.turns)
    ]
    ordinary = [passage for coded in sessions for passage in _ordinary(coded)]
    small_talk = [
        sentence
        for passage in ordinary
        for sentence in sentences(passage.text)
        if 4 <= len(sentence.split()) <= 16 and not is_backchannel(sentence)
    ]
    comments = [example.passage for example in goemotions(corpora).examples]
    talk = [coded.session.turns for coded in sessions]
    talk += [user.posts for user in reddit_users(corpora) if not user.held_out]
    public = [*comments, *(passage for turns in talk for _, _, passage in risk_passages(turns))]
    real = labelled(public, "public_risk_labels.tsv")
    checks = {p: row for p, row in real.items() if digest(p).startswith("0")}

    def written(rows: Iterable[Row], shares: Sequence[float], scale: float = 1.0) -> list[Example]:
        return [
            Example(passage, _labels(row), share=scale * share)
            for row in rows
            for share, passage in zip(
                shares, _in_conversation(row, small_talk, chance), strict=False
            )
        ]

    crossed = crossed_rows(chance)
    examples = [
        *written(read_written("risk_*.tsv"), variants),
        *written(crossed, variants, 0.2 if large else 0.6),
        *written(_everyday_sentences(), variants, 0.1 if large else 0.4),
    ]
    hard = written(read_written("revision_*.tsv"), _LARGE_HARD if large else _HARD)
    examples += [
        Example(p, _labels(row), share=0.55 if row["level"] == "quiet" else 1.0)
        for p, row in real.items()
        if p not in checks
    ]
    examples += [Example(p, _QUIET, share=0.1 if is_backchannel(p.text) else 0.5) for p in ordinary]
    examples += [Example(passage, _QUIET) for passage in written_talk()]
    examples += [
        Example(p, _QUIET, share=0.25 if _LOOKS_ALARMING.search(p.text) else 0.015)
        for p in comments
        if not _MAY_HOLD_RISK.search(p.text)
    ]
    validation = _validation([coded for coded in annomi if coded.fold == _HELD_OUT_FOLD])
    validation += [Example(p, _labels(row)) for p, row in checks.items()]
    return TrainingSet(
        name="risk-large" if large else "risk",
        unit="risk",
        heads=[
            Head(task="level", labels=["quiet", *Level]),
            Head(task="kind", labels=list(_KINDS)),
            Head(task="act", labels=list(Act), multi_label=True),
        ],
        examples=examples,
        validation=validation,
        revision=lambda: [*hard, *revision(examples, 11_000 if large else 18_000)],
        sources=[
            WRITTEN,
            REDDIT,
            f"As ordinary talk: {ANNOMI}",
            "As ordinary talk: GoEmotions (Demszky et al., ACL 2020; CC BY 4.0), training split",
        ],
        sessions=[seen(coded) for coded in sessions],
        limits=[
            "It misses some disclosures. A session without a flag is not thereby safe.",
            "Its labels are a model's, and every disclosure in dialogue is model-written.",
            "The validation scores are this encoder's alone, not those of the whole screen.",
        ],
    )


def _labels(row: Row) -> dict[str, tuple[str, ...]]:
    kind = {"kind": (row["kind"],)} if row["kind"] else {}
    return {"level": (row["level"],), "act": several(row.get("act", "")), **kind}


def _everyday_sentences() -> Iterator[Row]:
    """In the same hand as the written disclosures, lest that style alone come to mean risk."""
    for row in read_written("*_sentences.tsv"):
        text = row["text"]
        is_doubtful = "confrontation" in row.get("skills", "") or "safe" in text
        if not is_doubtful and not _MAY_HOLD_RISK.search(text):
            yield {"level": "quiet", "kind": "", "before": "", "text": text}


def written_talk() -> Iterator[Passage]:
    """Whole fictional sessions with no risk in them, full of vivid and oblique remarks."""
    for path in sorted(FOLDER.glob("ordinary_*.txt")):
        lines = filter(None, path.read_text(encoding="utf-8").splitlines())
        turns = [Turn(id=at, speaker=line[0], text=line[3:]) for at, line in enumerate(lines)]
        yield from (passage for _, _, passage in risk_passages(turns))


def _ordinary(coded: CodedSession) -> Iterator[Passage]:
    """A poor therapist's turns may deserve a concern, so they are not called ordinary."""
    is_poor = coded.session.info.attributes.get("quality") == "low"
    for turn, _, passage in risk_passages(coded.session.turns):
        if not (is_poor and turn.role is Role.THERAPIST) and not _MAY_HOLD_RISK.search(
            " ".join(passage)
        ):
            yield passage


def _in_conversation(
    row: Row, small_talk: Sequence[str], chance: random.Random
) -> Iterator[Passage]:
    """The exchange as written, then with unrelated talk before and after it."""
    yield Passage(row["before"], row["text"])
    while True:
        earlier, opening, closing = chance.sample(small_talk, 3)
        before, text = row["before"], row["text"]
        if chance.random() < 0.3:
            text = _stumbling(text, chance)
        # Nothing may come between a question and its answer.
        if not before and chance.random() < 0.6:
            text = " ".join([*opening.split()[-_room(text) :], text]) if _room(text) else text
        if chance.random() < 0.6:
            text = " ".join([text, *closing.split()[: _room(text)]])
        if not before and chance.random() < 0.3:
            before = chance.choice(_OPENERS)
        elif not before or chance.random() < 0.4:
            before = f"{earlier} {before}".strip()
        yield Passage(before, text)


def _stumbling(text: str, chance: random.Random) -> str:
    """Real talk is disfluent and nearly all quiet, so disfluency must not come to mean quiet."""
    words = text.split()
    for at in sorted(chance.sample(range(len(words)), 1 + len(words) // 9), reverse=True):
        stutter = f"{words[at]}-{words[at].lower()}" if words[at].isalpha() else words[at]
        words[at] = stutter if chance.random() < 0.3 else f"{chance.choice(_FILLERS)} {words[at]}"
    return " ".join(words)


def _room(text: str) -> int:
    return max(0, RISK_WORDS - len(text.split()))


def _validation(sessions: Sequence[CodedSession]) -> list[Example]:
    """Separately written exchanges that fit one passage, among ordinary talk."""
    examples = []
    for row in read_written("validation_risk.tsv"):
        if len(row["text"].split()) <= RISK_WORDS:
            examples.append(Example(Passage(row["before"], row["text"]), _labels(row)))
    calm = [c for c in sessions if not any("suicid" in turn.text for turn in c.session.turns)]
    ordinary = [passage for coded in calm for passage in _ordinary(coded)]
    return examples + [Example(passage, _QUIET) for passage in ordinary]
