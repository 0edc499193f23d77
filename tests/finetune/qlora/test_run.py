import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time

import pytest
import torch
from safetensors.torch import load_file, save_file

from preceptor.finetune.qlora.folder import WEIGHTS, RunFolder
from preceptor.finetune.qlora.run import dry_run, finetune_qlora
from preceptor.finetune.splits import Split
from preceptor.schema.adapter import AdapterCard
from preceptor.schema.errors import PreceptorError, SettingsError
from preceptor.schema.prompts import PROMPT_VERSION


def losses(history):
    return [log["loss"] for log in history if "loss" in log]


def saved_history(out):
    state = RunFolder(out).last_checkpoint() / "trainer_state.json"
    return json.loads(state.read_text())["log_history"]


def arguments(config, table, out):
    path = out.with_suffix(".yaml")
    path.write_text(config.model_dump_json())
    return ["-m", "preceptor.cli", "finetune", "qlora", path, "--data", table, "--out", out]


def test_it_learns_and_keeps_the_best_step(trained):
    out, outcome = trained
    assert min(outcome.best["eval_behaviour_f1"], outcome.best["eval_talk_f1"]) > 0.7
    assert losses(outcome.history)[-1] < losses(outcome.history)[0] / 4
    assert f"weights of step {outcome.best['step']}" in (out / "README.md").read_text()


def test_the_first_losses_are_pinned(trained):
    pinned = [6.7322, 6.6348, 5.8126, 5.1981]
    assert losses(trained[1].history)[:4] == pytest.approx(pinned, abs=0.02)


def test_the_folder_records_what_serving_and_eval_need(trained, tiny_mistral):
    out, _ = trained
    card, split = AdapterCard.load(out), Split.load(out)
    assert (card.base_model, card.prompt_version) == (str(tiny_mistral), PROMPT_VERSION)
    assert (card.tasks, card.questions, card.four_bit) == (["code"], ["behaviour", "talk"], True)
    assert [len(part) for part in (split.train, split.validation, split.test)] == [6, 2, 2]
    assert (out / "loss.png").read_bytes().startswith(b"\x89PNG")
    assert list(out.glob("run/tensorboard/events.*"))
    assert out.stat().st_mode & 0o077 == 0


def test_a_killed_run_resumes_to_the_same_losses_and_weights(trained, table, configure, tmp_path):
    out, config = tmp_path / "adapter", configure(max_steps=60, save_steps=10, dropout=0.1)
    with subprocess.Popen([sys.executable, *arguments(config, table, out)]) as process:
        while not RunFolder(out).last_checkpoint():
            assert process.poll() is None
            time.sleep(0.01)
        process.kill()
    assert saved_history(out)[-1]["step"] < 60
    (out / "run" / "checkpoint-50").mkdir(exist_ok=True)  # as a kill in mid-save leaves it
    outcome = finetune_qlora([table], out, config, resume=True)
    assert losses(outcome.history) == pytest.approx(losses(trained[1].history), abs=1e-5)
    torch.testing.assert_close(load_file(out / WEIGHTS), load_file(trained[0] / WEIGHTS))


def test_max_hours_leaves_an_adapter_and_text_stays_only_until_the_end(
    table, configure, tmp_path, monkeypatch
):
    def holding_text():
        files = (file for file in tmp_path.rglob("*") if file.is_file())
        return [file.name for file in files if b"zebras" in file.read_bytes()]

    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr("datasets.config.HF_DATASETS_CACHE", tmp_path / "cache")
    out = tmp_path / "adapter"
    assert finetune_qlora([table], out, configure(max_steps=3, max_hours=1e-9)).step == 1
    assert (out / WEIGHTS).exists() and holding_text() == ["material.json"]
    assert finetune_qlora([table], out, configure(max_steps=3), resume=True).step == 3
    assert holding_text() == [] and not (tmp_path / "cache").exists()


def test_a_run_is_never_overwritten_or_resumed_with_other_settings(trained, table, configure):
    with pytest.raises(SettingsError, match="Add --resume"):
        finetune_qlora([table], trained[0], configure())
    with pytest.raises(SettingsError, match=r"changed: rank\."):
        finetune_qlora([table], trained[0], configure(rank=8, dropout=0.1), resume=True)


@pytest.mark.parametrize("steps", [2, 50])
def test_a_loss_that_stays_non_finite_stops_the_run(
    table, configure, tiny_mistral, tmp_path, steps
):
    base = shutil.copytree(tiny_mistral, tmp_path / "base")
    weights = load_file(base / "model.safetensors")
    weights["model.norm.weight"] *= 1e5
    save_file(weights, base / "model.safetensors", {"format": "pt"})
    config = configure(model=str(base), precision="float16", max_steps=steps)
    with pytest.raises(PreceptorError, match=f"step {min(steps, 5)}: float16 overflowed"):
        finetune_qlora([table], tmp_path / "adapter", config)
    assert not (tmp_path / "adapter" / WEIGHTS).exists()


def test_two_processes_train_as_one_that_accumulates(table, configure, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    launch = f"--multi_gpu --num_processes 2 --main_process_ip 127.0.0.1 --main_process_port {port}"
    command = [sys.executable, "-m", "accelerate.commands.launch", *launch.split()]
    command += arguments(configure(max_steps=4), table, tmp_path / "two")
    only_cpus = {"CUDA_VISIBLE_DEVICES": "", "GLOO_SOCKET_IFNAME": "lo"}
    subprocess.run(command, check=True, env=os.environ | only_cpus)
    one = finetune_qlora([table], tmp_path / "one", configure(max_steps=4, accumulate=2))
    two = saved_history(tmp_path / "two")
    assert losses(two) == pytest.approx(losses(one.history), abs=1e-3)
    assert two[-1]["eval_loss"] == pytest.approx(one.best["eval_loss"], abs=1e-3)


def test_a_dry_run_counts_what_a_run_would_take(table, configure):
    plan = dry_run([table], configure(epochs=2, batch_size=1))
    [share] = plan.shares
    assert (share.origin, share.examples, share.targets) == ("coded sessions", 6, 6 * 7)
    assert (plan.steps, plan.tokens, plan.advice) == (12, 2 * share.tokens, None)
