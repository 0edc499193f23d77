import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics as reference
from sklearn.calibration import calibration_curve

from preceptor.eval import metrics
from preceptor.eval.intervals import bootstrap, bootstrap_totals, exact_binomial

LABELS = list("abcd")
PAIRS = st.lists(st.tuples(st.sampled_from(LABELS), st.sampled_from(LABELS)), min_size=1)


@pytest.mark.filterwarnings("ignore")
@given(PAIRS)
def test_agreement_matches_scikit_learn(pairs):
    truth, predicted = map(list, zip(*pairs, strict=True))
    matrix = metrics.confusion(truth, predicted, LABELS)
    expected = reference.precision_recall_fscore_support(
        truth, predicted, labels=LABELS, zero_division=np.nan
    )
    np.testing.assert_allclose(metrics.class_scores(matrix), expected[:3])
    np.testing.assert_allclose(
        [metrics.accuracy(matrix), metrics.macro_f1(matrix), metrics.kappa(matrix)],
        [
            reference.accuracy_score(truth, predicted),
            reference.f1_score(truth, predicted, labels=sorted(set(truth)), average="macro"),
            reference.cohen_kappa_score(truth, predicted),
        ],
        atol=1e-12,
    )


def test_calibration_error_weighs_each_bin_by_its_size():
    # Three at 0.95, two right: a gap of 0.2833. One at 0.55, right: a gap of 0.45.
    error = metrics.calibration_error([0.95, 0.95, 0.95, 0.55], [True, True, False, True])
    assert error == pytest.approx(0.75 * 0.28333 + 0.25 * 0.45, abs=1e-5)


def test_reliability_matches_scikit_learn():
    confidence, luck = np.random.default_rng(1).random((2, 300))
    claimed, came_true, _ = zip(*metrics.reliability(confidence, luck < confidence), strict=True)
    expected = calibration_curve(luck < confidence, confidence, n_bins=10, strategy="uniform")
    np.testing.assert_allclose([came_true, claimed], expected)


def test_bootstrap_matches_scipy():
    values = np.random.default_rng(2).normal(size=80)
    expected = stats.bootstrap([values], np.mean, method="percentile", rng=3).confidence_interval
    assert bootstrap(np.mean, values)[1:] == pytest.approx(tuple(expected), abs=0.02)


def test_repeating_a_groups_rows_does_not_narrow_its_interval():
    values = np.random.default_rng(4).normal(size=12)
    repeated = bootstrap(np.mean, values.repeat(30), groups=np.arange(12).repeat(30).tolist())
    assert repeated == pytest.approx(bootstrap(np.mean, values))


def test_resampling_totals_equals_resampling_rows():
    truth, predicted = np.random.default_rng(5).choice(LABELS, (2, 8, 10))
    tallies = np.stack(
        [metrics.confusion(*group, LABELS) for group in zip(truth, predicted, strict=True)]
    )
    by_rows = bootstrap(
        lambda *labels: metrics.macro_f1(metrics.confusion(*labels, LABELS)),
        truth.ravel(),
        predicted.ravel(),
        groups=np.arange(8).repeat(10).tolist(),
    )
    assert bootstrap_totals(metrics.macro_f1, tallies) == pytest.approx(by_rows)


def test_one_group_has_a_value_but_no_interval():
    assert bootstrap(np.mean, [1, 2, 6], groups="aaa") == (3, None, None)


def test_exact_interval_is_the_one_published_for_19_of_20():
    assert exact_binomial(19, 20) == pytest.approx((0.95, 0.751, 0.999), abs=5e-4)
    assert exact_binomial(0, 0).value is None
