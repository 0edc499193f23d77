"""The page of emotion dynamics, drawn from its tidy tables."""

from collections.abc import Mapping, Sequence
from typing import Any

from ..report import charts
from ..report.grouping import grouped
from ..report.numbers import count, known
from ..report.results import Block, Estimate, Note, Section, Table
from .corpus import named
from .output import Rows
from .patterns import FEWEST_CLIENTS, PARTS, ROLES, VALENCE

COMPARED = {
    "client_valence": "Client's valence",
    "valence_change": "Its change",
    "profile_alignment_excess": "Profile alignment",
    "turn_alignment_excess": "Turn alignment",
    "distress_met_excess": "Distress met",
}
_PAIRS = {
    "profile_alignment": "Alignment of whole sessions (cosine)",
    "turn_alignment": "Alignment of a turn and its reply (cosine)",
    "distress_met": "Distress met with empathy (share)",
}
_SHOWN_EMOTIONS, _SHOWN_LINES, _SHOWN_TAGS = 10, 5, 12


def dynamics_sections(tables: Mapping[str, Rows]) -> list[Section]:
    measures = {row["measure"]: _estimate(row) for row in tables["measures"]}
    commonest = _commonest(tables["frequencies"], "client")
    return [
        Section("", _overview(tables["sessions"])),
        Section("How often each emotion shows", _frequencies(tables["frequencies"])),
        Section("Which emotions go together", [_correlations(tables["correlations"], commonest)]),
        Section("Within a session", _within(tables["within_sessions"], commonest, measures)),
        Section("Across sessions", _across(tables["across_sessions"], commonest)),
        Section("Client and therapist together", _together(measures, tables["sessions"])),
        *(
            Section(f"By {column}", _breakdown(tables, column, commonest))
            for column in grouped(tables["tags"], lambda row: row["column"])
        ),
    ]


def _overview(sessions: Rows) -> list[Block]:
    clients = len({row["client"] for row in sessions})
    said = [sum(row[f"{role}_sentences"] for row in sessions) for role in ROLES]
    few = Note(f"Only {count(clients, 'client')}: too few to trust the intervals.")
    return [
        f"{count(len(sessions), 'session')} of {count(clients, 'client')}, with {said[0]:,} client "
        f"and {said[1]:,} therapist sentences of three words or more. A model read the emotions "
        "from the words alone. Intervals are 95%, from resampling clients. Valence is the "
        "probability of the positive emotions less that of the negative ones.",
        *[few] * (clients < 2 * FEWEST_CLIENTS),
    ]


def _frequencies(rows: Rows) -> list[Block]:
    return [
        charts.bars(
            f"Share of the {role}'s sentences (commonest emotions, without neutral)",
            {n: _estimate(_where(rows, role=role, emotion=n)[0]) for n in _commonest(rows, role)},
        )
        for role in ROLES
    ]


def _correlations(rows: Rows, names: Sequence[str]) -> Block:
    found = {
        (r["emotion"], r["other"]): r["r"] for r in _where(rows, role="client", level="sentence")
    }
    matrix = [[found.get((one, other)) for other in names] for one in names]
    return charts.heatmap("Correlation over the clients' sentences", names, names, matrix)


def _within(rows: Rows, names: Sequence[str], measures: Mapping[str, Estimate]) -> list[Block]:
    parts = {float(part): str(part) for part in range(1, PARTS + 1)}
    change = [["The client's valence, last third less first", measures["valence_change"]]]
    return [
        *_courses(rows, "part", names, "Fifth of the session", "Mean", parts),
        Table(["", "Change"], change),
    ]


def _across(rows: Rows, names: Sequence[str]) -> list[Block]:
    if not rows:
        return ["No client has two sessions. A client_id column says which belong together."]
    sizes = {row["visit"]: row["sessions"] for row in _where(rows, role="client", emotion=VALENCE)}
    visits = {1: "1"} | {visit: f"{visit} (n={size})" for visit, size in sizes.items()}
    origin = [row | {"visit": 1, "value": 0} for row in _where(rows, visit=2)]
    return _courses(origin + rows, "visit", names, "Client's session", "Change since first", visits)


def _courses(
    rows: Rows, step: str, names: Sequence[str], x_label: str, y_label: str, ticks: Mapping
) -> list[Block]:
    def course(role: str, name: str) -> list[tuple[float, float]]:
        return [(row[step], row["value"]) for row in _where(rows, role=role, emotion=name)]

    drawn = {
        "Valence": {role: course(role, VALENCE) for role in ROLES},
        "The client's commonest emotions": {n: course("client", n) for n in names[:_SHOWN_LINES]},
    }
    return [
        charts.lines(title, series, x_label=x_label, y_label=y_label, y_range=[0], x_names=ticks)
        for title, series in drawn.items()
    ]


def _together(measures: Mapping[str, Estimate], sessions: Rows) -> list[Block]:
    distressed = count(sum(row["distressed_turns"] or 0 for row in sessions), "distressed turn")
    rows = [
        [title, *(measures[name + ending] for ending in ("", "_chance", "_excess"))]
        for name, title in _PAIRS.items()
    ]
    link = ["Distress and empathy (r within a session)", measures["distress_empathy_r"], None, None]
    return [
        Table(["", "True pairs", "Shuffled pairs", "Difference"], [*rows, link]),
        "A whole session's shuffled partners are the therapists of other clients' sessions; a "
        "turn's are the other replies in its session. Distress is met if one of the therapist's "
        "next two turns shows empathy or reflects; its baseline is the share for any client turn. "
        f"The corpus has {distressed}. "
        "Repeating a client's words also raises alignment, so it is no measure of rapport.",
    ]


def _breakdown(tables: Mapping[str, Rows], column: str, names: Sequence[str]) -> list[Block]:
    by_tag = grouped(_where(tables["measures_by_tag"], column=column), lambda row: row["tag"])
    shown = sorted(by_tag, key=lambda tag: -by_tag[tag][0]["sessions"])[:_SHOWN_TAGS]
    felt = _where(tables["frequencies_by_tag"], column=column, role="client")
    shares = {(row["tag"], row["emotion"]): row["value"] for row in felt}
    blocks: list[Block] = [
        Table(
            [column, "Sessions", *COMPARED.values()],
            [[tag, by_tag[tag][0]["sessions"], *map(_estimate, by_tag[tag])] for tag in shown],
            "The last three columns are differences from shuffled pairs.",
        ),
        charts.heatmap(
            "Share of the client's sentences",
            shown,
            names,
            [[shares[tag, name] for name in names] for tag in shown],
        ),
    ]
    if len(by_tag) > len(shown):
        blocks.append(f"These are the largest of {len(by_tag)} groups. The CSV tables have all.")
    if few := [tag for tag in shown if by_tag[tag][0]["clients"] < FEWEST_CLIENTS]:
        blocks.append(Note(f"Under {FEWEST_CLIENTS} clients, too few to compare: {named(few)}."))
    if merged := _where(tables["merged_tags"], column=column):
        spellings = [[row["spelling"], row["tag"]] for row in merged]
        blocks.append(Table(["Typed as", "Counted as"], spellings, "Merged spellings"))
    return blocks


def _commonest(frequencies: Rows, role: str) -> list[str]:
    rows = sorted(_where(frequencies, role=role), key=lambda row: -(known(row["value"]) or 0))
    return [row["emotion"] for row in rows if row["emotion"] != "neutral"][:_SHOWN_EMOTIONS]


def _where(rows: Rows, **wanted: object) -> Rows:
    return [row for row in rows if wanted.items() <= row.items()]


def _estimate(row: Mapping[str, Any]) -> Estimate:
    return Estimate(row["value"], row["low"], row["high"])
