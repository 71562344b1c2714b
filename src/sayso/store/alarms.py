"""The next alarm of each of one user's records."""

from sqlalchemy import Connection, bindparam, delete, insert, select

from sayso.domain.alarms import Alarm
from sayso.domain.values import from_iso
from sayso.store.tables import alarms

ADD = insert(alarms)
REMOVE = delete(alarms).filter_by(user_id=bindparam("whose"), record_id=bindparam("which"))


class Alarms:
    def __init__(self, connection: Connection, user_id: str) -> None:
        self._connection = connection
        self._user_id = user_id

    def get(self, record_id: str) -> Alarm | None:
        row = self._connection.execute(
            select(alarms).filter_by(user_id=self._user_id, record_id=record_id)
        ).first()
        return (
            Alarm(row.kind, record_id, row.at, row.about and from_iso(row.about), row.memory) if row else None
        )

    def set(self, record_id: str, alarm: Alarm | None) -> None:
        self._connection.execute(REMOVE, {"whose": self._user_id, "which": record_id})
        if alarm:
            self._connection.execute(ADD, vars(alarm) | {"user_id": self._user_id})
