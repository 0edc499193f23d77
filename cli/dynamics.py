"""`preceptor dynamics`"""

import sys
from pathlib import Path
from typing import Annotated

from typer import Option

from .options import Reports


def command(
    reports: Reports,
    out: Annotated[
        Path | None, Option(help="The folder to write to; by default, REPORTS/dynamics.")
    ] = None,
    sessions: Annotated[
        Path | None,
        Option("--sessions", "--table", help="A table with session_id and what is known of each."),
    ] = None,
    by: Annotated[list[str] | None, Option(help="A column to break the results down by.")] = None,
    merge_typos: Annotated[
        bool, Option(help="Count tags that are one slip of the keys apart as one.")
    ] = True,
) -> None:
    """Describe the client's and the therapist's emotions, within and across sessions."""
    from ..outcomes.dynamics import describe_dynamics
    from ..outcomes.output import PAGE

    out = out or reports / "dynamics"
    tables, caveats = describe_dynamics(reports, out, sessions, by or (), merge_typos=merge_typos)
    for caveat in caveats:
        print(caveat, file=sys.stderr)
    for row in tables["merged_tags"]:
        print(f"{row['column']}: {row['spelling']!r} is counted as {row['tag']!r}")
    print(f"Page ({len(tables['sessions'])} sessions): {out / PAGE}")
