"""Queries on workflows."""

from sqlalchemy import true

from sayso.domain.paging import Page
from sayso.domain.workflows import Workflow
from sayso.store import tables
from sayso.store.rows import Rows


class Workflows(Rows[Workflow]):
    table = tables.workflows
    key_name = "workflow_id"
    model = Workflow

    def page(self, *, limit: int, cursor: str | None = None) -> Page[Workflow]:
        return self._page(self.table.c.listed == true(), limit=limit, cursor=cursor, newest_first=True)
