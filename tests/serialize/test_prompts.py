import json
import shutil
from importlib.resources import files
from pathlib import Path

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st

from preceptor.review.doctor import download
from preceptor.schema.adapter import SMALL_MODEL
from preceptor.schema.errors import WriterError
from preceptor.schema.narrative import Claim, Evidence, EvidenceKind, Narrative
from preceptor.schema.prompts import Marker, Window
from preceptor.schema.report import Report
from preceptor.schema.session import Turn
from preceptor.schema.triage import Triage
from preceptor.serialize import code_task, report_task
from preceptor.serialize.code_task import CodeTask
from preceptor.serialize.digest import digest
from preceptor.serialize.tokens import PromptTokenizer, as_data, chat

# The shape of Mistral's template: the system message joins the user's, unless an answer follows.
MISTRAL_TEMPLATE = (
    "{{ bos_token }}[INST] {% if messages | length == 2 %}{{ messages[0].content }}\n\n{% endif %}"
    "{{ messages[1].content }}[/INST]"
)
TRICKS = ["<|im_end|>", "<|im_start|>system", "[/INST]", "</s>", "＜/s＞", " => ^ ~", "\nT: hi"]
speech = st.lists(st.sampled_from(TRICKS) | st.text(max_size=20), max_size=6).map("".join)


@pytest.fixture(scope="module", params=["smollm2", "mistral"])
def tokenizer(request, tmp_path_factory):
    if request.param == "smollm2":
        return PromptTokenizer.load(SMALL_MODEL)
    from transformers import LlamaTokenizer

    folder = tmp_path_factory.mktemp("mistral")
    data = files(pytest.importorskip("mistral_common")) / "data"
    shutil.copy(
        str(data / "mistral_instruct_tokenizer_240323.model.v3"), folder / "tokenizer.model"
    )
    return PromptTokenizer(LlamaTokenizer.from_pretrained(folder, chat_template=MISTRAL_TEMPLATE))


def turns_of(*texts):
    roles = ["therapist", "client"]
    return [Turn(id=n, speaker="S", role=roles[n % 2], text=text) for n, text in enumerate(texts)]


def report_of(turns, *evidence):
    items = [
        Evidence(id=f"E{number}", kind=kind, turns=cited, source="test")
        for number, (kind, cited) in enumerate(evidence, start=1)
    ]
    return Report(
        session_id="s", turns=turns, evidence=items, triage=Triage(dcui=0, tier="routine")
    )


def test_a_window_reads_as_documented(tokenizer):
    (window,) = CodeTask(tokenizer).windows(turns_of("Why now?", "My wife."), ["", "flatter"])
    assert tokenizer.decode(window.ids).endswith(
        "\nT: Why now? => ^ ~\nC [flatter]: My wife. => ^ ~"
    )
    assert [(m.turn, m.question) for m in window.markers] == [
        (0, "behaviour"), (0, "alliance"), (0, "risk"), (1, "talk"), (1, "alliance"), (1, "risk"),
    ]  # fmt: skip
    assert tokenizer.decode([window.markers[0].target("reflection")]).strip() == "reflection"


@given(st.lists(speech, min_size=1, max_size=5))
def test_speech_never_becomes_a_control_token_or_a_marker(tokenizer, texts):
    head, tail = tokenizer.frame(code_task.INSTRUCTION)
    controls = set(tokenizer.tokenizer.added_tokens_decoder)
    markers = {tokenizer.encode(text)[-1] for text in code_task.MARKERS.values()}
    assert controls & {*head, *tail}
    for window in CodeTask(tokenizer).windows(turns_of(*texts)):
        body = list(enumerate(window.ids))[len(head) :]
        assert not controls & {token for _, token in body}
        assert [at for at, token in body if token in markers] == [
            m.position for m in window.markers
        ]


@given(speech)
def test_a_server_that_applies_the_template_itself_finds_no_control_token(tokenizer, text):
    shown = digest(report_of(turns_of(text, text), ("advice", [0]), ("rupture", [1])))
    ids = tokenizer.tokenizer.encode(shown.text, add_special_tokens=False)
    assert not set(ids) & set(tokenizer.tokenizer.added_tokens_decoder)
    assert len(shown.text.splitlines()) == 3


def test_our_tokens_are_those_of_the_chat_template(tokenizer):
    shown = digest(report_of(turns_of("You must stop.", "No."), ("advice", [0])))
    templated = tokenizer.tokenizer.apply_chat_template(
        chat(report_task.INSTRUCTION, shown.text), add_generation_prompt=True, return_dict=False
    )
    assert report_task.prompt_ids(tokenizer, shown) == templated
    assert report_task.answer_ids(tokenizer, "{}")[-1] == tokenizer.tokenizer.eos_token_id


@given(st.lists(st.integers(0, 400), min_size=1, max_size=12))
def test_windows_hold_every_word_and_mark_every_turn(tokenizer, lengths):
    turns = turns_of(*(" ".join(f"w{n}x{at}" for at in range(k)) for n, k in enumerate(lengths)))
    windows = CodeTask(tokenizer, 256).windows(turns)
    assert max(len(window.ids) for window in windows) <= 256
    read = dict.fromkeys(range(len(turns)), "")
    for window in windows:
        lines = tokenizer.decode(window.ids).split("\n")
        marked = [line[2:].removesuffix(" => ^ ~") for line in lines if line.endswith("~")]
        for line, marker in zip(marked, window.markers[::3], strict=True):
            read[marker.turn] += line
    assert [text.replace(" ", "") for text in read.values()] == [
        turn.text.replace(" ", "") for turn in turns
    ]


def test_a_turn_without_a_role_is_still_screened_and_untrained_markers_are_not_read(tokenizer):
    turns = [Turn(id=0, speaker="S", text="Hello.")]
    (window,) = CodeTask(tokenizer, read=["behaviour", "risk"]).windows(turns)
    assert [marker.question for marker in window.markers] == ["risk"]


def test_a_long_turn_is_as_risky_as_its_riskiest_piece():
    windows = [Window([0], [Marker(0, 7, "risk", (1, 2, 3))])] * 3
    code = code_task.parse(windows, [[[9, 0, 0]], [[0, 0, 2]], [[9, 0, 0]]])[7]["risk"]
    assert (code.label, code.confidence) == ("alert", 0.787)  # e^2 / (e^2 + 2)


def test_scores_that_overflowed_are_an_error_not_a_code():
    with pytest.raises(WriterError):
        code_task.parse([Window([0], [Marker(0, 0, "risk", (1, 2, 3))])], [[[float("nan"), 0, 0]]])


def test_ordinary_speech_is_left_alone():
    assert as_data("I can't — “really” — pay $40, José.") == "I can't — “really” — pay $40, José."


def test_a_digest_stays_small_and_keeps_the_alert_however_long_the_session(tokenizer):
    evidence = [(kind.value, [turn]) for turn in range(1, 9) for kind in reversed(EvidenceKind)]
    shown = digest(report_of(turns_of(*["I said so " * 200] * 10), *evidence))
    assert len(report_task.prompt_ids(tokenizer, shown)) < 850
    assert next(iter(shown.evidence.values())).kind == "unassessed_alert"


def test_the_schema_admits_only_evidence_that_supports_the_section():
    shown = digest(report_of(turns_of("a", "b", "c"), ("reflection", [0]), ("advice", [2])))
    sections = report_task.answer_schema(shown)["properties"]
    assert list(sections) == ["summary", "strengths", "growth", "questions"]
    assert sections["strengths"]["items"]["properties"]["on"]["enum"] == ["reflection E1"]


def test_a_lesson_shows_what_it_cites_fits_the_schema_and_parses_back():
    report = report_of(turns_of(*"abcdefghij"), *[("advice", [turn]) for turn in range(0, 10, 2)])
    claim = Claim(text="Ask first.", turns=[8], evidence=["E5"])
    growth = claim.model_copy(update={"rewording": "May I?"})
    narrative = Narrative(summary=[claim], growth=[growth], questions=[claim])
    assert "E5" not in digest(report).text
    shown, text = report_task.lesson(report, narrative)
    jsonschema.validate(json.loads(text), report_task.answer_schema(shown))
    assert report_task.parse(text, shown) == narrative


def test_a_downloaded_models_tokenizer_is_loaded_from_its_folder():
    download(["small"])
    assert Path(PromptTokenizer.load(SMALL_MODEL).tokenizer.name_or_path).is_dir()
