"""Which language a session is in, from its commonest words."""

import re
from collections import Counter
from collections.abc import Sequence

from ..schema.session import Turn
from ..schema.text import sentences, words
from .deidentify.lexicon import is_everyday, listed

UNDETERMINED = "und"
"""Not English, and none of the languages that can be named."""

_FEWEST_WORDS = 6
_ENGLISH_SHARE = 0.6
_PASSAGE_WORDS = 8
_TITLES = {"mr", "mrs", "ms", "dr"}
_SCRIPTS = {
    "ja": "[\u3040-\u30ff]",
    "zh": "[\u4e00-\u9fff]",
    "ko": "[\uac00-\ud7af]",
    "th": "[\u0e00-\u0e7f]",
    "hi": "[\u0900-\u097f]",
}


def detect_language(turns: Sequence[Turn]) -> str | None:
    """An ISO 639-1 code or `UNDETERMINED`; None if there is too little text to tell."""
    return _language(" ".join(turn.text for turn in turns))


def foreign_turns(turns: Sequence[Turn]) -> list[int]:
    """The ids of turns in another language, which a mostly English session can still hold."""
    return [turn.id for turn in turns if any(map(_is_foreign, {turn.text, *sentences(turn.text)}))]


def _is_foreign(text: str) -> bool:
    """A short sentence must be mostly foreign words, and not just names or sounds."""
    said = words(text)
    if len(said) >= _PASSAGE_WORDS or _by_script(text):
        return _language(text, _PASSAGE_WORDS) not in (None, "en", UNDETERMINED)
    foreign = {word for word in said if len(word) > 1 and word.isalpha() and not _is_english(word)}
    foreign -= _TITLES
    if len(foreign) < max(2, len(said) / 2):
        return False
    is_list = text.count(",") + 1 >= len(foreign)
    return (len(foreign) > 2 and not is_list) or _likeliest_other(Counter(foreign))[1] > 0


def _language(text: str, fewest_words: int = _FEWEST_WORDS) -> str | None:
    if not text.isascii() and (script := _by_script(text)):
        return script
    counts = Counter(word for word in words(text) if word.isalpha() or "'" in word)
    total = counts.total()
    if total < fewest_words:
        return None
    english = sum(count for word, count in counts.items() if _is_english(word)) / total
    if english >= 0.85:
        return "en"
    language, share = _likeliest_other(counts)
    if english >= _ENGLISH_SHARE and share < 0.15:
        return "en"
    if share >= 0.15:
        return language
    # A few lines of names, drugs or typing slips prove nothing.
    return UNDETERMINED if total >= 5 * fewest_words else None


def _is_english(word: str) -> bool:
    stem = word.removesuffix("'s")
    return stem == "i" or is_everyday(stem) or stem in listed("frequent_given")


def _by_script(text: str) -> str | None:
    """For scripts in which words cannot be told by their spaces."""
    letters = sum(map(str.isalpha, text))
    counts = {code: len(re.findall(pattern, text)) for code, pattern in _SCRIPTS.items()}
    if sum(counts.values()) < max(4, 0.2 * letters):
        return None
    return "ja" if counts["ja"] > 0.2 * counts["zh"] else max(counts, key=counts.__getitem__)


def _likeliest_other(counts: Counter[str]) -> tuple[str, float]:
    """The language with most of its stop words here, and the share that they are of the text."""
    import stopwordsiso

    foreign = {word for word in counts if not _is_english(word)}
    found = {
        language: sum(counts[word] for word in foreign & stopwordsiso.stopwords(language))
        for language in sorted(stopwordsiso.langs() - {"en"})
    }
    language = max(found, key=found.__getitem__)
    return language, found[language] / counts.total()
