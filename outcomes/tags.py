"""From a column's cells, as people typed them, to the groups of a breakdown."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

import numpy as np

from ..ingest.tables import parse_number

NOT_GIVEN = "(not given)"
_SEVERAL = re.compile(r"[;|]")
_SHORT_FORMS = {"f": "female", "m": "male", "y": "yes", "n": "no"}
_SHORTEST_MISSPELT = 6
_MOST_NUMBERS_AS_TAGS = 6


def tag_cells(
    cells: Sequence[str | None], *, typos: bool = True, thirds: bool = True
) -> tuple[list[list[str]], dict[str, str]]:
    """Each cell's tags, and the tag of each spelling that was merged into another.

    "a; b" is two tags. A column of many different numbers is cut into thirds.
    """
    numbers = {cell: parse_number(cell) for cell in cells if cell}
    known = [number for cell in cells if cell and (number := numbers[cell]) is not None]
    if thirds and None not in numbers.values() and len(set(known)) > _MOST_NUMBERS_AS_TAGS:
        bands = _thirds(known)
        return [[bands[numbers[cell] or 0] if cell else NOT_GIVEN] for cell in cells], {}
    typed = [list(filter(None, map(str.strip, _SEVERAL.split(cell or "")))) for cell in cells]
    tags = _merge(Counter(spelling for cell in typed for spelling in cell), typos)
    return (
        [list(dict.fromkeys(tags[spelling] for spelling in cell)) or [NOT_GIVEN] for cell in typed],
        {spelling: tag for spelling, tag in tags.items() if spelling != tag},
    )


def _thirds(numbers: Sequence[float]) -> dict[float, str]:
    values = np.array(numbers)
    third = np.digitize(values, np.quantile(values, [1 / 3, 2 / 3]), right=True)
    bands = [values[third == one] for one in set(third)]
    return {value: f"{band.min():g} to {band.max():g}" for band in bands for value in band}


def _merge(counts: Counter[str], typos: bool) -> dict[str, str]:
    """The commonest spelling names each tag."""
    written = {spelling: _plain(spelling) for spelling in counts}
    plain_forms = set(written.values())
    names: dict[tuple[str, ...], str] = {}
    tags = {}
    for spelling, _ in counts.most_common():
        plain = written[spelling]
        if (full := (_SHORT_FORMS.get(" ".join(plain), ""),)) in plain_forms:
            plain = full
        same = (known for known in names if _same(known, plain, typos))
        tags[spelling] = names.setdefault(next(same, plain), spelling)
    return tags


def _plain(spelling: str) -> tuple[str, ...]:
    """Its words, without case or accents. Signs stay where they can carry meaning: <18, HIV+."""
    if (number := parse_number(spelling)) is not None:
        return (str(number),)
    bare = re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", spelling.casefold()))
    return tuple(re.findall(r"\d+|[^\s\d_.,'’/-]+|-$", bare.replace("&", " and ")))


def _same(first: tuple[str, ...], second: tuple[str, ...], typos: bool) -> bool:
    has_digits = any(word[0].isdigit() for word in first)
    if first == second or (not has_digits and "".join(first) == "".join(second)):
        return True
    if not typos or len(first) != len(second):
        return False
    differing = [pair for pair in zip(first, second, strict=True) if pair[0] != pair[1]]
    return len(differing) == 1 and _one_slip_apart(*differing[0])


def _one_slip_apart(first: str, second: str) -> bool:
    """Never in a short word or a first letter: male is not female, nor typical atypical."""
    words = (first, second)
    if first[0] != second[0] or not all(
        w.isalpha() and len(w) >= _SHORTEST_MISSPELT for w in words
    ):
        return False
    ours, theirs = ({w, *(w[:at] + w[at + 1 :] for at in range(len(w)))} for w in words)
    return bool(ours & theirs)
