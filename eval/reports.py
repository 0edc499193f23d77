"""`preceptor eval reports`: how well a writer keeps to the form, the evidence and the alerts.

None of this says whether the feedback is wise. That takes a supervisor's reading.
"""

import itertools
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from ..report import citations
from ..report.compose import compose
from ..report.results import Note, Section, Table
from ..review.preview import analysed
from ..review.writing import Writer, open_writer
from ..schema.base import Record
from ..schema.errors import InputError
from ..schema.report import Report
from ..schema.settings import ReviewSettings
from ..schema.tables import write_csv
from .output import write_results

ENOUGH_CLAIMS = 4


class SessionScore(Record):
    session_id: str
    tier: str
    claims_shown: int
    own_claims: int
    """The writer's own, without those that code added."""
    dropped_claims: int
    bad_citations: int
    alerts: int
    alerts_covered: int
    fallback: bool
    fallback_cause: str | None


class ReportScores(Record):
    """A share is None where there was nothing to count."""

    writer: str
    model: str | None = None
    adapter: str | None = None
    demonstration: bool = False
    sessions: int
    unreadable_sessions: int
    unfinished_sessions: int = 0
    valid_json_rate: float | None = None
    claims_kept_rate: float | None = None
    enough_claims_rate: float | None
    fallback_rate: float | None
    bad_citations: int
    alerts: int
    alerts_covered_rate: float | None
    alerts_cited_by_model_rate: float | None = None
    seconds_per_session: float
    prompt_tokens_per_session: float | None = None
    generated_tokens_per_session: float | None = None

    def rows(self) -> list[tuple[str, int | float | None]]:
        return [(label, getattr(self, name)) for name, label in _LABELS.items()]


_LABELS = {
    "sessions": "Sessions",
    "unreadable_sessions": "Sessions left out as unreadable",
    "unfinished_sessions": "Sessions that the engine failed on",
    "valid_json_rate": "Answers that were valid JSON",
    "claims_kept_rate": "Claims that passed the checks",
    "enough_claims_rate": f"Reports with {ENOUGH_CLAIMS} or more of the writer's own claims",
    "fallback_rate": "Reports that fell back on the composed narrative",
    "bad_citations": "Shown claims with a bad citation",
    "alerts": "Alerts",
    "alerts_covered_rate": "Alerts that the shown narrative cites",
    "alerts_cited_by_model_rate": "Alerts that the model's own claims cite",
    "seconds_per_session": "Seconds per session, analysis included",
    "prompt_tokens_per_session": "Uncached prompt tokens per session",
    "generated_tokens_per_session": "Generated tokens per session",
}


def evaluate_reports(
    paths: Iterable[Path],
    out: Path,
    settings: ReviewSettings,
    sessions: Path | None = None,
    limit: int | None = None,
) -> ReportScores:
    """Writes reports.html, reports.json and reports.csv, none with any session's words."""
    failures: list[str] = []

    def readable() -> Iterator[Report]:
        for report in analysed(paths, sessions, settings, out):
            if report.failure:
                failures.append(report.failure)
            else:
                yield report

    reports = itertools.islice(readable(), limit)
    with open_writer(settings) as writer:
        started = time.perf_counter()
        rows = [_score(report) for report in (writer.refine(reports) if writer else reports)]
        seconds = time.perf_counter() - started
    if not rows:
        raise InputError(failures[0] if failures else "No session has consent to be used.")
    scores = _summarise(rows, len(failures), seconds, writer)
    write_csv(out / "reports.csv", list(SessionScore.model_fields), map(dict, rows))
    write_results(out / "reports", "How the writer does", dict(scores), _sections(scores, rows))
    return scores


def _score(report: Report) -> SessionScore:
    narrative = report.narrative
    claims = citations.claims_of(narrative)
    composed = [] if narrative.writer == "none" else citations.claims_of(compose(report))
    # Code's own sentence of counts rests on the whole session, and cites nothing.
    faults = [citations.citation_fault(c, at, report) for at, c in claims if c.evidence or c.turns]
    return SessionScore(
        session_id=report.session_id,
        tier=report.triage.tier,
        claims_shown=len(claims),
        own_claims=0 if narrative.fallback else sum(claim not in composed for claim in claims),
        dropped_claims=narrative.dropped_claims,
        bad_citations=sum(map(bool, faults)),
        alerts=len(citations.alert_ids(report)),
        alerts_covered=citations.alerts_cited(narrative, report),
        fallback=narrative.fallback,
        fallback_cause=narrative.fallback_cause,
    )


def _summarise(
    rows: list[SessionScore], unreadable: int, seconds: float, writer: Writer | None
) -> ReportScores:
    count, alerts = len(rows), sum(row.alerts for row in rows)
    scores = ReportScores(
        writer="none",
        sessions=count,
        unreadable_sessions=unreadable,
        enough_claims_rate=_share(sum(row.own_claims >= ENOUGH_CLAIMS for row in rows), count),
        fallback_rate=_share(sum(row.fallback for row in rows), count),
        bad_citations=sum(row.bad_citations for row in rows),
        alerts=alerts,
        alerts_covered_rate=_share(sum(row.alerts_covered for row in rows), alerts),
        seconds_per_session=seconds / count,
    )
    if writer is None:
        return scores
    choice, usage, tally = writer.engine.choice, writer.engine.usage, writer.tally
    measured = {
        "writer": choice.backend,
        "model": choice.model,
        "adapter": choice.adapter.name if choice.adapter else None,
        "demonstration": choice.demonstration,
        "unfinished_sessions": writer.unfinished,
        "valid_json_rate": _share(tally.valid_answers, tally.answers),
        "claims_kept_rate": _share(tally.kept_claims, tally.claims),
        "alerts_cited_by_model_rate": _share(tally.alerts_cited, alerts),
        # A server need not report its usage.
        "prompt_tokens_per_session": usage.prompt_tokens / count or None,
        "generated_tokens_per_session": usage.generated_tokens / count or None,
    }
    return scores.model_copy(update=measured)


def _share(part: int, whole: int) -> float | None:
    return part / whole if whole else None


def _sections(scores: ReportScores, rows: list[SessionScore]) -> list[Section]:
    writer = ", ".join(filter(None, (scores.writer, scores.model, scores.adapter)))
    caveat = "These checks show that claims are anchored in the session, not that they are wise."
    if scores.demonstration:
        caveat += " This model is a demonstration, not for clinical use."
    table = Table(["Measure", "Value"], scores.rows())
    sections = [Section("Narratives", [f"Writer: {writer}.", table, Note(caveat)])]
    if causes := Counter(row.fallback_cause for row in rows if row.fallback):
        sections.append(Section("Fallbacks", [Table(["Cause", "Reports"], causes.most_common())]))
    return sections
