import json
import shutil

import pytest

from preceptor.schema.adapter import AdapterCard
from preceptor.schema.errors import SettingsError, WriterError
from preceptor.schema.settings import WriterSettings
from preceptor.serving import vllm_settings
from preceptor.serving.models import Adapter, ModelChoice, choose_model
from preceptor.serving.urls import checked_url


@pytest.fixture
def adapter(tiny_adapter, tmp_path):
    return shutil.copytree(tiny_adapter, tmp_path / "adapter")


def choose(**settings):
    return choose_model(WriterSettings(**settings))


@pytest.mark.parametrize("ending", ["", "/", "/v1", "/v1/", "/v1/chat/completions"])
def test_a_url_may_end_as_people_copy_it(ending):
    assert checked_url(f" http://localhost:8000{ending}", False) == "http://localhost:8000"


@pytest.mark.parametrize(
    ("url", "allow_remote"),
    [
        ("https://llm.example", False),
        ("http://llm.example", True),
        ("http://localhost.example", False),
        ("http://key@localhost", False),
        ("http://localhost:port", False),
        ("ftp://localhost", False),
    ],
)
def test_a_url_off_this_machine_needs_the_flag_and_https(url, allow_remote):
    with pytest.raises(SettingsError):
        checked_url(url, allow_remote)
    assert checked_url("https://llm.example/v1", True) == "https://llm.example"


def test_without_a_gpu_auto_is_none_unless_a_model_is_named(adapter, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert choose() is None
    assert choose(adapter=adapter).backend == "transformers"
    assert choose(writer="none", adapter=adapter) is None


def test_an_unknown_writer_is_refused():
    with pytest.raises(SettingsError, match="must be auto, none"):
        choose(writer="localhost:8000")


def test_an_adapter_for_other_prompts_or_a_wrong_folder_is_refused(adapter, tmp_path):
    with pytest.raises(SettingsError, match="finetune qlora"):
        choose(adapter=tmp_path)
    AdapterCard.load(adapter).model_copy(update={"prompt_version": "0"}).save(adapter)
    with pytest.raises(WriterError, match="prompt version 0"):
        choose(adapter=adapter)


def test_the_digest_follows_the_weights_not_the_folder(adapter, tiny_adapter):
    before = choose(adapter=tiny_adapter).digest
    assert choose(adapter=adapter).digest == before
    with (adapter / "adapter_model.safetensors").open("ab") as weights:
        weights.write(b" ")
    assert choose(adapter=adapter).digest != before


def test_a_t4_gets_fp16_nf4_and_room_for_the_adapters_rank(adapter, monkeypatch):
    monkeypatch.setattr("torch.cuda.is_available", lambda: True)
    monkeypatch.setattr("torch.cuda.get_device_capability", lambda: (7, 5))
    AdapterCard.load(adapter).model_copy(update={"four_bit": True}).save(adapter)
    config = adapter / "adapter_config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | {"r": 48}))
    choice = ModelChoice("vllm", None, Adapter.load(adapter))
    command = " ".join(vllm_settings.server_command(choice, "127.0.0.1", 8000, []))
    for flag in ("--dtype float16", "--quantization bitsandbytes", "--max-lora-rank 64"):
        assert flag in command
    assert "--enforce-eager" not in command


def test_a_server_open_to_others_needs_a_key_and_a_certificate(adapter, monkeypatch):
    choice, tls = ModelChoice("vllm", None, Adapter.load(adapter)), ["--ssl-certfile", "c.pem"]
    monkeypatch.delenv("PRECEPTOR_API_KEY", raising=False)
    with pytest.raises(SettingsError, match="open to other machines"):
        vllm_settings.server_command(choice, "0.0.0.0", 8000, tls)
    monkeypatch.setenv("PRECEPTOR_API_KEY", "sesame")
    assert "sesame" not in str(vllm_settings.server_command(choice, "0.0.0.0", 8000, tls))
