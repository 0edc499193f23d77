"""Our kernels against plain PEFT, and the memory estimate against real allocations."""

import itertools
import random

import pytest
import torch
from peft import get_peft_model
from transformers import MistralConfig, MistralForCausalLM

from preceptor.finetune.qlora.batches import Schedule
from preceptor.finetune.qlora.config import Config
from preceptor.finetune.qlora.examples import Example, Target
from preceptor.finetune.qlora.memory import Footprint
from preceptor.finetune.qlora.model import compute_dtype, load_base, load_trainable, lora_config
from preceptor.finetune.qlora.plan import make_plan
from preceptor.finetune.qlora.trainer import collate, logits_of, recompute_first, summed_loss

CPU = torch.device("cpu")


def example(length, seed=0, every=1):
    ids = random.Random(seed).choices(range(5, 512), k=length + 1)
    targets = [Target(at, ids[at + 1], 1.0) for at in range(0, length, every)]
    return Example("Alpaca records", ids[:-1], targets)


def with_random_adapter(model):
    torch.manual_seed(1)
    for weight in filter(lambda weight: weight.requires_grad, model.parameters()):
        torch.nn.init.normal_(weight, std=0.02)
    return model.train()


def gradient(model):
    return torch.cat([p.grad.flatten() for p in model.parameters() if p.requires_grad])


@pytest.mark.parametrize(
    ("precision", "four_bit", "recomputed", "tolerance"),
    [
        ("float32", True, 0, 1e-4),
        ("float32", False, 1, 1e-4),
        ("float16", True, 2, 0.02),
        ("bfloat16", True, 0, 0.08),
    ],
)
def test_a_packed_batch_has_the_gradient_of_its_examples_in_plain_peft(
    configure, precision, four_bit, recomputed, tolerance
):
    config, batch = configure(precision=precision, four_bit=four_bit), [example(400), example(9, 1)]
    ours, inputs = with_random_adapter(load_trainable(config, CPU)), collate(batch)
    recompute_first(ours, recomputed)
    summed_loss(logits_of(ours, inputs), inputs).backward()

    base = load_base(config.model, four_bit, torch.float32, CPU)
    plain = with_random_adapter(get_peft_model(base, lora_config(config)))
    for one in batch:
        logits = plain(input_ids=torch.tensor([one.ids])).logits[0]
        tokens = torch.tensor([target.token for target in one.targets])
        torch.nn.functional.cross_entropy(logits, tokens, reduction="sum").backward()
    assert gradient(ours).dtype == torch.float32
    assert (gradient(ours) - gradient(plain)).norm() < tolerance * gradient(plain).norm()


def test_packed_examples_cannot_see_each_other(configure):
    model, last = load_trainable(configure(), CPU), example(20)
    after_one, after_another = (
        logits_of(model, collate([example(30, seed), last]))[30:] for seed in (1, 2)
    )
    assert torch.equal(after_one, after_another)


def test_attention_is_asked_for_in_the_form_that_turings_kernel_takes(configure):
    model = load_trainable(configure(precision="float16"), CPU)
    with torch.profiler.profile(record_shapes=True) as profile:
        logits_of(model, collate([example(30), example(20)]))
    calls = [e for e in profile.events() if e.name == "aten::scaled_dot_product_attention"]
    assert len(calls) == 4
    for query, key, value, mask, *_ in (call.input_shapes for call in calls):
        assert query == key == value and not mask


@pytest.mark.parametrize(("capability", "dtype"), [((7, 5), "float16"), ((8, 0), "bfloat16")])
def test_precision_follows_compute_capability(monkeypatch, capability, dtype):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda: True)
    monkeypatch.setattr(torch.cuda, "get_device_capability", lambda: capability)
    assert compute_dtype(Config()) == getattr(torch, dtype)


@pytest.fixture(scope="module")
def deeper_mistral(tmp_path_factory):
    """Mistral-7B's proportions, at a sixteenth of its width."""
    folder = tmp_path_factory.mktemp("deeper")
    widths = {"vocab_size": 2048, "hidden_size": 256, "intermediate_size": 896}
    heads = {"num_attention_heads": 4, "num_key_value_heads": 1}
    MistralForCausalLM(MistralConfig(num_hidden_layers=6, **widths, **heads)).save_pretrained(
        folder
    )
    return folder


@pytest.mark.parametrize(("recomputed", "every"), [(0, 10), (3, 1), (6, 1), (6, 10)])
def test_the_expected_peak_is_within_15_percent_of_a_real_step(deeper_mistral, recomputed, every):
    config = Config(model=str(deeper_mistral), precision="float32", rank=4)
    model, inputs = load_trainable(config, CPU).train(), collate([example(1024, every=every)])
    recompute_first(model, recomputed)
    with torch.profiler.profile(profile_memory=True) as profile:
        summed_loss(logits_of(model, inputs), inputs).backward()
    events = (e for e in profile.profiler.kineto_results.events() if e.name() == "[memory]")
    changes = (event.nbytes() for event in sorted(events, key=lambda event: event.start_ns()))
    footprint = Footprint.of(config, torch.float32)
    expected = footprint.peak(1024, len(inputs["tokens"]), recomputed)
    passing = expected - footprint.base - footprint.adapter
    assert passing == pytest.approx(max(itertools.accumulate(changes)), rel=0.15)
    held = sum(weight.nbytes for weight in model.parameters() if not weight.requires_grad)
    assert footprint.base == pytest.approx(held, rel=0.05)


@pytest.fixture(scope="module")
def plan_for_7b(tmp_path_factory):
    folder = tmp_path_factory.mktemp("7b")
    MistralConfig(vocab_size=32768, sliding_window=None).save_pretrained(folder)

    def plan(tokens, **settings):
        config = Config(model=str(folder), precision="float16", memory_gib=14, **settings)
        return make_plan(Schedule([[example(tokens)]], 1, [example(tokens)], 1), config)

    return plan


def test_on_a_t4_only_long_examples_are_recomputed(plan_for_7b):
    usual, longest = plan_for_7b(1024), plan_for_7b(8192, rank=64)
    assert (usual.recomputed, usual.advice, longest.advice) == (0, None, None)
    assert longest.recomputed > 28
    assert 4 < longest.peak_gib < 14


def test_a_run_that_will_not_fit_says_what_to_change(plan_for_7b):
    assert "four_bit: true" in plan_for_7b(1024, four_bit=False).advice
    assert "smaller --model" in plan_for_7b(60_000).advice
