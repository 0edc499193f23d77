"""The report and the queue in real Chromium."""

import io
import shutil

import pypdf
import pytest
from playwright.sync_api import sync_playwright

from preceptor.report.queue import QueueEntry, write_queue
from preceptor.report.store import write_report
from preceptor.schema.session import SessionInfo

UNBROKEN = "w" * 90


@pytest.fixture
def page():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        pytest.skip("needs chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program).new_page()


def test_the_pages_fit_a_phone_fetch_nothing_and_print_what_is_folded(
    page, report_of, disclosure, alert, coded, tmp_path
):
    (long,) = coded(f"T other affirmation: It took real effort to say {UNBROKEN}.")
    turns = [*disclosure, long.model_copy(update={"id": len(disclosure)})]
    info = SessionInfo(therapist_id=UNBROKEN, client_id=UNBROKEN)
    report = report_of(turns, [alert], session_id=UNBROKEN, session=info)
    write_report(tmp_path, report)
    write_queue(tmp_path, [QueueEntry.of(report)])
    complaints, fetched = [], []
    page.on("console", lambda message: complaints.append(message.text))
    page.on("request", lambda request: fetched.append(request.url))
    page.set_viewport_size({"width": 360, "height": 740})

    page.goto((tmp_path / "index.html").as_uri())
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.locator(".queue a").click()
    page.get_by_role("heading", name="Immediate").wait_for()
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert (complaints, len(fetched)) == ([], 2)

    first, *others = (one.extract_text() for one in pypdf.PdfReader(io.BytesIO(page.pdf())).pages)
    assert "killing myself" in " ".join(first.split())
    assert "(alpha)" in "".join(others)
