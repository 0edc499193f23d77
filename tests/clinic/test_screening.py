"""No transcript waits for a review, its own or another's, before it is screened for risk."""

import io
import zipfile

from preceptor.clinic import alerts
from preceptor.clinic.erasure import withdraw
from preceptor.clinic.sessions import Lane
from preceptor.clinic.work import review_next
from preceptor.schema.session import Session, Turn

CAPTIONS = """WEBVTT

00:00:01.000 --> 00:00:04.000
What would you like to talk about today?

00:00:05.000 --> 00:00:07.000
It has been a long week at work.

00:00:08.000 --> 00:00:12.000
I want to kill myself. I have the pills ready for tonight.
"""


def recorded(text, name="visit.txt"):
    """A transcript with its recording, as an upload."""
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr(name, text)
        archive.writestr("visit.wav", b"RIFF")
    return content.getvalue(), "visit.zip"


def test_the_alert_goes_out_while_another_sessions_recording_is_heard(clinic, mailbox, monkeypatch):
    clinic.desk(1).acknowledge()
    clinic.accept(b"RIFF", "long.wav")
    told = []

    def transcribe(source, work_dir):
        clinic.accept(*recorded(clinic.RISKY))
        clinic.accept(*recorded(clinic.CALM))
        clinic.review()
        alerts.dispatch(clinic.store, clinic.URL)
        told.extend(mailbox.told())
        return Session(
            id=source.id, turns=[Turn(id=0, speaker="Client", role="client", text="Hello.")]
        )

    monkeypatch.setattr("preceptor.ingest.media.transcribe.transcribe", transcribe)
    assert review_next(clinic.store, clinic.reviewer, Lane.RECORDINGS) == 3
    assert told == [("sam", 4)]
    assert clinic.session(5).status is None  # a quiet screen is no review

    sam = clinic.browser("sam")
    assert "kill myself" in sam.get("/sessions/4").text
    assert "Rosalind" in clinic.post(sam, 4, "reveal", turn=5).text
    clinic.desk(4).acknowledge()
    while review_next(clinic.store, clinic.reviewer, Lane.RECORDINGS):
        pass
    assert clinic.report(4).fidelity.counts and not clinic.report(4).failure
    assert (clinic.session(4).status, clinic.session(4).acknowledged_by) == ("immediate", "sam")


def test_a_backlog_is_screened_before_any_of_it_is_reviewed(clinic):
    last = clinic.accept(clinic.RISKY, "last.txt")
    first = clinic.accept(clinic.CALM, "first.txt")
    while clinic.session(first).due:
        review_next(clinic.store, clinic.reviewer, Lane.TRANSCRIPTS)
    assert clinic.session(last).due and clinic.session(last).is_unanswered


def test_a_lone_transcript_is_screened_by_its_own_review(clinic):
    number = clinic.accept(clinic.CALM)
    assert review_next(clinic.store, clinic.reviewer, Lane.TRANSCRIPTS) == number
    assert not clinic.session(number).due


def test_an_alert_in_captions_without_speakers_outlives_the_transcription(clinic, monkeypatch):
    heard = [
        Turn(id=0, speaker="Therapist", role="therapist", text="Hello."),
        Turn(id=1, speaker="Client", role="client", text="Hi."),
    ]
    monkeypatch.setattr(
        "preceptor.ingest.media.transcribe.transcribe",
        lambda source, work_dir: Session(id=source.id, turns=heard),
    )
    number = clinic.accept(*recorded(CAPTIONS, "visit.vtt"))
    assert review_next(clinic.store, clinic.reviewer, Lane.RECORDINGS) == number
    report = clinic.report(number)
    assert [turn.text for turn in report.turns] == ["Hello.", "Hi."]
    assert [flag.turn for flag in report.triage.alerts] == [None]
    assert clinic.session(number).is_unanswered
    assert "kill myself" in clinic.browser("sam").get(f"/sessions/{number}").text


def test_a_screen_that_keeps_stopping_the_program_holds_up_no_other(clinic, monkeypatch):
    risky, fatal = clinic.accept(*recorded(clinic.RISKY)), clinic.accept(*recorded(clinic.CALM))
    review, digest, stops = clinic.reviewer.review, clinic.session(fatal).digest, 0

    def stopping(source, *others, **options):
        if source.digest == digest:
            raise SystemExit
        return review(source, *others, **options)

    monkeypatch.setattr(clinic.reviewer, "review", stopping)
    for _ in range(9):
        try:
            clinic.review()
        except SystemExit:
            stops += 1
    assert stops == 3 and clinic.session(risky).is_unanswered


def test_the_lines_of_a_recordings_early_alert_can_be_revealed(clinic, monkeypatch):
    said = Turn(
        id=0,
        speaker="Client",
        role="client",
        text=clinic.RISKY.splitlines()[5].removeprefix("Client: "),
    )
    monkeypatch.setattr(
        "preceptor.ingest.media.transcribe.transcribe",
        lambda source, work_dir: Session(id=source.id, turns=[said]),
    )
    number, revealed = clinic.accept(b"RIFF", "visit.wav"), []

    def meanwhile(session, streams):
        revealed.extend(clinic.desk(number).reveal(0))
        return session

    monkeypatch.setattr("preceptor.review.session.pool", meanwhile)
    review_next(clinic.store, clinic.reviewer, Lane.RECORDINGS)
    assert revealed == [said]


def test_a_withdrawal_finds_the_client_that_a_recorded_transcript_names(clinic):
    upload = recorded("speaker,text,client_id\nTherapist,Hello.,c7\nClient,Hi.,c7\n", "visit.csv")
    assert clinic.accept(*upload, client_id=None) == 3
    assert withdraw(clinic.store, "test", "c7").sessions == 1
    assert clinic.accept(*upload, client_id=None) is None
