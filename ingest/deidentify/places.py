"""Places, employers and institutions."""

import re

from . import vocabulary as known
from .lexicon import Sort, is_everyday, is_personal, listed
from .tokens import Kind, Token, Words

_LONGEST_NAME = 4
_LIVING = re.compile(
    r"\b(?:(?:live|lives|lived|living|born|raised|up|based|stay|staying|house|flat|apartment)"
    r" (?:\w+ )?(?:in|near|outside)|(?:move|moved|moving|flew|relocated) (?:\w+ )?(?:to|from)"
    r"|(?:i'm|i am|we're|originally|come|comes) from)$"
)
_WORKING = re.compile(
    r"\b(?:(?:work|works|worked|working|job|shift|shifts|nights|employed|hired|fired|off"
    r"|interview|boss|manager|intern|internship|cashier|server|driver) (?:\w+ )?(?:at|for|by|from)"
    r"|(?:employer|company)(?: is| called)?)$"
)
_PREPOSITIONS = frozenset({"in", "to", "from", "near", "at", "outside", "around", "of", "for"})
_CUE_ENDINGS = _PREPOSITIONS | {"by", "employer", "company", "is", "called"}
_ENDINGS = {
    **dict.fromkeys(known.COMPANY_ENDINGS | known.INSTITUTIONS, Kind.ORG),
    **dict.fromkeys(known.LANDMARKS, Kind.PLACE),
    **dict.fromkeys(known.STREETS, Kind.ADDRESS),
}


def find_places(words: Words) -> None:
    for at, token in enumerate(words.tokens):
        if token.key in _ENDINGS and token.joined:
            _mark_before_ending(words, at)
        if token.kind:
            continue
        cue = at - (token.marked and words[at - 1].key == "the")  # "works for the Royal Mail"
        if words[cue - 1].key in _CUE_ENDINGS:
            lead = words.before(cue)
            if _WORKING.search(lead):
                words.mark(at, _name_stop(words, at, Kind.ORG), Kind.ORG)
            elif _LIVING.search(lead):
                words.mark(at, _name_stop(words, at, Kind.PLACE), Kind.PLACE)
        is_workplace = token.key in known.WORD_COMPANIES and words[at - 1].key == "at"
        if token.key in known.COMPANIES or (is_workplace and (token.capital or not words.cased)):
            token.kind = Kind.ORG
        elif not token.kind or token.kind is Kind.PLACE:
            words.mark(at, _listed_stop(words, at), Kind.PLACE)


def _is_proper(token: Token) -> bool:
    return token.sort is not Sort.KEPT and (token.marked or token.sort in (Sort.NAME, Sort.FOREIGN))


def _listed_stop(words: Words, at: int) -> int:
    """Where the longest listed place that starts at `at` stops; `at` if there is none."""
    token, places = words[at], listed("places")
    if token.sort is Sort.KEPT and token.key not in known.PLACE_PREFIXES:
        return at
    run = [token]
    while len(run) < _LONGEST_NAME and words[at + len(run)].joined:
        run.append(words[at + len(run)])
    for size in range(len(run), 1, -1):
        part = run[:size]
        if " ".join(each.key for each in part) in places and (
            any(map(_is_proper, part))
            or token.key in known.PLACE_PREFIXES
            or (words[at - 1].key in _PREPOSITIONS and all(t.sort is not Sort.KEPT for t in part))
        ):
            return at + size
    if token.key not in places or token.key in known.MONTHS or token.sort is Sort.KEPT:
        return at
    is_located = words[at - 1].key in ("in", "near", "outside")
    if token.sort is Sort.WORD:
        is_unusual = is_located and not words.cased and token.key not in listed("common")
        is_unusual = is_unusual and (not words[at + 1].joined or words[at + 1].sort is Sort.KEPT)
        return at + bool(is_unusual or (token.marked and words[at - 1].key in _PREPOSITIONS))
    is_person = token.key in listed("given") or token.key in listed("frequent_surnames")
    follows_name = token.joined and (_is_proper(words[at - 1]) or words[at - 1].key in known.TITLES)
    return at + bool(is_located or not (is_person or (follows_name and is_personal(token.key))))


def _name_stop(words: Words, at: int, kind: Kind) -> int:
    """Where the name after "works at" or "lives in" stops; `at` if plain words follow."""
    stop = at
    while stop - at < _LONGEST_NAME and words[stop].sort is not Sort.KEPT and words[stop].joined:
        stop += 1
    run = words.tokens[at:stop]
    if run and run[0].marked:
        return at + next((n for n, token in enumerate(run) if not token.capital), len(run))

    def is_telling(place: int, token: Token) -> bool:
        if kind is Kind.ORG and (
            token.key in known.WORD_COMPANIES or (place and token.key in known.COMPANY_ENDINGS)
        ):
            return True
        is_town = kind is Kind.PLACE and not place and token.key in listed("places")
        return (
            token.sort is not Sort.WORD
            or not is_everyday(token.key)
            or (is_town and token.key not in listed("common"))
        )

    telling = [place for place, token in enumerate(run[:3]) if is_telling(place, token)]
    return at + telling[-1] + 1 if telling and telling[0] < 3 - (kind is Kind.PLACE) else at


def _mark_before_ending(words: Words, at: int) -> None:
    """`Riverside` in `Riverside Hospital`. The noun stays where it says what kind of place."""
    ending, start = words[at], at
    while at - start < _LONGEST_NAME - 1 and words[start].joined:
        token = words[start - 1]
        opens_title = ending.capital and token.capital and token.sort is not Sort.KEPT
        is_prefix = start < at and token.key in known.PLACE_PREFIXES
        is_unusual = token.sort is Sort.SLIP and len(token.key) > 5
        if not (_is_proper(token) or opens_title or is_prefix or is_unusual):
            break
        start -= 1
    # In lower case, "get Sam high" and "let Sam drive" are not places.
    is_located = words[start - 1].key in _PREPOSITIONS | {"on", "the", "off"}
    is_named = ending.capital or is_located
    is_surname = ending.key in known.WORD_SURNAMES and not is_located
    if (
        start < at
        and is_named
        and not is_surname
        and (ending.capital or ending.key not in known.AMBIGUOUS_ENDINGS)
    ):
        is_kept = ending.key in known.INSTITUTIONS | known.LANDMARKS
        words.mark(start, at if is_kept else at + 1, _ENDINGS[ending.key])
