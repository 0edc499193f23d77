"""Words that look like names and must stay: a drug, a date, what was done to someone."""

import re

from . import vocabulary as known
from .lexicon import Sort
from .tokens import Kind, Words

_BEFORE_A_MONTH = re.compile(
    r"\b(?:in|of|last|next|this|since|until|till|by|early|late|mid|every|around|before|through)$"
)
_BEING_ON = re.compile(r"\b(?:i'm|am|me|been|was|started|back|high|came|come) (?:on|off)$")
_OBJECTS = frozenset({"me", "myself", "us", "him", "them"})
_BETWEEN = frozenset({"of", "on", "my", "the", "all", "a"})
_MEASURES = frozenset("mg milligrams pills tablets knife overdose daniels beam".split())
_NAMED_AFTER_PEOPLE = frozenset("disease syndrome palsy inventory wesson anon".split())


def may_be_name(words: Words, at: int) -> bool:
    token, before, after = words[at], words[at - 1], words[at + 1]
    if token.sort is Sort.KEPT:
        # Dr. Burns is a name, whatever else "burns" is.
        return before.key in known.TITLES and token.marked and token.key not in known.FUNCTION
    if token.key in known.MONTHS:
        is_dated = re.search(r"\d", token.gap + after.gap) or _BEFORE_A_MONTH.search(before.key)
        return not is_dated and not re.search(r"th$|^first$|^second$|^third$", after.key)
    if token.key in known.INSTITUTIONS and before.kind in (Kind.ORG, Kind.PLACE):
        return False
    return not _is_substance(words, at) and not is_done_to_someone(words, at)


def _is_substance(words: Words, at: int) -> bool:
    """What was taken must survive, even if it is in no list or is also a name."""
    token, before, after = words[at], words[at - 1], words[at + 1]
    is_unlisted = token.sort in (Sort.SLIP, Sort.FOREIGN)
    if after.key in _NAMED_AFTER_PEOPLE and before.key not in known.TITLES:
        return True
    is_escorted = token.capital and after.key in ("to", "home", "out")  # "I took Molly to school"
    if not (is_unlisted or token.key in known.STREET_NAMES) or token.possessive or is_escorted:
        return False
    lead = [key for key in words.before(at).split() if key not in _BETWEEN]
    is_taken = not known.TAKING.isdisjoint(lead[-1:]) or _BEING_ON.search(words.before(at))
    is_counted = is_unlisted and re.search(r"\d $", token.gap)
    follows_one = before.key in known.STREET_NAMES and not before.kind
    return bool(
        is_taken
        or is_counted
        or follows_one
        or _ends_drug_list(words, at)
        or after.key in _MEASURES
    )


def _ends_drug_list(words: Words, at: int) -> bool:
    """The unknown word in `Prozac and Kelvorin`, unless it goes on to do something."""
    token, is_linked = words[at], words[at - 1].key in ("and", "or")
    return (
        token.sort is Sort.FOREIGN
        and words[at - 1 - is_linked].key in known.CLINICAL
        and token.gap in (" ", ", ")
        and words[at + 1].key not in known.PERSON_VERBS | known.VERBS
    )


def is_done_to_someone(words: Words, at: int) -> bool:
    """An unknown word before "me" is a verb, however it is spelled."""
    token, after = words[at], words[at + 1]
    is_unlisted = token.sort in (Sort.SLIP, Sort.FOREIGN) and not token.capital
    return is_unlisted and after.joined and after.key in _OBJECTS
