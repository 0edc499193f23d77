"""Removal of identifiers planted in real AnnoMI turns, against a capitals-and-digits rule.

    python benchmarks/deidentify.py [ANNOMI_FOLDER] [--development]

The identifiers and the sentences that carry them are model-written. Alternate ones, and AnnoMI's
folds 2 and 3, are for development; the rest are only ever scored.
"""

import argparse
import json
import random
import re
import time
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

from preceptor.ingest.corpora import read_coded
from preceptor.ingest.deidentify.replace import find_identifiers
from preceptor.schema.text import Span, sentence_spans

HERE = Path(__file__).parent
WORD = re.compile(r"\w+")
FIFTY_MINUTES_WORDS = 8_000
EVERY_TURNS = 4

Finder = Callable[[Sequence[str]], list[list[Span]]]
Planted = tuple[str, str, Span]
"""A turn's text, the kind of identifier in it ("" for none), and where."""


def ours(texts: Sequence[str]) -> list[list[Span]]:
    return [[(each.start, each.end) for each in found] for found in find_identifiers(texts)]


def baseline(texts: Sequence[str]) -> list[list[Span]]:
    pattern = re.compile(r"(?<=[a-z,] )[A-Z][a-z]\w*(?:[ -][A-Z]\w+)*|\S*[\d@]\S*")
    return [[match.span() for match in pattern.finditer(text)] for text in texts]


def plant(text: str, kinds: dict, half: int, rng: random.Random) -> Planted:
    [kind] = rng.choices(list(kinds), [each["weight"] for each in kinds.values()])
    value = rng.choice(kinds[kind]["values"].split("|")[half::2])
    before, after = rng.choice(kinds[kind]["sentences"].split("|")[half::2]).split("{}")
    at = rng.choice([start for start, _ in sentence_spans(text)])
    start = at + len(before)
    return f"{text[:at]}{before}{value}{after} {text[at:]}", kind, (start, start + len(value))


def lower_case(planted: Planted) -> Planted:
    """As a recogniser writes: no capitals, and no punctuation between words."""
    text, kind, (start, end) = planted

    def plain(piece: str) -> str:
        return re.sub(r'[.,?!;:"]', "", piece).lower()

    before, value = plain(text[:start]), text[start:end].lower().replace(",", "")
    return before + value + plain(text[end:]), kind, (len(before), len(before) + len(value))


def score(sessions: Sequence[Sequence[Planted]], find: Finder, generic: set[str]) -> Counter:
    """An identifier is removed only if every word of it is, but for nouns such as "Hospital"."""
    counts: Counter = Counter()
    for session in sessions:
        found = find([text for text, _, _ in session])
        for (text, kind, (start, end)), spans in zip(session, found, strict=True):
            left = []
            for word in WORD.finditer(text):
                is_gone = any(low <= word.start() < high for low, high in spans)
                if not start <= word.start() < end:
                    counts.update(other=1, changed=is_gone)
                elif not is_gone and word[0].lower() not in generic:
                    left.append(word[0])
            if kind:
                counts.update({"planted": 1, "removed": not left})
                counts.update({(kind, "planted"): 1, (kind, "removed"): not left})
                counts["missed", text[max(0, start - 25) : end + 15]] += bool(left)
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("annomi", nargs="?", type=Path, default=HERE / "../../shared/data/annomi")
    parser.add_argument("--development", action="store_true", help="use that half; list misses")
    options = parser.parse_args()
    material = json.loads((HERE / "deidentify.json").read_text(encoding="utf-8"))
    kinds, generic = material["kinds"], set(material["generic"].split())
    rng = random.Random(0)
    cased = [
        [
            (turn.text, "", (0, 0))
            if turn.id % EVERY_TURNS
            else plant(turn.text, kinds, int(not options.development), rng)
            for turn in coded.session.turns
        ]
        for coded in read_coded(options.annomi)
        if (coded.fold in (2, 3)) == options.development
    ]
    lower = [[lower_case(turn) for turn in session] for session in cased]

    texts, count = [], 0
    for text, _, _ in (turn for session in cased for turn in session):
        if (count := count + len(text.split())) <= FIFTY_MINUTES_WORDS:
            texts.append(text)
    started = time.process_time()
    ours(texts)
    seconds = time.process_time() - started
    print(f"50 minutes of talk, loading the lists included: {seconds:.2f} s of one core")

    for title, sessions in (("As written", cased), ("Lower case, unpunctuated", lower)):
        counts, simple = score(sessions, ours, generic), score(sessions, baseline, generic)
        print(f"\n{title}: {counts['planted']} planted among {counts['other']:,} other words")
        for name, each in (("preceptor", counts), ("baseline", simple)):
            removed, changed = each["removed"] / each["planted"], each["changed"] / each["other"]
            print(f"  {name:10} removed {removed:.1%}, changed {changed:.2%} of other words")
        print(f"  ratio of identifiers removed: {counts['removed'] / simple['removed']:.2f}")
        shares = (f"{k} {counts[k, 'removed'] / counts[k, 'planted']:.0%}" for k in kinds)
        print(f"  {', '.join(shares)}")
        if options.development:
            print(*(f"    {key[1]}" for key in +counts if key[0] == "missed"), sep="\n")


if __name__ == "__main__":
    main()
