"""Steps 4 and 5: the language model codes every turn, then writes the narrative."""

from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from functools import cached_property

from ..report import citations
from ..report.compose import compose
from ..report.evidence import collect_evidence
from ..schema.errors import WriterError
from ..schema.narrative import Narrative
from ..schema.prompts import PROMPT_VERSION, Completion
from ..schema.report import Report
from ..schema.session import Code, Turn
from ..schema.settings import ReviewSettings, WriterSettings
from ..serialize import code_task, report_task
from ..serialize.cues import describe
from ..serialize.digest import Digest, digest
from ..serialize.tokens import PromptTokenizer
from ..serving.engine import Engine, Job
from ..serving.engines import open_engine, resolve_model
from ..serving.loading import loading
from ..triage.urgency import retriage

# Greedy decoding would only repeat a bad answer, so the one retry samples.
_TEMPERATURES = (0.0, 0.5)
NOT_CODED = (
    "The language model did not code the turns: that takes an adapter trained for it, and an "
    "engine that gives probabilities. The classifiers' codes and risk screening stand alone."
)


@dataclass
class Tally:
    """What the model did, before code filled any gap."""

    answers: int = 0
    valid_answers: int = 0
    claims: int = 0
    kept_claims: int = 0
    alerts_cited: int = 0


class Writer:
    def __init__(self, engine: Engine, settings: WriterSettings) -> None:
        self.engine = engine
        self.digest = engine.choice.digest
        self.tally = Tally()
        self.unfinished = 0
        """Reports that an engine's fault left for a rerun."""
        self._settings = settings if isinstance(settings, ReviewSettings) else ReviewSettings()
        self._card = engine.choice.adapter.card if engine.choice.adapter else None

    def code(self, reports: Iterable[Report]) -> Iterator[Report]:
        """Step 4's codes alone. Without an adapter, these are the untuned model's guesses."""
        if not self.engine.can_score():
            raise WriterError("This server gives no probabilities. Use vLLM or llama-server.")
        return self.engine.run(self._code(report.model_copy()) for report in reports)

    def refine(self, reports: Iterable[Report]) -> Iterator[Report]:
        """In the order given. If the engine is lost: those under way, then a WriterError."""
        codes = bool(self._card and "code" in self._card.tasks and self.engine.can_score())
        return self.engine.run(self._refine(report.model_copy(), codes) for report in reports)

    @cached_property
    def _tokenizer(self) -> PromptTokenizer:
        with loading(self.engine.choice.tokenizer):
            return PromptTokenizer.load(self.engine.choice.tokenizer)

    @cached_property
    def _code_task(self) -> code_task.CodeTask:
        return code_task.CodeTask.of(self._tokenizer, self._card)

    def _refine(self, report: Report, codes: bool) -> Job[Report]:
        report.notices = [notice for notice in report.notices if notice != NOT_CODED]
        finished = self.digest
        try:
            if codes:
                yield from self._code(report)
                report.triage = retriage(report, self._settings)
                report.evidence = collect_evidence(report)
            else:
                report.turns = _with_codes(report.turns, {})
                report.notices.append(NOT_CODED)
            report.narrative = yield from self._narrate(report)
        except WriterError as error:
            report.narrative, finished = _fall_back(report, str(error)), None
            self.unfinished += 1
        choice = self.engine.choice
        report.narrative.writer = "none" if report.narrative.fallback else choice.backend
        report.provenance = report.provenance.model_copy(
            update={
                "model": choice.base if choice.adapter else choice.model,
                "adapter": choice.adapter.name if choice.adapter else None,
                "prompt_version": PROMPT_VERSION,
                "demonstration": choice.demonstration,
                "writer_digest": finished,
            }
        )
        return report

    def _code(self, report: Report) -> Job[Report]:
        windows = self._code_task.windows(report.turns, describe(report.turns, report.face_scale))
        windows = [window for window in windows if window.markers]
        scores = [self.engine.score(window) for window in windows]
        yield scores
        codes = code_task.parse(windows, [future.result() for future in scores])
        report.turns = _with_codes(report.turns, codes)
        return report

    def _narrate(self, report: Report) -> Job[Narrative]:
        shown = digest(report)
        if not shown.evidence:
            return _fall_back(report, "The session has no evidence for the model to cite.")
        prompt = report_task.prompt(None if self.engine.choice.urls else self._tokenizer, shown)
        dropped, cause = 0, ""
        for temperature in _TEMPERATURES:
            answer = self.engine.write(replace(prompt, temperature=temperature))
            yield [answer]
            written, cause = self._read(answer.result(), shown, report)
            dropped = written.dropped_claims
            if citations.claims_of(written):
                return citations.completed(written, compose(report), report)
        return _fall_back(report, f"The model was asked twice, and {cause}.", dropped)

    def _read(self, answer: Completion, shown: Digest, report: Report) -> tuple[Narrative, str]:
        """The claims that pass, and what to say if there are none."""
        self.tally.answers += 1
        if answer.cut_off:
            return Narrative(), "its answer was cut off"
        try:
            unchecked = report_task.parse(answer.text, shown)
        except ValueError:
            return Narrative(), "its answer was not in the required form"
        written = citations.check(unchecked, report)
        self.tally.valid_answers += 1
        self.tally.claims += len(citations.claims_of(unchecked))
        self.tally.kept_claims += len(citations.claims_of(written))
        self.tally.alerts_cited += citations.alerts_cited(written, report)
        return written, "none of its claims passed the checks"


def _with_codes(turns: list[Turn], codes: dict[int, dict[str, Code]]) -> list[Turn]:
    return [turn.model_copy(update={"llm_codes": codes.get(turn.id, {})}) for turn in turns]


def _fall_back(report: Report, cause: str, dropped: int = 0) -> Narrative:
    update = {"fallback": True, "fallback_cause": cause, "dropped_claims": dropped}
    return compose(report).model_copy(update=update)


def writer_digest(settings: WriterSettings) -> str | None:
    """What `Writer.digest` will be, without loading a model. A server is asked what it holds."""
    choice = resolve_model(settings)
    return choice.digest if choice else None


@contextmanager
def open_writer(settings: WriterSettings) -> Iterator[Writer | None]:
    """None if the settings ask for no language model."""
    engine = open_engine(settings)
    if engine is None:
        yield None
        return
    with closing(engine):
        yield Writer(engine, settings)
