"""The 20 shortest held-out AnnoMI sessions through real vLLM, with the demonstration adapter."""

import importlib.util
import json
import sys
from contextlib import nullcontext

import jsonschema
import pytest

from preceptor.finetune.splits import Split
from preceptor.ingest.corpora import read_coded
from preceptor.report import citations
from preceptor.report.store import read_report, report_paths
from preceptor.schema.tables import write_csv
from preceptor.serving.models import SMALL_ADAPTER

pytestmark = pytest.mark.skipif(not importlib.util.find_spec("vllm"), reason="needs the vllm extra")
SESSIONS = 20


@pytest.fixture(scope="module")
def table(shared_data, tmp_path_factory):
    split, path = Split.load(SMALL_ADAPTER), tmp_path_factory.mktemp("annomi") / "sessions.csv"
    sessions = [one.session for one in read_coded(shared_data / "annomi")]
    held_out = [session for session in sessions if split.part_of(session) == "test"]
    held_out.sort(key=lambda session: sum(len(turn.text) for turn in session.turns))
    rows = [
        {"session_id": session.id, "speaker": turn.role, "text": turn.text}
        for session in held_out[:SESSIONS]
        for turn in session.turns
    ]
    write_csv(path, list(rows[0]), rows)
    return path


@pytest.mark.parametrize("way", ["in_process", "as_server"])
def test_vllm_writes_checked_reports(way, table, serving, preceptor, root, tmp_path):
    serve = [sys.executable, "-m", "preceptor.cli", "serve", "--model", "small"]
    options = ["--out", tmp_path, "--model", "small", "--manual", "mi"]
    with serving(*serve) if way == "as_server" else nullcontext("vllm") as writer:
        preceptor("review", table, *options, "--writer", writer)
    schema = json.loads((root / "docs/report.schema.json").read_text())
    fallbacks, paths = 0, list(report_paths(tmp_path))
    for path in paths:
        jsonschema.validate(json.loads(path.read_text()), schema)
        report = read_report(path)
        fallbacks += report.narrative.fallback
        assert all(turn.llm_codes for turn in report.turns)
        for section, claim in citations.claims_of(report.narrative):
            assert not (claim.evidence and citations.citation_fault(claim, section, report))
    assert len(paths) == SESSIONS
    assert fallbacks <= SESSIONS // 10
