"""Reading a clinic's own manual, and matching its elements."""

import docx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from preceptor.fidelity.assess import FidelityScorer
from preceptor.fidelity.manuals import BUNDLED, bundled_manual, parse_manual, recognised
from preceptor.review.manuals import read_manual
from preceptor.schema.errors import InputError
from preceptor.schema.labels import TASK_LABELS, Skill
from preceptor.specialists.embedder import embed

PARTS = {
    "Agree an agenda": "Decide with the client what the session will cover.",
    "Nicotine replacement": "Explain how to use nicotine patches and gum when quitting smoking.",
    "Sleep diary": "Ask the client to record their bedtimes and night waking.",
}


def written(template, separator="\n"):
    items = enumerate(PARTS.items(), start=1)
    return separator.join(template.format(at=at, name=k, body=v) for at, (k, v) in items)


@pytest.mark.parametrize(
    "text",
    [
        "# Manual\n## Introduction\nHello.\n"
        + written("## {name}\n{body}")
        + "\n## References\nA.",
        "\ufeff" + written("# {at}. **{name}** #\r\n\r\n{body}\r\n### Tip\r\nBe brief.", "\r\n"),
        written("Module {at}: {name}") + "\n" + written("Module {at}: {name}\n{body}\nStep 1: Go"),
        "# Checklist\n" + written("{at}. {name}. {body}\n   - be brief"),
        written("- {name}: {body}"),
        written("{name}\n{body}", "\n\n"),
        written("{name} - {body}"),
    ],
    ids=["headings", "windows", "chapters", "numbers", "bullets", "paragraphs", "lines"],
)
def test_every_layout_gives_the_same_elements(text):
    elements = parse_manual("ours.md", text).elements
    assert [element.name for element in elements] == list(PARTS)
    assert all(PARTS[element.name] in element.description for element in elements)


@given(st.text(st.sampled_from("#-*1.: \n\tab"), max_size=60))
def test_any_text_gives_named_elements_or_a_one_line_error(text):
    try:
        elements = parse_manual("ours.md", text).elements
    except InputError as error:
        assert str(error).startswith("ours.md: ")
    else:
        assert all(element.name for element in elements)


def test_a_real_manual_without_headings_is_read_by_its_modules(shared_data):
    manual = read_manual(str(shared_data / "manuals" / "va_brief_cbt.md"))
    names = [element.name for element in manual.elements]
    assert len(names) == 12
    assert names[4:6] == ["Agenda Setting", "Homework"]


@pytest.mark.parametrize("style", ["Heading 2", "List Number", "List Bullet"])
def test_a_word_document_gives_the_same_elements(tmp_path, style):
    document = docx.Document()
    document.add_heading("Our manual", 1)
    for name, body in PARTS.items():
        if style.startswith("Heading"):
            document.add_paragraph(name, style)
            document.add_paragraph(body)
        else:
            document.add_paragraph(f"{name}: {body}", style)
    document.save(tmp_path / "ours.docx")
    elements = read_manual(str(tmp_path / "ours.docx")).elements
    assert [element.name for element in elements] == list(PARTS)


def test_headings_without_markup_are_found_in_text_that_a_pdf_has_wrapped():
    body = "{body} Take your time over this, and check that\nthe client has understood it."
    text = "Our clinic's manual\n" + written("{name}\n" + body)
    assert [element.name for element in parse_manual("ours", text).elements] == list(PARTS)


@pytest.mark.parametrize(
    ("line", "skills"),
    [
        ("Go over the activity diary: see what was tried.", ["homework_review"]),
        ("Homework: agree a task.", ["homework_set"]),
        ("Wrap up: summarise the session.", ["summary"]),
        ("Use the readiness ruler: ask for a number.", ["evocation"]),
        ("Give personal feedback: share the test results.", []),
    ],
)
def test_an_element_borrows_the_skills_of_the_technique_that_it_names(line, skills):
    (element,) = parse_manual("ours", line).elements
    assert recognised(element).shown_by == skills


@pytest.mark.parametrize("name", BUNDLED)
def test_bundled_elements_name_labels_that_exist(name):
    labels = {*Skill, *TASK_LABELS["behaviour"], *TASK_LABELS["question"]}
    for element in bundled_manual(name).elements:
        assert element.shown_by
        assert labels.issuperset(element.shown_by)


@pytest.fixture
def session(coded):
    return coded(
        "T open agenda: What would you like to get to first this afternoon?",
        "C neutral: " + "The cigarettes have been on my mind all week. " * 25,
        "T input: The patch gives you steady nicotine, and the gum helps you not to smoke.",
        "T reflection summary: So, to pull all of that together, you are ready to try.",
    )


def test_own_elements_are_matched_by_borrowed_skills_and_by_meaning(session):
    manual = parse_manual("ours.md", written("# {name}\n{body}"))
    fidelity = FidelityScorer(embed, manual).score(session)
    assert [element.turns for element in fidelity.elements] == [[0], [2], []]
    assert (fidelity.basis, fidelity.score, fidelity.band) == ("coverage", 0.667, "partial")


def test_a_manual_on_another_subject_covers_nothing_even_with_familiar_headings(session):
    text = (
        "# Planning\nMeasure the wall and order the bricks, sand and cement.\n"
        "# Mortar\nMix one part of cement with four of sand.\n"
        "# Summary\nA level first course makes a straight wall."
    )
    assert FidelityScorer(embed, parse_manual("walls.md", text)).score(session).coverage == 0
