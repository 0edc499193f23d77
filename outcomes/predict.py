"""The Python form of `preceptor outcomes`."""

from pathlib import Path

from ..schema.errors import require
from ..schema.files import validate, write_private
from .corpus import read_corpus
from .dataset import Dataset, OutcomeSettings, build_dataset
from .nested import MODEL, OutOfFold, cross_validate
from .output import Rows, check_out, write_study
from .predict_page import outcome_sections
from .summary import MEASURES, Summary, summarise


def predict_outcome(reports: Path, table: Path, out: Path, **settings: object) -> Summary:
    """Write the page, the tables and summary.json. `settings` are those of `OutcomeSettings`."""
    chosen = validate(OutcomeSettings, settings, "Options")
    require("xgboost", "outcomes")
    check_out(reports, out)
    corpus = read_corpus(reports, table)
    data = build_dataset(corpus, chosen)
    found = cross_validate(data, chosen)
    summary = summarise(corpus, data, found, chosen)
    sections = outcome_sections(summary, data, found)
    write_study(
        out, corpus, f"Predicting {chosen.outcome}", sections, _tables(data, found, summary)
    )
    write_private(out / "summary.json", summary.model_dump_json(indent=1) + "\n")
    return summary


def _tables(data: Dataset, found: OutOfFold, summary: Summary) -> dict[str, Rows]:
    sessions = list(enumerate(data.ids))
    return {
        "predictions": [
            {
                "session_id": session,
                "group": data.groups[at] + 1,
                "fold": found.fold[at] + 1,
                "learner": found.chosen[found.fold[at]],
                "observed": data.target[at],
                "predicted": found.predictions[MODEL][at],
                **{name: found.predictions[name][at] for name in summary.baselines},
            }
            for at, session in sessions
        ],
        "scores": [
            {"model": name, "measure": measure, **scores.estimate(measure)._asdict()}
            for name, scores in {MODEL: summary, **summary.baselines, **summary.learners}.items()
            for measure in MEASURES
        ],
        "features": [
            {"session_id": session, **dict(zip(data.names, data.features[at], strict=True))}
            for at, session in sessions
        ],
        "shap": [
            {"session_id": session, "feature": name, "value": value, "shap": shap}
            for at, session in sessions
            for name, value, shap in zip(data.names, data.features[at], found.shap[at], strict=True)
        ],
        "drivers": [driver.model_dump() for driver in summary.drivers],
    }
