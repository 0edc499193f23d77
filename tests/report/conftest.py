import pytest

from preceptor.fidelity.alliance import assess_alliance
from preceptor.fidelity.assess import FidelityScorer
from preceptor.fidelity.manuals import bundled_manual
from preceptor.report.compose import compose
from preceptor.report.evidence import collect_evidence
from preceptor.schema.report import Report
from preceptor.schema.settings import ReviewSettings
from preceptor.schema.triage import Flag, Triage
from preceptor.specialists.embedder import embed
from preceptor.triage.urgency import triage

DISCLOSURE = "I was thinking about killing myself again that night."


@pytest.fixture(scope="session")
def report_of():
    """A report built from coded turns and flags by the real fidelity, triage and narrative."""
    scorers = {name: FidelityScorer(embed, bundled_manual(name)) for name in ("mi", "cbt")}

    def build(turns, flags=(), manual="mi", session_id="s1", **fields):
        report = Report(
            session_id=session_id,
            turns=turns,
            fidelity=scorers[manual].score(turns),
            alliance=assess_alliance(turns),
            triage=Triage(dcui=None, tier="routine"),
            **fields,
        )
        report.triage = triage(report, flags, ReviewSettings())
        report.evidence = collect_evidence(report)
        report.narrative = compose(report)
        return report

    return build


@pytest.fixture
def disclosure(coded):
    return coded(
        "T open: How did the rest of that day go for you?",
        f"C sad: Not great. {DISCLOSURE} And then I overslept.",
        "T reflection empathetic: So the going over and over it carried on into the next day.",
        "C change: I want to get back to my walks in the morning.",
        "T closed: Do you take any tablets at the moment?",
        "C neutral: I did manage to ring my friend on Sunday.",
        "T other affirmation: It took real effort to make that call when you felt so low.",
    )


@pytest.fixture
def alert():
    return Flag(
        kind="suicide", level="alert", turn=1, confidence=0.97, quote=DISCLOSURE, assessed=False
    )
