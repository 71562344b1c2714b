"""Queries on events."""

import heapq
from collections.abc import Iterable, Iterator
from datetime import tzinfo
from typing import Any

from sayso.domain.events import Event
from sayso.domain.moments import Window, instant
from sayso.domain.paging import Page, Position
from sayso.store import tables
from sayso.store.records import Records, extent_values


class Events(Records[Event]):
    table = tables.events
    key_name = "event_id"
    model = Event

    def page(self, *, limit: int, cursor: str | None = None) -> Page[Event]:
        return self._page(limit=limit, cursor=cursor, newest_first=False)

    def touching(self, window: Window) -> list[Event]:
        return self._touching(window)

    def occurrences(self, window: Window, zone: tzinfo) -> Iterator[Event]:
        return occurrences_of(self._touching(window), window, zone)

    def linked_to(self, task_id: str) -> list[Event]:
        return list(self._each(self._select(self.table.c.linked_task_id == task_id)))

    def _derive_columns(self, item: Event) -> dict[str, Any]:
        return super()._derive_columns(item) | extent_values(item.extent())


def occurrences_of(events: Iterable[Event], window: Window, zone: tzinfo) -> Iterator[Event]:
    """Every occurrence in the window, in order, and lazily: a window can hold millions."""
    streams = (event.occurrences(window, zone) for event in events)
    return heapq.merge(*streams, key=lambda event: position_in_time(event, zone))


def position_in_time(event: Event, zone: tzinfo) -> Position:
    original_start = instant(event.original_start or event.start_time)
    return instant(event.start_time, zone), f"{event.event_id} {original_start}"
