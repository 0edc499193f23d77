"""What `eval paper` writes: one page, its JSON, and tidy tables."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ...report import charts
from ...report.results import Note, Section, Table
from ...schema.errors import SettingsError
from ...schema.report import Report
from ...schema.tables import write_csv
from ..output import write_results
from .figures import Figure, labelled_turns
from .split import SEED

_TABLES = ("split.csv", "figures.csv", "sessions.csv", "turns.csv")
_CHARTED = {
    "technique_accuracy": "Technique accuracy",
    "alliance_mae": "Alliance MAE",
    "alpha": "Alpha",
    "dcui": "D-CUI",
    "loss_reduction": "Loss reduction",
}
_ELEVATED_FROM = 0.4


@dataclass(frozen=True)
class PaperResults:
    train: list[str]
    test: list[str]
    scored: list[str]
    notes: list[str]
    figures: dict[str, Figure]


def check_inputs_survive(out: Path, *inputs: Path | None) -> None:
    for path in filter(None, inputs):
        if path.resolve() in {(out / name).resolve() for name in _TABLES}:
            raise SettingsError(f"{path}: a result would replace it. Choose another --out.")


def write_paper(
    out: Path, results: PaperResults, reports: Sequence[Report], *, by_llm: bool
) -> None:
    sessions = [
        (r.session_id, r.fidelity.alpha, r.alliance.estimate, r.triage.dcui, r.triage.tier.value)
        for r in reports
    ]
    figures = [
        (name, source, *estimate)
        for name, one in results.figures.items()
        for source, estimate in (("here", one.here), ("published", one.published))
    ]
    tables = {
        "sessions": (("session_id", "alpha", "alliance", "dcui", "tier"), sessions),
        "figures": (("measure", "source", "value", "low", "high"), figures),
        "turns": (("session_id", "turn", "rule", "coded"), labelled_turns(reports, by_llm=by_llm)),
    }
    for name, (columns, rows) in tables.items():
        cells = (dict(zip(columns, row, strict=True)) for row in rows)
        write_csv(out / f"{name}.csv", columns, cells)
    indices = {report.session_id: report.triage.dcui for report in reports}
    each = [
        charts.bars(
            "D-CUI; the line is the cut-off for Elevated", indices, reference=_ELEVATED_FROM
        ),
        Table(["Session", "Alpha", "Alliance", "D-CUI", "Tier"], sessions),
        f"Beside this page: paper.json, {', '.join(_TABLES)}.",
    ]
    sections = [_beside_published(results), Section("Test sessions", each)]
    write_results(out / "paper", "The supervision paper's evaluation", results, sections)


def _beside_published(results: PaperResults) -> Section:
    split = (
        f"Seed {SEED}: {len(results.train)} sessions for training and {len(results.test)} for "
        f"testing, of which {len(results.scored)} were scored. Intervals are 95%."
    )
    table = Table(
        ["Measure", "Here", "Published", "Basis"],
        [(one.title, one.here, one.published, one.basis) for one in results.figures.values()],
    )
    pairs = {
        f"{title}, {source}": getattr(results.figures[name], source)
        for name, title in _CHARTED.items()
        for source in ("here", "published")
    }
    chart = charts.bars("Here and as published", pairs)
    return Section("Beside the published figures", [*map(Note, results.notes), split, table, chart])
