"""Steps 1 to 3 for one session: read, screen, analyse."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from ..fidelity.alliance import assess_alliance
from ..ingest.deidentify import deidentify, hide_speakers
from ..ingest.labels import is_anonymous
from ..ingest.language import detect_language, foreign_turns
from ..ingest.roles import assign_roles
from ..ingest.sources import Source
from ..ingest.streams import read_streams
from ..report.compose import compose
from ..report.evidence import collect_evidence
from ..schema.errors import InputError, safe_cause
from ..schema.labels import Level, Role, Tier
from ..schema.report import Provenance, Report
from ..schema.session import History, Session, SessionInfo
from ..schema.settings import ReviewSettings, WriterSettings
from ..schema.triage import RiskReading, Triage
from ..serialize.pooling import pool
from ..specialists.coding import Coder
from ..specialists.large import WITHOUT_LARGE, with_large
from ..specialists.risk import risk_passes
from ..triage.affect import sentiment
from ..triage.dcui import background_risk
from ..triage.flags import unscreened_flag
from ..triage.protocols import load_protocols
from ..triage.urgency import triage, with_flags
from .details import without_identifiers
from .listening import Listener
from .manuals import Manuals
from .screening import flags_of

_SWAPPED = {Role.THERAPIST: Role.CLIENT, Role.CLIENT: Role.THERAPIST}
_STILL_RUNNING = "It is still running: only the risk screen is done."
_MOST_SCREENED = 100
_UNTRIAGED = Triage(dcui=None, tier=Tier.ELEVATED, screened=False)


class Reviewer:
    """Holds the models, so that it reviews many sessions for the cost of loading them once."""

    def __init__(self, settings: ReviewSettings | None = None) -> None:
        self.settings = settings = settings or ReviewSettings()
        self._coder = Coder(settings.specialists)
        self._listener = Listener(self._coder.specialists)
        self._risk = with_large("risk")
        small = (self._risk, *self._coder.specialists)
        self._specialists = [one for first in small for one in (first, first.large) if one]
        self._screened: dict[bytes, list[RiskReading]] = {}
        """Of sessions that were only screened, and so will come again. It holds no words."""
        self._manuals = Manuals(settings.rules)
        self._protocols = load_protocols(settings.protocols)
        self._provenance = Provenance(
            version=version("preceptor"),
            specialists={one.card.name: one.card.digest for one in self._specialists},
            settings=settings.model_dump(mode="json", exclude=set(WriterSettings.model_fields)),
        )
        if settings.therapist and not is_anonymous(settings.therapist):
            self._provenance.settings["therapist"] = "[NAME]"

    def digest(
        self, source: Source, info: SessionInfo | None, history: History | None = None
    ) -> str:
        """Changes whenever anything but the session's content would change its report."""
        manual = self._manuals.digest((info and info.manual) or self.settings.manual)
        known = (self.settings.therapist, source.info, info, history)
        inputs = (self._provenance, self._protocols, manual, known)
        return hashlib.sha256(repr(inputs).encode()).hexdigest()[:16]

    def review(
        self,
        source: Source,
        info: SessionInfo | None = None,
        history: History | None = None,
        work_dir: Path | None = None,
        *,
        swap_roles: bool = False,
        fault: str | None = None,
        on_screened: Callable[[Report], None] | None = None,
    ) -> Report:
        """A bad session gives a report with `failure` and its alerts, never an exception.

        `fault` is a cause that is already known, such as a bad row of the sessions table.
        `on_screened` is handed the flags alone, before the slower steps, so that it can alert.
        """
        try:
            session, complete = source.read(work_dir), True
        except Exception as error:
            session, complete, fault = Session(id=source.id, turns=[]), False, safe_cause(error)
            with suppress(Exception):
                session.turns = source.salvage()

        def prepare(session: Session) -> Session:
            session = assign_roles(session, self.settings.therapist)
            if swap_roles:
                turns = [
                    t.model_copy(update={"role": _SWAPPED.get(t.role, t.role)})
                    for t in session.turns
                ]
                session = session.model_copy(update={"turns": turns})
            face = self.settings.client_face
            return pool(session, read_streams(source, session, work_dir=work_dir, client_face=face))

        given = info.model_dump(exclude_defaults=True) if info else {}
        session.info = session.info.model_copy(
            update={"source": session.info.source or source.path.name, **given}
        )
        report = self._assess(session, history, prepare, fault, on_screened)
        if self._listener.specialists and not report.failure:
            self._listener.recode(report, source.recordings)
            report = self.rescore(report)
        report.triage.screened &= complete
        report.provenance.content_digest = source.digest
        report.provenance.analysis_digest = self.digest(source, info, history)
        return report

    def analyse(self, session: Session, history: History | None = None) -> Report:
        """The same for a session that is already in memory."""
        return self._assess(
            session, history, lambda raw: assign_roles(raw, self.settings.therapist)
        )

    def rescore(self, report: Report) -> Report:
        """All that follows from the report's codes and flags, again: for after a correction."""
        report = report.model_copy()
        report.triage = with_flags(report, report.triage.flags, self.settings)
        return self._conclude(report)

    def _assess(
        self,
        session: Session,
        history: History | None,
        prepare: Callable[[Session], Session],
        fault: str | None = None,
        on_screened: Callable[[Report], None] | None = None,
    ) -> Report:
        report = Report(
            session_id=session.id,
            session=self._with_defaults(session.info),
            history=history or History(),
            failure=fault,
            triage=_UNTRIAGED,
            provenance=self._provenance.model_copy(),
        )
        readings: list[RiskReading] = []
        for specialist in self._specialists:
            specialist.preload()
        try:
            said = hashlib.sha256(ascii([turn.text for turn in session.turns]).encode()).digest()
            known = self._screened.pop(said, None)
            for latest in [known] if known else risk_passes(self._risk, session.turns):
                readings = latest
            if fault and len(self._screened) < _MOST_SCREENED:
                self._screened[said] = readings
            if not fault:
                report.language = self._known_language(session)
                if on_screened:
                    early = report.model_copy(update={"failure": _STILL_RUNNING})
                    on_screened(self._failed(early, session, readings))
                session = prepare(session)
                return self._analysed(report.model_copy(), session, readings)
        except Exception as error:
            report.failure = fault or safe_cause(error)
        return self._failed(report, session, readings)

    def _analysed(self, report: Report, session: Session, readings: list[RiskReading]) -> Report:
        shown = self._anonymous(session)
        language = report.language or "en"
        report.notices, report.face_scale = list(shown.notices), shown.face_scale
        report.notices += [] if self._risk.large else [WITHOUT_LARGE]
        report.turns = self._coder.code(shown.turns, language)
        screened = language in self._risk.card.languages
        flags = flags_of(readings, session.turns, shown.turns, report.session, self.settings.triage)
        if screened:
            flags += [unscreened_flag(shown.turns[turn]) for turn in foreign_turns(session.turns)]
            for sentence in (sentence for turn in report.turns for sentence in turn.sentences):
                sentence.sentiment = sentiment(sentence.text)
        else:
            flags = [flag for flag in flags if flag.level is Level.ALERT or flag.turn is None]
        report.triage = triage(report, flags, self.settings, background_risk(readings), screened)
        return self._conclude(report)

    def _failed(self, report: Report, session: Session, readings: list[RiskReading]) -> Report:
        with suppress(Exception):
            session = assign_roles(session, self.settings.therapist)
        with suppress(Exception):  # then an alert stands without its words, but with its line
            report.turns = self._anonymous(session).turns
        flags = flags_of(
            readings, session.turns, report.turns, report.session, self.settings.triage
        )
        if all(flag.turn is None for flag in flags):
            report.turns = []
        screened = bool(readings) and detect_language(session.turns) in (None, "en")
        report.triage = triage(report, flags, self.settings, screened=screened)
        with suppress(Exception):
            return self._conclude(report)
        return report

    def _conclude(self, report: Report) -> Report:
        if report.triage.screened and not report.failure:
            scorer = self._manuals.scorer(report.session.manual)
            report.fidelity = scorer.score(report.turns)
            report.alliance = assess_alliance(report.turns)
        report.evidence = collect_evidence(report)
        report.narrative = compose(report)
        return report

    def _known_language(self, session: Session) -> str | None:
        language = detect_language(session.turns)
        if language and not self._coder.knows(language):
            raise InputError(
                f"{session.info.source or session.id}: the session is in another language "
                f"({language}), and the loaded models know only English. Have a person review it."
            )
        return language

    def _anonymous(self, session: Session) -> Session:
        return deidentify(session) if self.settings.deidentify else hide_speakers(session)

    def _with_defaults(self, info: SessionInfo) -> SessionInfo:
        """The command's options fill in what the sessions table leaves out."""
        options = {
            name: getattr(self.settings, name) for name in ("phq8", "experience_years", "manual")
        }
        if info.phq9 is not None:
            del options["phq8"]
        if self.settings.deidentify:
            info = without_identifiers(info)
        return info.model_copy(
            update={k: v for k, v in options.items() if getattr(info, k) is None}
        )
