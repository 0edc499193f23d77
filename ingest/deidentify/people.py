"""People's names, from lists, capitals and the words around them."""

import re
from collections.abc import Mapping

from . import vocabulary as known
from .lexicon import Sort, is_everyday, is_personal, listed
from .protected import is_done_to_someone, may_be_name
from .tokens import Kind, Token, Words

_NAMING = re.compile(
    r"\b(?:(?:my|your|his|her|their|first|last|maiden) name(?: is| was)?|surname(?: is)?|named"
    rf"|(?:{'|'.join(sorted(known.RELATIONS))}) (?:name is|is called))$"
)
_MAYBE_NAMING = re.compile(
    r"\b(?:call (?:me|you|him|her)|called|i'm|i am|this is|thank you|morning)$"
)
# Of pairs of letters, those with a J are people and not clinical terms. MJ, OJ and JD are taken.
_INITIALS = re.compile(r"(?!mj|oj|jd)(?:[a-z]j|j[^aeiouy])")
_SUBJECTS = frozenset({"i", "you", "he", "she", "it", "we", "they", "that", "this", "there"})
_DETERMINERS = frozenset("a an the my your his her our their no any some of little much".split())
_CLAUSE_OPENERS = frozenset({"will", "may", "hope"})
_MASS_NOUNS = frozenset(
    "faith joy grace art summer autumn dawn charity miles crystal brandy".split()
)
_BEFORE_PEOPLE = frozenset("with about for from after without mentioned saw see let".split())
_SPEAKING_TO = re.compile(r"\b(?:(?:talk|talked|talking|speak|spoke|said|married) to|me and)$")
_ALSO_VERBS = frozenset("will may hope drew rose sue rob mark pat chase grant bill don".split())


def find_people(words: Words) -> None:
    for at, token in enumerate(words.tokens):
        if not token.kind and may_be_name(words, at) and _is_name(words, at):
            token.kind = Kind.NAME


def find_again(words: Words, seen: Mapping[str, Kind]) -> None:
    """A name that was plain in one place is a name in the others, unless it is used as a word."""
    for at, token in enumerate(words.tokens):
        if token.kind or token.key not in seen or not may_be_name(words, at):
            continue
        is_plain = token.sort is not Sort.WORD or token.marked or _INITIALS.fullmatch(token.key)
        if is_plain or _acts_as_person(words, at):
            token.kind = seen[token.key]


def complete_names(words: Words) -> None:
    """Take in the rest of each name: surnames, initials and particles."""
    for at in range(1, len(words)):
        before, token = words[at - 1], words[at]
        if before.kind is Kind.NAME and token.joined and not before.possessive and not token.kind:
            following = words[at + 1]
            is_link = token.key in known.NAME_PARTICLES or (len(token.key) == 1 and token.capital)
            is_link = is_link and token.key != "i" and following.joined
            if _is_surname(token, before) or (is_link and _is_surname(following, token)):
                token.kind = None if is_done_to_someone(words, at) else Kind.NAME
    for at in reversed(range(len(words) - 1)):
        token, after = words[at], words[at + 1]
        if after.kind is Kind.NAME and after.joined and not token.kind and _opens_name(words, at):
            token.kind = Kind.NAME


def _is_name(words: Words, at: int) -> bool:
    token = words[at]
    looks_foreign = token.sort is Sort.FOREIGN and (token.capital or not words.cased)
    if token.sort is Sort.NAME or looks_foreign:
        return True
    is_cut_off = words[at + 1].gap.startswith(("-", "—")) and not token.marked
    if len(token.key) < 2 or is_cut_off:
        return False
    if words[at - 1].key in known.TITLES and token.joined:
        return token.capital or is_personal(token.key) or token.key not in listed("common")
    if _INITIALS.fullmatch(token.key):
        is_subject = words[at + 1].key in known.VERBS and words[at - 1].key not in _DETERMINERS
        is_object = token.joined and words[at - 1].key in _BEFORE_PEOPLE
        return is_subject or is_object or _is_introduced(words, at) or _acts_as_person(words, at)
    if len(token.key) == 2 and words.before(at, 2) == "name is" and not is_everyday(token.key):
        return True
    if token.sort is Sort.WORD:
        return _is_word_as_name(words, at)
    is_listed = token.capital and is_personal(token.key) and len(token.key) > 3
    return token.marked or is_listed or _is_introduced(words, at) or _acts_as_person(words, at)


def _is_word_as_name(words: Words, at: int) -> bool:
    """Hope, Will and Baker, but not hope, will and baker."""
    token, before = words[at], words[at - 1]
    if _NAMING.search(words.before(at)) and token.joined:
        is_plain = token.capital or _is_likely_name(token.key) or before.key in ("is", "called")
        return is_personal(token.key) and is_plain and not re.fullmatch(r"\w{3,}ing", token.key)
    if _is_pointed_out(words, at):
        return True
    if before.key in known.SPOKEN_TITLES and token.key in known.WORD_SURNAMES:
        return token.joined
    if token.marked:
        is_given = token.key in listed("given") and before.key not in _DETERMINERS
        is_called = _is_introduced(words, at) or words[at + 1].key in known.PERSON_VERBS
        return is_given or (
            is_called and (is_personal(token.key) or token.key not in listed("proper"))
        )
    if not _is_likely_name(token.key) or (words.cased and not token.capital):
        return False
    if token.key in _ALSO_VERBS and before.key in known.RELATIONS and not _ends_phrase(words, at):
        return False
    return _is_introduced(words, at) or _acts_as_person(words, at)


def _is_pointed_out(words: Words, at: int) -> bool:
    """`Sunny, my partner`, `Come in, Wren.`, `Ife said` and `Ji-woo`."""
    token, after = words[at], words[at + 1]
    is_unusual = not is_everyday(token.key) and token.key not in listed("proper")
    if is_unusual and after.joined and after.key in known.PERSON_VERBS:
        return token.capital or is_personal(token.key)
    if token.capital and (after.gap, after.key) == (", ", "my"):
        is_related = words[at + 2].key in known.RELATIONS and words[at + 3].gap.startswith(",")
        return is_related and token.key in listed("given")
    is_addressed = token.gap == ", " and not after.joined and token.key not in listed("common")
    is_addressed = is_addressed and token.key not in listed("proper") and len(token.key) > 2
    return token.marked and (
        is_addressed
        or (after.gap == "-" and not is_everyday(token.key) and not words[at + 1].capital)
    )


def _is_likely_name(key: str) -> bool:
    if key in listed("common"):
        return key in listed("frequent_given")
    return key in listed("given") or (is_personal(key) and key not in listed("ordinary"))


def _ends_phrase(words: Words, at: int) -> bool:
    after = words[at + 1]
    return not after.joined or after.key in known.PERSON_VERBS | known.VERBS | {"and", "who"}


def _is_introduced(words: Words, at: int) -> bool:
    token, before = words[at], words[at - 1]
    if token.gap not in (" ", ", ") or (before.possessive and before.key != "name"):
        return False
    if before.key in known.GREETINGS:
        return token.key not in _ALSO_VERBS or token.marked or words[at + 1].key not in _SUBJECTS
    lead = words.before(at)
    if before.key in known.RELATIONS | known.SPOKEN_TITLES or _NAMING.search(lead):
        return True
    return bool(_MAYBE_NAMING.search(lead)) and (token.capital or is_personal(token.key))


def _acts_as_person(words: Words, at: int) -> bool:
    """Whether the word stands where a person would, with no "the" or "my" before it."""
    token, before = words[at], words[at - 1]
    if token.joined and before.key in _DETERMINERS | _SUBJECTS - {"that"}:
        return False
    return token.possessive or _is_subject(words, at) or _is_object(words, at)


def _is_subject(words: Words, at: int) -> bool:
    token, after = words[at], words[at + 1]
    if token.capital and after.gap == ", " and token.key in listed("given"):
        return True  # spoken to
    if not after.joined or token.key in _CLAUSE_OPENERS:
        return after.joined and after.key in known.PERSON_VERBS and after.key.endswith(("s", "d"))
    if after.key in known.PERSON_VERBS or (after.key, words[at + 2].key) == ("and", "i"):
        return True
    is_verb = after.key in known.VERBS or after.key.endswith("ed")
    return (
        is_verb and token.key in listed("given") and (token.capital or token.key not in _MASS_NOUNS)
    )


def _is_object(words: Words, at: int) -> bool:
    token, before, after = words[at], words[at - 1], words[at + 1]
    if not token.joined or (token.key in _CLAUSE_OPENERS and after.key in _SUBJECTS):
        return False
    if before.key in known.VERBS_OF_PEOPLE | known.GREETINGS:
        return True
    if token.key in _MASS_NOUNS | _CLAUSE_OPENERS or not is_personal(token.key):
        return False
    is_addressee = _SPEAKING_TO.search(words.before(at))
    is_modifier = after.joined and after.key not in known.FUNCTION and token.sort is Sort.WORD
    return bool(is_addressee) or (before.key in _BEFORE_PEOPLE and not is_modifier)


def _is_surname(token: Token, before: Token) -> bool:
    if token.sort is Sort.KEPT:
        return (
            token.marked
            and token.key not in known.FUNCTION
            and token.key in listed("frequent_surnames")
        )
    is_hyphenated = (
        token.gap == "-" and is_personal(token.key) and token.key not in listed("common")
    )
    if token.marked or token.sort is not Sort.WORD or is_hyphenated:
        return len(token.key) > 1
    if before.capital or token.key in _ALSO_VERBS or token.key.endswith(("ing", "ed")):
        return False
    if token.key in listed("common"):
        return token.key in known.WORD_SURNAMES
    is_rare = token.key not in listed("ordinary")
    return token.key in listed("frequent_surnames") or (is_rare and is_personal(token.key))


def _opens_name(words: Words, at: int) -> bool:
    token = words[at]
    if token.possessive or not may_be_name(words, at):
        return False
    if token.sort is Sort.SLIP:
        return token.capital or (len(token.key) > 3 and words[at + 1].key not in listed("given"))
    if token.key in known.NAME_PARTICLES:
        return True
    if token.capital:
        return token.marked or (token.key in listed("given") and token.key not in _CLAUSE_OPENERS)
    is_surname = words[at + 1].key not in listed("given") or token.key not in listed("common")
    return (
        not words.cased
        and _is_likely_name(token.key)
        and is_surname
        and token.key not in _CLAUSE_OPENERS
    )
