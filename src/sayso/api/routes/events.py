"""/events"""

from dataclasses import replace
from datetime import datetime, timedelta, tzinfo
from itertools import dropwhile
from typing import Annotated, Any

from fastapi import Depends, Query, Response

from sayso.actions.arguments import TimeWords
from sayso.actions.calendar.editing import EventChanges, ScheduleEvent
from sayso.api import access
from sayso.api.access import Body, Caller, Sayso
from sayso.api.routes.common import DEFAULT_LIMIT, Limit, patch_of, stored, written
from sayso.domain.errors import InvalidInput
from sayso.domain.events import Event
from sayso.domain.moments import DAWN_OF_TIME, END_OF_TIME, Window
from sayso.domain.paging import Page, page_of, position_of
from sayso.domain.values import check_year, from_iso
from sayso.store.events import position_in_time
from sayso.when import Moment

router = access.router("events", "/events")

Bound = Annotated[str | None, Query(description="ISO 8601. A bare date is a whole day, and is included.")]


class NewEvent(ScheduleEvent, Body):
    pass


class EventPatch(EventChanges, Body):
    pass


def _event(event_id: str, core: Sayso, caller: Caller) -> Any:
    return stored(core, caller, "event", event_id)


StoredEvent = Annotated[Event, Depends(_event)]


@router.post("/", status_code=201, response_model=Event)
async def schedule_event(body: NewEvent, core: Sayso, caller: Caller, response: Response) -> Any:
    """An overlap gets 409, with what is in the way and free slots, unless `allow_overlap` is set."""
    return await written(core, caller, response, "schedule_event", body.arguments())


@router.get("/")
def list_events(
    core: Sayso,
    caller: Caller,
    start: Bound = None,
    end: Bound = None,
    limit: Limit = DEFAULT_LIMIT,
    cursor: str | None = None,
) -> Page[Event]:
    """Each occurrence in the range, in order. With no range, each series once."""
    with core.store.reading(caller.user_id) as data:
        if start is None and end is None:
            return data.events.page(limit=limit, cursor=cursor)
        window, zone = _range(start, end, caller.clock.zone)
        after = position_of(cursor) if cursor else (DAWN_OF_TIME, "")
        # The last page may have ended among events that began before the range did.
        rest = replace(window, start=min(max(window.start, after[0]), window.end))
        found = dropwhile(lambda e: position_in_time(e, zone) <= after, data.events.occurrences(rest, zone))
        return page_of(found, limit, lambda event: position_in_time(event, zone))


@router.get("/{event_id}")
def get_event(event: StoredEvent) -> Event:
    return event


@router.patch("/{event_id}", response_model=Event)
async def update_event(
    event: StoredEvent, body: EventPatch, core: Sayso, caller: Caller, response: Response
) -> Any:
    """Changes the whole series, unless `occurrence` gives the day or the `original_start` of one."""
    fields = patch_of(body, required=("title", "start_time", "end_time"))
    return await written(core, caller, response, "update_event", fields | {"event_id": event.id})


@router.delete("/{event_id}", response_model=Event)
async def delete_event(
    event: StoredEvent, core: Sayso, caller: Caller, response: Response, occurrence: TimeWords | None = None
) -> Any:
    """Deletes the whole series, unless `occurrence` gives the day or the `original_start` of one."""
    args = {"event_id": event.id} | ({"occurrence": occurrence} if occurrence else {})
    return await written(core, caller, response, "delete_event", args)


def _range(start: str | None, end: str | None, home: tzinfo) -> tuple[Window, tzinfo]:
    """The window, and the zone in which whole days count: that of the caller's offset, if it gives one."""
    first = _bound("start", start, home) if start is not None else DAWN_OF_TIME
    last = _bound("end", end, home) if end is not None else END_OF_TIME
    zone = home
    if isinstance(first, datetime) and first.utcoffset() not in (
        timedelta(),
        first.astimezone(home).utcoffset(),
    ):
        zone = first.tzinfo or home
    window = Window.of(first, last, zone)
    if window.end < window.start:
        raise InvalidInput("end must be after start")
    return window, zone


def _bound(name: str, text: str, home: tzinfo) -> Moment:
    try:
        moment = check_year(from_iso(text))
    except ValueError:
        raise InvalidInput(f"{name}: expected an ISO 8601 time or date. In a URL, write + as %2B.") from None
    return moment.replace(tzinfo=home) if isinstance(moment, datetime) and not moment.tzinfo else moment
