"""The processes that share a PostgreSQL database, and which of them still live."""

from datetime import timedelta

from sqlalchemy import delete, func, insert, select, update

from sayso.store.database import Database
from sayso.store.tables import nodes

# By the database's clock, which is the only one that all nodes share.
NOW = func.timezone("UTC", func.now())


class Nodes:
    def __init__(self, database: Database) -> None:
        self._database = database

    def beat(self, node_id: str, silence: timedelta) -> None:
        with self._database.writing() as connection:
            if not connection.execute(update(nodes).filter_by(node_id=node_id).values(seen_at=NOW)).rowcount:
                connection.execute(delete(nodes).where(nodes.c.seen_at < NOW - silence))
                connection.execute(insert(nodes).values(node_id=node_id, seen_at=NOW))

    def living(self, silence: timedelta) -> set[str]:
        with self._database.reading() as connection:
            return set(connection.scalars(select(nodes.c.node_id).where(nodes.c.seen_at >= NOW - silence)))

    def leave(self, node_id: str) -> None:
        with self._database.writing() as connection:
            connection.execute(delete(nodes).filter_by(node_id=node_id))
