"""What is known of one word, out of context."""

import difflib
import gzip
import re
import string
import unicodedata
from enum import Enum, auto
from functools import cache, lru_cache
from pathlib import Path

from . import vocabulary as known

LISTS = Path(__file__).parent / "lists"
_UNACCENTED = str.maketrans({"’": "'", "ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae"})
_CONTRACTION = re.compile(r"n't$|'(?:m|re|ve|d|ll|all|mon|clock|am|know)$|in'$")
_SOUND = re.compile(r"[aehmouw]+|.*(.)\1\1.*|[^aeiouy]+")
_ENGLISH_ENDING = re.compile(r"(?:ing|ed|ness|ly|ful|less|able|ish|tions?|ments?|ity|ive|ous|ism)$")
_PREFIX = re.compile(r"^(?:re|un|de|non|pre|anti|auto|macro|micro|hyper|hypo|neuro|psycho|multi)")
_SHORTEST_UNLISTED = 4


class Sort(Enum):
    KEPT = auto()
    """Grammar, kinship, drugs and the words of a disclosure: never replaced."""
    WORD = auto()
    """In the dictionary. A name only where its capital or its neighbours say so."""
    NAME = auto()
    """A listed name or place that is no everyday word."""
    SLIP = auto()
    """In no list, and close to an English word: most likely a misspelling."""
    FOREIGN = auto()
    """In no list, and like no English word: most likely a name."""


@cache
def listed(name: str) -> frozenset[str]:
    return frozenset(gzip.decompress((LISTS / f"{name}.txt.gz").read_bytes()).decode().split("\n"))


def fold(word: str) -> str:
    """Without case or accents."""
    plain = word.casefold().translate(_UNACCENTED)
    if plain.isascii():
        return plain
    return "".join(c for c in unicodedata.normalize("NFKD", plain) if not unicodedata.combining(c))


def is_everyday(key: str) -> bool:
    return key in listed("common") or key in listed("ordinary") or key in known.HARMLESS


def is_personal(key: str) -> bool:
    return key in listed("given") or key.replace("'", "") in listed("surnames")


@lru_cache(maxsize=50_000)
def sort_of(key: str) -> Sort:
    """`key` is folded, and has no possessive ending."""
    if _is_kept(key):
        return Sort.KEPT
    if key in known.MOSTLY_NAMES or key in known.COMPANIES:
        return Sort.NAME
    if is_everyday(key) or key in known.WORD_COMPANIES:
        return Sort.WORD
    is_well_known = any(key in listed(name) for name in ("given", "frequent_surnames", "places"))
    if is_well_known and len(key) > 2:
        return Sort.NAME
    if key in listed("rare") or key in listed("proper") or not 2 < len(key) < 30:
        return Sort.WORD
    if key.endswith(known.MEDICAL_ENDINGS) or _resembles_kept(key):
        return Sort.KEPT
    if len(key) < _SHORTEST_UNLISTED or _SOUND.fullmatch(key) or _is_misspelled(key):
        return Sort.SLIP
    if is_personal(key):
        return Sort.NAME
    return Sort.SLIP if _ENGLISH_ENDING.search(key) or _is_run_together(key) else Sort.FOREIGN


def _is_kept(key: str) -> bool:
    groups = (known.FUNCTION, known.RELATIONS, known.HARMLESS, known.CLINICAL, known.RISK)
    titles = key in known.TITLES or key in known.SPOKEN_TITLES
    return titles or any(key in group for group in groups) or bool(_CONTRACTION.search(key))


def _resembles_kept(key: str) -> bool:
    """A misspelled drug or disclosure: `sertralean`, `sooicide`, `killmyself`."""
    if is_personal(key):
        return False
    if _slips(key) & known.RISK:
        return True
    if re.search(r"su[ic]{2}|cid(?:e|al)|myself|overd|selfh|harm(?:ing|ed)|^kill", key):
        return True
    alike = [word for word in known.CLINICAL | known.RISK if word[0] == key[0] and len(word) > 4]
    return len(key) > 4 and bool(difflib.get_close_matches(key, alike, n=1, cutoff=0.76))


def _slips(key: str) -> set[str]:
    """What `key` would be with one letter dropped, added, swapped or changed."""
    halves = [(key[:at], key[at:]) for at in range(len(key) + 1)]
    slips = {left + right[1:] for left, right in halves}
    slips |= {left + right[1::-1] + right[2:] for left, right in halves}
    slips |= {left + c + right for left, right in halves for c in string.ascii_lowercase}
    if len(key) > 5:  # among short words, everything is one letter from something
        slips |= {left + c + right[1:] for left, right in halves for c in string.ascii_lowercase}
    return slips


def _is_misspelled(key: str) -> bool:
    slips = _slips(key)
    is_long = len(key) > 7
    return bool(slips & listed("common") or (is_long and slips & listed("ordinary")))


def _is_run_together(key: str) -> bool:
    common = listed("common")
    stem = _PREFIX.sub("", key)
    cuts = range(3, min(len(key), 20) - 2)
    return (len(stem) > 4 and is_everyday(stem)) or any(
        key[:at] in common and key[at:] in common for at in cuts
    )
