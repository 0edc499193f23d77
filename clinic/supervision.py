"""What a supervisor does with a session."""

import json
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from ..report.grouping import grouped
from ..review.session import Reviewer
from ..schema.errors import SettingsError
from ..schema.labels import Level, RiskKind, Tier
from ..schema.narrative import Claim, Section
from ..schema.report import Report
from ..schema.session import Turn
from . import corrections, sessions
from .database import Row
from .errors import ConflictError, NotFoundError
from .originals import load_turns
from .reports import load_report, save_report
from .sessions import Lane, StoredSession
from .store import Store

_REVEALED_AROUND = 2
_CHANGED = "The session changed while you were looking at it. Open it again, and repeat this."


def comments_on(store: Store, number: int) -> dict[int, list[Row]]:
    """By turn. Each has an id, an author and a text."""
    query = "SELECT rowid AS id, turn, author, text FROM comments WHERE session = ? ORDER BY rowid"
    return grouped(store.run(query, number), lambda row: row["turn"])


def turn_of(report: Report, turn: int) -> Turn:
    if not 0 <= turn < len(report.turns):
        raise NotFoundError("The session has no such turn.")
    return report.turns[turn]


@dataclass
class Supervision:
    """One supervisor at one session, as it was when they acted. Every method is logged."""

    store: Store
    reviewer: Reviewer
    supervisor: str
    session: StoredSession

    def check_unchanged(self, seen_revision: int) -> None:
        """Nobody edits, or signs for, a report that is not the one on their page."""
        if seen_revision != self.session.revision:
            raise ConflictError(_CHANGED)

    def check_same_alert(self, seen_alerted_at: float) -> None:
        """The report may have grown since their page was drawn, but not by another alert."""
        if seen_alerted_at != self.session.alerted_at:
            raise ConflictError(_CHANGED)

    def acknowledge(self) -> None:
        with self._logged("acknowledge"):
            if self.session.is_unanswered:
                self._set(acknowledged_at=time.time(), acknowledged_by=self.supervisor)

    def reveal(self, turn: int | None) -> list[Turn]:
        """The flagged turn and its neighbours, with their names: whom to warn, and where.

        With no turn, all the words of a session whose review failed, which someone must read.
        """
        report = load_report(self.store, self.session)
        turns = load_turns(self.store, self.session)
        if turn is None and report.failure and not self.session.due:
            self.store.log(self.supervisor, "reveal", self.session.number, "every turn")
            return turns
        if not turns or turn is None or all(f.turn != turn for f in report.triage.flags):
            raise NotFoundError("Only the lines around a flag can be revealed.")
        self.store.log(self.supervisor, "reveal", self.session.number, f"turn {turn}")
        return turns[max(turn - _REVEALED_AROUND, 0) : turn + _REVEALED_AROUND + 1]

    def correct_code(self, turn: int, name: str) -> None:
        """`name` is one of `corrections.CODES`. Choosing the present code confirms it."""
        report = self._open_report()
        target = turn_of(report, turn)
        labels = corrections.CODES.get(target.role, {}).get(name)
        if labels is None:
            raise SettingsError("That code does not fit this speaker. Choose one from the list.")
        corrections.recode(target, labels)
        report = self._rescored(report)
        with self._logged("correct_code", f"turn {turn}"):
            self.store.run(
                "DELETE FROM corrections WHERE session = ? AND turn = ? AND task != ?",
                *(self.session.number, turn, corrections.RISK),
            )
            for task, label in labels.items():
                self._record(turn, task, label)
            self._save(report)

    def correct_flag(self, turn: int | None, kind: RiskKind, level: Level | None) -> None:
        report = self._open_report()
        corrections.reflag(report, None if turn is None else turn_of(report, turn), kind, level)
        report = self._rescored(report)
        place = corrections.WHOLE_SESSION if turn is None else turn
        with self._logged("correct_flag", "" if turn is None else f"turn {turn}"):
            self._record(place, corrections.RISK, corrections.gravest_level(report, turn))
            self._save(report)

    def swap_speakers(self) -> None:
        """The session is reviewed again. Codes and feedback were about the other person, and go."""
        self._open_report()
        with self._logged("swap_speakers"):
            self.store.run(
                "DELETE FROM corrections WHERE session = ? AND task != ?",
                *(self.session.number, corrections.RISK),
            )
            has_files = self.store.value(
                "SELECT 1 FROM files WHERE session = ?", self.session.number
            )
            self._set(
                swapped=not self.session.swapped,
                edited_sections="[]",
                due=Lane.RECORDINGS if has_files else Lane.TRANSCRIPTS,
                revision=self.session.revision + 1,
            )

    def override_tier(self, tier: Tier | None, reason: str) -> None:
        """No tier returns to the computed one."""
        report = self._open_report()
        if tier and not reason.strip():
            raise SettingsError("Give a reason for the tier.")
        with self._logged("override_tier" if tier else "remove_override"):
            self._set(override_tier=tier, override_reason=reason.strip() if tier else None)
            self._save(report)

    def comment(self, turn: int, text: str) -> None:
        turn_of(self._open_report(), turn)
        with self._logged("comment", f"turn {turn}"):
            self.store.run(
                "INSERT INTO comments VALUES (?, ?, ?, ?, ?)",
                *(self.session.number, turn, self.supervisor, text, time.time()),
            )

    def remove_comment(self, turn: int, comment: int) -> None:
        self._open_report()
        with self._logged("remove_comment", f"turn {turn}"):
            self.store.run(
                "DELETE FROM comments WHERE session = ? AND turn = ? AND rowid = ?",
                *(self.session.number, turn, comment),
            )

    def edit_feedback(
        self, section: Section, index: int | None, text: str, rewording: str | None = None
    ) -> None:
        """Reword a point, add one (no index) or remove one (no text)."""
        report = self._open_report()
        claims: list[Claim] = getattr(report.narrative, section)
        if index is None:
            index = len(claims)
            claims.append(Claim(text=""))
        elif not 0 <= index < len(claims):
            raise NotFoundError("The feedback has no such point.")
        edited = claims[index].model_copy(update={"text": text, "rewording": rewording})
        claims[index : index + 1] = [edited] if text else []
        with self._logged("edit_feedback", section):
            self._set(edited_sections=json.dumps(sorted({*self.session.edited_sections, section})))
            self._save(report)

    def sign_off(self, ratings: dict[str, int], release: bool, alliance: int | None = None) -> None:
        """The session leaves the queue, and its recordings and feature files the store."""
        self._open_report()
        if self.session.is_unanswered:
            raise ConflictError("Acknowledge the alert before you sign off.")
        with self._logged("sign_off", "released" if release else "not released"):
            self.store.run("DELETE FROM files WHERE session = ?", self.session.number)
            self._set(
                signed_at=time.time(),
                signed_by=self.supervisor,
                released=release,
                alliance_rating=alliance,
                ratings=json.dumps(ratings),
            )

    def reopen(self) -> None:
        with self._logged("reopen"):
            self._set(signed_at=None, signed_by=None, released=False)

    def _open_report(self) -> Report:
        if self.session.signed_at:
            raise ConflictError("This session is signed off. Reopen it to change it.")
        if self.session.due:
            raise ConflictError("This session is being reviewed. Try again in a moment.")
        return load_report(self.store, self.session)

    def _rescored(self, report: Report) -> Report:
        rescored = self.reviewer.rescore(report)
        corrections.keep_feedback(rescored, report, self.session.edited_sections)
        rescored.provenance.writer_digest = None  # so that a language model writes it again
        return rescored

    @contextmanager
    def _logged(self, action: str, detail: str = "") -> Iterator[None]:
        with self.store.change(self.supervisor, action, self.session.number, detail):
            if not sessions.is_current(self.store, self.session):
                raise ConflictError(_CHANGED)
            yield
        self.session = sessions.get(self.store, self.session.number)

    def _set(self, **columns: object) -> None:
        sessions.update(self.store, self.session.number, **columns)

    def _save(self, report: Report) -> None:
        save_report(self.store, self.session.number, report, self.supervisor)

    def _record(self, turn: int, task: str, label: str) -> None:
        self.store.run(
            "REPLACE INTO corrections VALUES (?, ?, ?, ?)", self.session.number, turn, task, label
        )
