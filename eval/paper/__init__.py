"""The evaluation of Sharma et al. (arXiv 2608.18438), on the user's copy of DAIC-WOZ."""

import time
from collections.abc import Mapping, Sequence
from pathlib import Path

from ...finetune.splits import Split
from ...ingest.sessions_table import SessionsTable, read_sessions_table
from ...ingest.sources import Source, discover
from ...review.session import Reviewer
from ...review.writing import open_writer
from ...schema.errors import InputError, WriterError
from ...schema.files import validate
from ...schema.report import Report
from ...schema.settings import ReviewSettings
from ...schema.tables import write_csv
from ...serving.models import choose_model
from ..output import listed
from . import figures
from .page import PaperResults, check_inputs_survive, write_paper
from .split import paper_split, read_ids

_PAPER_SESSIONS = 106
_CAVEAT = (
    "Agreement with labels that rules made is not accuracy against people: for that, use "
    "preceptor eval techniques. The paper lists neither its 106 sessions nor its rules, so its "
    "own test part and labels cannot be recovered."
)


def evaluate_paper(
    daic: Path, out: Path, ids: Path | None = None, sessions: Path | None = None, **options: object
) -> PaperResults:
    """Write paper.json, paper.html and the tables to `out`. `options` are `ReviewSettings`."""
    settings = validate(ReviewSettings, {"manual": "cbt", **options, "rules": "paper"}, "options")
    choice = choose_model(settings)
    adapter = choice.adapter.folder if choice and choice.adapter else None
    table = read_sessions_table(sessions) if sessions else None
    check_inputs_survive(out, ids, sessions)
    sources, notes = _find(daic, out, ids, table)
    train, test = paper_split(sources)
    _write_split(out, train, test)
    if len(sources) != _PAPER_SESSIONS:
        notes.append(f"The paper split {_PAPER_SESSIONS} sessions, and this run {len(sources)}.")
    seen = _seen_by(adapter, [sources[name] for name in test]) if adapter else []
    notes += listed("Test sessions left out, since the adapter was trained on them", seen)
    reports, seconds = _review([sources[n] for n in test if n not in seen], settings, table, out)
    notes += [f"Left out, as its review failed: {one.failure}" for one in reports if one.failure]
    if not (reports := [report for report in reports if not report.failure]):
        raise InputError(f"{daic.name}: no test session could be scored. {notes[-1]}")
    scored = [report.session_id for report in reports]
    by_llm = any("behaviour" in turn.llm_codes for report in reports for turn in report.turns)
    found = {
        "technique_accuracy": figures.technique_accuracy(reports, by_llm=by_llm),
        "alliance_mae": figures.alliance_error(reports, _ratings(table, scored) if table else {}),
        "alpha": figures.mean_alpha(reports, Path(settings.manual or "").name),
        "dcui": figures.mean_dcui(reports),
        "loss_reduction": figures.loss_reduction(adapter),
        "seconds_per_session": figures.speed(seconds),
    }
    results = PaperResults(train, test, scored, [_CAVEAT, *notes], found)
    write_paper(out, results, reports, by_llm=by_llm)
    return results


def _find(
    daic: Path, out: Path, ids: Path | None, table: SessionsTable | None
) -> tuple[dict[str, Source], list[str]]:
    sources: dict[str, Source] = {}
    for source in discover([daic], exclude=out):
        if sources.setdefault(source.id, source) is not source:
            raise InputError(f"{daic.name}: session {source.id} is there twice. Keep one copy.")
    if len(sources) == 1 and (fault := next(iter(sources.values())).fault):
        raise InputError(fault)
    wanted = read_ids(ids) if ids else sources.keys()
    notes = listed("In --ids, but not found", sorted(wanted - sources.keys()))
    notes += listed("In --sessions, but not found", table.unmatched(sources) if table else [])
    present = sorted(wanted & sources.keys())
    agreed = [n for n in present if sources[n].consents and (not table or table.consents(n))]
    notes += listed("Left out for want of consent", [n for n in present if n not in agreed])
    return {name: sources[name] for name in agreed}, notes


def _write_split(out: Path, train: Sequence[str], test: Sequence[str]) -> None:
    """As a sessions table whose consent column lets `finetune` read the training part alone."""
    rows = [{"session_id": name, "part": "train", "consent": "yes"} for name in train]
    rows += [{"session_id": name, "part": "test", "consent": "no"} for name in test]
    write_csv(out / "split.csv", list(rows[0]), rows)


def _seen_by(adapter: Path, sources: Sequence[Source]) -> list[str]:
    split, seen = Split.load(adapter), []
    for source in sources:
        try:
            part = split.part_of(source.read())
        except InputError:
            continue  # its review will give the cause
        seen += [source.id] if part in ("train", "validation") else []
    return seen


def _review(
    sources: Sequence[Source], settings: ReviewSettings, table: SessionsTable | None, out: Path
) -> tuple[list[Report], float]:
    """The reports, and the seconds that each took once the LLM was loaded."""
    reviewer = Reviewer(settings)
    with open_writer(settings) as writer:
        started = time.perf_counter()
        reports = [
            reviewer.review(source, table.info(source.id) if table else None, work_dir=out)
            for source in sources
        ]
        if writer:
            failed = [report for report in reports if report.failure]
            reports = [*writer.refine(one for one in reports if not one.failure), *failed]
            if writer.unfinished:
                raise WriterError("The writer failed on some sessions. Check its log, and rerun.")
        return reports, (time.perf_counter() - started) / max(len(reports), 1)


def _ratings(table: SessionsTable, ids: Sequence[str]) -> Mapping[str, float]:
    found = {n: table.table.number(row, "alliance") for n in ids for row in table.rows(n)}
    ratings = {name: rating for name, rating in found.items() if rating is not None}
    if not all(1 <= rating <= 5 for rating in ratings.values()):
        raise InputError(f"{table.table.name}: alliance must be from 1 to 5. Rescale it.")
    return ratings
