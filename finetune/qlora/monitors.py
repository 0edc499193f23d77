"""What watches a run: when to save and stop, whether the loss is finite, and what to print."""

import math
import sys
import time
from collections.abc import Callable
from datetime import timedelta
from typing import Any

import torch
from transformers import TrainerCallback, TrainerControl, TrainerState

from ...schema.errors import PreceptorError
from .config import Config
from .model import compute_dtype

_MOST_BAD_STEPS = 5
_MOST_OVERFLOWS = 25
"""float16's loss scale halves at each overflow, from 65,536, so a few in a row are normal."""
_PRINT_EVERY_S = 15


def non_finite(config: Config, step: int) -> PreceptorError:
    if compute_dtype(config) == torch.float16:
        cause = "float16 overflowed. Lower learning_rate, or set precision: bfloat16 or float32"
    else:
        cause = "the run diverged, or the base's weights are damaged. Lower learning_rate"
    return PreceptorError(f"The loss or its gradient stays non-finite at step {step}: {cause}.")


class FiniteGuard(TrainerCallback):
    """A step with a non-finite gradient changes no weight, and a streak of them ends the run."""

    def __init__(self, config: Config) -> None:
        self._config = config
        self._bad_losses = self._bad_gradients = 0

    def on_pre_optimizer_step(self, args: Any, state: Any, control: Any, **given: Any) -> None:
        groups = given["optimizer"].param_groups
        gradients = [p.grad for group in groups for p in group["params"] if p.grad is not None]
        is_finite = torch.nn.utils.get_total_norm(gradients).isfinite()
        self._bad_gradients = 0 if is_finite else self._bad_gradients + 1
        if not is_finite:
            given["model"].zero_grad()

    def on_log(self, args: Any, state: TrainerState, control: Any, **given: Any) -> None:
        if (loss := given["logs"].get("loss")) is not None:
            self._bad_losses = 0 if math.isfinite(loss) else self._bad_losses + 1
        if self._bad_losses >= _MOST_BAD_STEPS or self._bad_gradients >= _MOST_OVERFLOWS:
            raise non_finite(self._config, state.global_step)


class Checkpoints(TrainerCallback):
    """Validates and saves every `save_steps`, at the end, and when the time is up."""

    def __init__(
        self, config: Config, started: float, validates: bool, keep: Callable[[TrainerState], None]
    ) -> None:
        self._config, self._validates, self._keep = config, validates, keep
        self._deadline = started + 3600 * (config.max_hours or math.inf)

    def on_step_end(
        self, args: Any, state: TrainerState, control: TrainerControl, **_: Any
    ) -> None:
        late = torch.tensor(float(time.monotonic() >= self._deadline), device=args.device)
        if args.world_size > 1:  # Every process must stop at the same step.
            torch.distributed.all_reduce(late)
        control.should_training_stop |= bool(late)
        if control.should_training_stop or state.global_step % self._config.save_steps == 0:
            control.should_save, control.should_evaluate = True, self._validates

    def on_save(self, args: Any, state: TrainerState, control: Any, **_: Any) -> None:
        if state.is_world_process_zero:
            self._keep(state)


class Printer(TrainerCallback):
    """Plain lines, which read as well in a notebook or a log as in a terminal."""

    def on_train_begin(self, args: Any, state: TrainerState, control: Any, **_: Any) -> None:
        self._first_step, self._started = state.global_step, time.monotonic()
        self._printed = -math.inf
        self._losses: list[float] = []

    def on_log(self, args: Any, state: TrainerState, control: Any, **given: Any) -> None:
        logs, now, step = given["logs"], time.monotonic(), state.global_step
        if "eval_loss" in logs:
            self._say(state, f"validation {describe_scores(logs)}")
        if "loss" not in logs:
            return
        self._losses.append(logs["loss"])
        if now - self._printed >= _PRINT_EVERY_S or step == state.max_steps:
            left = (now - self._started) / (step - self._first_step) * (state.max_steps - step)
            loss = sum(self._losses) / len(self._losses)
            self._say(state, f"loss {loss:.3f}, {timedelta(seconds=round(left))} left")
            self._printed, self._losses = now, []

    def _say(self, state: TrainerState, text: str) -> None:
        if state.is_world_process_zero:
            print(f"step {state.global_step}/{state.max_steps}: {text}", file=sys.stderr)


def describe_scores(logs: dict[str, Any]) -> str:
    names = {"eval_loss": "loss", "eval_behaviour_f1": "therapist F1", "eval_talk_f1": "client F1"}
    return ", ".join(f"{name} {logs[key]:.3f}" for key, name in names.items() if key in logs)
