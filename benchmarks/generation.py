"""Sessions per hour: our two tasks against the plain approach, on one engine and one model.

Plain is a prompt for each turn, with two turns of context, answered with the same three codes as
JSON; then the whole transcript for the report; all submitted as one batch. Its reports are held
to the length of ours. The engine is vLLM where that is installed, and otherwise transformers.
"""

import argparse
import importlib.util
import itertools
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from preceptor.eval.metrics import confusion, macro_f1
from preceptor.finetune.splits import Split
from preceptor.ingest.corpora import read_coded
from preceptor.ingest.sources import discover
from preceptor.review import Reviewer
from preceptor.review.writing import Writer, open_writer
from preceptor.schema.prompts import LABELS, Prompt
from preceptor.schema.report import Report
from preceptor.schema.session import Session
from preceptor.schema.settings import ReviewSettings
from preceptor.serialize import code_task, report_task
from preceptor.serialize.digest import digest
from preceptor.serialize.tokens import PromptTokenizer, as_data, chat
from preceptor.serving.engine import Engine, Job, Usage
from preceptor.serving.engines import open_engine
from preceptor.serving.models import ModelChoice, choose_model

EXAMPLES = Path(__file__).parent.parent / "examples" / "sessions"
WORDS_A_MINUTE = 150
PLAIN_INSTRUCTION = "Code the last turn of this therapy session, as JSON."


def excerpt(session: Session, minutes: float) -> Session:
    words = itertools.accumulate(len(turn.text.split()) for turn in session.turns)
    kept = sum(total <= minutes * WORDS_A_MINUTE for total in words)
    return session.model_copy(update={"turns": session.turns[:kept]})


def labelled_sessions(data: Path | None, choice: ModelChoice) -> list[tuple[Session, list[dict]]]:
    """The adapter's held-out sessions, the longest first; or the examples, which have no labels."""
    if data is None:
        return [(source.read(), []) for source in discover([EXAMPLES])]
    assert choice.adapter
    split = Split.load(choice.adapter.folder)
    coded = [one for one in read_coded(data) if split.part_of(one.session) == "test"]
    coded.sort(key=lambda one: -sum(len(turn.text) for turn in one.session.turns))
    return [(one.session, one.labels) for one in coded]


def plain_prompts(
    report: Report, tokenizer: PromptTokenizer, answer_tokens: int
) -> Iterator[Prompt]:
    def prompt(instruction: str, lines: list[str], schema: dict, limit: int) -> Prompt:
        text = "\n".join(lines)
        return Prompt(chat(instruction, text), tokenizer.prompt(instruction, text), schema, limit)

    lines = [f"{code_task.SPEAKERS[turn.role]}: {as_data(turn.text)}" for turn in report.turns]
    for turn in report.turns:
        codes = {name: {"enum": LABELS[name]} for name in code_task.questions_for(turn.role)}
        schema = {"type": "object", "properties": codes, "required": list(codes)}
        schema["additionalProperties"] = False
        yield prompt(PLAIN_INSTRUCTION, lines[max(0, turn.id - 2) : turn.id + 1], schema, 40)
    numbered = [f"#{number} {line}" for number, line in enumerate(lines)]
    schema = report_task.answer_schema(digest(report))
    yield prompt(report_task.INSTRUCTION, numbered, schema, answer_tokens)


def one_batch(engine: Engine, prompts: list[Prompt]) -> Job[None]:
    answers = [engine.write(prompt) for prompt in prompts]
    yield answers
    for answer in answers:
        answer.result()


def measure(
    name: str, engine: Engine, sessions: int, work: Callable[[], list]
) -> tuple[float, list]:
    engine.usage, started = Usage(), time.perf_counter()
    results = work()
    rate = 3600 * sessions / (time.perf_counter() - started)
    print(
        f"{name}: {rate:.0f} sessions an hour; for each, {engine.usage.prompt_tokens // sessions} "
        f"uncached prompt tokens and {engine.usage.generated_tokens // sessions} generated"
    )
    return rate, results


def compare_codes(ours: list[Report], reference: list[Report], labels: list[list[dict]]) -> None:
    def techniques(reports: list[Report]) -> dict[tuple[int, int], str]:
        return {
            (number, turn.id): turn.llm_codes["behaviour"].label
            for number, report in enumerate(reports)
            for turn in report.turns
            if "behaviour" in turn.llm_codes
        }

    found, expected = techniques(ours), techniques(reference)
    same = sum(found[key] == label for key, label in expected.items())
    print(f"techniques: {same} of {len(expected)} codes equal those under transformers")
    if all(labels):
        truth = {key: labels[key[0]][key[1]].get("behaviour") for key in expected}
        truth = {key: label for key, label in truth.items() if label}
        for name, codes in (("here", found), ("under transformers", expected)):
            matrix = confusion(
                [*truth.values()], [codes[key] for key in truth], LABELS["behaviour"]
            )
            print(f"technique macro-F1 {name}: {macro_f1(matrix):.3f}")


def start_engine(settings: ReviewSettings, choice: ModelChoice) -> Engine:
    if choice.backend == "vllm":
        from preceptor.serving.vllm_engine import VllmEngine

        return VllmEngine(choice, max_model_len=8192)  # Room for a whole transcript.
    engine = open_engine(settings)
    assert engine
    return engine


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--adapter", type=Path, help="default: the demonstration adapter")
    parser.add_argument("--data", type=Path, help="AnnoMI or a coded table; default: the examples")
    parser.add_argument("--sessions", type=int, default=3)
    parser.add_argument("--minutes", type=float, default=15)
    options = parser.parse_args()
    settings = ReviewSettings(
        writer="vllm" if importlib.util.find_spec("vllm") else "transformers",
        model=None if options.adapter else "small",
        adapter=options.adapter,
        manual="mi",
    )
    choice, reviewer = choose_model(settings), Reviewer(settings)
    assert choice
    sessions, labels = zip(
        *labelled_sessions(options.data, choice)[: options.sessions], strict=True
    )
    reports = [reviewer.analyse(excerpt(session, options.minutes)) for session in sessions]
    count, tokenizer = len(reports), PromptTokenizer.load(choice.tokenizer)
    words = sum(len(turn.text.split()) for report in reports for turn in report.turns)
    print(f"{choice.backend}, {choice.base}: {count} sessions of {words // count} words")

    with closing(start_engine(settings, choice)) as engine:
        warm_up = replace(next(plain_prompts(reports[0], tokenizer, 1)), max_tokens=4)
        list(engine.run([one_batch(engine, [warm_up])]))
        writer = Writer(engine, settings)
        ours, written = measure("ours", engine, count, lambda: list(writer.refine(reports)))
        answer_tokens = engine.usage.generated_tokens // writer.tally.answers
        prompts = [p for report in reports for p in plain_prompts(report, tokenizer, answer_tokens)]
        batch = one_batch(engine, prompts)
        plain, _ = measure("plain", engine, count, lambda: list(engine.run([batch])))
    with open_writer(settings.model_copy(update={"writer": "transformers"})) as reference:
        assert reference
        compare_codes(written, list(reference.code(reports)), list(labels))
    print(f"speed-up {ours / plain:.1f}")


if __name__ == "__main__":
    main()
