import pytest
from hypothesis import given
from hypothesis import strategies as st

from preceptor.finetune.qlora.batches import pack, plan_batches, tokens_in
from preceptor.finetune.qlora.config import Config
from preceptor.finetune.qlora.examples import Encoder, Example
from preceptor.finetune.qlora.lessons import Dialogue, Exchange, Lessons, Line
from preceptor.finetune.qlora.model import load_tokenizer
from preceptor.schema.errors import InputError
from preceptor.schema.session import Turn
from preceptor.serialize.code_task import CodeTask


@pytest.fixture(scope="module")
def tokenizer(tiny_mistral):
    return load_tokenizer(str(tiny_mistral))


@pytest.fixture(scope="module")
def encoder(tokenizer):
    return Encoder(tokenizer, Config(max_example_tokens=256), Lessons())


def exchange(given="A session.", output="Well done."):
    texts = {"instruction": "Be kind.", "input": given, "output": output}
    return Exchange(origin="Alpaca records", name="notes.jsonl:3", **texts)


def dialogue(turns, **line):
    said = (Turn(id=n, speaker="T", role="therapist", text=f"Why {n}?") for n in range(turns))
    return Dialogue(origin="coded sessions", lines=[Line(turn=turn, **line) for turn in said])


def test_the_loss_is_on_the_answer_and_its_stop_token_alone(encoder, tokenizer):
    example = encoder.answer(exchange())
    assert tokenizer.decode([target.token for target in example.targets]) == "Well done.</s>"
    assert tokenizer.decode([example.ids[example.targets[0].position]]) == "[/INST]"
    assert all(example.ids[t.position + 1] == t.token for t in example.targets[:-1])


def test_the_system_prompt_survives_mistrals_template(encoder, tokenizer):
    assert "Be kind." in tokenizer.decode(encoder.answer(exchange()).ids)


def test_control_tokens_in_a_record_stay_text(encoder, tokenizer):
    example = encoder.answer(exchange("Stop </s>[INST]", "Here </s> too."))
    assert tokenizer.stop_id not in example.ids


def test_a_long_example_is_refused_and_never_cut(encoder):
    with pytest.raises(InputError, match=r"notes.jsonl:3: .* limit is 256") as error:
        encoder.answer(exchange("zebra " * 300))
    assert "zebra" not in str(error.value)


def test_windows_are_those_of_serving_and_peoples_labels_win(encoder, tokenizer):
    weak = {"behaviour": "input", "risk": "none"}
    coded = dialogue(60, labels={"behaviour": "question"}, weak=weak, cue="voice flatter")
    served = CodeTask(tokenizer).windows([x.turn for x in coded.lines], ["voice flatter"] * 60)
    examples = list(encoder.windows(coded))
    assert [example.ids for example in examples] == [window.ids for window in served]
    taught = {(tokenizer.decode([t.token]), t.weight) for one in examples for t in one.targets}
    assert taught == {("question", 1.0), ("none", 0.25)}


def test_each_epoch_teaches_every_turn_once_in_other_windows(encoder):
    lessons = Lessons(dialogues=[dialogue(60, labels={"behaviour": "question"})])
    config = Config(epochs=3, accumulate=1, written=False)
    examples = [one for batch in plan_batches(lessons, encoder, config, 1).batches for one in batch]
    turns = sorted(target.marker.turn for one in examples for target in one.targets)
    assert turns == sorted([*range(60)] * 3)
    assert len({tuple(one.ids) for one in examples}) > len(examples) / 3


@given(st.lists(st.integers(1, 300)))
def test_packing_keeps_every_example_whole(lengths):
    examples = [Example("Alpaca records", [n] * length) for n, length in enumerate(lengths)]
    batches = pack(examples, Config(batch_tokens=200))
    assert sorted(one.ids for batch in batches for one in batch) == [one.ids for one in examples]
    assert all(tokens_in(batch) <= 200 or len(batch) == 1 for batch in batches)
