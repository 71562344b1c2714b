"""The approvals that each action has had, and the log of how they came and went."""

from sqlalchemy import delete, insert, select

from sayso.domain.paging import Page
from sayso.domain.trust import AuditEntry
from sayso.store import tables
from sayso.store.rows import Rows

counts = tables.trust


class Trust(Rows[AuditEntry]):
    table = tables.audit_log
    key_name = "entry_id"
    model = AuditEntry

    def approvals(self) -> dict[str, int]:
        rows = self._connection.execute(select(counts).where(counts.c.user_id == self._user_id))
        return {row.action: row.approvals for row in rows}

    def record(self, entry: AuditEntry) -> None:
        """A count changes only by an entry in the log."""
        self.put(entry)
        key = {"user_id": self._user_id, "action": entry.action}
        self._connection.execute(delete(counts).filter_by(**key))
        self._connection.execute(insert(counts), key | {"approvals": entry.approvals})

    def log(self, *, limit: int, cursor: str | None = None) -> Page[AuditEntry]:
        return self._page(limit=limit, cursor=cursor, newest_first=True)
