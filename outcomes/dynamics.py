"""The Python form of `preceptor dynamics`."""

import re
from collections.abc import Sequence
from pathlib import Path

from .clients import group_sessions, visit_numbers
from .corpus import Corpus, named, read_corpus
from .dyads import MEASURES, estimate, session_rows
from .dynamics_page import COMPARED, dynamics_sections
from .output import Rows, check_out, write_study
from .patterns import ROLES, Patterns
from .speech import mean
from .tags import tag_cells

Tables = dict[str, Rows]


def describe_dynamics(
    reports: Path,
    out: Path,
    sessions: Path | None = None,
    by: Sequence[str] = (),
    *,
    merge_typos: bool = True,
) -> tuple[Tables, list[str]]:
    """Write the page and its tables. Returns the tables by file name, and the caveats."""
    check_out(reports, out)
    corpus = read_corpus(reports, sessions)
    columns = list(dict.fromkeys(map(corpus.column, by)))
    _name_gaps(corpus)
    groups = group_sessions(corpus)
    patterns = Patterns(corpus, groups, visit_numbers(corpus, groups))
    rows = session_rows(patterns)
    tables: Tables = {
        "sessions": rows,
        "measures": [{"measure": name, **estimate(rows, name)._asdict()} for name in MEASURES],
        "emotions": patterns.by_session(),
        "frequencies": patterns.frequencies(),
        "correlations": patterns.correlations(),
        "within_sessions": patterns.within_sessions(),
        "trajectories": patterns.trajectories(),
        "across_sessions": patterns.across_sessions(),
        **{name: [] for name in ("tags", "merged_tags", "measures_by_tag", "frequencies_by_tag")},
    }
    for column in columns:
        for name, more in _break_down(patterns, rows, column, merge_typos).items():
            tables[name] += [{"column": column, **row} for row in more]
    write_study(out, corpus, "Emotion dynamics", dynamics_sections(tables), tables)
    return tables, corpus.caveats


def _name_gaps(corpus: Corpus) -> None:
    listed = corpus.listed
    if unlisted := [one.id for one in corpus.sessions if listed and one.id not in listed]:
        corpus.notices.append(f"Studied, but not in the table: {named(unlisted)}.")
    if silent := [one.id for one in corpus.sessions if not len(one.therapist)]:
        corpus.notices.append(f"No therapist's sentence to study: {named(silent)}.")


def _break_down(patterns: Patterns, sessions: Rows, column: str, merge_typos: bool) -> Tables:
    corpus = patterns.corpus
    is_id = re.search(r"(?:^|_)(?:id|name)$", column)  # Martin and Martina are two people
    cells = [corpus.cell(session, column) for session in corpus.sessions]
    tagged, merged = tag_cells(cells, typos=merge_typos and not is_id, thirds=not is_id)
    members: dict[str, list[int]] = {}
    for at, tags in enumerate(tagged):
        for tag in tags:
            members.setdefault(tag, []).append(at)
    shares = {role: patterns.shares(role) for role in ROLES}
    return {
        "tags": [
            {"tag": tag, "session_id": corpus.sessions[at].id}
            for tag, own in members.items()
            for at in own
        ],
        "merged_tags": [{"spelling": spelling, "tag": tag} for spelling, tag in merged.items()],
        "measures_by_tag": [
            {
                "tag": tag,
                "sessions": len(own),
                "clients": len(set(patterns.groups[own])),
                "measure": name,
                **estimate([sessions[at] for at in own], name)._asdict(),
            }
            for tag, own in members.items()
            for name in COMPARED
        ],
        "frequencies_by_tag": [
            {"tag": tag, "role": role, "emotion": name, "value": share}
            for tag, own in members.items()
            for role in ROLES
            for name, share in zip(corpus.emotions, mean(shares[role][own]).tolist(), strict=True)
        ],
    }
