"""Codes of turns, scored against people's."""

from pathlib import Path

from ...ingest.tables import column_name
from ...schema.files import validate
from ..output import write_results
from .cases import read_label_map, read_sessions
from .page import sections
from .predictions import write_predictions
from .run import TechniqueResults, TechniqueSettings, score_techniques

__all__ = ["TechniqueResults", "TechniqueSettings", "evaluate_techniques", "score_techniques"]


def evaluate_techniques(
    data: Path,
    out: Path,
    label_map: Path | None = None,
    sessions: Path | None = None,
    **options: object,
) -> TechniqueResults:
    """Write techniques.json, techniques.html and each model's predictions to `out`.

    `options` are the fields of `TechniqueSettings`.
    """
    settings = validate(TechniqueSettings, options, "options")
    renames = read_label_map(label_map) if label_map else None
    coded, notes = read_sessions(data, renames, sessions)
    results, answers = score_techniques(coded, settings, renames)
    results.notes.extend(notes)
    for name, given in answers.items():
        tasks = [task for task, result in results.tasks.items() if name in result.systems]
        write_predictions(out / f"predictions_{column_name(name)}.csv", given, tasks)
    write_results(out / "techniques", "Technique accuracy", results, list(sections(results)))
    return results
