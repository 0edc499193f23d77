"""The docs' commands parse, their links lead somewhere, and the README's examples are true."""

import re
import shlex
from pathlib import Path

import pytest
from typer.main import get_command

from preceptor.cli.main import build_app
from preceptor.schema.settings import TriageSettings

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "examples/README.md", *sorted(ROOT.glob("docs/*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def commands(page):
    lines = "".join(blocks(page, "sh")).replace("\\\n", " ").splitlines()
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("preceptor ")]


def anchors(page):
    titles = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles}


@each_page
def test_its_commands_parse(page):
    for words in commands(page):
        command = get_command(build_app(words[0]))
        while hasattr(command, "commands"):
            command = command.commands[words.pop(0)]
        assert command.make_context("preceptor", words).params is not None


@each_page
def test_its_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


def test_every_triage_setting_is_documented():
    text = (ROOT / "docs/methods.md").read_text("utf-8")
    assert [name for name in TriageSettings.model_fields if f"`{name}`" not in text] == []


def test_the_readme_shows_what_its_review_prints_and_its_python_runs(
    preceptor, tmp_path, monkeypatch, capsys
):
    readme = ROOT / "README.md"
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)
    assert preceptor(*commands(readme)[0]).stdout == blocks(readme, "text")[0]
    exec(blocks(readme, "python")[0], {})
    assert capsys.readouterr().out.startswith("cbt_disclosure immediate")
