"""/reminders"""

from typing import Any

from fastapi import Response

from sayso.api import access
from sayso.api.access import Caller, Sayso
from sayso.api.routes.common import DEFAULT_LIMIT, Bound, Limit, parse_bound, render_record
from sayso.domain.paging import Page
from sayso.domain.reminders import ComingReminder
from sayso.domain.rung import RungReminder

router = access.make_router("reminders", "/reminders")


@router.get("/")
def list_coming_reminders(
    app: Sayso,
    caller: Caller,
    start: Bound = None,
    end: Bound = None,
    limit: Limit = DEFAULT_LIMIT,
    cursor: str | None = None,
) -> Page[ComingReminder]:
    """Each time that a task or an event will ring in the range, defaults and repeats included, in order."""
    first, last = parse_bound("start", start), parse_bound("end", end)
    return app.reminders.list_coming(caller, first, last, limit=limit, cursor=cursor)


@router.get("/open")
def list_open_reminders(
    app: Sayso, caller: Caller, limit: Limit = DEFAULT_LIMIT, cursor: str | None = None
) -> Page[RungReminder]:
    """Those that have rung, and are not yet done, snoozed or dismissed. Latest first."""
    return app.reminders.list_open(caller, limit=limit, cursor=cursor)


@router.post("/{reminder_id}/dismiss", response_model=RungReminder)
async def dismiss_reminder(reminder_id: str, app: Sayso, caller: Caller, response: Response) -> Any:
    return render_record(await app.reminders.dismiss(caller, reminder_id), response)["items"][0]
