"""Mistral's architecture and chat format at a tiny size, and a small coded table."""

import csv
import json

import pytest

from preceptor.finetune.qlora.config import Config
from preceptor.finetune.specialist.written import read_written
from preceptor.schema.prompts import LABELS

# As in Mistral v0.3, the system message joins the user's only if that is the last message.
TEMPLATE = (
    "{{ bos_token }}{% for message in messages[1:] %}{% if message.role == 'user' %}[INST] "
    "{% if loop.last %}{{ messages[0].content }}\n\n{% endif %}{{ message.content }}[/INST]"
    "{% else %} {{ message.content }}{{ eos_token }}{% endif %}{% endfor %}"
)
TURNS = [
    ("therapist", "What would you like to change?", "question", ""),
    ("client", "I want to stop drinking.", "", "change"),
    ("therapist", "You sound tired of it.", "reflection", ""),
    ("client", "But I need it to sleep.", "", "sustain"),
    ("therapist", "Alcohol is known to disturb sleep.", "input", ""),
    ("client", "I work on weekdays.", "", "neutral"),
    ("therapist", "Thanks for coming.", "other", ""),
]


def _tokenizer():
    from tokenizers import SentencePieceBPETokenizer
    from transformers import PreTrainedTokenizerFast

    labels = " ".join(label for labels in LABELS.values() for label in labels)
    texts = [row["text"] for row in read_written("client_sentences.tsv")]
    pieces = SentencePieceBPETokenizer()
    pieces.train_from_iterator(
        [*texts, *[labels] * 200],
        vocab_size=512,
        special_tokens=["<unk>", "<s>", "</s>", "[INST]", "[/INST]"],
        initial_alphabet=[*map(chr, range(33, 127)), "\n"],
        show_progress=False,
    )
    return PreTrainedTokenizerFast(
        tokenizer_object=pieces._tokenizer,
        bos_token="<s>",
        eos_token="</s>",
        unk_token="<unk>",
        chat_template=TEMPLATE,
    )


@pytest.fixture(scope="session")
def tiny_mistral(tmp_path_factory):
    import torch
    from transformers import MistralConfig, MistralForCausalLM

    folder = tmp_path_factory.mktemp("mistral")
    _tokenizer().save_pretrained(folder)
    torch.manual_seed(0)
    shape = MistralConfig(
        vocab_size=512,
        hidden_size=128,
        intermediate_size=256,
        num_hidden_layers=2,
        num_attention_heads=2,
        num_key_value_heads=1,
        sliding_window=None,
        initializer_range=0.05,
    )
    MistralForCausalLM(shape).bfloat16().save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def configure(tiny_mistral):
    """People's labels alone, so that no specialist is loaded unless a test asks for one."""
    quick = {
        "model": str(tiny_mistral),
        "precision": "float32",
        "rank": 4,
        "learning_rate": 5e-3,
        "batch_tokens": 256,
        "accumulate": 1,
        "written": False,
        "weak_labels": False,
        "composed_reports": 0,
    }
    return lambda **settings: Config(**quick | settings)


@pytest.fixture(scope="session")
def table(tmp_path_factory):
    """Ten sessions of five clients."""
    path = tmp_path_factory.mktemp("data") / "coded.csv"
    with path.open("w", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(["session_id", "client_id", "speaker", "text", "behaviour", "talk"])
        for session in range(10):
            greeting = ("client", f"My sister Margaret saw {session} zebras.", "", "")
            turns = [greeting, *TURNS[session % 7 :], *TURNS[: session % 7]]
            rows.writerows([f"s{session}", f"c{session // 2}", *turn] for turn in turns)
    return path


@pytest.fixture
def alpaca(tmp_path):
    def write(*records, name="records.jsonl"):
        path = tmp_path / name
        path.write_text("".join(json.dumps(record) + "\n" for record in records))
        return path

    return write


@pytest.fixture(scope="session")
def trained(table, configure, tmp_path_factory):
    """The folder and the outcome of an unbroken run."""
    from preceptor.finetune.qlora.run import finetune_qlora

    out = tmp_path_factory.mktemp("trained") / "adapter"
    return out, finetune_qlora([table], out, configure(max_steps=60, save_steps=10, dropout=0.1))
