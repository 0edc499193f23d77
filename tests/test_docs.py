"""The docs' commands parse, and their links lead somewhere. test_offline.py runs the commands."""

import re
import shlex

import pytest
from guides.pages import PAGES, ROOT, commands, name
from typer.main import get_command

from preceptor.cli.main import build_app
from preceptor.schema.settings import TriageSettings

each_page = pytest.mark.parametrize("page", PAGES, ids=name)


def anchors(page):
    titles = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles}


@each_page
def test_its_commands_parse(page, monkeypatch):
    monkeypatch.setenv("PRECEPTOR_KEY_FILE", "key")
    for words in map(shlex.split, commands(page)):
        command = get_command(build_app(words[0]))
        while hasattr(command, "commands"):
            command = command.commands[words.pop(0)]
        assert command.make_context("preceptor", words).params is not None


@each_page
def test_no_command_is_in_a_block_that_the_tests_pass_over(page):
    fenced = re.findall(r"^```(\w*)\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)
    assert {kind for kind, text in fenced if re.search("^preceptor ", text, re.M)} <= {"sh"}


@each_page
def test_its_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


def test_every_triage_setting_is_documented():
    text = (ROOT / "docs/methods.md").read_text("utf-8")
    assert [name for name in TriageSettings.model_fields if f"`{name}`" not in text] == []
