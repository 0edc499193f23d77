"""Every export must answer as the adapter does in plain PEFT on the NF4 base."""

import shutil
from contextlib import closing

import pytest
import torch
from peft import PeftModel

from preceptor.finetune.qlora.export import export_merged, export_served
from preceptor.finetune.qlora.model import load_base, load_tokenizer
from preceptor.schema.errors import SettingsError
from preceptor.schema.session import Turn
from preceptor.schema.settings import WriterSettings
from preceptor.serialize.code_task import CodeTask
from preceptor.serving.engines import open_engine


@pytest.fixture(scope="module")
def window(tiny_mistral):
    turn = Turn(id=0, speaker="T", role="therapist", text="You sound tired of it.")
    return CodeTask(load_tokenizer(str(tiny_mistral))).windows([turn])[0]


def answer(model, window):
    marker = window.markers[0]
    # With gradients flowing, bitsandbytes keeps to its exact kernel on every CPU.
    model.enable_input_require_grads()
    logits = model(input_ids=torch.tensor([window.ids])).logits[0, marker.position]
    return logits[list(marker.label_ids)].log_softmax(0).tolist()


@pytest.fixture(scope="module")
def expected(trained, tiny_mistral, window):
    base = load_base(str(tiny_mistral), True, torch.float32, "cpu")
    untuned = answer(base, window)
    tuned = answer(PeftModel.from_pretrained(base, trained[0]), window)
    assert tuned != pytest.approx(untuned, abs=0.5)
    return tuned


@pytest.mark.parametrize(("writer", "tolerance"), [("transformers", 0.01), ("vllm", 0.2)])
def test_the_served_export_answers_alike_after_a_move(
    trained, window, expected, tmp_path, writer, tolerance
):
    pytest.importorskip(writer)
    export_served(trained[0], tmp_path / "export")
    moved = shutil.move(tmp_path / "export", tmp_path / "moved")
    assert not (moved / "run").exists()
    settings = WriterSettings(writer=writer, model=str(moved / "base"), adapter=moved)
    with closing(open_engine(settings)) as engine:
        scores = engine.score(window)
        while not scores.done():
            engine.advance()
    served = torch.tensor(scores.result()[0]).log_softmax(0).tolist()
    assert served == pytest.approx(expected, abs=tolerance)


def test_the_merged_export_answers_alike(trained, window, expected, tmp_path):
    export_merged(trained[0], tmp_path)
    merged = load_base(str(tmp_path), False, torch.float32, "cpu")
    assert answer(merged, window) == pytest.approx(expected, abs=0.03)
    with pytest.raises(SettingsError, match="not empty"):
        export_merged(trained[0], tmp_path)
