"""One session's rows as a transcript, with whatever else the table holds."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from ...schema.labels import Role
from ...schema.text import words
from ..deidentify.vocabulary import RISK
from ..labels import is_anonymous, stated_role
from ..sessions_table import info_in_turns
from ..speech import Transcript, Utterance
from ..tables import Row, Table
from . import daic, typed
from .remarks import Numbered, keep_disclosures, keep_heading, may_disclose
from .speakers import choose_speakers, cut_line
from .table import TURN_COLUMNS, has_labels_in_text, parse_rows

_LOST = "#NAME?"


def parse_table(table: Table, stem: str = "") -> Transcript:
    table = replace(table, rows=list(map(_with_slipped_speech, table.rows)))
    transcript = parse_rows(table)
    if has_labels_in_text(table):
        transcript = _by_labels(transcript)
    transcript.info = info_in_turns(table)
    if daic.is_woz(table):
        daic.tidy_woz(transcript, stem)
    elif daic.is_extended(table, stem):
        daic.tidy_extended(transcript)
    if lost := [str(each.line) for each in transcript.utterances if each.text == _LOST]:
        transcript.notices.append(
            f"A spreadsheet has replaced the words with {_LOST} on line {', '.join(lost[:10])}. "
            "They were not screened: look them up in the original."
        )
    above = [(line, " ".join(filter(None, cells))) for line, cells in table.above]
    notes = [line for line in above if may_disclose(line[1])]
    notes += [
        note for note in _notes(table.rows) if note[1].count(" ") > 3 or may_disclose(note[1])
    ]
    keep_disclosures(transcript, notes, "Titles and other columns were")
    return transcript


def parse_word_table(table: Table, paragraphs: Sequence[Numbered]) -> Transcript:
    """People go on typing turns under the table when it runs out of rows."""
    transcript = parse_table(table)
    top = table.rows[0].line if table.rows else 0
    known = {each.speaker for each in transcript.utterances}
    # Above the table, a label that comes once is a cast list, and one that comes again is speech.
    above = [(at, cut_line(text).label) for at, text in paragraphs if at < top]
    typed_above = [(at, label) for at, label in above if label and label in known]
    if len({label for _, label in typed_above}) < len(typed_above):
        top = typed_above[0][0]
    below = [(at, text) for at, whole in paragraphs if at >= top for text in whole.split("\n")]
    lines = [cut_line(text) for _, text in below]
    labelled = [line for line in lines if line.label]
    # A lone name under a table is a signature or a heading, unless it also speaks in it.
    counts = Counter(line.label for line in labelled)
    speakers = {
        label: name
        for label, name in choose_speakers(labelled).items()
        if counts[label] > 1 or is_anonymous(label)
    } | {
        label: label for label in counts if label in known or stated_role(label) is not Role.UNKNOWN
    }
    notes, turn = [], None
    for (number, text), line in zip(below, lines, strict=True):
        if line.label in speakers:
            turn = Utterance(speakers[line.label], line.speech, line=number)
            transcript.utterances.append(turn)
        elif turn:
            turn.text += f" {text}"
        else:
            notes.append((number, text))
    transcript.utterances.sort(key=lambda each: each.line or 0)
    keep_heading(transcript, [paragraph for paragraph in paragraphs if paragraph[0] < top])
    keep_disclosures(transcript, notes, "Paragraphs outside the table were")
    return transcript


def _with_slipped_speech(row: Row) -> Row:
    """A speaker with no text, and a sentence in the very next cell, was typed a column over."""
    if row["text"] or not (row["speaker"] or row["role"]) or "text" not in row.cells:
        return row
    columns = list(row.cells)
    for column in columns[columns.index("text") + 1 :][:1]:
        if column not in TURN_COLUMNS and row[column].count(" ") > 1:
            return Row(row.line, row.cells | {"text": row[column], column: ""})
    return row


def _notes(rows: Sequence[Row]) -> list[Numbered]:
    """Cells beside the speech. Of a column that is filled throughout, only what adds a risk."""
    columns = {column for row in rows for column in row.cells} - TURN_COLUMNS.keys()
    sparse = [c for c in sorted(columns) if sum(bool(row[c]) for row in rows) <= 0.8 * len(rows)]
    varied = [c for c in sorted(columns) if len({row[c] for row in rows}) > 1]  # unlike a topic

    def is_note(row: Row, column: str) -> bool:
        if not row["text"] or (column in sparse and " " in row[column]):
            return bool(row[column])
        risks = RISK.intersection(words(row[column])) if column in varied else None
        return bool(risks and risks.difference(words(row["text"])))

    return [(row.line, row[column]) for row in rows for column in row.cells if is_note(row, column)]


def _by_labels(cells: Transcript) -> Transcript:
    lines = [(each.line or 0, text) for each in cells.utterances for text in each.text.split("\n")]
    transcript = typed.parse_lines(lines)
    times = {each.line: each for each in cells.utterances}
    for utterance in transcript.utterances:
        if (cell := times.pop(utterance.line, None)) and utterance.start is None:
            utterance.start, utterance.end = cell.start, cell.end
    transcript.notices += cells.notices
    return transcript
