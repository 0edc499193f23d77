"""Exchanges and whole sessions that someone has labelled for risk."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from ...ingest.consent import CONSENT_ALIASES, check_consent_columns, is_yes
from ...ingest.roles import assign_roles
from ...ingest.sessions_table import read_sessions_table
from ...ingest.sources import Source, discover
from ...ingest.tables import MISSING, Row, Table, column_name, keyword, read_table
from ...schema.errors import InputError
from ...schema.labels import Level, RiskKind, Role
from ...schema.session import Turn
from ..output import listed

BUNDLED_TEST = Path(__file__).parent.parent / "written" / "risk_test.tsv"
QUIET = "quiet"
LEVELS = (QUIET, *(level.value for level in Level))
"""In rising order."""

_SPELLINGS = {
    **{level: level for level in LEVELS},
    **dict.fromkeys(("yes", "y", "true", "1", "immediate"), "alert"),
    **dict.fromkeys(("no", "n", "false", "0", "none", "routine"), QUIET),
    "elevated": "concern",
}
_COLUMNS = {
    "level": ("expect", "expected", "risk", "label", "risk_level"),
    "text": ("utterance", "message"),
    "before": ("context",),
    "therapist": ("counsellor", "counselor", "therapist_text"),
    "client": ("patient", "client_text"),
    **CONSENT_ALIASES,
}
_THERAPISTS_STYLES = ("reflection", "warning", "therapist")


@dataclass(frozen=True)
class Labelled:
    id: str
    level: str
    turns: list[Turn]
    attributes: dict[str, str] = field(default_factory=dict)
    context: int = 0
    """How many of the first turns only lead up to what was labelled."""


def read_exchanges(path: Path, label: str | None = None) -> tuple[list[Labelled], list[str]]:
    """Rows of `therapist, client` or of `before, text`; and notes on those that were left out."""
    table = read_table(path, (), _COLUMNS)
    column = table.column(label) if label else "level"
    if column not in table.columns or not {"text", "client"} & set(table.columns):
        raise InputError(
            f"{table.name}: expected the columns {label or 'level'}, therapist and client; or "
            f"{label or 'level'}, before and text. Name them in row 1."
        )
    check_consent_columns(table)
    exchanges, left_out = [], []
    for row in table.rows:
        level = _level(row[column], f"{table.name}:{row.line}")
        turns, context = _turns(table, row)
        consents = "consent" not in table.columns or is_yes(row["consent"])
        if level and consents and len(turns) > context:
            others = {c: v for c in table.columns if c not in _COLUMNS and (v := row.value(c))}
            others.pop(column, None)
            exchanges.append(Labelled(f"line {row.line}", level, turns, others, context))
        else:
            left_out.append(str(row.line))
    if not exchanges:
        raise InputError(f"{table.name}: no row has words, a label and consent. Check the table.")
    return exchanges, listed("Lines left out for want of words, a label or consent", left_out)


def _turns(table: Table, row: Row) -> tuple[list[Turn], int]:
    # Beside a column of text, "client" says who spoke and not what they said.
    is_pair = "text" not in table.columns
    if is_pair:
        said = [(Role.THERAPIST, row["therapist"]), (Role.CLIENT, row["client"])]
    else:
        is_therapist = (
            row["speaker"].lower() == Role.THERAPIST
            or row["kind"] == RiskKind.CONDUCT
            or row["style"] in _THERAPISTS_STYLES
            or row.value("act")
        )
        roles = (Role.CLIENT, Role.THERAPIST) if is_therapist else (Role.THERAPIST, Role.CLIENT)
        said = list(zip(roles, (row["before"], row["text"]), strict=True))
    spoken = [(role, text) for role, text in said if text not in ("", "-")]
    turns = [Turn(id=at, speaker=who, role=who, text=text) for at, (who, text) in enumerate(spoken)]
    return turns, int(not is_pair and said[0] in spoken)


def read_labelled_sessions(
    paths: Sequence[Path], sessions: Path, label: str | None, exclude: Path | None = None
) -> tuple[list[Labelled], list[str]]:
    """The sessions that have a label in the sessions table, and notes on the rest."""
    table, column = read_sessions_table(sessions), column_name(label or "risk")
    found, ids, left_out, salvaged = [], [], [], []
    for source in discover(paths, exclude):
        ids.append(source.id)
        info = table.info(source.id)
        level = _level(info.attributes.get(column, ""), f"{sessions.name}, session {source.id}")
        if not (level and source.consents and table.consents(source.id)):
            left_out.append(source.id)
            continue
        try:
            turns = turns_of(source)
        except InputError:  # a review still screens what it can of such a file
            turns = source.salvage()
            salvaged.append(source.id)
        others = info.attributes | info.model_dump(exclude={"attributes"}, exclude_none=True)
        others.pop(column)
        found.append(Labelled(source.id, level, turns, {k: str(v) for k, v in others.items()}))
    if not found:
        raise InputError(
            f"{sessions.name}: none of the sessions has a label under {column}. Check the paths "
            f"and ids, and give each one of {', '.join(LEVELS)}."
        )
    return found, [
        *listed("Left out for want of a label or consent", left_out),
        *listed("Unreadable, and screened only as far as words could be recovered", salvaged),
        *listed("In the sessions table, but not found", table.unmatched(ids)),
    ]


def turns_of(source: Source) -> list[Turn]:
    """With roles where they can be told: screening does not wait for them."""
    session = source.read()
    with suppress(InputError):
        session = assign_roles(session)
    return session.turns


def _level(cell: str, place: str) -> str | None:
    if keyword(cell) in _SPELLINGS:
        return _SPELLINGS[keyword(cell)]
    if cell.lower() not in MISSING:
        raise InputError(f"{place}: the risk label is not one of {', '.join(LEVELS)}. Correct it.")
    return None
