"""A session in about 700 tokens: its weightiest evidence, with the words behind each piece.

Tier: routine. Fidelity to mi: close.
reflection E3 #8: You're torn about it.
advice E9 #14: You need to stop. {after: I only drink at weekends.}
"""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

from ..schema.labels import Role
from ..schema.narrative import OPEN_SECTIONS, Evidence, EvidenceKind, Section
from ..schema.report import Report
from .tokens import as_data

# How many pieces each section brings. "summary" stands for those that support no other section.
_QUOTAS: dict[Section, int] = {"risk": 3, "growth": 3, "strengths": 3, "alliance": 1, "summary": 2}
_FIRST = (
    EvidenceKind.UNASSESSED_ALERT,
    EvidenceKind.ALERT,
    EvidenceKind.CONDUCT,
    EvidenceKind.CONCERN,
    EvidenceKind.CONFRONTATION,
    EvidenceKind.RUPTURE,
)
_QUOTE_WORDS = 26
_NEIGHBOUR_WORDS = 16
_LONGEST_WORD = 12
"""Characters a word, on average, past which an excerpt is cut: not every script has spaces."""


@dataclass(frozen=True)
class Digest:
    text: str
    evidence: dict[str, Evidence]
    """By the label that opens its line, which is also how an answer cites it."""

    def citable(self, section: Section) -> list[str]:
        return [label for label, item in self.evidence.items() if section in item.sections]


def digest(report: Report, keep: Collection[str] = ()) -> Digest:
    """`keep` has the ids that must be shown: in training, those that the target cites."""
    evidence = {_label(item): item for item in _select(report.evidence, keep)}
    lines = [label + _words(item, report) for label, item in evidence.items()]
    return Digest("\n".join([_heading(report), *lines]), evidence)


def _select(evidence: list[Evidence], keep: Collection[str]) -> list[Evidence]:
    """The gravest pieces, one of each kind before a second of any. A kind's best comes first."""
    seen: Counter[str] = Counter()
    ranks = {}
    for item in sorted(evidence, key=lambda item: item.id not in keep):
        gravity = _FIRST.index(item.kind) if item.kind in _FIRST else len(_FIRST)
        ranks[item.id] = (item.id not in keep, seen[item.kind], gravity, not item.turns, len(ranks))
        seen[item.kind] += 1
    room = Counter(_QUOTAS)
    chosen: dict[Section, list[Evidence]] = {section: [] for section in _QUOTAS}
    for item in sorted(evidence, key=lambda item: ranks[item.id]):
        particular = item.sections - OPEN_SECTIONS or OPEN_SECTIONS
        homes: list[Section] = [section for section in _QUOTAS if section in particular]
        free: list[Section] = [section for section in homes if room[section] > 0]
        if free or item.id in keep:
            home = (free or homes)[0]
            room[home] -= 1
            chosen[home].append(item)
    return [item for items in chosen.values() for item in items]


def _heading(report: Report) -> str:
    fidelity = report.fidelity
    band = f" Fidelity to {fidelity.manual}: {fidelity.band}." if fidelity.band else ""
    return as_data(f"Tier: {report.triage.tier}.{band}")


def _label(item: Evidence) -> str:
    """The kind leads, so a small model chooses by meaning and the grammar supplies the number."""
    kind = _excerpt(item.kind.replace("_", " "), 6).replace('"', "").replace("\\", "")
    return f"{kind} {item.id}"


def _words(item: Evidence, report: Report) -> str:
    detail = f" [{_excerpt(item.detail, 8)}]" if item.detail else ""
    if not item.turns:
        return detail
    quote = _excerpt(item.quote or report.turns[item.turns[0]].text, _QUOTE_WORDS)
    return f" #{item.turns[0]}{detail}: {quote}{_neighbour(item, report)}"


def _neighbour(item: Evidence, report: Report) -> str:
    """The other half of the exchange, without which no rewording can be suggested."""
    if "growth" not in item.sections:
        return ""
    first = item.turns[0]
    if report.turns[first].role is Role.THERAPIST:
        before = " ".join(report.turns[first - 1].text.split()[-_NEIGHBOUR_WORDS:]) if first else ""
        return f" {{after: {_excerpt(before, _NEIGHBOUR_WORDS)}}}" if before else ""
    reply = report.turns[first + 1 : first + 2]
    return f" {{reply: {_excerpt(reply[0].text, _NEIGHBOUR_WORDS)}}}" if reply else ""


def _excerpt(text: str, words: int) -> str:
    whole = as_data(text)
    shown = " ".join(whole.split()[:words])[: words * _LONGEST_WORD]
    return shown if shown == whole else f"{shown}..."
