"""In real Chromium, at a phone's width, by keyboard alone."""

import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

FAULTS = """() => [
  ...(document.documentElement.scrollWidth > innerWidth ? ["wider than the screen"] : []),
  ...[...document.querySelectorAll("input:not([type=hidden], [hidden]), select, textarea")]
    .filter(field => !field.labels.length).map(field => `${field.name} has no label`),
]"""


@pytest.fixture(scope="module")
def chromium():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        pytest.skip("needs chromium on PATH")
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


class Keyboard:
    def __init__(self, chromium, url, name, password):
        self.page = chromium.new_context(viewport={"width": 360, "height": 740}).new_page()
        self.page.set_default_timeout(60_000)
        self.complaints = []  # such as a style that the content security policy refused
        self.page.on("console", lambda message: self.complaints.append(message.text))
        # Playwright starts to intercept file dialogs some time after the first listener is added.
        self.page.on("filechooser", lambda _: None)
        self.page.goto(url)
        self.type("Name", name)
        self.type("Password", password)
        self.follow("button", "Sign in")

    def reach(self, target):
        target.wait_for()
        for _ in range(200):
            if target.evaluate("element => element === document.activeElement"):
                return
            self.page.keyboard.press("Tab")
        pytest.fail(f"Tab never reaches {target}")

    def type(self, label, keys):
        self.reach(self.page.get_by_label(label).first)
        self.page.keyboard.type(keys)

    def follow(self, role, name):
        self.check()
        self.reach(self.page.get_by_role(role, name=name).first)
        with self.page.expect_navigation():
            self.page.keyboard.press("Enter")

    def check(self):
        assert self.page.evaluate(FAULTS) + self.complaints == [], self.page.url

    def sees(self, text):
        expect(self.page.get_by_text(text).first).to_be_visible()
        self.check()


def test_upload_alert_acknowledge_correct_sign_off_and_read(
    chromium, clinic, mailbox, launch, until
):
    clinic.desk(1).acknowledge()
    server, file = launch("serve", *clinic.arguments), clinic.root / "tuesday.txt"
    file.write_text(clinic.RISKY)

    tia = Keyboard(chromium, server.url, "tia", clinic.PASSWORD)
    tia.follow("link", "Upload")
    tia.reach(tia.page.get_by_label("Transcript or recording"))
    with tia.page.expect_file_chooser() as chooser:
        tia.page.keyboard.press("Space")
    chooser.value.set_files(file)
    tia.type("Client id", "c7")
    tia.type("Yes", " ")
    tia.follow("button", "Upload and review")
    tia.sees("Speak to your supervisor now")

    link = until(lambda: mailbox.messages)[0].get_content().split()[-1]
    sam = Keyboard(chromium, link, "sam", clinic.PASSWORD)
    sam.sees("Session tuesday")
    sam.follow("button", "Acknowledge")
    sam.sees("Acknowledged by sam")
    sam.follow("button", "Reveal the original lines")
    sam.sees("Rosalind")
    until(lambda: not clinic.session(3).due)
    sam.follow("link", "Session tuesday")
    sam.follow("link", "Transcript")
    sam.follow("link", "Correct or comment on turn 2")
    sam.type("This turn is", "Complex")
    sam.follow("button", "Save the code")
    sam.follow("link", "Correct or comment on turn 6")
    sam.type("For the trainee", "Stop and ask about the pills here.")
    sam.follow("button", "Add the comment")
    sam.type("How was the working alliance", "3")
    sam.type("Relevance", "5")
    sam.reach(sam.page.get_by_role("main").get_by_role("button", name="Sign off"))
    sam.follow("button", "Sign off")
    sam.sees("Supervision queue")
    assert (clinic.session(3).alliance_rating, clinic.session(3).ratings) == (3, {"relevance": 5})

    tia.follow("link", "Sessions")
    tia.sees("Feedback ready")
    tia.follow("link", "tuesday")
    tia.sees("Stop and ask about the pills here.")
    expect(tia.page.locator("#turn-2")).to_contain_text("(complex)")


def test_the_demo_is_filled_fits_a_phone_and_leaves_nothing(chromium, launch):
    demo = launch("demo", "--no-browser")
    password = re.search(r"Password: (\S+)", demo.log.read_text())[1]
    morgan = Keyboard(chromium, demo.url, "morgan", password)
    morgan.sees("cbt_disclosure")
    for path, text in {
        "/trainees": "priya",
        "/trainees/callum": "Reflections per question",
        "/sessions/1/client": "Symptoms (PHQ-8)",
        "/signed-off": "Released",
        "/rates": "18 to 29",
        "/password": "Current password",
        "/notice": "Your choice",
    }.items():
        morgan.page.goto(demo.url + path)
        morgan.sees(text)
    admin = Keyboard(chromium, demo.url, "admin", password)
    admin.follow("link", "callum")
    admin.follow("button", "Reset the password")
    admin.sees("shown only now")
    demo.terminate()
    assert demo.wait() == 0 and not list(demo.temporary.glob("preceptor*"))
