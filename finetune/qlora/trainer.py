"""TRL's trainer, fed whole batches without padding, with a loss at the targets alone."""

import itertools
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from accelerate.utils import gather_object
from datasets import Dataset
from sklearn.metrics import f1_score
from torch import Tensor
from torch.nn.functional import cross_entropy
from transformers import PrinterCallback, TrainerCallback
from trl.trainer.sft_config import SFTConfig
from trl.trainer.sft_trainer import SFTTrainer

from .batches import Batch, Schedule
from .config import Config
from .examples import TECHNIQUES
from .memory import Footprint, memory_budget
from .model import compute_dtype


def training_arguments(config: Config, folder: Path) -> SFTConfig:
    on_gpu = torch.cuda.is_available()
    arguments = SFTConfig(
        output_dir=str(folder),
        use_cpu=not on_gpu,
        # The base is loaded in half precision, so only float16 needs more: its loss is scaled.
        # With bf16=True, TRL would round the adapter's own weights too.
        fp16=on_gpu and compute_dtype(config) == torch.float16,
        bf16=False,
        activation_checkpointing=False,
        per_device_train_batch_size=1,
        gradient_accumulation_steps=config.accumulate,
        train_sampling_strategy="sequential",
        dataset_kwargs={"skip_prepare_dataset": True},
        remove_unused_columns=False,
        dataloader_pin_memory=False,
        max_length=None,
        learning_rate=config.learning_rate,
        lr_scheduler_type=config.schedule,
        warmup_steps=config.warmup_share,
        optim=config.optimizer,
        seed=config.seed,
        ddp_find_unused_parameters=False,
        ddp_timeout=24 * 3600,  # The others wait while the first process prepares the data.
        logging_steps=1,
        logging_nan_inf_filter=False,
        save_strategy="no",
        save_total_limit=2,
        report_to="none",
        disable_tqdm=True,
    )
    # A lone process that sees two cards, as on Kaggle, uses the first.
    arguments._n_gpu = min(arguments.n_gpu, 1)
    return arguments


def collate(batch: Batch) -> dict[str, Any]:
    lengths = [len(example.ids) for example in batch]
    targets = [
        target._replace(position=start + target.position)
        for start, example in zip(itertools.accumulate(lengths, initial=0), batch, strict=False)
        for target in example.targets
    ]
    return {
        "input_ids": torch.tensor([[token for example in batch for token in example.ids]]),
        "position_ids": torch.cat([torch.arange(length) for length in lengths])[None],
        "lengths": lengths,
        "logits_to_keep": torch.tensor([target.position for target in targets]),
        "tokens": torch.tensor([target.token for target in targets]),
        "weights": torch.tensor([target.weight for target in targets]),
    }


class Trainer(SFTTrainer):
    def __init__(
        self,
        model: Any,
        tokenizer: Any,
        arguments: SFTConfig,
        config: Config,
        schedule: Schedule,
        validation: Sequence[Batch] = (),
        callbacks: Sequence[TrainerCallback] = (),
    ) -> None:
        arguments.max_steps = schedule.steps
        # The dataset holds only numbers of batches, so no cache of its can hold a session's words.
        super().__init__(
            model,
            arguments,
            data_collator=lambda rows: collate(schedule.batches[rows[0]["batch"]]),
            train_dataset=Dataset.from_dict({"batch": range(len(schedule.batches))}),
            processing_class=tokenizer,
            callbacks=list(callbacks),
        )
        self.remove_callback(PrinterCallback)
        self.loss_is_scaled_for_ga = False
        self._validation, self._mean_weight = validation, schedule.mean_weight
        self._footprint = Footprint.of(config, compute_dtype(config))
        self._budget = memory_budget(config, arguments.world_size)

    def compute_loss(self, model: Any, inputs: Any, *_: Any, **__: Any) -> Tensor:  # pyright: ignore[reportIncompatibleMethodOverride]
        size = sum(inputs["lengths"]), len(inputs["tokens"])
        recompute_first(self.model, self._footprint.fewest_recomputed(*size, self._budget))
        return summed_loss(logits_of(model, inputs), inputs) / self._mean_weight

    @torch.no_grad()
    def evaluate(self, *_: Any, **__: Any) -> dict[str, float]:  # pyright: ignore[reportIncompatibleMethodOverride]
        """The loss, and macro-F1 against people's labels as serving would read the markers."""
        self.accelerator.unwrap_model(self.model).eval()
        share = self._validation[self.args.process_index :: self.args.world_size]
        scored = gather_object([self._score(batch) for batch in share])
        losses, weights, answers = zip(*scored, strict=True)
        metrics = {"eval_loss": sum(losses) / sum(weights)}
        by_question = defaultdict(list)
        for question, *pair in itertools.chain(*answers):
            by_question[question].append(pair)
        for question, pairs in sorted(by_question.items()):
            truth, chosen = zip(*pairs, strict=True)
            metrics[f"eval_{question}_f1"] = float(f1_score(truth, chosen, average="macro"))
        self.log(dict(metrics))
        self.control = self.callback_handler.on_evaluate(
            self.args, self.state, self.control, metrics
        )
        return metrics

    def _score(self, batch: Batch) -> tuple[float, float, list[tuple[str, int, int]]]:
        inputs = self._prepare_inputs(collate(batch))
        logits = logits_of(self.model, inputs)
        answers = []
        targets = (target for example in batch for target in example.targets)
        for row, target in zip(logits, targets, strict=True):
            if (marker := target.marker) and marker.question in TECHNIQUES and not target.weak:
                chosen = marker.label_ids[int(row[list(marker.label_ids)].argmax())]
                answers.append((marker.question, target.token, chosen))
        return float(summed_loss(logits, inputs)), float(inputs["weights"].sum()), answers

    def create_model_card(self, *_: Any, **__: Any) -> None:
        """Ours is written with the adapter."""

    def _send_telemetry(self) -> None:
        """The variable that forbids it comes too late if the caller imported transformers first."""


def recompute_first(model: Any, count: int) -> None:
    for depth, layer in enumerate(model.get_decoder().layers):
        layer.gradient_checkpointing = depth < count


def logits_of(model: Any, inputs: dict[str, Any]) -> Tensor:
    given = {name: value for name, value in inputs.items() if name not in ("tokens", "weights")}
    return model(**given, use_cache=False).logits[0]


def summed_loss(logits: Tensor, inputs: dict[str, Any]) -> Tensor:
    losses = cross_entropy(logits.float(), inputs["tokens"], reduction="none")
    return (losses * inputs["weights"]).sum()
