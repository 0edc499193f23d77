"""Does rank 64 on 8,192-token examples fit a T4, and is `--dry-run` right about the peak?

On any CUDA card, a model of Mistral-7B's shape with random weights is held to a T4's limits:
14.5 GiB, float16, and the memory-efficient attention kernel. It needs 15 GB of temporary disk.
Without a card, only the estimate is printed.
"""

import argparse
import json
import random
import tempfile
from pathlib import Path

import torch
from safetensors.torch import save_file
from torch.nn.attention import SDPBackend, sdpa_kernel
from transformers import MistralConfig, MistralForCausalLM

from preceptor.finetune.qlora.batches import Schedule
from preceptor.finetune.qlora.config import Config, load_config
from preceptor.finetune.qlora.examples import Example, Target
from preceptor.finetune.qlora.memory import GIB, T4_GIB, memory_budget
from preceptor.finetune.qlora.model import load_tokenizer, load_trainable
from preceptor.finetune.qlora.plan import make_plan
from preceptor.finetune.qlora.trainer import Trainer, training_arguments
from preceptor.schema.adapter import SMALL_MODEL

STEPS = 12
"""Enough for the loss scale to settle, so that the optimizer's state is allocated."""
TOLERANCE = 0.15


def write_random_weights(shape: MistralConfig, folder: Path) -> None:
    """A file for each tensor, so that the whole model is never in memory."""
    with torch.device("meta"):
        tensors = MistralForCausalLM(shape).state_dict()
    for name, tensor in tensors.items():
        values = torch.randn(tensor.shape) * 0.02 if tensor.dim() > 1 else torch.ones(tensor.shape)
        save_file({name: values.half()}, folder / f"{name}.safetensors", {"format": "pt"})
    index = {"metadata": {}, "weight_map": {name: f"{name}.safetensors" for name in tensors}}
    (folder / "model.safetensors.index.json").write_text(json.dumps(index))


def longest_examples(tokens: int, vocabulary: int) -> Schedule:
    """The worst case: every token is a target."""
    ids = random.Random(0).choices(range(vocabulary), k=tokens + 1)
    targets = [Target(at, token, 1.0) for at, token in enumerate(ids[1:])]
    example = Example("Alpaca records", ids[:-1], targets)
    return Schedule([[example]] * STEPS, STEPS, [example], batches_an_epoch=1)


def train(config: Config, schedule: Schedule, folder: Path) -> None:
    arguments = training_arguments(config, folder)
    model = load_trainable(config, arguments.device)
    Trainer(model, load_tokenizer(SMALL_MODEL).tokenizer, arguments, config, schedule).train()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tokens", type=int, default=8192)
    parser.add_argument("--rank", type=int, default=64)
    options = parser.parse_args()
    on_gpu, shape = torch.cuda.is_available(), MistralConfig(vocab_size=32768, sliding_window=None)
    with tempfile.TemporaryDirectory() as name:
        shape.save_pretrained(name)
        limits = {"precision": "float16", "memory_gib": 14.5 if on_gpu else T4_GIB}
        config = load_config("t4", model=name, rank=options.rank, accumulate=1, **limits)
        schedule = longest_examples(options.tokens, shape.vocab_size)
        plan = make_plan(schedule, config)
        print(f"expected peak: {plan.peak_gib:.2f} GiB, recomputing {plan.recomputed} layers")
        if not on_gpu:
            print("not measured: there is no CUDA device")
            return
        write_random_weights(shape, Path(name))
        total = torch.cuda.get_device_properties(0).total_memory
        torch.cuda.set_per_process_memory_fraction(memory_budget(config) / total)
        with sdpa_kernel(SDPBackend.EFFICIENT_ATTENTION):
            train(config, schedule, Path(name) / "run")
    measured = torch.cuda.max_memory_allocated() / GIB
    print(f"measured peak: {measured:.2f} GiB on {plan.device}")
    print(f"expected / measured {plan.peak_gib / measured:.2f}")
    raise SystemExit(abs(plan.peak_gib / measured - 1) > TOLERANCE)


if __name__ == "__main__":
    main()
