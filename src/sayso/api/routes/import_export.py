"""/import, /export and the calendar feed. The readers and writers are imported when they are first used."""

import asyncio
from collections.abc import AsyncIterator, Callable
from typing import Annotated, Any

from fastapi import APIRouter, Form, Header, Query, Request, Response, UploadFile
from pydantic import BaseModel, Field

from sayso.api import access
from sayso.api.access import Body, Caller, Sayso
from sayso.api.errors import ErrorReply
from sayso.api.streaming import error_event, event, event_stream
from sayso.domain.errors import NotFound, SaysoError
from sayso.domain.paging import Page
from sayso.domain.tokens import Token
from sayso.domain.values import Name, Value
from sayso.import_export.options import File, Format, Options, Progress, Stage
from sayso.import_export.report import Report

router = access.router("exchange")
feed = APIRouter(tags=["exchange"])

PRIVATE = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}
A_FILE: dict[int | str, dict[str, Any]] = {
    200: {
        "content": {kind: {} for kind in ("application/json", "text/calendar", "text/csv", "application/zip")}
    }
}


class Upload(Value):
    file: list[UploadFile] = Field(
        description="One or more: .ics, .csv, .md, a .zip of those, or Sayso's .json"
    )
    dry_run: bool = Field(default=False, description="Only report what would be done")
    replace: bool = Field(default=False, description="Where a stored item differs, take the file's")
    day_first: bool | None = Field(default=None, description="Whether a sheet's 3/4/2027 is in April")
    with_trust: bool = Field(default=False, description="Let the approvals in Sayso's export count here")
    stream: bool = Field(default=False, description="Send `progress` events, then one `report` or `error`")


class NewFeed(Value, Body):
    name: Name = "Calendar feed"


class Address(BaseModel):
    url: str


@router.post("/import", response_model=Report, responses={200: {"content": {"text/event-stream": {}}}})
async def import_files(
    upload: Annotated[Upload, Form(media_type="multipart/form-data")], core: Sayso, caller: Caller
) -> Report | Response:
    """Add what is new in the files. Nothing stored is changed, unless `replace` is set."""
    files = [File(file.filename or "", await file.read()) for file in upload.file]
    options = Options(upload.dry_run, upload.replace, upload.day_first, upload.with_trust)

    def run(progress: Progress) -> Report:
        from sayso.import_export import importing

        return importing.import_files(core.services, core.registry, caller, files, options, progress)

    if upload.stream:
        return event_stream(_with_progress(run))
    report = await asyncio.to_thread(run, lambda *_: None)
    return Response(report.model_dump_json(), media_type="application/json")


@router.get("/export", response_class=Response, responses=A_FILE)
def export(core: Sayso, caller: Caller, kind: Annotated[Format, Query(alias="format")] = "json") -> Response:
    """Everything as JSON, events and tasks as ICS, tasks as CSV, or notes as a zip of Markdown files."""
    from sayso.import_export import exporting

    made = exporting.export(core.store, caller.user, kind)
    saved_as = {"Content-Disposition": f'attachment; filename="sayso-{caller.clock.today}.{made.suffix}"'}
    return Response(made.data, media_type=made.media_type, headers=PRIVATE | saved_as)


@router.post("/feeds/", status_code=201)
def create_feed(body: NewFeed, core: Sayso, caller: Caller, request: Request, response: Response) -> Address:
    """A secret address at which a calendar app can read the caller's events. It is shown this once."""
    secret = core.store.accounts.issue_token(caller.user, "feed", body.name)
    response.headers.update(PRIVATE)
    return Address(url=f"{str(core.settings.public_url or request.base_url).rstrip('/')}/feed/{secret}.ics")


@router.delete("/feeds/")
def revoke_feeds(core: Sayso, caller: Caller) -> Page[Token]:
    """End every address. `DELETE /tokens/{id}` ends one."""
    feeds = [token for token in core.store.accounts.tokens_of(caller.user) if token.purpose == "feed"]
    for token in feeds:
        core.store.accounts.revoke(token.token_id)
    return Page(items=feeds)


@feed.head("/feed/{secret}.ics", include_in_schema=False)
@feed.get(
    "/feed/{secret}.ics",
    response_class=Response,
    responses={200: {"content": {"text/calendar": {}}}, 304: {}, "4XX": {"model": ErrorReply}},
)
def read_feed(secret: str, core: Sayso, if_none_match: Annotated[str, Header()] = "") -> Response:
    """The events of whoever made this address. It opens nothing else."""
    user = core.store.accounts.holder_of(secret, "feed")
    if user is None:
        raise NotFound("There is no calendar at this address. It may have been revoked.")
    from sayso.import_export import exporting

    events = exporting.Feed(core.store, user)
    headers = PRIVATE | {"Cache-Control": "private, no-cache", "ETag": f'"{events.version}"'}
    if events.version in if_none_match:
        return Response(status_code=304, headers=headers)
    return Response(events.calendar(), media_type=exporting.CALENDAR_TYPE, headers=headers)


async def _with_progress(run: Callable[[Progress], Report]) -> AsyncIterator[str]:
    """The import runs to its end in its thread even if the caller hangs up."""
    loop, steps = asyncio.get_running_loop(), asyncio.Queue[str | None]()

    def progress(stage: Stage, done: int, total: int) -> None:
        loop.call_soon_threadsafe(
            steps.put_nowait, event("progress", {"stage": stage, "done": done, "total": total})
        )

    work = asyncio.ensure_future(asyncio.to_thread(run, progress))
    work.add_done_callback(lambda _: steps.put_nowait(None))
    while step := await steps.get():
        yield step
    try:
        yield event("report", work.result().model_dump(mode="json"))
    except SaysoError as error:
        yield error_event(error)
