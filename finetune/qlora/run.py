"""`preceptor finetune qlora`: read, split, prepare, train, and keep the best adapter."""

import math
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from filelock import FileLock, Timeout
from torch.utils.tensorboard import SummaryWriter
from transformers import TrainerState
from transformers.integrations.integration_utils import TensorBoardCallback
from transformers.utils import logging

from ...schema.adapter import SMALL_MODEL, AdapterCard, Task
from ...schema.errors import PreceptorError, SettingsError
from ...schema.files import private_folder
from ...schema.prompts import LABELS, PROMPT_VERSION
from ...serialize.tokens import PromptTokenizer
from ..splits import Split
from .batches import Batch, Schedule, pack, plan_batches
from .card import Log, best_validation, write_card
from .config import Config
from .examples import Encoder
from .folder import WEIGHTS, RunFolder
from .lessons import Material
from .material import prepare
from .model import load_tokenizer, load_trainable
from .monitors import Checkpoints, FiniteGuard, Printer, non_finite
from .plan import Plan, make_plan
from .sources import read_corpus
from .trainer import Trainer, training_arguments


@dataclass(frozen=True)
class Outcome:
    step: int
    steps: int
    history: list[Log]
    best: Log | None
    is_main_process: bool


@dataclass(frozen=True)
class _Course:
    """Everything that is settled before the model loads."""

    tokenizer: PromptTokenizer
    schedule: Schedule
    validation: list[Batch]
    plan: Plan


def dry_run(data: Sequence[Path], config: Config, sessions: Path | None = None) -> Plan:
    """Loads no weights of the model, asks no teacher, and writes nothing."""
    tokenizer = load_tokenizer(config.model)
    corpus = read_corpus(data, config, sessions)
    if config.teacher:  # Composed reports are of about the same length.
        stand_in = {"teacher": None, "composed_reports": len(corpus.entries)}
        config = config.model_copy(update=stand_in)
    material = prepare(corpus, config)
    _say(*material.notices, _describe(corpus.split(config.seed)))
    return _course(tokenizer, material, config, processes=1, dry=True).plan


def finetune_qlora(
    data: Sequence[Path],
    out: Path,
    config: Config,
    sessions: Path | None = None,
    resume: bool = False,
) -> Outcome:
    """Under `accelerate launch` every process calls this, and the first alone writes."""
    started, folder = time.monotonic(), RunFolder(out)
    logging.disable_progress_bar()
    folder.refuse_to_overwrite(resume)
    tokenizer = load_tokenizer(config.model)
    arguments = training_arguments(config, folder.run)
    is_main, processes = arguments.process_index == 0, arguments.world_size
    with _locked(folder, is_main):
        with arguments.main_process_first(local=False):
            corpus = read_corpus(data, config, sessions, out)
            folder.begin(config, corpus.digest, processes)
            material = folder.material(lambda: prepare(corpus, config))
        split, course = corpus.split(config.seed), _course(tokenizer, material, config, processes)
        if is_main:
            _say(*material.notices, _describe(split), *course.plan.lines())
        if course.plan.advice:
            raise SettingsError(course.plan.advice)
        state = _train(folder, config, course, split, arguments, started)
        if is_main and state.global_step >= course.schedule.steps:
            folder.forget_material()
    best = best_validation(state.log_history, config)
    return Outcome(state.global_step, course.schedule.steps, state.log_history, best, is_main)


def _train(
    folder: RunFolder, config: Config, course: _Course, split: Split, arguments: Any, started: float
) -> TrainerState:
    card, checkpoint = _adapter_card(course.schedule, config), folder.last_checkpoint()
    done = checkpoint and TrainerState.load_from_json(str(checkpoint / "trainer_state.json"))
    if done and done.global_step >= course.schedule.steps:
        return done
    model = load_trainable(config, arguments.device)

    def keep(state: TrainerState) -> None:
        history = state.log_history
        best = best_validation(history, config)
        is_finite = math.isfinite(history[-1].get("loss", math.nan))
        if best["step"] == state.global_step if best else is_finite:
            split.save(folder.out)
            folder.publish(model, card)
        if (folder.out / WEIGHTS).exists():
            write_card(folder.out, card, config, course.plan, split, history)

    callbacks = [FiniteGuard(config), Checkpoints(config, started, bool(course.validation), keep)]
    if arguments.process_index == 0:
        board = SummaryWriter(folder.run / "tensorboard", purge_step=done and done.global_step + 1)
        callbacks += [Printer(), TensorBoardCallback(board)]
    tokenizer, schedule = course.tokenizer.tokenizer, course.schedule
    trainer = Trainer(model, tokenizer, arguments, config, schedule, course.validation, callbacks)
    try:
        trainer.train(checkpoint and str(checkpoint))
    except torch.OutOfMemoryError:
        raise PreceptorError(
            f"The GPU ran out of memory. Set memory_gib below {course.plan.peak_gib:.0f}, so that "
            "more layers are recomputed, and add --resume."
        ) from None
    if arguments.process_index == 0 and not (folder.out / WEIGHTS).exists():
        raise non_finite(config, trainer.state.global_step)
    return trainer.state


def _course(
    tokenizer: PromptTokenizer,
    material: Material,
    config: Config,
    processes: int,
    dry: bool = False,
) -> _Course:
    encoder = Encoder(tokenizer, config, material.train)
    schedule = plan_batches(material.train, encoder, config, processes)
    validation = pack(encoder.encode(material.validation), config)
    return _Course(tokenizer, schedule, validation, make_plan(schedule, config, processes, dry))


def _adapter_card(schedule: Schedule, config: Config) -> AdapterCard:
    """Only what had examples, so that serving never reads a marker that was not taught."""
    markers = [target.marker for example in schedule.epoch for target in example.targets]
    asked = {marker.question for marker in markers if marker}
    taught: dict[Task, bool] = {"code": bool(asked), "report": None in markers}
    return AdapterCard(
        base_model=config.model,
        prompt_version=PROMPT_VERSION,
        tasks=[task for task, is_taught in taught.items() if is_taught],
        questions=[question for question in LABELS if question in asked],
        window_tokens=config.window_tokens,
        four_bit=config.four_bit,
        demonstration=config.model == SMALL_MODEL,
    )


@contextmanager
def _locked(folder: RunFolder, is_main: bool) -> Iterator[None]:
    private_folder(folder.out)
    lock = FileLock(private_folder(folder.run) / ".lock", timeout=0)
    try:
        if is_main:
            lock.acquire()
    except Timeout:
        raise SettingsError(f"{folder.out}: another run is using it. Change --out.") from None
    try:
        yield
    finally:
        lock.release()


def _describe(split: Split) -> str:
    counts = map(len, (split.train, split.validation, split.test))
    return "Sessions: {} to train on, {} to validate on, {} kept for testing.".format(*counts)


def _say(*lines: str) -> None:
    print(*lines, sep="\n", file=sys.stderr)
