"""Identifiers that have a shape: numbers, addresses and dates of birth, typed or spoken."""

import re
from collections.abc import Iterable, Iterator

from . import vocabulary as known
from .lexicon import Sort, is_everyday, sort_of
from .tokens import Found, Kind


def _either(words: Iterable[str]) -> str:
    return f"(?:{'|'.join(sorted(words, key=lambda word: (-len(word), word)))})"


_DIGITS = "zero oh one two three four five six seven eight nine".split()
_TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen".split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_DIGIT = _either([*_DIGITS, "o", "double", "triple"])
_NUMERAL = _either([*_DIGITS, *_TEENS, *_TENS, "hundred", "thousand"])
_ORDINAL = (
    r"(?:(?:twenty|thirty)[ -])?(?:first|second|third|(?:four|fif|six|seven|eigh|nin|ten|eleven"
    r"|twelf|\w{3,5}teen|twentie|thirtie)th)"
)
_DAY = rf"(?:\d\d?(?:st|nd|rd|th)?|{_ORDINAL}|(?:twenty[ -]|thirty[ -])?{_NUMERAL})\b"
_MONTH = _either([*known.MONTHS, *(month[:3] for month in known.MONTHS), "sept"]) + r"\b\.?"
_SPOKEN_YEAR = rf"(?:nineteen|twenty|two thousand)(?:[ -](?:and )?{_NUMERAL}){{1,2}}"
_YEAR = rf"(?:(?:19|20)\d\d|['’]\d\d|{_SPOKEN_YEAR})\b"
_DATE = re.compile(
    rf"\b(?:(?:{_MONTH} (?:the )?{_DAY}|{_DAY} (?:of )?{_MONTH})(?:,? (?:of )?{_YEAR})?"
    rf"|{_MONTH},? (?:of )?{_YEAR}"
    r"|\d\d?([/. -])\d\d?\1(?:\d{4}|\d\d)\b|\d{4}([/ -])\d\d\2\d\d\b)",
    re.I,
)
_BIRTH = re.compile(r"\b(?:born|birth|birthday|birthdate|d\.?o\.?b)\b", re.I)
_BIRTH_YEAR = re.compile(rf"\bborn in (?P<it>{_YEAR})", re.I)
_LONG_AGO = re.compile(r"\b(?:19\d\d|200\d|nineteen)\b", re.I)
_SPELLED = re.compile(r"(?<![\w'’-])[a-z](?:[ -][a-z]\b(?!['’])){2,30}", re.I)
_SPELLING = re.compile(r"\b(?:name|surname|spell\w*|spelt)\b", re.I)

# An amount is never an identifier: "I took 100 200 mg tablets".
_AMOUNT = re.compile(
    r"\s*(?:mg|mcg|ml|milli|micro|gram|units?\b|pills|tablets|calories|steps|dollars|pounds|euros"
    r"|bucks|times\b|of (?:them|those)\b)",
    re.I,
)
# These follow amounts and phone numbers alike, so the number's own shape decides.
_MAYBE_AMOUNT = re.compile(r",\d|\s*of (?:my|the)\b", re.I)
_TAKEN = re.compile(rf"\b{_either(known.TAKING - {'use', 'used', 'using', 'line'})} $", re.I)
_DIALLED = re.compile(r"\d{5}|\d{3}[1-9]|\b0\d|\d{3}[).-] ?\d{3}[.-]|\b(?:oh?|zero)\b", re.I)
_HELPLINE = re.compile(r"1?800(?:2738255|7997233|6624357|7848669)")
_COUNTING = re.compile(r"one\W+two\W+three\W+four|five\W+four\W+three\W+two|1 2 3 4|5 4 3 2", re.I)
_DIALLING_CODES = r"(?:\+\d{1,3}[ .-]?)?(?:\(\d{1,5}\)[ .-]?)?"
_PHONE_CUE = re.compile(
    r"\b(?:call(?:ed|ing)?|ring|rang|dial\w*|text(?:ed)?|\w*phoned?|tel|cell|mobile|number|reach)"
    r"(?: is| was|['’]s| me| us|(?: \w+){0,3} (?:on|at))?\W{1,3}$",
    re.I,
)
_NUMBER_CUE = (
    r"\b(?:mrn|ssn|nhs|social(?: security)?|record|chart|patient|client|member|policy|account|case"
    r"|insurance|medicare|medicaid|passport|licen[sc]e|reference|hospital|id|plate)"
    r"(?: (?:number|no\.?|id))?(?: is| was|['’]s)?[:,]? #?"
)

_SPANS = {"minutes?", "hours?", "miles?", "days?", "years?", "weeks?", "times", "point"}
_STREET_NAME = rf"(?:(?!{_either(known.FUNCTION | known.RISK | _SPANS)}\b)[^\W_][\w'’]*\.? )"
_ROAD = _either("street st avenue ave road rd lane boulevard blvd terrace crescent".split())
_ALSO_PLAIN_WORDS = frozenset({"close", "way", "place", "court", "row", "drive"})
_LOCATING = re.compile(r"\b(?:at|in|on|to|from|number|address is|it['’]s) $", re.I)
_FLAT = r"(?:apartment|apt\.?|flat|unit|suite) #?\d+[a-z]?"
_HOUSE = rf"\b(?:{_FLAT},? )?(?<![$£€:.])\d{{1,5}}[a-z]?,? "
_MAIL_HOST = "(?:gmail|hotmail|yahoo|outlook|icloud|aol|protonmail|example)"
_ENDING = r"(?:(?:co|ac|org|gov|nhs)(?:\.| dot | )uk|com|org|net|edu|gov|io)\b"
_DASHES = str.maketrans(dict.fromkeys("\u2010\u2011\u2012\u2013\u2212", "-"))  # as Word sets them

# Where a pattern has a group called `it`, the rest is only its context.
_PATTERNS = {
    Kind.EMAIL: (
        r"(?<![\w.+-])[\w.+-]+(?:['’][\w.+-]+)?@[\w-]+(?:\.[\w-]+)+",
        rf"(?<![\w.+-])[\w.+-]+ @ ?(?:[\w-]+\.){{1,3}}{_ENDING}",
        rf"\b\w+(?: (?:dot|underscore) \w+){{0,3}}(?: \d+)? at "
        rf"(?:\w+(?: dot |\.)){{1,3}}?{_ENDING}",
        rf"\b(?:(?!is\b|at\b|it's\b)\w+ ){{1,2}}(?:at )?{_MAIL_HOST} {_ENDING}",
        rf"\b(?:\w+(?: (?:dot|underscore) \w+){{1,3}}|[a-z]+ ?\d+) at {_MAIL_HOST}\b",
    ),
    Kind.URL: (
        r"\b(?:https?://|www\.)[^\s<>\"]*[\w/]",
        r"(?<![\w@])@[a-z][\w.]{2,}\w",
        rf"(?<![\w.-])(?:[\w-]+\.){{1,3}}{_ENDING}/[^\s<>\"]*[\w/]",
        r"\b(?:instagram|insta|snapchat|tiktok|twitter|username|handle)(?: is|:) "
        r"(?P<it>[a-z][a-z.]*[\d_][\w.]*\w)",
    ),
    Kind.ID: (
        rf"{_NUMBER_CUE}(?P<it>(?:[a-z]{{1,3}}[ -]?)?\d(?:[ -]?\d){{3,}}(?:-?[a-z]\b)?)",
        rf"{_NUMBER_CUE}(?P<it>{_DIGIT}(?:[ ,-]+{_DIGIT}\b){{3,}})",
        r"\b\d{3}-\d\d-\d{4}\b|\b[a-z]{1,4}-?\d{5,}[a-z]?\b|\b[a-z]{2}(?: \d\d){3} [a-d]\b",
    ),
    Kind.PHONE: (
        r"\b(?!\d\d0, \d\d0)\d{3}(?:, |/)\d{3}(?:, |[/-])\d{4}\b",
        rf"(?<![\w$£€])(?<!\d\.){_DIALLING_CODES}\d(?:(?:[ .-]| - )?\d){{5,18}}\b(?!\.\d)",
        rf"\b{_DIGIT}(?:[ ,-]+(?:{_DIGIT}|hundred)\b){{6,}}",
    ),
    Kind.ADDRESS: (
        rf"{_HOUSE}{_STREET_NAME}{{1,3}}{_either(known.STREETS)}\b(?:,? {_FLAT})?",
        rf"\b(?:{_NUMERAL}[ -]){{1,4}}{_STREET_NAME}{{1,2}}{_ROAD}\b(?:,? {_FLAT})?",
        rf"\b(?:on|at|in|to|off|near|from) (?P<it>{_STREET_NAME}{{1,2}}{_ROAD})\b",
        rf"{_HOUSE}(?:rue|calle|avenida|rua) (?:(?:de|du|des|del|la) ){{0,2}}\w+",
        r"\bp\.? ?o\.? box \d+|\b[a-z]\d[a-z] ?\d[a-z]\d\b",
        r"\b[a-z]{1,2}\d[a-z\d]? \d(?!am|pm|mg|ml|st|nd|rd|th)[a-z]{2}\b",
        r"(?:\bzip(?: code)?(?: is)?:?|(?-i:\b[A-Z]{2})) (?P<it>\d{5}(?:-\d{4})?)\b",
    ),
}
_SHAPES = [(kind, re.compile(each, re.I)) for kind, own in _PATTERNS.items() for each in own]


def find_shapes(text: str, turn_before: str) -> Iterator[Found]:
    """The likeliest reading first; later ones may overlap it."""
    text = text.translate(_DASHES)
    yield from _birth_dates(text, asked=bool(_BIRTH.search(turn_before[-120:])))
    yield from _spelled_names(text, turn_before[-120:])
    for kind, pattern in _SHAPES:
        for match in pattern.finditer(text):
            start, end = match.span("it" if "it" in pattern.groupindex else 0)
            if kind in (Kind.PHONE, Kind.ID) and _is_amount(text, start, end):
                continue
            if kind is Kind.ADDRESS and _is_count(match):
                continue
            if kind is Kind.PHONE:
                lead = f"{turn_before[-60:]} {text[max(0, start - 60) : start]}"
                if not _is_phone(match[0], lead):
                    continue
            yield Found(start, end, kind)


def _is_amount(text: str, start: int, end: int) -> bool:
    is_taken = _TAKEN.search(text[max(0, start - 20) : start])
    is_likely = _MAYBE_AMOUNT.match(text, end) and (
        is_taken or not _DIALLED.search(text[start:end])
    )
    return bool(is_likely or _AMOUNT.match(text, end))


def _is_count(address: re.Match[str]) -> bool:
    """`50 tablets close to my bed`, but not `at 12 Kings Court`."""
    *_, thing, ending = ["", *address[0].lower().split()]
    if ending not in _ALSO_PLAIN_WORDS:
        return False
    start, end = address.span()
    is_located = _LOCATING.search(address.string[max(0, start - 12) : start])
    goes_on = re.match(" [a-z]", address.string[end : end + 2])
    is_plural = (
        thing.endswith("s") and is_everyday(thing) and not address[0][-len(ending)].isupper()
    )
    is_means = thing in known.TAKING or sort_of(thing) is Sort.KEPT
    return bool(goes_on) and not is_located and (is_plural or is_means)


def _spelled_names(text: str, turn_before: str) -> Iterator[Found]:
    """`K-I-M`, but not the stammer `I-I-I`, nor a word that is too hard to say aloud."""
    for match in _SPELLED.finditer(text):
        word = match[0][::2].lower()
        if len(set(word)) < 3 or sort_of(word) is Sort.KEPT:
            continue
        is_asked = _SPELLING.search(turn_before + text[max(0, match.start() - 60) : match.start()])
        if is_asked or sort_of(word) in (Sort.NAME, Sort.FOREIGN):
            yield Found(*match.span(), Kind.NAME)


def _birth_dates(text: str, asked: bool) -> Iterator[Found]:
    """Other dates stay: the day of an attempt, or of a plan, is part of the disclosure."""
    for date in _DATE.finditer(text):
        near = text[max(0, date.start() - 50) : date.end() + 25]
        is_full = len(re.findall(r"\w+", date[0])) > 2
        if asked or _BIRTH.search(near) or (is_full and _LONG_AGO.search(date[0])):
            yield Found(date.start(), date.end() - date[0].endswith("."), Kind.DATE)
    for year in _BIRTH_YEAR.finditer(text):
        yield Found(*year.span("it"), Kind.DATE)


def _is_phone(said: str, lead: str) -> bool:
    """Not a helpline, a count, a date, a round sum, or a range such as 1500-2000."""
    groups = re.findall(r"\d+", said)
    digits = "".join(groups)
    if _COUNTING.search(said) or _HELPLINE.fullmatch(digits) or _DATE.fullmatch(said):
        return False
    if not digits:
        return len(set(re.findall(r"\w+", said.lower()))) > 2
    if re.fullmatch(r"\d{3}\D*\d{4}", said) and _PHONE_CUE.search(lead):
        return True
    is_range = len(groups) > 1 and all(re.fullmatch(r"\d*0|(?:19|20)\d\d", one) for one in groups)
    is_quantity = is_range or digits.endswith("000") or max(map(len, groups)) < 3
    return len(digits) >= (10 if is_quantity else 7)
