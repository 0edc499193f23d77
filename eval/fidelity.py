"""`preceptor eval fidelity`: the score and the alliance estimate against people's ratings."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..fidelity.alliance import assess_alliance
from ..fidelity.assess import FidelityScorer, band
from ..fidelity.counts import word_count
from ..ingest.deidentify import deidentify
from ..ingest.roles import assign_roles
from ..review.manuals import read_manual
from ..schema.fidelity import Fidelity
from ..schema.files import write_private
from ..schema.session import Turn
from ..schema.tables import write_csv
from ..specialists.coding import Coder
from ..specialists.embedder import embed
from ..specialists.out_of_fold import recode
from .fidelity_calibration import Features, fit, held_out_calibrations
from .fidelity_page import Row, Summary, sections, summarise
from .fidelity_ratings import Rated, read_ratings
from .output import write_results

_CONTEXT_TURNS = 4


@dataclass
class _Scored:
    rated: Rated
    words: int
    alliance: float | None
    whole: tuple[Fidelity, Features]
    opening: tuple[Fidelity, Features]
    was_trained_on: bool


def evaluate_fidelity(
    data: Path,
    out: Path,
    labels: Path | None = None,
    *,
    manual: str = "mi",
    therapist: str | None = None,
    first_words: int = 300,
    by: str | None = None,
    refit: bool = False,
) -> Summary:
    """Write fidelity.html, .json and .csv; after a refit, mi_score.json too."""
    ratings, notes = read_ratings(data, labels, by)
    scorer, coder = FidelityScorer(embed, read_manual(manual)), Coder()
    scored = [_score(rated, coder, scorer, therapist, first_words) for rated in ratings]
    if trained_on := sum(one.was_trained_on for one in scored):
        notes.append(f"The bundled models trained on {trained_on} of these: codes are out of fold.")
    if refit or (trained_on and any(one.whole[1] for one in scored)):
        _refit(scored, out)
        notes.append("Each score comes from weights that were fitted without that session's group.")
    rows = [_row(one) for one in scored]
    summary = summarise(rows, notes)
    write_csv(out / "fidelity.csv", Row._fields, (row._asdict() for row in rows))
    write_results(
        out / "fidelity",
        "Fidelity against people's ratings",
        summary.figures(),
        sections(summary, first_words),
    )
    return summary


def opening(turns: Sequence[Turn], limit: int) -> list[Turn]:
    """The turns up to the word `limit`, the last of them cut there."""
    kept = []
    for turn in turns:
        tokens = turn.text.split()[:limit]
        kept.append(turn.model_copy(update={"text": " ".join(tokens)}))
        if (limit := limit - len(tokens)) <= 0:
            break
    return kept


def _score(
    rated: Rated, coder: Coder, scorer: FidelityScorer, therapist: str | None, first_words: int
) -> _Scored:
    session = assign_roles(rated.session, therapist)
    out_of_fold = recode(session.turns, coder.specialists[0])
    turns = deidentify(session).turns
    whole, cut = coder.code(turns), opening(turns, first_words)
    start = [*whole[: len(cut) - 1], *coder.code(cut[-_CONTEXT_TURNS:])[-1:]]
    for coded in (whole, start):
        for turn, unseen in zip(coded, out_of_fold or (), strict=False):
            turn.codes = unseen.codes
            if len(turn.sentences) == 1 and turn.sentences[0].codes:
                turn.sentences[0].codes = unseen.codes
    return _Scored(
        rated,
        word_count(whole),
        assess_alliance(whole).estimate,
        scorer.measure(whole),
        scorer.measure(start),
        was_trained_on=out_of_fold is not None,
    )


def _refit(scored: Sequence[_Scored], out: Path) -> None:
    """Replace each score by a cross-validated one, and save the fit on all the sessions."""
    usable = [one for one in scored if one.whole[1] and one.rated.good is not None]
    features, good = [one.whole[1] for one in usable], [bool(one.rated.good) for one in usable]
    held_out = held_out_calibrations(features, good, [one.rated.group for one in usable])
    for one in usable:
        for fidelity, measured in (one.whole, one.opening):
            if measured:
                fidelity.score = held_out[one.rated.group].score(measured)
                fidelity.band = band(fidelity)
    write_private(out / "mi_score.json", fit(features, good).model_dump_json(indent=1) + "\n")


def _row(scored: _Scored) -> Row:
    rated, fidelity = scored.rated, scored.whole[0]
    return Row(
        session_id=rated.session.id,
        group=rated.group,
        subgroup=rated.subgroup,
        good=rated.good,
        score=fidelity.score,
        band=fidelity.band,
        opening_score=scored.opening[0].score,
        alpha=fidelity.alpha,
        coverage=fidelity.coverage,
        words=scored.words,
        alliance_rating=rated.alliance,
        alliance_estimate=scored.alliance,
    )
