"""The pages of the manual, and what they tell a user to type."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
README = ROOT / "README.md"
PAGES = [README, ROOT / "examples/README.md", *sorted(ROOT.glob("docs/*.md"))]


def name(page):
    return str(page.relative_to(ROOT))


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def commands(page):
    """Without `preceptor`: those of the shell blocks, then those that open a row of a table."""
    lines = "".join(blocks(page, "sh")).replace("\\\n", " ")
    typed = re.findall(r"^preceptor ([^#\n]*)", lines, re.M)
    typed += re.findall(r"^\| `preceptor ([^`]*--out [^`]*)`", page.read_text("utf-8"), re.M)
    return [" ".join(command.split()) for command in typed]
