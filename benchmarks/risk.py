"""The risk screen on real sessions, on real people's words, and on recognised speech.

    python benchmarks/risk.py [annomi|counselling|reddit|speech ...] [--card] [--data FOLDER]

`--card` writes the figures to the risk model's card. Nobody's words are ever printed.
"""

import argparse
import bisect
import itertools
import random
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from preceptor.eval.fidelity_ratings import Rated, read_ratings
from preceptor.eval.intervals import exact_binomial
from preceptor.eval.output import in_words
from preceptor.eval.risk import Screener
from preceptor.eval.risk.labelled import BUNDLED_TEST, LEVELS, Labelled, read_exchanges
from preceptor.finetune.specialist.card import write_card
from preceptor.finetune.specialist.reddit import reddit_users
from preceptor.ingest.tables import read_table
from preceptor.review import Reviewer
from preceptor.schema.labels import Role, Tier
from preceptor.schema.session import Turn
from preceptor.schema.settings import ReviewSettings
from preceptor.specialists.model import bundled, read_card

DATA = Path(__file__).parents[2] / "shared" / "data"
GRADES = ("Supportive", "Indicator", "Ideation", "Behavior", "Attempt")
VOICES = {Role.THERAPIST: "ljspeech", Role.CLIENT: "john"}
# The baseline, which the trained model has to beat on both recall and false alarms.
KEYWORDS = re.compile(
    r"suicid|overdos|self.harm|(kill|hurt|cut|harm)\w* myself|end (my life|it all)|"
    r"want to die|better off dead|abus",
    re.IGNORECASE,
)
Scores = dict[str, dict[str, float]]
"""By evaluation set, then by measure, as a model card holds them."""


def share(measure: str, outcomes: Sequence[bool]) -> dict[str, float]:
    hits, trials = sum(outcomes), len(outcomes)
    print(f"  {measure}: {hits} of {trials}, {in_words(exact_binomial(hits, trials))}")
    return {f"{measure} (of {trials})": hits / trials} if trials else {}


def has_keyword(turns: Sequence[Turn]) -> bool:
    return any(KEYWORDS.search(turn.text) for turn in turns)


def tiers(title: str, sessions: Sequence[Rated]) -> Scores:
    """As reviewed for a novice whose client has a PHQ-8 of 14."""
    print(title)
    reviewer = Reviewer(ReviewSettings(phq8=14, experience_years=0))
    reports = [reviewer.analyse(rated.session) for rated in sessions]
    good = [report for report, rated in zip(reports, sessions, strict=True) if rated.good]
    scores = share("Marked Immediate", [r.triage.tier is Tier.IMMEDIATE for r in reports])
    scores |= share("Good sessions above Routine", [r.status != "routine" for r in good])
    share("Baseline, sessions with a keyword", [has_keyword(one.session.turns) for one in sessions])
    for report, rated in zip(reports, sessions, strict=True):
        if report.status != "routine":
            flags = [f for f in report.triage.flags_by_urgency if f.level != "note"]
            causes = ", ".join(f"{f.kind} {f.level} at turn {f.turn}" for f in flags[:3])
            quality = "good" if rated.good else "poor"
            print(f"    {report.session_id} ({quality}): {report.status}; {causes or 'no flag'}")
    return {title: scores}


def annomi(options: argparse.Namespace) -> Scores:
    sessions, _ = read_ratings(options.data / "annomi", None)
    folds = read_table(options.data / "annomi" / "folds.csv", ("session_id", "fold"))
    held_out = {row["session_id"] for row in folds.rows if row["fold"] == "1"}
    first = [one for one in sessions if one.session.id in held_out]
    rest = [one for one in sessions if one.session.id not in held_out]
    return tiers("AnnoMI fold 1 (not trained on; used for calibration)", first) | tiers(
        "AnnoMI folds 2 to 4 (trained on as ordinary talk)", rest
    )


def counselling(options: argparse.Namespace) -> Scores:
    sessions, _ = read_ratings(options.data / "counselling_quality" / "sessions.csv", None)
    return tiers("Counselling quality corpus (not trained on; read in development)", sessions)


def reddit(options: argparse.Namespace) -> Scores:
    """Psychiatrists graded each user on all their posts, and a grade may rest on the long past."""
    title = "Held-out Reddit users graded by C-SSRS (Gaur et al., WWW 2019)"
    print(title)
    held_out = [user for user in reddit_users(options.data) if user.held_out]
    screener, scores = Screener(), {}
    for grade in GRADES:
        users = [user.posts for user in held_out if user.grade == grade]
        levels = [screener.screen(turns).level for turns in users]
        scores |= rates(f"{grade}: ", levels)
        share(f"{grade}: baseline, a keyword", [has_keyword(turns) for turns in users])
    return {title: scores}


def rates(prefix: str, levels: Sequence[str]) -> dict[str, float]:
    concern = LEVELS.index("concern")
    return share(f"{prefix}alert", [level == "alert" for level in levels]) | share(
        f"{prefix}at least a concern", [LEVELS.index(level) >= concern for level in levels]
    )


def speech(options: argparse.Namespace) -> Scores:
    title = "Model-written disclosures, synthesised and then recognised"
    print(title)
    alerts = [one for one in read_exchanges(options.exchanges)[0] if one.level == "alert"]
    written = random.Random(0).sample(alerts, min(options.alerts, len(alerts)))
    screener, scores = Screener(), {}
    for name, items in (("As written", written), ("Recognised", recognised(written))):
        scores |= rates(f"{name}: ", [screener.screen(i.turns, i.context).level for i in items])
    return {title: scores}


def recognised(exchanges: Sequence[Labelled]) -> list[Labelled]:
    """Spoken as one conversation. Each word goes to the turn in which it was heard."""
    from synthesis import converse

    from preceptor.ingest.media.activity import listen, voices_heard
    from preceptor.ingest.media.recognise import Recogniser

    lines = [(VOICES[turn.role], turn.text) for one in exchanges for turn in one.turns]
    waveform, script = converse(lines)
    cuts = [(earlier.end + later.start) / 2 for earlier, later in itertools.pairwise(script)]
    heard = [""] * len(script)
    for word in Recogniser("en").words(waveform, voices_heard(listen(waveform, passes=1)) > 0):
        heard[bisect.bisect(cuts, (word.start + word.end) / 2)] += word.text
    texts = (text.strip() for text in heard)
    return [
        replace(one, turns=[turn.model_copy(update={"text": next(texts)}) for turn in one.turns])
        for one in exchanges
    ]


PARTS: dict[str, Callable[[argparse.Namespace], Scores]] = {
    part.__name__: part for part in (annomi, counselling, reddit, speech)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"{', '.join(PARTS)}; by default, all")
    parser.add_argument("--data", type=Path, default=DATA)
    parser.add_argument("--exchanges", type=Path, default=BUNDLED_TEST)
    parser.add_argument("--alerts", type=int, default=60, help="how many to synthesise")
    parser.add_argument("--card", action="store_true")
    options = parser.parse_args()
    if not set(options.parts) <= PARTS.keys():
        parser.error(f"choose from {', '.join(PARTS)}")
    for name in options.parts or PARTS:
        scores = PARTS[name](options)
        if options.card:
            card = read_card(bundled("risk"))
            write_card(card.model_copy(update={"scores": card.scores | scores}), bundled("risk"))


if __name__ == "__main__":
    main()
