"""The models that can be scored, and what each has seen."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence

import numpy as np

from ...finetune.splits import Split
from ...ingest.tables import keyword
from ...schema.errors import SettingsError
from ...schema.labels import Tier
from ...schema.report import Report
from ...schema.session import Code
from ...schema.settings import WriterSettings
from ...schema.specialist import SeenSession
from ...schema.triage import Triage
from ...serving.models import ModelChoice
from ...specialists.coding import code_turns
from ...specialists.model import Specialist, to_code
from ...specialists.out_of_fold import recode
from .cases import Answer, Answers, Case

Coded = dict[Case, Answers]


class System(ABC):
    def __init__(self, name: str, tasks: Collection[str], seen: Sequence[SeenSession] = ()) -> None:
        self.name, self.tasks, self.seen = name, tasks, seen
        self._fingerprints = {session.fingerprint for session in seen}

    def trained_on(self, case: Case) -> bool:
        return case.fingerprint in self._fingerprints

    def is_fair_test(self, case: Case) -> bool:
        """Whether its answers on `case` would come from weights that have not learned from it."""
        return not self.trained_on(case)

    def covers(self, case: Case) -> bool:
        return True

    @abstractmethod
    def code(self, cases: Sequence[Case]) -> Coded: ...

    @abstractmethod
    def describe(self) -> str: ...


class SpecialistSystem(System):
    def __init__(self, name: str, specialist: Specialist) -> None:
        self.specialist, card = specialist, specialist.card
        if card.unit != "turn":
            raise SettingsError(
                f"{specialist.folder}: this model does not code turns. Name one that does."
            )
        super().__init__(name, list(self.specialist.heads), card.sessions)

    def is_fair_test(self, case: Case) -> bool:
        return not self.trained_on(case) or self._out_of_fold(case) is not None

    def code(self, cases: Sequence[Case]) -> Coded:
        return {case: self._out_of_fold(case) or self._read(case) for case in cases}

    def describe(self) -> str:
        cards = (one.card for one in (self.specialist, self.specialist.large) if one)
        return "The classifier " + ", then ".join(
            f"'{card.name}' ({card.digest}), on {card.encoder}" for card in cards
        )

    def _out_of_fold(self, case: Case) -> Answers | None:
        turns = self.trained_on(case) and recode(case.session.turns, self.specialist)
        return [_answers(turn.codes, turn.tags) for turn in turns] if turns else None

    def _read(self, case: Case) -> Answers:
        turns = [turn.model_copy(update={"codes": {}, "tags": {}}) for turn in case.shown]
        code_turns(self.specialist, turns)
        return [_answers(turn.codes, turn.tags) for turn in turns]


class LanguageModel(System):
    def __init__(self, settings: WriterSettings, choice: ModelChoice) -> None:
        self.settings, self.choice = settings, choice
        if adapter := choice.adapter:
            super().__init__("LLM", adapter.card.questions, Split.load(adapter.folder).seen)
        else:
            super().__init__("LLM without adapter", ("behaviour", "talk"))

    def code(self, cases: Sequence[Case]) -> Coded:
        from ...review.writing import open_writer

        untriaged = Triage(dcui=None, tier=Tier.ELEVATED, screened=False)
        reports = (Report(session_id=c.session.id, turns=c.shown, triage=untriaged) for c in cases)
        with open_writer(self.settings) as writer:
            assert writer
            return {
                case: [_answers(turn.llm_codes) for turn in report.turns]
                for case, report in zip(cases, writer.code(reports), strict=True)
            }

    def describe(self) -> str:
        choice = self.choice
        model = f"{choice.model or choice.base} through {choice.backend}"
        return f"{model}, with the adapter {choice.adapter.name}" if choice.adapter else model

    def untuned(self) -> LanguageModel:
        """The same base model, through the same engine."""
        update = {"model": self.choice.base, "adapter": None}
        choice = ModelChoice(self.choice.backend, self.choice.base, None, self.choice.urls)
        return LanguageModel(self.settings.model_copy(update=update), choice)


def combine(specialist: SpecialistSystem, first: Coded, second: Coded, task: str) -> Coded:
    """The mean of two systems' probabilities, decided as the specialist decides. Nothing is fit."""
    head = specialist.specialist.heads[task]

    def mean(*turn: Mapping[str, Answer]) -> dict[str, Answer]:
        rows = [
            [answers[task].probabilities.get(label, 0.0) for label in head.labels]
            for answers in turn
            if task in answers
        ]
        return _answers({task: to_code(head, np.mean(rows, axis=0))}) if rows else {}

    return {case: list(map(mean, first[case], second[case], strict=True)) for case in first}


def _answers(
    codes: Mapping[str, Code], tags: Mapping[str, Collection[str]] | None = None
) -> dict[str, Answer]:
    several = {task: Answer(frozenset(map(keyword, found))) for task, found in (tags or {}).items()}
    return several | {
        task: Answer(frozenset([keyword(code.label)]), code.confidence, code.probabilities)
        for task, code in codes.items()
    }
