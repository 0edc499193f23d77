"""Our trainer against stock TRL, on the same NF4 model with the same unpaged optimizer.

    python benchmarks/training.py                     # speed; ends with "speed-up N"
    python benchmarks/training.py --data ANNOMI --quality 75   # held-out F1 at equal time

Stock TRL gets one Alpaca example a turn, with two turns of context, in batches of 4.
"""

import argparse
import gc
import itertools
import random
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import torch
from datasets import Dataset, disable_progress_bars
from sklearn.metrics import f1_score
from torch.nn.utils.rnn import pad_sequence
from transformers import PrinterCallback, TrainerCallback
from transformers.utils import logging
from trl import SFTConfig, SFTTrainer

from preceptor.finetune.qlora import written
from preceptor.finetune.qlora.batches import Schedule, pack, plan_batches, targets_in, tokens_in
from preceptor.finetune.qlora.config import Config, load_config
from preceptor.finetune.qlora.examples import TECHNIQUES, Encoder, Example, Target
from preceptor.finetune.qlora.lessons import Dialogue, Lessons, Line
from preceptor.finetune.qlora.model import (
    compute_dtype,
    load_base,
    load_tokenizer,
    load_trainable,
    lora_config,
)
from preceptor.finetune.qlora.trainer import Trainer, training_arguments
from preceptor.ingest.corpora import read_coded
from preceptor.schema.prompts import LABELS

ON_GPU = torch.cuda.is_available()
STOCK_BATCH = 4
SCORING_BATCH = 8
WARM_UP_STEPS = 3
HELD_OUT_SESSIONS = 12
ALPACA = (
    "Below is an instruction that describes a task, paired with an input that provides further "
    "context. Write a response that appropriately completes the request.\n\n"
    "### Instruction:\nCode the last turn.\n\n### Input:\n{}\n\n### Response:"
)


class Stopwatch(TrainerCallback):
    """Stops after `seconds`, not counting the first step, in which kernels are chosen."""

    def __init__(self, seconds: float, clock: Callable[[], float]) -> None:
        self.seconds, self.clock = seconds, clock
        self.ends: list[float] = []

    def on_step_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        if ON_GPU:
            torch.cuda.synchronize()
        self.ends.append(self.clock())
        control.should_training_stop |= self.ends[-1] - self.ends[0] >= self.seconds

    def rate(self, each_step: list[int]) -> float:
        """`each_step` is for one epoch or more."""
        done = sum(itertools.islice(itertools.cycle(each_step), 1, len(self.ends)))
        return done / (self.ends[-1] - self.ends[0])


class AlpacaTurn(NamedTuple):
    prompt: str
    question: str
    label: str


def coded_dialogues(data: Path | None) -> tuple[list[Dialogue], list[Dialogue]]:
    """For training, and from fold 1. Only techniques are labelled, so each turn counts once."""

    def line(turn: Any, labels: dict[Any, str]) -> Line:
        return Line(turn=turn, labels={q: labels[q] for q in TECHNIQUES if q in labels})

    if data is None:
        lines = ([line(x.turn, x.labels) for x in one.lines] for one in written.dialogues())
        return [Dialogue(origin="written dialogues", lines=own) for own in lines], []
    parts: tuple[list[Dialogue], list[Dialogue]] = ([], [])
    for coded in read_coded(data):
        own = list(map(line, coded.session.turns, coded.labels, strict=True))
        parts[coded.fold == 1].append(Dialogue(origin="coded sessions", lines=own))
    return parts[0], parts[1][:HELD_OUT_SESSIONS]


def alpaca_turns(dialogues: list[Dialogue]) -> Iterator[AlpacaTurn]:
    for dialogue in dialogues:
        spoken = [f"{line.turn.role.title()}: {line.turn.text}" for line in dialogue.lines]
        for at, line in enumerate(dialogue.lines):
            prompt = ALPACA.format("\n".join(spoken[max(at - 2, 0) : at + 1]))
            yield from (AlpacaTurn(prompt, *labelled) for labelled in line.labels.items())


class Bench:
    def __init__(self, config: Config, seconds: float, clock: Callable[[], float]) -> None:
        self.config, self.seconds, self.clock = config, seconds, clock
        self.tokenizer = load_tokenizer(config.model)

    def stock(self, turns: list[AlpacaTurn]) -> tuple[Any, Stopwatch]:
        config, dtype = self.config, compute_dtype(self.config)
        rows = [{"prompt": turn.prompt, "completion": f" {turn.label}"} for turn in turns]
        with tempfile.TemporaryDirectory() as folder:
            arguments = SFTConfig(
                folder,
                use_cpu=not ON_GPU,
                bf16=dtype == torch.bfloat16,
                fp16=dtype == torch.float16,
                per_device_train_batch_size=STOCK_BATCH,
                train_sampling_strategy="sequential",
                learning_rate=config.learning_rate,
                lr_scheduler_type=config.schedule,
                warmup_steps=WARM_UP_STEPS,
                optim=config.optimizer,
                save_strategy="no",
                report_to="none",
                disable_tqdm=True,
            )
            trainer = SFTTrainer(
                load_base(config.model, config.four_bit, dtype, arguments.device),
                arguments,
                train_dataset=Dataset.from_list(rows),
                peft_config=lora_config(config),
            )
            return trainer, self._timed(trainer)

    def ours(self, schedule: Schedule, validation: list[Example]) -> tuple[Trainer, Stopwatch]:
        config = self.config
        with tempfile.TemporaryDirectory() as folder:
            arguments = training_arguments(config, Path(folder))
            arguments.warmup_steps = WARM_UP_STEPS
            model, batches = load_trainable(config, arguments.device), pack(validation, config)
            trainer = Trainer(model, self.tokenizer.tokenizer, arguments, config, schedule, batches)
            return trainer, self._timed(trainer)

    def _timed(self, trainer: Any) -> Stopwatch:
        gc.collect()
        trainer.remove_callback(PrinterCallback)
        trainer.add_callback(watch := Stopwatch(self.seconds, self.clock))
        trainer.train()
        return watch

    @torch.no_grad()
    def stock_f1(self, model: Any, turns: list[AlpacaTurn]) -> float:
        """Read as ours is: the likeliest of the labels' first tokens."""
        encode, labels = self.tokenizer.tokenizer.encode, LABELS["behaviour"]
        label_ids = [self.tokenizer.encode(f" {label}")[0] for label in labels]
        turns = [turn for turn in turns if turn.question == "behaviour"]
        turns.sort(key=lambda turn: len(turn.prompt))
        chosen = []
        for at in range(0, len(turns), SCORING_BATCH):
            rows = [torch.tensor(encode(turn.prompt)) for turn in turns[at : at + SCORING_BATCH]]
            ids = pad_sequence(rows, batch_first=True).to(model.device)
            lasts = torch.tensor([len(row) - 1 for row in rows], device=model.device)
            logits = model(input_ids=ids, logits_to_keep=lasts, use_cache=False).logits
            chosen += (labels[best] for best in logits[..., label_ids].argmax(-1).diagonal())
        return float(f1_score([turn.label for turn in turns], chosen, average="macro"))


def as_examples(dataset: Any) -> list[Example]:
    """Stock TRL's own tokens and labels, for our trainer."""
    return [
        Example(
            "Alpaca records",
            row["input_ids"],
            [Target(at, token, 1.0) for at, token in enumerate(row["labels"][1:]) if token >= 0],
        )
        for row in dataset
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("config", nargs="?", default="t4" if ON_GPU else "cpu")
    parser.add_argument("--model")
    parser.add_argument("--data", type=Path, help="AnnoMI; by default, the written dialogues")
    parser.add_argument("--seconds", type=float, default=15, help="for each measurement")
    parser.add_argument("--quality", type=float, metavar="SECONDS", help="train, then score")
    parser.add_argument("--cpu-time", action="store_true", help="for a machine that is busy")
    options = parser.parse_args()
    if options.quality and not options.data:
        parser.error("--quality needs --data")
    logging.disable_progress_bar()
    disable_progress_bars()
    config = load_config(
        options.config,
        model=options.model,
        optimizer="adamw_torch_fused",
        schedule="constant_with_warmup",
        accumulate=1,
        written=False,
        balance=0,
    )
    clock = time.process_time if options.cpu_time else time.perf_counter
    bench = Bench(config, options.quality or options.seconds, clock)
    train, held_out = coded_dialogues(options.data)
    turns = list(alpaca_turns(train))
    random.Random(0).shuffle(turns)

    trainer, watch = bench.stock(turns)
    identical = as_examples(trainer.train_dataset)
    fours = pack(identical, config.model_copy(update={"batch_size": STOCK_BATCH}))
    stock_turns, stock_tokens = (watch.rate(list(map(f, fours))) for f in (len, tokens_in))
    if options.quality:
        f1 = bench.stock_f1(trainer.model, list(alpaca_turns(held_out)))
        print(f"stock TRL: therapist macro-F1 {f1:.3f} after {len(watch.ends)} steps")
    del trainer

    encoder = Encoder(bench.tokenizer, config, Lessons(dialogues=train))
    schedule = plan_batches(Lessons(dialogues=train), encoder, config, processes=1)
    trainer, watch = bench.ours(schedule, encoder.encode(Lessons(dialogues=held_out)))
    our_turns = watch.rate(list(map(targets_in, schedule.batches)))
    if options.quality:
        f1 = trainer.evaluate()["eval_behaviour_f1"]
        print(f"preceptor: therapist macro-F1 {f1:.3f} after {len(watch.ends)} steps")
    else:
        del trainer
        batches = pack(identical, config)
        _, watch = bench.ours(Schedule(batches, len(batches), identical, len(batches)), [])
        our_tokens = watch.rate(list(map(tokens_in, batches)))
        print(
            f"tokens a second on identical examples: stock TRL {stock_tokens:.0f}, "
            f"preceptor {our_tokens:.0f} ({our_tokens / stock_tokens:.2f} times)"
        )
    print(f"labelled turns a second: stock TRL {stock_turns:.1f}, preceptor {our_turns:.1f}")
    print(f"speed-up {our_turns / stock_turns:.1f}")


if __name__ == "__main__":
    main()
