"""Fixtures for every folder of tests."""

import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

ROOT = Path(__file__).parent.parent

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def shared_data():
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs the public corpora in ../shared/data")
    return folder


@pytest.fixture(scope="session")
def preceptor():
    """Runs the real command in its own process."""

    def run(*arguments, status=0, **options):
        command = [sys.executable, "-m", "preceptor.cli", *map(str, arguments)]
        result = subprocess.run(command, capture_output=True, text=True, check=False, **options)
        assert result.returncode == status, result.stdout + result.stderr
        return result

    return run


@pytest.fixture(scope="session")
def coded():
    """Turns from lines like `T reflection affirmation: words`, coded as their labels say."""
    from preceptor.schema.labels import TASK_LABELS, Role
    from preceptor.schema.session import Code, Sentence, Turn
    from preceptor.schema.text import sentences

    def turn(at, line):
        heading, text = line.split(": ", 1)
        who, *labels = heading.split()
        labels += ["question"] if {"open", "closed"} & set(labels) else []
        codes = {
            task: Code(label=label, confidence=0.9, probabilities={label: 0.9})
            for task, known in TASK_LABELS.items()
            for label in labels
            if label in known
        }
        coding = {code.label for code in codes.values()} | {"sad"}
        said = {
            "codes": codes if who == "T" else {},
            "skills": {label: 0.9 for label in labels if label not in coding},
            "emotions": {"sadness": 0.9 if "sad" in labels else 0.0} if who == "C" else {},
        }
        return Turn(
            id=at,
            line=at + 2,
            speaker=who,
            role=Role.THERAPIST if who == "T" else Role.CLIENT,
            text=text,
            codes=codes,
            sentences=[Sentence(text=one, **said) for one in sentences(text)],
        )

    return lambda *lines: [turn(at, line) for at, line in enumerate(lines)]


@pytest.fixture(scope="session")
def tiny_adapter(tmp_path_factory):
    """A real adapter on a random model of one layer."""
    import torch
    from peft import LoraConfig, get_peft_model
    from transformers import MistralConfig, MistralForCausalLM

    from preceptor.schema.adapter import SMALL_MODEL, AdapterCard
    from preceptor.schema.prompts import PROMPT_VERSION
    from preceptor.serialize.tokens import PromptTokenizer

    tokenizer = PromptTokenizer.load(SMALL_MODEL)
    base, adapter = tmp_path_factory.mktemp("base"), tmp_path_factory.mktemp("adapter")
    torch.manual_seed(0)
    config = MistralConfig(
        vocab_size=len(tokenizer.tokenizer),
        hidden_size=64,
        intermediate_size=64,
        num_hidden_layers=1,
        num_attention_heads=2,
        num_key_value_heads=1,
        head_dim=64,
        sliding_window=None,
        initializer_range=0.1,
        eos_token_id=tokenizer.stop_id,
    )
    model = MistralForCausalLM(config)
    model.save_pretrained(base)
    tokenizer.tokenizer.save_pretrained(base)
    lora = LoraConfig(r=4, target_modules=["q_proj", "down_proj"], init_lora_weights=False)
    get_peft_model(model, lora).save_pretrained(adapter)
    tasks = ["code", "report"]
    AdapterCard(
        base_model=str(base), prompt_version=PROMPT_VERSION, tasks=tasks, four_bit=False
    ).save(adapter)
    return adapter
