"""Choosing the systems, and the sessions that are a fair test of them all."""

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from pydantic import Field

from ...ingest.tables import column_name
from ...schema.errors import InputError, SettingsError
from ...schema.labels import TASK_LABELS
from ...schema.session import CodedSession
from ...schema.settings import WriterSettings
from ...serving.models import choose_model
from ...specialists.large import with_large
from ...specialists.model import Specialist
from ..subgroups import subgroup_column
from .baselines import TFIDF, baselines
from .cases import Case, prepare
from .predictions import PredictionsFile
from .scoring import BY_LENGTH, TaskResult, score_task
from .systems import Coded, LanguageModel, SpecialistSystem, System, combine

COMBINED = "combined"
_USUAL_SUBGROUPS = ("quality", "fold", "therapist_id", BY_LENGTH)


class TechniqueSettings(WriterSettings):
    specialists: list[Path] = []
    bundled: bool = True
    untuned: bool = False
    """Also score the adapter's base model without it."""
    predictions: list[Path] = []
    tasks: list[str] = []
    """Names, or `task=column`. By default, every column that some system codes."""
    by: list[str] = []
    unpunctuated: bool = False
    include_seen: bool = False
    sample: int | None = Field(default=None, ge=1)


@dataclass(frozen=True)
class TechniqueResults:
    sessions: list[str]
    unpunctuated: bool
    systems: dict[str, str]
    """What each is, and whether it had seen the sessions."""
    left_out: dict[str, list[str]]
    """Sessions' ids, by cause."""
    notes: list[str]
    tasks: dict[str, TaskResult]


def score_techniques(
    sessions: Sequence[CodedSession],
    settings: TechniqueSettings,
    label_map: Mapping[str, str] | None = None,
) -> tuple[TechniqueResults, dict[str, Coded]]:
    """The results, and each system's answers. `label_map` applies to files of predictions."""
    everything = [
        prepare(s, settings.tasks, punctuated=not settings.unpunctuated) for s in sessions
    ]
    asked, by = _tasks(everything, settings), _subgroup_columns(everything, settings)
    systems = _systems(everything, asked, settings, label_map or {})
    tasks = [task for task in asked if any(task in system.tasks for system in systems)]
    cases, left_out = _select(everything, tasks, systems, settings)
    coded = {system.name: system.code(cases) for system in systems}
    scores = {}
    for task in tasks:
        rivals = _rivals(task, systems, coded)
        if result := score_task(task, cases, rivals, baselines(everything, task), by):
            scores[task] = result
    described = {system.name: _describe(system, cases) for system in systems}
    if any(COMBINED in result.systems for result in scores.values()):
        described[COMBINED] = "The mean of the specialist's and the LLM's probabilities."
    notes = [note for system in systems for note in _cautions(system, cases, everything)]
    notes += _gaps(asked, scores)
    ids = [case.session.id for case in cases]
    return TechniqueResults(ids, settings.unpunctuated, described, left_out, notes, scores), coded


def _tasks(cases: Sequence[Case], settings: TechniqueSettings) -> list[str]:
    found = dict.fromkeys(task for case in cases for cells in case.labels for task in cells)
    named = [column_name(task.partition("=")[0]) for task in settings.tasks]
    absent = [task for task in named if task not in found] if found else named or ["behaviour"]
    if absent:
        raise InputError(
            f"{cases[0].session.info.source}: no turn has a label under {', '.join(absent)}. "
            "Add that column, or name another with --task behaviour=COLUMN."
        )
    others = found.keys() - {*TASK_LABELS, *map(column_name, settings.by)}
    return named or [task for task in TASK_LABELS if task in found] + sorted(others)


def _subgroup_columns(cases: Sequence[Case], settings: TechniqueSettings) -> list[str]:
    def has_values(column: str) -> bool:
        return any(case.attribute(column, at) for case in cases for at in range(len(case.labels)))

    columns = []
    for typed in map(column_name, settings.by):
        if not (column := subgroup_column(typed, has_values)):
            raise InputError(
                f"--by {typed}: neither the coded table nor --sessions has values in that column."
            )
        columns.append(column)
    return list(dict.fromkeys([*columns, *_USUAL_SUBGROUPS]))


def _systems(
    cases: Sequence[Case],
    tasks: Sequence[str],
    settings: TechniqueSettings,
    label_map: Mapping[str, str],
) -> list[System]:
    """Those that the user named come first, so that comparisons read from their side."""
    systems: list[System] = [
        PredictionsFile(p, cases, tasks, label_map) for p in settings.predictions
    ]
    is_named = settings.writer != "auto" or settings.model or settings.adapter
    choice = choose_model(settings) if is_named else None
    if choice:
        systems.append(model := LanguageModel(settings, choice))
        systems += [model.untuned()] if settings.untuned and choice.adapter else []
    elif settings.untuned:
        raise SettingsError("--untuned compares an adapter with its base model. Name an --adapter.")
    systems += [SpecialistSystem(f.resolve().name, Specialist(f)) for f in settings.specialists]
    if settings.bundled:
        systems.append(SpecialistSystem("specialist", with_large("conversation")))
    if not (systems := [system for system in systems if set(tasks) & set(system.tasks)]):
        raise SettingsError(
            f"No model here codes {', '.join(tasks)}. Give --specialist or --predictions; or, if a "
            "column holds therapists' behaviours, --task behaviour=COLUMN and a --label-map."
        )
    names = [COMBINED, TFIDF]
    for system in systems:
        system.name += f" {len(names) - 1}" * (system.name in names)
        names.append(system.name)
    return systems


def _select(
    cases: Sequence[Case],
    tasks: Sequence[str],
    systems: Sequence[System],
    settings: TechniqueSettings,
) -> tuple[list[Case], dict[str, list[str]]]:
    def objections(case: Case) -> Iterator[str]:
        if not any(map(case.truth, tasks)):
            yield "no turn is coded"
        for system in systems:
            if not system.covers(case):
                yield f"'{system.name}' has no predictions for them"
            if not settings.include_seen and not system.is_fair_test(case):
                yield f"'{system.name}' was trained or tuned on them"

    kept, left_out = [], {}
    for case in cases:
        if cause := next(objections(case), None):
            left_out.setdefault(cause, []).append(case.session.id)
        else:
            kept.append(case)
    if not kept:
        raise InputError(
            f"{cases[0].session.info.source}: no session is left to score: {'; '.join(left_out)}. "
            "Use other sessions, or --include-seen for figures that flatter the model."
        )
    if settings.sample and settings.sample < len(kept):
        drawn = set(random.Random(0).sample(kept, settings.sample))
        left_out["outside the --sample"] = [c.session.id for c in kept if c not in drawn]
        kept = [case for case in kept if case in drawn]
    return kept, left_out


def _rivals(task: str, systems: Sequence[System], coded: Mapping[str, Coded]) -> dict[str, Coded]:
    able = [system for system in systems if task in system.tasks]
    rivals = {system.name: coded[system.name] for system in able}
    specialist = next((one for one in able if isinstance(one, SpecialistSystem)), None)
    model = next((one for one in able if isinstance(one, LanguageModel)), None)
    if specialist and model and task in TASK_LABELS:
        rivals[COMBINED] = combine(specialist, coded[specialist.name], coded[model.name], task)
    return rivals


def _describe(system: System, cases: Sequence[Case]) -> str:
    seen = [case for case in cases if system.trained_on(case)]
    fair = sum(map(system.is_fair_test, seen))
    counts = {
        "never seen": len(cases) - len(seen),
        "scored out of fold": fair,
        "seen in training": len(seen) - fair,
    }
    exposure = ", ".join(f"{count} {kind}" for kind, count in counts.items() if count)
    return f"{system.describe()}." + (f" Sessions: {exposure}." if system.seen else "")


def _cautions(system: System, cases: Sequence[Case], everything: Sequence[Case]) -> Iterator[str]:
    if not all(map(system.is_fair_test, cases)):
        yield f"'{system.name}' was trained on sessions scored here, so its figures flatter it."
    ids = {session.id for session in system.seen}
    groups = {case.group for case in everything if system.trained_on(case)}
    if kin := [
        case.session.id
        for case in cases
        if not system.trained_on(case) and (case.session.id in ids or case.group in groups)
    ]:
        yield (
            f"'{system.name}' was trained on other words under the same id or client as: "
            f"{', '.join(kin)}. If these are excerpts or that client's, its figures flatter it."
        )
    if isinstance(system, PredictionsFile) and system.unmatched:
        yield f"In '{system.name}', but not in the data: {', '.join(system.unmatched)}."


def _gaps(asked: Sequence[str], scores: Mapping[str, TaskResult]) -> Iterator[str]:
    if unscored := [task for task in asked if task not in scores]:
        yield f"Not scored, since no system coded them: {', '.join(unscored)}."
    if lone := [task for task, result in scores.items() if result.groups == 1]:
        yield (
            f"Only one session or client was scored for {', '.join(lone)}. Intervals and the "
            "TF-IDF baseline need at least two."
        )
