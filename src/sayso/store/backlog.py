"""What is waiting to be done in the background, across all users. It names rows, and shows nothing of them."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from sqlalchemy import or_, select, true

from sayso.store.database import Database
from sayso.store.passages import of_other_models
from sayso.store.tables import alarms, notifications, passages, receipts, users

BATCH = 200


@dataclass(frozen=True)
class Job:
    kind: Literal["step", "push", "watch"]
    user_id: str
    key: str
    round: str = ""
    """Tells one job on a row from a later one on the same row."""


class Backlog:
    def __init__(self, database: Database) -> None:
        self._database = database

    def alarms(self, now: datetime) -> list[tuple[str, str]]:
        """The user and record of each reminder and routine that is due."""
        due = select(alarms.c.user_id, alarms.c.record_id).where(alarms.c.at <= now, alarms.c.kind != "watch")
        with self._database.reading() as connection:
            return [
                (user, record) for user, record in connection.execute(due.order_by(alarms.c.at).limit(BATCH))
            ]

    def jobs(self, now: datetime, *, with_watches: bool) -> list[Job]:
        steps = select(receipts.c.user_id, receipts.c.id, receipts.c.run).where(receipts.c.job_due <= now)
        pushes = select(notifications.c.user_id, notifications.c.notification_id).where(
            notifications.c.push_due == true()
        )
        watches = select(alarms.c.user_id, alarms.c.record_id, alarms.c.at).where(
            alarms.c.at <= now, alarms.c.kind == "watch"
        )
        with self._database.reading() as connection:
            jobs = [
                Job("step", user, key, str(run)) for user, key, run in connection.execute(steps.limit(BATCH))
            ]
            jobs += [Job("push", user, key) for user, key in connection.execute(pushes.limit(BATCH))]
            rows = connection.execute(watches.limit(BATCH)) if with_watches else ()
            return jobs + [Job("watch", user, key, at.isoformat()) for user, key, at in rows]

    def users_lacking_vectors(self, model: str) -> list[str]:
        """Those who have a passage with no vector of this model."""
        theirs = select(passages.c.passage_id).where(passages.c.user_id == users.c.user_id)
        lacking = or_(*(theirs.where(other).exists() for other in of_other_models(model)))
        with self._database.reading() as connection:
            return list(connection.scalars(select(users.c.user_id).where(lacking)))
