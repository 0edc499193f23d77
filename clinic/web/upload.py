"""Uploading a session. The file stays in memory until it is in the store."""

import datetime
import time
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import Field
from starlette.datastructures import FormData, UploadFile
from starlette.formparsers import MultiPartException, MultiPartParser
from starlette.requests import ClientDisconnect

from ...ingest.sources import from_bytes
from ...schema.base import Record
from ...schema.errors import InputError, SettingsError
from ...schema.files import validate
from ...schema.session import SessionInfo
from ..intake import Arrival, accept
from ..originals import LARGEST_SESSION_BYTES
from ..people import Job, trainees_of
from .pages import page, redirect
from .visits import Clinician, Visit, admit, check_csrf

router = APIRouter()
Uploader = Annotated[Visit, Depends(admit(Job.SUPERVISOR, Job.TRAINEE, own_form=True))]


class _InMemory(MultiPartParser):
    spool_max_size = 0  # never spill to a temporary file, which would not be encrypted


class Details(Record):
    therapist_id: str
    client_id: str = Field(max_length=80)
    """Needed here, since a withdrawal finds a client's sessions by it."""
    consent: Literal["yes", "no"]
    date: datetime.date | None = None
    manual: Literal["mi", "cbt"] | None = None
    therapist_label: str | None = Field(None, max_length=80)


@router.get("/upload")
def upload_form(visit: Clinician) -> Response:
    return _form(visit, {"date": datetime.date.today().isoformat()})


@router.post("/upload", max_body_size=LARGEST_SESSION_BYTES)
async def upload(request: Request, visit: Uploader) -> Response:
    try:
        form = await _InMemory(request.headers, request.stream(), max_files=1).parse()
    except MultiPartException, KeyError, ClientDisconnect:
        raise HTTPException(400, "The upload did not arrive whole. Send it again.") from None
    check_csrf(request, form.get("csrf"))
    return await run_in_threadpool(_receive, visit, form)


def _receive(visit: Visit, form: FormData) -> Response:
    typed = {k: v.strip() for k, v in form.items() if isinstance(v, str) and v.strip()}
    try:
        receipt = accept(visit.store, visit.person.name, _arrival(visit, form, typed), time.time())
    except (InputError, SettingsError) as error:
        return _form(visit, typed, str(error))
    if receipt is None:
        refusal = "Nothing was read or kept: this client has not consented, or has withdrawn."
        return _form(visit, typed, refusal)
    visit.jobs.wake()
    return redirect(f"/sessions/{receipt.number}")


def _arrival(visit: Visit, form: FormData, typed: dict[str, str]) -> Arrival:
    details = validate(Details, _only(typed, *Details.model_fields), "Check the form")
    if details.therapist_id not in _trainees(visit):
        raise SettingsError("Choose one of your own trainees.")
    known = _only(typed, "phq8", "phq9", "phq9_item9", "experience_years", "client_age")
    known |= details.model_dump(mode="json", exclude={"consent", "therapist_label"})
    info, file = validate(SessionInfo, known, "Check the form"), form.get("file")
    if not isinstance(file, UploadFile) or not file.filename:
        raise InputError("Choose a transcript or a recording.")
    source, *others = from_bytes(file.filename, file.file.read())
    if others:
        raise InputError(
            f"The file holds {len(others) + 1} sessions, and this form describes one. "
            "Upload each alone, or use the watched folder."
        )
    return Arrival(source, info, details.consent == "yes", None, details.therapist_label)


def _only(typed: dict[str, str], *names: str) -> dict[str, str]:
    return {name: typed[name] for name in names if name in typed}


def _trainees(visit: Visit) -> list[str]:
    person = visit.person
    return [person.name] if person.role is Job.TRAINEE else trainees_of(visit.store, person)


def _form(visit: Visit, typed: dict[str, str], fault: str | None = None) -> Response:
    status = 400 if fault else 200
    return page("upload.html", visit, status, trainees=_trainees(visit), typed=typed, fault=fault)
