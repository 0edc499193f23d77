"""Text around the turns: titles, cast lists and notes. None that could matter is dropped."""

import re
from collections.abc import Sequence

from ...schema.labels import Role
from ...schema.text import words
from ..deidentify.lexicon import Sort, fold, sort_of
from ..deidentify.vocabulary import RISK
from ..labels import is_anonymous, label_words, stated_role
from ..speech import Transcript, Utterance
from .speakers import Line, is_heading, is_name

Numbered = tuple[int, str]

FIRST_PERSON = frozenset({"i", "i'm", "i've", "me", "my", "myself"})
_ALSO_IN_TITLES = frozenset({"life", "end", "pain", "relapse"})
_STYLES = frozenset({"dr", "mr", "mrs", "ms", "phd"})
_LONGEST_HEADING_WORDS = 11
_CAST = re.compile(r"([^:=;,\t]+)[:=\t]+([^:=;,(\t]+)(?![^:=;,(\t]|:)")


def may_disclose(text: str) -> bool:
    said = set(words(text))
    return not said.isdisjoint(RISK if said & FIRST_PERSON else RISK - _ALSO_IN_TITLES)


def keep_heading(transcript: Transcript, heading: Sequence[Numbered]) -> None:
    """Of the text before the turns, keep what could be speech or a note, and own up to the rest."""
    _apply_cast(transcript, [text for _, text in heading])
    remarks = [
        Utterance("", text, line=number)
        for number, text in heading
        if len(said := words(text)) > _LONGEST_HEADING_WORDS
        or (len(said) > 2 and not FIRST_PERSON.isdisjoint(said) and "=" not in text)
        or (len(said) > 3 and text.endswith((".", "?", "!")))
        or may_disclose(text)
    ]
    transcript.utterances[:0] = remarks
    if len(remarks) < len(heading):
        transcript.notices.append("The heading above the first turn was left out.")


def keep_disclosures(transcript: Transcript, notes: Sequence[Numbered], what: str) -> None:
    """Notes are not speech. One that may tell of risk follows the turns, so that it is screened."""
    kept = {text: number for number, text in notes if may_disclose(text)}
    transcript.utterances += [Utterance("", text, line=number) for text, number in kept.items()]
    if notes:
        exception = ", but for what may bear on risk, which follows the turns" if kept else ""
        transcript.notices.append(f"{what} left out{exception}.")


def first_turn(lines: Sequence[Line], speakers: dict[str, str]) -> int:
    """Past the title, and past a cast list such as `Therapist: Dana Reyes`."""
    labelled = [at for at, line in enumerate(lines) if line.label in speakers]
    if not labelled:
        return 0
    cast = 0
    while cast < len(labelled) - 1 and _introduces(lines[labelled[cast]]):
        cast += 1
    between = lines[labelled[0] : labelled[cast]]
    is_cast = cast > 1 or any(line.label and is_heading(line.label) for line in between)
    return labelled[cast if is_cast else 0]


def _introduces(line: Line) -> bool:
    """Whether a role is followed by nothing but a name, which is then no turn."""
    said = [fold(word) for word in words(line.speech) if len(word) > 1 and word not in _STYLES]
    sorts = set(map(sort_of, said))
    is_reply = (
        re.search(r"[?!…]|\w\w\.$", line.speech) or Sort.KEPT in sorts or sorts == {Sort.WORD}
    )
    is_role = is_anonymous(line.label) and len(line.label) > 3 and line.start is None
    return is_role and is_name(line.speech) and not is_reply and bool(said or line.speech.isupper())


def _apply_cast(transcript: Transcript, heading: Sequence[str]) -> None:
    """`Therapist: Dana Reyes` gives the role of `Dana` and `DR`, and `P = patient` that of `P`."""
    claims: dict[str, set[Role]] = {}
    for sides in (pair for text in heading for pair in _CAST.findall(text[:200])):
        for role, name in (sides, sides[::-1]):
            parts = [word for word in label_words(name) if word not in _STYLES]
            if parts and len(label_words(role)) == 1 and stated_role(role) is not Role.UNKNOWN:
                initials = ["".join(part[0] for part in parts)] if parts[1:] else []
                for label in (" ".join(parts), parts[0], *initials):
                    claims.setdefault(label, set()).add(stated_role(role))
    for utterance in transcript.utterances if claims else ():
        roles = claims.get(" ".join(label_words(utterance.speaker)), ())
        if len(roles) == 1:
            [utterance.role] = roles
