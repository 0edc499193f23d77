import pytest
from hypothesis import given
from hypothesis import strategies as st

from preceptor.schema.session import SessionInfo
from preceptor.schema.triage import RiskReading, Terms
from preceptor.triage.dcui import background_risk, dcui, experience, severity

unit = st.floats(0, 1)


def index(r, s, e, dphi):
    weights = (0.40, 0.35, 0.25)
    return dcui(
        Terms(risk=r, severity=s, experience=e, dphi=dphi, volatility=None, weights=weights)
    )


@pytest.mark.parametrize(("dphi", "expected"), [(0.0, 0.283), (0.4, 0.3962)])
def test_the_papers_example(dphi, expected):
    assert index(0.27, 0.25, 0.65, dphi) == pytest.approx(expected)


@given(unit, unit, unit, unit, unit)
def test_it_never_falls_as_risk_severity_or_dphi_rise_or_experience_falls(r, s, e, dphi, step):
    before = index(r, s, e, dphi)
    assert 0 <= before <= 1
    assert index(r + step, s, e, dphi) >= before
    assert index(r, s + step, e, dphi) >= before
    assert index(r, s, e - step, dphi) >= before
    assert index(r, s, e, dphi + step) >= before


@pytest.mark.parametrize(
    ("scores", "expected"),
    [({"phq8": 12}, 0.5), ({"phq9": 9}, 1 / 3), ({"phq8": 0}, 0), ({}, 10 / 24)],
)
def test_severity(scores, expected):
    assert severity(SessionInfo(**scores)) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("years", "sessions", "rules", "expected"),
    [
        (None, None, "default", 0.3),
        (20, None, "default", 1.0),
        (10, 2, "default", 0.49 * 0.3 + 0.51),
        (0, 1, "default", 0.0),
        (0, 1, "paper", 0.21),
    ],
)
def test_experience(years, sessions, rules, expected):
    assert experience(years, sessions, rules) == pytest.approx(expected)


def test_risk_does_not_drift_up_with_length():
    quiet = [
        RiskReading(turn=0, span=(0, 1), alert=alert, concern=0, note=0, kinds={})
        for alert in (0.001, 0.05)
    ]
    assert background_risk(quiet * 500) == pytest.approx(background_risk(quiet))
