"""From a corpus to lessons: each session goes through the analysis that a review gives it."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path

from ...ingest.deidentify import deidentify
from ...ingest.roles import assign_roles
from ...review.session import Reviewer
from ...review.writing import open_writer
from ...schema.adapter import Question
from ...schema.errors import SettingsError, WriterError
from ...schema.report import Report
from ...schema.session import FaceScale, Session, Turn
from ...schema.settings import ReviewSettings, WriterSettings
from ...serialize.cues import describe
from ...serving.models import choose_model
from ..splits import identify
from . import written
from .config import Config
from .feedback import Feedback, report_lesson, with_feedback, written_feedback
from .lessons import Dialogue, Exchange, Lessons, Line, Material
from .progress import tracked
from .sources import AlpacaRecord, Corpus, Entry
from .weak_labels import weak_labels

_WITHOUT_INPUT = "Answer as a clinical supervisor."


def prepare(corpus: Corpus, config: Config) -> Material:
    """The test part is never read."""
    author = _Author(config, corpus.work_dir)
    material = Material()
    for part, lessons in (("train", material.train), ("validation", material.validation)):
        entries = [entry for entry in corpus.entries if entry.part == part]
        author.fill(lessons, tracked(entries, f"Analysing the {part} part"), part == "train")
    if config.written and "code" in config.tasks:
        material.train.dialogues += written.dialogues()
    material.notices = [*corpus.notices, *author.notices]
    return material


class _Author:
    def __init__(self, config: Config, work_dir: Path | None) -> None:
        self.config, self.work_dir = config, work_dir
        self.notices: list[str] = []
        self.teacher = _teacher_settings(config)

    @cached_property
    def _reviewer(self) -> Reviewer:
        shared = self.config.model_dump(include={"therapist", "manual", "deidentify"})
        return Reviewer(ReviewSettings(**shared))

    def fill(self, lessons: Lessons, entries: Iterable[Entry], may_compose: bool) -> None:
        exchanges: list[Exchange | None] = []
        untaught = []
        for entry in entries:
            if entry.record:
                exchanges.append(self._exchange(entry.name, entry.record))
            if not entry.session:
                continue
            feedback = self._feedback(entry.session)
            report = self._analyse(entry, entry.session, feedback)
            if "code" in self.config.tasks and (report or entry.labels):
                lessons.dialogues.append(self._dialogue(entry, entry.session, report, feedback))
            if report and feedback:
                exchanges.append(self._written(report, feedback))
            elif report:
                untaught.append(report)
        if "report" not in self.config.tasks:
            return
        if self.teacher:
            exchanges += self._taught(untaught, self.teacher)
        elif may_compose:
            gravest = sorted(untaught, key=lambda report: -report.triage.tier.rank)
            chosen = gravest[: self.config.composed_reports]
            exchanges += (report_lesson(report, "composed reports") for report in chosen)
        lessons.exchanges += filter(None, exchanges)

    def _feedback(self, session: Session) -> Feedback | None:
        if not (self.config.written and "report" in self.config.tasks):
            return None
        return written_feedback().get(identify(session).fingerprint)

    def _written(self, report: Report, feedback: Feedback) -> Exchange | None:
        """A false alarm in the digest, with a target that is silent on it, teaches silence."""
        flags = [flag for flag in report.triage.flags if feedback.bears_out(flag.turn)]
        triage = report.triage.model_copy(update={"flags": flags})
        report = self._reviewer.rescore(report.model_copy(update={"triage": triage}))
        return report_lesson(with_feedback(report, feedback), "written feedback")

    def _analyse(self, entry: Entry, session: Session, feedback: Feedback | None) -> Report | None:
        config = self.config
        for_report = "report" in config.tasks and (self.teacher or config.composed_reports)
        if not (feedback or for_report or config.weak_labels):
            return None
        info = session.info.model_copy(update={"manual": "mi"}) if feedback else session.info
        if entry.source:
            report = self._reviewer.review(entry.source, info, work_dir=self.work_dir)
        else:
            report = self._reviewer.analyse(session.model_copy(update={"info": info}))
        if report.failure:
            self.notices.append(f"No weak labels or report for {entry.name}: {report.failure}")
            return None
        return report

    def _dialogue(
        self, entry: Entry, session: Session, report: Report | None, feedback: Feedback | None
    ) -> Dialogue:
        if report is None:
            turns = self._anonymous(assign_roles(session, self.config.therapist)).turns
            return Dialogue(origin="coded sessions", lines=_lines(turns, None, entry.labels, []))
        weak = weak_labels(report, feedback) if self.config.weak_labels else []
        return Dialogue(
            origin="coded sessions" if any(entry.labels) else "unlabelled sessions",
            lines=_lines(report.turns, report.face_scale, entry.labels, weak),
        )

    def _exchange(self, name: str, record: AlpacaRecord) -> Exchange:
        texts = record.instruction, record.input or "", record.output
        turns = [Turn(id=at, speaker="", text=text) for at, text in enumerate(texts)]
        instruction, given, output = (
            turn.text for turn in self._anonymous(Session(id=name, turns=turns)).turns
        )
        if not given:
            instruction, given = _WITHOUT_INPUT, instruction
        return Exchange(
            origin="Alpaca records",
            name=name,
            session_id=record.session_id,
            client_id=record.client_id,
            instruction=instruction,
            input=given,
            output=output,
        )

    def _taught(self, reports: Sequence[Report], teacher: WriterSettings) -> list[Exchange | None]:
        with open_writer(teacher) as writer:
            assert writer
            refined = list(tracked(writer.refine(reports), "Asking the teacher", len(reports)))
            if writer.unfinished:
                raise WriterError("The teacher failed on some sessions. Check its log, and rerun.")
        usable = [report for report in refined if not report.narrative.fallback]
        if unusable := len(refined) - len(usable):
            self.notices.append(f"The teacher's reports that failed the checks: {unusable}.")
        return [report_lesson(report, "teacher's reports") for report in usable]

    def _anonymous(self, session: Session) -> Session:
        return deidentify(session) if self.config.deidentify else session


def _teacher_settings(config: Config) -> WriterSettings | None:
    if config.teacher is None:
        return None
    if "://" not in config.teacher:
        raise SettingsError("--teacher must be a URL like http://127.0.0.1:8000.")
    settings = WriterSettings(
        writer=config.teacher, model=config.teacher_model, allow_remote=config.allow_remote
    )
    choose_model(settings)
    return settings


def _lines(
    turns: Sequence[Turn],
    face_scale: FaceScale | None,
    labels: Sequence[dict[Question, str]],
    weak: Sequence[dict[Question, str]],
) -> list[Line]:
    return [
        Line(
            turn=Turn(id=at, speaker=turn.role, role=turn.role, text=turn.text),
            cue=cue,
            labels=labels[at] if labels else {},
            weak=weak[at] if weak else {},
        )
        for at, (turn, cue) in enumerate(zip(turns, describe(turns, face_scale), strict=True))
    ]
