"""The local engines, against plain PEFT. The tests of vLLM run wherever it is installed."""

import importlib.util
import json
import sys
from concurrent.futures import Future
from contextlib import closing

import jsonschema
import pytest

from preceptor.schema.adapter import AdapterCard
from preceptor.schema.errors import WriterError
from preceptor.schema.prompts import Prompt
from preceptor.schema.settings import WriterSettings
from preceptor.serialize import code_task
from preceptor.serialize.tokens import chat
from preceptor.serving.engines import open_engine

SCHEMA = {
    "type": "object",
    "properties": {"on": {"enum": ["advice E1"]}, "text": {"type": "string", "maxLength": 20}},
    "required": ["on", "text"],
    "additionalProperties": False,
}
needs_vllm = pytest.mark.skipif(not importlib.util.find_spec("vllm"), reason="needs the vllm extra")


@pytest.fixture(
    scope="module",
    params=[
        "transformers",
        pytest.param("vllm", marks=needs_vllm),
        pytest.param("preceptor serve", marks=needs_vllm),
    ],
)
def engine(request, tiny_adapter, serving):
    if request.param != "preceptor serve":
        with closing(
            open_engine(WriterSettings(writer=request.param, adapter=tiny_adapter))
        ) as one:
            yield one
        return
    command = [sys.executable, "-m", "preceptor.cli", "serve", "--adapter", tiny_adapter]
    # No --adapter here: the client finds the one that the server was given.
    with serving(*command) as url, closing(open_engine(WriterSettings(writer=url))) as one:
        yield one


@pytest.fixture(scope="module")
def expected(tiny_adapter, window):
    """Each marker's probabilities from its own prompt, cut off at that marker."""
    import torch
    from peft import PeftModel
    from transformers import AutoModelForCausalLM

    base = AutoModelForCausalLM.from_pretrained(AdapterCard.load(tiny_adapter).base_model)
    model = PeftModel.from_pretrained(base, tiny_adapter)
    return [
        model(input_ids=torch.tensor([window.ids[: marker.position + 1]]))
        .logits[0, -1, list(marker.label_ids)]
        .softmax(-1)
        .tolist()
        for marker in window.markers
    ]


def prompt(tokenizer, text, *limits):
    return Prompt(chat("Write.", text), tokenizer.prompt("Write.", text), SCHEMA, *limits)


def assert_codes_match(window, scores, expected):
    codes = code_task.parse([window], [scores])
    for marker, probabilities in zip(window.markers, expected, strict=True):
        found = list(codes[marker.turn][marker.question].probabilities.values())
        assert found == pytest.approx(probabilities, abs=0.01)


def test_one_pass_reads_each_marker_as_the_adapter_would(engine, window, expected, finish):
    assert engine.choice.adapter
    assert_codes_match(window, finish(engine, engine.score(window)), expected)


def test_a_server_read_marker_by_marker_gives_the_same(engine, window, expected, finish):
    if engine.choice.backend != "url":
        pytest.skip("only a server can be read this way")
    assert engine._scorer == engine._score_in_one_pass
    future = engine._start(engine._score_each_marker, window)
    assert_codes_match(window, finish(engine, future), expected)


@pytest.mark.parametrize("temperature", [0, 0.5])
def test_even_a_random_model_answers_within_the_schema(engine, tokenizer, finish, temperature):
    prompts = [prompt(tokenizer, text, 120, temperature) for text in ("a", "b c d e f")]
    for future in [engine.write(each) for each in prompts]:
        answer = finish(engine, future)
        assert not answer.cut_off
        jsonschema.validate(json.loads(answer.text, strict=False), SCHEMA)


def test_an_answer_that_runs_out_of_tokens_says_so(engine, tokenizer, finish):
    assert finish(engine, engine.write(prompt(tokenizer, "a", 3))).cut_off


def test_jobs_are_drawn_lazily_and_finish_in_order(tiny_engine, window):
    started = []

    def job(number):
        started.append(number)
        yield [tiny_engine.score(window) for _ in range(number % 3)]
        return number

    for number, result in enumerate(tiny_engine.run(map(job, range(30)))):
        assert result == number
        assert len(started) <= number + tiny_engine.capacity
    assert len(started) == 30


def test_a_model_that_runs_out_of_memory_fails_its_requests_and_the_run(tiny_adapter, window):
    def out_of_memory(**_):
        raise RuntimeError("what the client said")

    def job():
        futures: list[Future] = [engine.score(window)]
        yield futures
        return futures[0].exception()

    engine = open_engine(WriterSettings(writer="transformers", adapter=tiny_adapter))
    engine._model.forward = out_of_memory
    results = []
    with pytest.raises(WriterError, match=r"^The model stopped with RuntimeError\.$"):
        results.extend(engine.run(job() for _ in range(100)))
    assert results == [engine.fault] * engine.capacity


def test_a_model_that_is_absent_is_an_error(tmp_path):
    with pytest.raises(WriterError, match="could not be loaded"):
        open_engine(WriterSettings(writer="transformers", model=str(tmp_path)))


@pytest.mark.parametrize("writer", ["transformers", pytest.param("vllm", marks=needs_vllm)])
def test_an_adapter_trained_on_nf4_is_served_on_nf4(tiny_adapter, tmp_path, window, finish, writer):
    import shutil

    import torch
    from peft import PeftModel
    from transformers import AutoModelForCausalLM, BitsAndBytesConfig

    shutil.copytree(tiny_adapter, tmp_path, dirs_exist_ok=True)
    card = AdapterCard.load(tmp_path).model_copy(update={"four_bit": True})
    card.save(tmp_path)
    nf4 = BitsAndBytesConfig(
        load_in_4bit=True, bnb_4bit_quant_type="nf4", bnb_4bit_use_double_quant=True
    )
    base = AutoModelForCausalLM.from_pretrained(card.base_model, quantization_config=nf4)
    ids = torch.tensor([window.ids], device=base.device)
    logits = PeftModel.from_pretrained(base, tmp_path).train()(input_ids=ids).logits[0]
    trained = [logits[m.position, list(m.label_ids)].softmax(-1).tolist() for m in window.markers]
    with closing(open_engine(WriterSettings(writer=writer, adapter=tmp_path))) as engine:
        assert_codes_match(window, finish(engine, engine.score(window)), trained)
