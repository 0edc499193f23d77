"""The sessions table, coded tables and documents."""

from collections import Counter

import docx
import openpyxl
import pytest

from preceptor.ingest.corpora import read_coded
from preceptor.ingest.documents import read_document
from preceptor.ingest.sessions_table import read_sessions_table
from preceptor.ingest.tables import read_table
from preceptor.schema.errors import InputError


@pytest.fixture
def saved(tmp_path):
    def save(content):
        (tmp_path / "table.csv").write_text(content, encoding="utf-8-sig")
        return tmp_path / "table.csv"

    return save


def test_a_sessions_table_as_a_spreadsheet_saves_it(saved):
    table = read_sessions_table(
        saved(
            "Spring clinic;;;;\n\nSession ID;PHQ-8;Experience (years);Date;Site\n"
            "7;12,0;0,5;13/02/2026;North\nVisit.csv;n/a;;01/02/2026;\nextra;;;;\n;;;;\n"
        )
    )
    info = table.info("007")
    assert (info.phq8, info.experience_years, info.attributes) == (12, 0.5, {"site": "North"})
    assert (table.info("visit").phq8, table.info("visit").date) == (None, "2026-02-01")
    assert table.unmatched(["007", "visit", "other"]) == ["extra"]
    assert table.consents("other")


def test_ids_that_differ_after_a_dot_are_different_sessions(saved):
    table = read_sessions_table(saved("session_id,consent\nsam.first,yes\n"))
    assert not table.consents("sam.second")


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("b,30,", "phq8.*24"),
        ("b,4.5,", "phq8.*integer"),
        ("b,high,", "phq8 is not a number"),
        ("b,,01/02/2026", "day or month first"),
        ("b,,soon", "YYYY-MM-DD"),
        ("b,1,\nb,2,", "also on line"),
    ],
)
def test_a_bad_row_fails_only_its_session(saved, row, cause):
    table = read_sessions_table(saved(f"session_id,phq8,date\na,3,3 May 2026\n{row}\n"))
    assert (table.info("a").phq8, table.info("a").date) == (3, "2026-05-03")
    with pytest.raises(InputError, match=rf"table.csv:\d: .*{cause}"):
        table.info("b")


def test_a_faulty_row_still_names_its_people_in_one_spelling(saved):
    table = read_sessions_table(saved("session_id,therapist,phq8\na,Callum,3\nb,CALLUM,30\n"))
    assert table.people("b").therapist_id == table.info("a").therapist_id == "Callum"


def test_only_a_yes_is_consent(saved):
    rows = "a,YES\nb,no\nc,\nd,pending\ne,yes\ne,no\nf,TRUE\n"
    table = read_sessions_table(saved(f"session_id,Consent?\n{rows}"))
    assert [name for name in "abcdefg" if table.consents(name)] == ["a", "f"]


@pytest.mark.parametrize("columns", ["Consent to record", "consent,consent"])
def test_an_unclear_consent_column_is_not_passed_over(saved, columns):
    with pytest.raises(InputError, match="may record consent"):
        read_sessions_table(saved(f"session_id,{columns}\na,no\n"))


def test_a_sheet_of_notes_before_the_data_is_passed_over(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Labelled in May", "by two raters", "see the next sheet"])
    data = book.create_sheet("Data")
    data.append(["Risk", "Client"])
    data.append(["quiet", "Fine."])
    book.save(tmp_path / "labels.xlsx")
    table = read_table(tmp_path / "labels.xlsx", (), {"level": ("risk",), "client": ()})
    assert [row.cells for row in table.rows] == [{"level": "quiet", "client": "Fine."}]


def test_a_coded_table(saved):
    path = saved(
        "session_id,client_id,speaker,text,Behavior,warmth,consent\n"
        "a,c1,T,Why?,Question,High,yes\na,c1,C,Because.,,,yes\na,c1,T,So.,RES,high,yes\n"
        "b,c2,T,Hello.,other,,no\n"
    )
    [coded] = read_coded(path, {"res": "reflection"})
    assert coded.group == "c1"
    assert coded.labels == [
        {"behaviour": "question", "warmth": "High"},
        {},
        {"behaviour": "reflection", "warmth": "High"},
    ]
    with pytest.raises(InputError, match=r"table\.csv:4: the behaviour label 'RES'"):
        read_coded(path)


def test_annomi_counts_each_turn_once_whichever_file_is_read(shared_data):
    simple = read_coded(shared_data / "annomi")
    full = read_coded(shared_data / "annomi/AnnoMI-full.csv")
    assert {c.session.id: c.labels for c in simple} == {c.session.id: c.labels for c in full}
    assert sum(len(coded.labels) for coded in full) == 7748
    assert Counter(c.session.info.attributes["quality"] for c in simple) == {"high": 91, "low": 17}
    assert len({(c.group, c.fold) for c in simple}) == len({c.group for c in simple}) == 95


def test_a_word_documents_headings_and_tables(tmp_path):
    document = docx.Document()
    document.add_heading("Agenda", level=2)
    document.add_table(1, 1).cell(0, 0).text = "Agree on it."
    document.save(tmp_path / "manual.docx")
    assert read_document(tmp_path / "manual.docx") == "## Agenda\n\nAgree on it."


def test_a_pdf(tmp_path):
    from matplotlib.figure import Figure

    figure = Figure()
    figure.text(0.1, 0.5, "Agree on an agenda.")
    figure.savefig(tmp_path / "manual.pdf")
    assert read_document(tmp_path / "manual.pdf").strip() == "Agree on an agenda."


@pytest.mark.parametrize(
    "columns",
    ["PHQ-9 (item 9),PHQ-9 (total)", "PHQ-9 (Q9),PHQ-9", "PHQ-9 item 9 score,PHQ-9 total score"],
)
def test_a_bracket_that_changes_a_headings_meaning(saved, columns):
    table = read_sessions_table(saved(f"session_id,{columns},Experience (months)\na,2,14,18\n"))
    info = table.info("a")
    assert (info.phq9_item9, info.phq9, info.experience_years) == (2, 14, None)


def test_a_second_sheet_of_the_same_table_is_not_passed_over(tmp_path):
    book = openpyxl.Workbook()
    for title, row in (("May", ["a", 0]), ("June", ["b", 3])):
        book.create_sheet(title).append(["session_id", "phq9_item9"])
        book[title].append(row)
    book.save(tmp_path / "s.xlsx")
    with pytest.raises(InputError, match=r"June.*same columns.*May"):
        read_sessions_table(tmp_path / "s.xlsx")


def test_a_withdrawal_of_consent_is_not_passed_over(saved):
    assert read_sessions_table(saved("session_id,consent,Consent date\na,yes,\n")).consents("a")
    with pytest.raises(InputError, match="consent_withdrawn may record consent"):
        read_sessions_table(saved("session_id,consent,Consent date,Consent withdrawn\na,yes,,yes"))


@pytest.mark.parametrize(
    "date",
    ["4 Sept 2026", "Sept. 4th, 2026", "Friday, September 4, 2026", "Fri 4 Sep 26", "4-SEPT-26"],
)
def test_a_date_in_words(saved, date):
    table = read_sessions_table(saved(f'session_id,date\na,"{date}"\n'))
    assert table.info("a").date == "2026-09-04"
