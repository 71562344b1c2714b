"""The next alarm of each of one user's records."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Connection,
    Row,
    Table,
    bindparam,
    delete,
    exists,
    insert,
    literal,
    or_,
    select,
    union_all,
)

from sayso.domain.alarms import Alarm
from sayso.domain.moments import DAY, Window
from sayso.domain.record import Kind
from sayso.domain.values import from_iso
from sayso.store.tables import alarms, events, routines, tasks

MINE: dict[str, Any] = {"user_id": bindparam("whose"), "record_id": bindparam("which")}
GET = select(alarms).filter_by(**MINE)
ADD = insert(alarms)
REMOVE = delete(alarms).filter_by(**MINE)
RINGING: dict[Kind, Table] = {"task": tasks, "event": events}
# Whole days are stored in UTC, and ring in the user's morning or after their quiet hours.
LATEST_RING = 2 * DAY


class Alarms:
    def __init__(self, connection: Connection, user_id: str) -> None:
        self._connection = connection
        self._user_id = user_id

    def get(self, record_id: str) -> Alarm | None:
        row = self._connection.execute(GET, {"whose": self._user_id, "which": record_id}).first()
        return _load(row) if row else None

    def set(self, record_id: str, alarm: Alarm | None) -> None:
        self._connection.execute(REMOVE, {"whose": self._user_id, "which": record_id})
        if alarm:
            self._connection.execute(ADD, vars(alarm) | {"user_id": self._user_id})

    def leading_into(self, window: Window) -> Iterator[Alarm]:
        """Those of the tasks and events that may ring in the window, soonest first."""
        may_ring = (
            exists().where(
                table.c[f"{kind}_id"] == alarms.c.record_id,
                or_(
                    _is_current(table, window.start),
                    table.c.reminders.is_not(None),
                    table.c.snoozed_until.is_not(None),
                ),
            )
            for kind, table in RINGING.items()
        )
        query = select(alarms).where(
            alarms.c.user_id == self._user_id, alarms.c.at < window.end, or_(*may_ring)
        )
        return map(_load, self._connection.execute(query.order_by(alarms.c.at)).all())

    def list_timed_by_profile(self, now: datetime) -> list[tuple[Kind, str]]:
        """The kind and id of each record whose alarm may depend on the profile, in the order of their ids."""
        queries = [
            select(literal(kind), table.c[f"{kind}_id"]).where(
                table.c.user_id == self._user_id, _is_current(table, now)
            )
            for kind, table in RINGING.items()
        ]
        of_routines = select(literal("routine"), routines.c.routine_id).where(
            routines.c.user_id == self._user_id
        )
        found: Iterable[Any] = self._connection.execute(union_all(*queries, of_routines))
        return sorted(((kind, key) for kind, key in found), key=lambda record: record[1])


def _is_current(table: Table, since: datetime) -> ColumnElement[bool]:
    return or_(table.c.ends_at > since - LATEST_RING, table.c.recurrence.is_not(None))


def _load(row: Row[Any]) -> Alarm:
    return Alarm(row.kind, row.record_id, row.at, row.about and from_iso(row.about), row.memory)
