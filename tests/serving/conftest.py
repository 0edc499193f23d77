"""A tiny random model with an adapter, and real servers to run models on."""

import os
import shutil
import socket
import subprocess
import time
from contextlib import closing, contextmanager

import httpx
import pytest

from preceptor.schema.adapter import SMALL_MODEL, AdapterCard
from preceptor.schema.session import Turn
from preceptor.schema.settings import WriterSettings
from preceptor.serialize.code_task import CodeTask
from preceptor.serialize.tokens import PROMPT_VERSION, PromptTokenizer
from preceptor.serving.engines import open_engine

LINES = [
    ("therapist", "What brings you here today?"),
    ("client", "My wife says I drink too much, and maybe she's right."),
    ("therapist", "Part of you wonders whether she has a point."),
    ("client", "Yeah. I want to cut down."),
]


@pytest.fixture(scope="session")
def tokenizer():
    return PromptTokenizer.load(SMALL_MODEL)


@pytest.fixture(scope="session")
def window(tokenizer):
    turns = [Turn(id=n, speaker=role, role=role, text=text) for n, (role, text) in enumerate(LINES)]
    return CodeTask(tokenizer).windows(turns)[0]


@pytest.fixture(scope="session")
def tiny_adapter(tmp_path_factory, tokenizer):
    import torch
    from peft import LoraConfig, get_peft_model
    from transformers import MistralConfig, MistralForCausalLM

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


@pytest.fixture(scope="session")
def tiny_engine(tiny_adapter):
    with closing(
        open_engine(WriterSettings(writer="transformers", adapter=tiny_adapter))
    ) as engine:
        yield engine


@pytest.fixture(scope="session")
def finish():
    """The result of one request."""

    def wait(engine, future):
        while not future.done():
            engine.advance()
        return future.result()

    return wait


@pytest.fixture(scope="session")
def free_port():
    def find():
        with socket.create_server(("127.0.0.1", 0)) as listener:
            return listener.getsockname()[1]

    return find


@pytest.fixture(scope="session")
def serving(free_port, tmp_path_factory):
    """Runs a server's command on a free port, and gives its URL once it answers."""

    @contextmanager
    def serve(*command):
        port, log = free_port(), tmp_path_factory.mktemp("server") / "log"
        url, command = f"http://127.0.0.1:{port}", [*map(str, command), "--port", str(port)]
        with log.open("w") as file, subprocess.Popen(command, stdout=file, stderr=file) as process:
            try:
                while not _is_up(url):
                    assert process.poll() is None, log.read_text()[-3000:]
                    time.sleep(0.3)
                yield url
            finally:
                process.terminate()

    return serve


def _is_up(url):
    try:
        return httpx.get(f"{url}/health", trust_env=False).is_success
    except httpx.TransportError:
        return False


@pytest.fixture(scope="session")
def llama_server():
    program = os.environ.get("LLAMA_SERVER") or shutil.which("llama-server")
    if not program:
        pytest.skip("needs llama-server on PATH, or its path in LLAMA_SERVER")
    return program
