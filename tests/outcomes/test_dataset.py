"""From reports and a table to a dataset, with nothing dropped in silence."""

import numpy as np
import pytest

from preceptor.outcomes.corpus import read_corpus
from preceptor.outcomes.dataset import OutcomeSettings, build_dataset
from preceptor.outcomes.output import check_out
from preceptor.schema.errors import InputError, SettingsError
from preceptor.schema.report import Provenance
from preceptor.schema.session import Features, Sentence, SessionInfo


def load(study, target="score", **settings):
    corpus = read_corpus(study.reports, study.table)
    return corpus, build_dataset(corpus, OutcomeSettings(target=target, **settings))


@pytest.fixture
def eight(study, chance):
    study.fill(chance.random((8, 6)), score=range(8))
    return study


def test_features_are_means_over_the_clients_sentences_of_three_words(eight):
    report = eight.add("s000", [{"fear": 0.2}, {"fear": 0.6}], [{"fear": 1.0}])
    short = report.turns[0].sentences[0].model_copy(update={"text": "Oh no."})
    report.turns[0].sentences += [short, Sentence(text="No emotions were read here.")]
    eight.save(report)
    _, data = load(eight)
    assert data.features[0, data.names.index("fear")] == pytest.approx(0.4)


def test_everything_that_is_left_out_is_named(eight):
    one = [{"joy": 0.5}]
    for name in ("unlisted", "blank", "coded", "refused", "twice"):
        eight.add(name, one)
    eight.add("twice", one, stem="twice-2")
    eight.add("broken", one, failure="No speakers.")
    eight.add("silent", [], one)
    (eight.reports / "notes.json").write_text("{}")
    extra = {"blank": "NA", "coded": -99, "refused": 1, "twice": 1, "broken": 1, "silent": 1}
    scores = {f"s{at:03}": at for at in range(8)} | extra | {"absent": 1}
    consent = ["no" if name == "refused" else "yes" for name in scores]
    eight.write_table(session_id=scores, score=scores.values(), consent=consent)
    corpus, data = load(eight, missing=[-99])
    assert len(data.ids) == 8
    assert corpus.left_out == {
        "its review failed": ["broken"],
        "not a report that this version can read": ["notes.json"],
        "no consent in the table": ["refused", "unlisted"],
        "several reports have this id": ["twice", "twice"],
        "in the table but without a report": ["absent"],
        "no client sentence of 3 words": ["silent"],
        "no value for score": ["blank", "coded"],
    }
    assert any("Only 8 clients" in caveat for caveat in corpus.caveats)


def test_a_target_can_be_a_change_in_the_mean_of_items(eight):
    ids = [f"s{at:03}" for at in range(8)]
    items = {f"Q{item}": [item + at for at in range(8)] for item in range(1, 6)}
    items["Q5"][1] = items["Q5"][2] = items["Q4"][2] = ""
    eight.write_table(session_id=ids, before=[1] * 8, **items)
    corpus, data = load(eight, "q*", minus="before")
    assert data.target.tolist() == [2, 2.5, 5, 6, 7, 8, 9]
    assert corpus.left_out == {"no value for q* minus before": ["s002"]}


def test_headings_that_differ_only_in_brackets_are_told_apart(eight):
    columns = {"PHQ (pre)": range(8), "PHQ (post)": range(0, 16, 2)}
    eight.write_table(session_id=[f"s{at:03}" for at in range(8)], **columns)
    assert load(eight, "phq(post)", minus="PHQ (pre)")[1].target.tolist() == list(range(8))
    with pytest.raises(InputError, match=r"any of the columns PHQ \(pre\), PHQ \(post\)"):
        load(eight, "PHQ")


def test_an_undeclared_code_for_no_answer_is_named(eight):
    eight.fill(np.eye(6)[np.arange(20) % 6], score=[*range(19), -99])
    assert any("far from all the others: s019." in caveat for caveat in load(eight)[0].caveats)
    assert not any("far from" in caveat for caveat in load(eight, missing=[-99])[0].caveats)


def test_a_session_that_other_specialists_coded_is_named(eight):
    eight.add("s001", [{"joy": 0.5}], provenance=Provenance(specialists={"multilingual": "a1"}))
    eight.add("s002", [{"joy": 0.5}], provenance=Provenance(specialists={"risk": "b2"}))
    assert any("pass for an effect: s001. " in caveat for caveat in load(eight)[0].caveats)


def test_a_table_from_a_german_spreadsheet_reads_the_same(eight):
    rows = "".join(f"S{at:03}.txt;{at},5\r\n" for at in range(8))
    eight.table.write_text(f"Session ID;Score (0-10)\r\n{rows}", encoding="utf-8-sig")
    assert load(eight)[1].target.tolist() == [at + 0.5 for at in range(8)]


@pytest.mark.parametrize("cells", [("1.333", "2.667"), ("1,333", "2"), ("1,333", "250", "0,5")])
def test_three_decimals_are_decimals_where_the_column_shows_it(eight, cells):
    eight.write_table(session_id=[f"s{at:03}" for at in range(8)], score=(cells * 4)[:8])
    assert load(eight)[1].target[0] == 1.333


def test_the_reports_own_client_ids_group_sessions(eight):
    for name in ("s000", "s001"):
        eight.add(name, [{"joy": 0.5}], session=SessionInfo(client_id="c1"))
    _, data = load(eight)
    assert (data.groups[0], len(set(data.groups))) == (data.groups[1], 7)


def test_a_missing_stream_is_never_zero(eight):
    eight.add("s000", [{"joy": 0.5}], features=Features(f0_mean_hz=180))
    corpus, data = load(eight, features=["voice"])
    assert data.names == ["f0_mean_hz"]
    assert data.features[0, 0] == 180
    assert np.isnan(data.features[1:]).all()
    assert any("median: s001" in caveat for caveat in corpus.caveats)
    with pytest.raises(InputError, match="No report has face features"):
        load(eight, features=["face"])


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ({"rating": range(8)}, "no column 'score'. It has: session_id, rating"),
        ({"score": [*range(7), "high"]}, r"t.csv:9: score is not a number"),
        ({"score": [980, *["1,200"] * 7]}, "t.csv:3: 1,200 under score could be thousands"),
        ({"score": [980, *["1.200"] * 7]}, "t.csv:3: 1.200 under score could be thousands"),
        ({"score": [3] * 8}, "the same in every session"),
        ({"score": range(8), "client": "aabbccdd"}, "too few clients or groups.*: 4"),
        ({"score": range(8), "session_id": ["s000"] * 8}, "also on line 2, with another score"),
        ({"score": range(8), "session_id": "abcdefgh"}, "without a report: a, b.*not in the table"),
    ],
)
def test_a_bad_table_is_explained(eight, columns, cause):
    eight.write_table(**{"session_id": [f"s{at:03}" for at in range(8)]} | columns)
    with pytest.raises(InputError, match=cause):
        load(eight)


def test_measures_on_different_scales_are_not_mixed(eight):
    for name, scale in (("s000", "intensity"), ("s001", "probability")):
        eight.add(name, [{"joy": 0.5}], features=Features(au04=0.5), face_scale=scale)
    with pytest.raises(InputError, match="different scales"):
        load(eight, features=["face"])
    eight.add("s007", [{"trust": 0.5}])
    with pytest.raises(InputError, match="another emotion model coded s007"):
        load(eight)


def test_a_study_never_replaces_a_queue(study):
    with pytest.raises(SettingsError, match="holds reports"):
        check_out(study.reports, study.reports)
