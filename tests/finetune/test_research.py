"""The papers' specialists: label-query attention, the NRC's emotions, and other languages."""

import json

import pytest
import torch

from preceptor.finetune.specialist.label_query import LabelQueryHead
from preceptor.finetune.specialist.lexicon import emotions_in, lexicon_labelled, read_lexicon
from preceptor.finetune.specialist.multilingual import multilingual
from preceptor.finetune.specialist.nrc import xed
from preceptor.finetune.specialist.train import finetune_specialist
from preceptor.outcomes.dynamics import describe_dynamics
from preceptor.report.store import read_report
from preceptor.schema.errors import InputError
from preceptor.schema.text import unpunctuated
from preceptor.specialists.encoder import BUNDLED_ENCODER

# Model-written, in the lexicon's format.
LEXICON = """Terms of use: see the authors' page.

cry\tsadness\t1
cry\tjoy\t0
cry\tnegative\t1
hope\tanticipation\t1
hop\tjoy\t1
sob\tsadness\t1
war\tfear\t1
wares\tfear\t0
"""
GERMAN = """Therapeut: Wie ist es Ihnen seit unserem letzten Gespräch ergangen?
Klient: Ich habe schlecht geschlafen und bin die ganze Woche sehr traurig gewesen.
Therapeut: Das klingt nach einer schweren Zeit, und Sie sind trotzdem gekommen.
Klient: Ja, ich habe Angst, dass es mit der Arbeit nicht mehr besser wird.
"""


@pytest.fixture
def lexicon(tmp_path):
    (tmp_path / "nrc.txt").write_text(LEXICON)
    return tmp_path / "nrc.txt"


def test_label_queries_ignore_tokens_out_of_focus():
    torch.manual_seed(0)
    head, states = LabelQueryHead(16, 3).eval(), torch.randn(2, 6, 16)
    focus = torch.tensor([0.0, 1, 1, 1, 0, 0]).expand(2, 6)
    assert torch.allclose(head(states, focus), head(states[:, 1:4], torch.ones(2, 3)), atol=1e-5)


def test_each_label_has_a_query_of_its_own():
    torch.manual_seed(0)
    head = LabelQueryHead(16, 3).eval()
    head(torch.randn(1, 6, 16), torch.ones(1, 6))[0, 1].backward()
    assert head.embeddings.grad.any(dim=1).tolist() == [False, True, False]


@pytest.mark.parametrize(
    ("text", "emotions"),
    [
        ("She cried.", ("sadness",)),
        ("Sobbing, but hoping.", ("anticipation", "sadness")),
        ("He sells wares.", ()),
    ],
)
def test_a_sentence_has_the_emotions_of_its_words(lexicon, text, emotions):
    assert emotions_in(text, read_lexicon(lexicon)) == emotions


def test_a_lexicon_that_a_spreadsheet_saved_reads_the_same(lexicon):
    clean = read_lexicon(lexicon)
    lexicon.write_text(LEXICON.replace("\t", ";"), encoding="utf-16", newline="\r\n")
    assert read_lexicon(lexicon) == clean
    lexicon.write_text("word,score\ncry,-2\n")
    with pytest.raises(InputError, match="word-level file"):
        read_lexicon(lexicon)


def test_lexicon_labelling_honours_consent_hides_names_and_splits_by_client(lexicon, tmp_path):
    rows = [
        f"{at},c{at // 2},{'no' if at < 2 else 'yes'},client,My son Peter cried {at // 2} x {at}"
        for at in range(12)
    ]
    table = tmp_path / "turns.csv"
    table.write_text("\n".join(["session_id,client_id,consent,speaker,text", *rows]))
    data = lexicon_labelled(table, lexicon)
    parts = [data.examples, data.validation, *data.tests.values()]
    clients = [{example.passage.text.split()[-3] for example in part} for part in parts]
    assert all(clients)
    assert sorted(client for part in clients for client in part) == list("12345")
    assert all("Peter" not in example.passage.text for part in parts for example in part)
    assert data.examples[0].labels == {"emotions": ("sadness",)}


def test_no_xed_line_is_on_both_sides_of_the_split(shared_data):
    data = xed(shared_data)
    (test,) = data.tests.values()
    assert len(data.examples) + len(data.validation) + len(test) == 17_528
    trained = {unpunctuated(example.passage.text) for example in data.examples}
    assert not trained & {unpunctuated(example.passage.text) for example in test}
    assert len(list(multilingual(shared_data).tests.values())[1]) == 5_500


def test_another_language_can_be_studied_and_says_that_risk_was_not_screened(tmp_path, preceptor):
    comments = "So glad today.\t0\ta\nI feel awful.\t1\tb\n" * 8
    files = {
        **{f"goemotions/{part}.tsv": comments for part in ("train", "dev", "test")},
        "goemotions/emotions.txt": "joy\ngrief\n",
        "goemotions/ekman_mapping.json": json.dumps(
            {"joy": ["joy"], "sadness": ["grief", "sadness"]}
        ),
        "xed/de-projections.tsv": "Wie schön!\t5\nSo traurig.\t6, 4\n",
        "xed/en-annotated.tsv": "How nice !\t5\nSo sad .\t6, 4\n",
        "sitzung.txt": GERMAN,
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
    model, out = tmp_path / "model", tmp_path / "reports"
    # The recipe's own encoder is a download of 470 MB.
    options = {"encoder": BUNDLED_ENCODER, "architecture": "label-query", "learning_rate": 0.01}
    card = finetune_specialist(tmp_path, model, "multilingual", **options)
    assert card.scores["GoEmotions test (people's labels)"]["ekman: macro-F1"] == 1

    review = ("review", tmp_path / "sitzung.txt", "--out", out, "--writer", "none")
    assert "another language" in preceptor(*review, status=1).stderr
    preceptor(*review, "--specialist", model)
    report = read_report(out / "sitzung.json")
    assert (report.language, report.failure, report.triage.screened) == ("de", None, False)
    assert report.status != "routine"
    assert "not screened" in (out / "sitzung.html").read_text(encoding="utf-8")
    tables, caveats = describe_dynamics(out, tmp_path / "dynamics")
    assert {row["emotion"] for row in tables["frequencies"]} == {"joy", "grief"}
    assert "Not screened for risk: sitzung." in caveats
