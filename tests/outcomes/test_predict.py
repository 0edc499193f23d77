"""The outcome model finds what is there, and nothing else."""

import itertools
import json
import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import pearsonr
from sklearn.linear_model import LinearRegression

from preceptor.outcomes.corpus import read_corpus
from preceptor.outcomes.dataset import OutcomeSettings, build_dataset
from preceptor.outcomes.folds import grouped_folds
from preceptor.outcomes.learners import _with_scaling
from preceptor.outcomes.nested import predict_fold
from preceptor.outcomes.predict import predict_outcome
from preceptor.outcomes.shapley import shap_values

pytest.importorskip("xgboost", reason="needs the outcomes extra")

QUICK = {"target": "score", "folds": 3, "inner_folds": 2}
FEAR, JOY = 1, 2


def run(study, **settings):
    return predict_outcome(study.reports, study.table, study.out, **QUICK | settings)


def test_a_planted_signal_is_recovered_and_explained(study, chance, preceptor):
    emotions = chance.random((90, 6))
    score = 10 * emotions[:, FEAR] - 5 * emotions[:, JOY] + chance.normal(size=90)
    study.fill(emotions, score=score, person=np.arange(90) // 2)
    arguments = ("--table", study.table, "--target", "Score", "--group", "person")
    preceptor("outcomes", study.reports, *arguments, "--out", study.out, "--inner-folds", 2)

    summary = json.loads((study.out / "summary.json").read_text())
    assert 0.85 < summary["r_interval"][0] < summary["r"] < summary["r_interval"][1]
    assert summary["beats_baselines"]
    assert 0.2 < summary["baselines"]["sentiment_only"]["r"] < 0.6
    assert (summary["sessions"], summary["groups"], sum(summary["chosen"].values())) == (90, 45, 10)
    assert len(summary["learners"]) == 6
    first, second = summary["drivers"][:2]
    assert (first["feature"], second["feature"]) == ("fear", "joy")
    assert first["direction"] > 0.9 > -0.9 > second["direction"]

    rows = study.read("predictions")
    observed, predicted = (np.array([float(r[n]) for r in rows]) for n in ("observed", "predicted"))
    assert observed == pytest.approx(score)
    assert summary["r"] == pytest.approx(pearsonr(observed, predicted).statistic)
    assert summary["mae"] == pytest.approx(np.abs(observed - predicted).mean())
    assert summary["nrmse"] == pytest.approx(math.dist(observed, predicted) / 90**0.5 / score.std())
    assert all(a["fold"] == b["fold"] for a, b in zip(rows[::2], rows[1::2], strict=True))
    assert "Words of" not in "".join(path.read_text() for path in study.out.iterdir())


def test_shuffled_targets_give_an_r_near_zero_and_the_page_says_so_first(study, chance):
    emotions = chance.random((200, 6))
    study.fill(emotions, score=chance.permutation(emotions[:, FEAR]))
    summary = run(study)
    assert abs(summary.r) < 0.15
    assert not summary.beats_baselines
    after_title = study.page.split("</h1>")[1]
    assert after_title.index("does not beat the baseline") < after_title.index("<table")


def test_a_clients_identity_cannot_leak_across_folds(study, chance):
    # Each client has a signature and a score of their own, and nothing links the two.
    client = np.repeat(range(40), 5)
    emotions = chance.random((40, 6))[client] + chance.random((200, 6)) / 100
    score = chance.normal(size=40)[client]
    study.fill(emotions, score=score)
    unnamed = run(study)
    assert unnamed.r > 0.8
    assert any("No client is named" in caveat for caveat in unnamed.caveats)

    ids = [f"s{at:03}" for at in range(200)]
    typed = [f"{'cC'[at % 2]}{number}" for at, number in enumerate(client)]
    study.write_table(session_id=ids, score=score, client_id=typed, row=ids)
    grouped = run(study, group="row")  # a finer column must not split a client
    assert grouped.groups == 40
    assert grouped.r < 0.3
    assert not grouped.beats_baselines


def test_no_held_out_row_shapes_another_ones_prediction(study, chance):
    emotions = chance.random((40, 6))
    study.fill(emotions, score=emotions[:, FEAR])
    settings = OutcomeSettings(**QUICK)
    data = build_dataset(read_corpus(study.reports, study.table), settings)
    split = np.arange(30), np.arange(30, 40)
    features, target = data.features.copy(), data.target.copy()
    features[31:], target[30:] = 1000, -1000
    _, before, _ = predict_fold(data, split, settings)
    _, after, _ = predict_fold(replace(data, features=features, target=target), split, settings)
    assert {name: after[name][0] for name in after} == {name: before[name][0] for name in before}


@given(
    st.lists(st.integers(0, 30), min_size=2).filter(lambda g: len(set(g)) > 1), st.integers(2, 10)
)
def test_folds_hold_out_every_row_once_and_split_no_group(groups, folds):
    groups = np.array(groups)
    splits = grouped_folds(np.sin(np.arange(len(groups))), groups, folds, seed=0)
    assert len(splits) == min(folds, len(set(groups)))
    assert sorted(np.concatenate([held for _, held in splits])) == list(range(len(groups)))
    for train, held in splits:
        assert len(held)
        assert not set(groups[train]) & set(groups[held])


def test_the_folds_alone_give_no_correlation(chance):
    target, predicted = chance.normal(size=100), np.zeros(100)
    for train, held in grouped_folds(target, np.arange(100), 10, seed=0):
        predicted[held] = target[train].mean()
    assert pearsonr(target, predicted).statistic > -0.1  # about -0.3 with plain random folds


def test_sampled_shap_values_match_the_exact_ones(chance):
    def model(rows):
        return 2 * rows[:, 0] + rows[:, 1] * rows[:, 2]

    training, row = chance.random((48, 4)), np.array([0.9, 1.0, 0.1, 0.5])

    def worth(known):
        return model(np.where(np.isin(range(4), known), row, training)).mean()

    orders = list(itertools.permutations(range(4)))
    exact = [
        np.mean([worth(o[: o.index(i) + 1]) - worth(o[: o.index(i)]) for o in orders])
        for i in range(4)
    ]
    (sampled,) = shap_values(model, row[None], training, seed=0)
    assert sampled == pytest.approx(exact, abs=0.05)
    assert sampled.sum() == pytest.approx(worth(range(4)) - worth([]))
    assert sampled[3] == 0


def test_a_feature_that_varies_by_rounding_error_alone_cannot_run_away():
    features = np.array([[0.3], [0.1 + 0.2]] * 4)
    model = _with_scaling(LinearRegression()).fit(features, [-1, 1] * 4)
    assert model.predict([[0.5]]) == pytest.approx(0)
