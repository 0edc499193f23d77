"""Sessions as the language model would meet them, with nothing saved."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from ..ingest.sessions_table import read_sessions_table
from ..ingest.sources import discover
from ..schema.report import Report
from ..schema.settings import ReviewSettings
from ..serialize import code_task, report_task
from ..serialize.cues import describe
from ..serialize.digest import digest
from ..serialize.tokens import PromptTokenizer
from ..serving.loading import loading
from ..serving.models import ModelChoice
from .session import Reviewer


def analysed(
    paths: Iterable[Path], sessions: Path | None, settings: ReviewSettings, out: Path | None = None
) -> Iterator[Report]:
    """Steps 1 to 3 for each session that has consent."""
    table = read_sessions_table(sessions) if sessions else None
    reviewer = Reviewer(settings)
    for source in discover(paths, exclude=out, besides=[sessions]):
        if source.consents and (not table or table.consents(source.id)):
            yield reviewer.review(source, table.info(source.id) if table else None, work_dir=out)


class PromptPreview:
    """With a model, its very tokens, decoded. Without one, the words that any model would get."""

    def __init__(self, choice: ModelChoice | None) -> None:
        self._tokenizer = None
        self._card = choice.adapter.card if choice and choice.adapter else None
        if choice:
            with loading(choice.tokenizer):
                self._tokenizer = PromptTokenizer.load(choice.tokenizer)

    def code(self, report: Report) -> Iterator[tuple[str, str]]:
        """The title and the text of each prompt."""
        cues = describe(report.turns, report.face_scale)
        if self._tokenizer is None:
            lines = map(code_task.line, report.turns, cues, strict=True)
            yield "code", "\n".join([code_task.INSTRUCTION, *lines])
            return
        windows = code_task.CodeTask.of(self._tokenizer, self._card).windows(report.turns, cues)
        for number, window in enumerate(windows, start=1):
            title = f"code, window {number} of {len(windows)}, {len(window.ids)} tokens"
            yield title, self._tokenizer.decode(window.ids)

    def report(self, report: Report) -> Iterator[tuple[str, str]]:
        shown = digest(report)
        if self._tokenizer is None:
            yield "report", f"{report_task.INSTRUCTION}\n{shown.text}"
            return
        ids = report_task.prompt_ids(self._tokenizer, shown)
        yield f"report, {len(ids)} tokens", self._tokenizer.decode(ids)
