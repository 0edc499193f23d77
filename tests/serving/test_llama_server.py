"""The demonstration model, merged and converted, behind a real llama-server."""

import json
from contextlib import closing

import pytest

from preceptor.finetune.qlora.alpaca import export_alpaca
from preceptor.finetune.qlora.config import Config
from preceptor.review import review
from preceptor.schema.adapter import SMALL_MODEL
from preceptor.schema.settings import WriterSettings
from preceptor.serialize import code_task
from preceptor.serving.engines import open_engine


def write_gguf(model, tokenizer, path):
    """A Llama-shaped model with a byte-level vocabulary, as 8-bit GGUF."""
    gguf = pytest.importorskip("gguf")
    config, file = model.config, gguf.GGUFWriter(path, "llama")
    shape = {
        "block_count": config.num_hidden_layers,
        "context_length": config.max_position_embeddings,
        "embedding_length": config.hidden_size,
        "feed_forward_length": config.intermediate_size,
        "head_count": config.num_attention_heads,
        "head_count_kv": config.num_key_value_heads,
        "layer_norm_rms_eps": config.rms_norm_eps,
        "rope_freq_base": config.rope_parameters["rope_theta"],
    }
    vocabulary, controls = tokenizer.get_vocab(), tokenizer.added_tokens_decoder
    merges = json.loads(tokenizer.backend_tokenizer.to_str())["model"]["merges"]
    words = {
        "tokenizer_model": "gpt2",
        "tokenizer_pre": "smollm",
        "token_list": sorted(vocabulary, key=vocabulary.get),
        "token_types": [3 if token in controls else 1 for token in range(len(vocabulary))],
        "token_merges": list(map(" ".join, merges)),
        "eos_token_id": tokenizer.eos_token_id,
        "add_bos_token": False,
        "chat_template": tokenizer.chat_template,
    }
    for key, value in (shape | words).items():
        getattr(file, f"add_{key}")(value)
    names, q8 = (
        gguf.TensorNameMap(gguf.MODEL_ARCH.LLAMA, shape["block_count"]),
        gguf.GGMLQuantizationType.Q8_0,
    )
    for name, parameter in model.named_parameters():
        weights, target = parameter.detach().numpy(), names.get_name(name, [".weight"])
        if "attn_q" in target or "attn_k" in target:  # llama.cpp interleaves each head's halves.
            halves = weights.reshape(-1, 2, config.head_dim // 2, config.hidden_size)
            weights = halves.swapaxes(1, 2).reshape(weights.shape)
        if weights.ndim == 1:
            file.add_tensor(target, weights)
        else:
            file.add_tensor(target, gguf.quantize(weights, q8), raw_dtype=q8)
    file.write_header_to_file()
    file.write_kv_data_to_file()
    file.write_tensors_to_file()
    file.close()


@pytest.fixture(scope="module")
def local():
    with closing(open_engine(WriterSettings(writer="transformers", model="small"))) as engine:
        yield engine


@pytest.fixture(scope="module")
def url(llama_server, local, tokenizer, serving, tmp_path_factory):
    path = tmp_path_factory.mktemp("gguf") / "small.gguf"
    write_gguf(local._model.cpu().float(), tokenizer.tokenizer, path)
    with serving(llama_server, "-m", path, "--host", "127.0.0.1", "-c", 8192, "-t", 1) as address:
        yield address


def test_it_reads_the_markers_as_transformers_does(url, local, window, finish):
    with closing(open_engine(WriterSettings(writer=url, model="small"))) as served:
        found, expected = (
            code_task.parse([window], [finish(engine, engine.score(window))])
            for engine in (served, local)
        )
    for marker in window.markers:
        ours, theirs = (codes[marker.turn][marker.question] for codes in (found, expected))
        assert ours.probabilities == pytest.approx(theirs.probabilities, abs=0.1)


def test_review_writes_a_cited_narrative_through_it(url, root, tmp_path):
    session = tmp_path / "short.csv"
    lines = (root / "examples/sessions/good_mi.csv").read_text().splitlines(keepends=True)
    session.write_text("".join(lines[:11]))
    assert not review(session, tmp_path / "out", writer=url, model="small").failures
    report = json.loads((tmp_path / "out/short.json").read_text())
    assert (report["narrative"]["writer"], report["narrative"]["fallback"]) == ("url", False)
    assert all(turn["llm_codes"] for turn in report["turns"])
    assert (report["provenance"]["model"], report["provenance"]["demonstration"]) == (
        SMALL_MODEL,
        True,
    )


def test_it_can_be_the_teacher_of_another_adapter(url, root, tmp_path):
    session = tmp_path / "short.csv"
    lines = (root / "examples/sessions/good_mi.csv").read_text().splitlines(keepends=True)
    session.write_text("".join(lines[:11]))
    [lesson] = export_alpaca([session], tmp_path / "out", Config(teacher=url)).train.exchanges
    assert lesson.origin == "teacher's reports"
    cited = [claim["on"] for claims in json.loads(lesson.output).values() for claim in claims]
    assert cited and all(label in lesson.input for label in cited)
