"""Queries on tasks."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from pydantic_core import to_json
from sqlalchemy import Text, case, cast, func, select

from sayso.domain.moments import DAY, Window, instant
from sayso.domain.paging import Page
from sayso.domain.tasks import OPEN, PRIORITIES, Priority, Status, Task
from sayso.store import tables
from sayso.store.records import Records, extent_values
from sayso.store.rows import Condition

columns = tables.tasks.c


@dataclass(frozen=True)
class TaskFilter:
    statuses: Sequence[Status] = ()
    priorities: Sequence[Priority] = ()
    list_name: str | None = None
    tag: str | None = None
    parent_id: str | None = None

    def conditions(self) -> list[Condition]:
        conditions: list[Condition] = []
        if self.statuses:
            conditions.append(columns.status.in_(self.statuses))
        if self.priorities:
            conditions.append(columns.priority.in_(self.priorities))
        if self.list_name:
            conditions.append(columns.list_name == self.list_name.lower())
        if self.parent_id:
            conditions.append(columns.parent_id == self.parent_id)
        if self.tag:
            quoted = to_json(self.tag.lstrip("#").lower()).decode()
            conditions.append(cast(columns.tags, Text).contains(quoted, autoescape=True))
        return conditions


class Tasks(Records[Task]):
    table = tables.tasks
    key_name = "task_id"
    model = Task

    def page(self, wanted: TaskFilter, *, limit: int, cursor: str | None = None) -> Page[Task]:
        return self._page(*wanted.conditions(), limit=limit, cursor=cursor, newest_first=False)

    def by_urgency(self, wanted: TaskFilter, limit: int | None = None) -> list[Task]:
        """Soonest due first, then those with no date by priority."""
        rank = case({name: rank for rank, name in enumerate(PRIORITIES)}, value=columns.priority)
        order = (columns.due_at.asc().nulls_last(), rank, columns.created_at)
        return list(self._each(self._select(*wanted.conditions()).order_by(*order).limit(limit)))

    def count(self, wanted: TaskFilter) -> int:
        query = select(func.count()).where(self._mine, *wanted.conditions())
        return self._connection.execute(query).scalar_one()

    def described(self, words: Iterable[str], wanted: TaskFilter) -> list[Task]:
        return self.resembling(words, *wanted.conditions())

    def touching(self, window: Window) -> list[Task]:
        return self._touching(window)

    def maybe_overdue(self, now: datetime, limit: int) -> list[Task]:
        """Open tasks due before now or about now, latest first. Only the user's zone can settle whole days."""
        query = self._select(columns.status.in_(OPEN), columns.due_at < now + DAY)
        return list(self._each(query.order_by(columns.due_at.desc()).limit(limit)))

    def children_of(self, task_id: str) -> list[Task]:
        """Its subtasks, in the order in which they were added."""
        # The user is compared here, as in SQL that would tempt SQLite away from the index of parents.
        query = select(self.table).where(columns.parent_id == task_id).order_by(columns.created_at)
        rows = self._connection.execute(query).mappings()
        return [self._load(dict(row)) for row in rows if row["user_id"] == self._user_id]

    def levels_below(self, task_id: str) -> list[list[Task]]:
        """Its subtasks, then theirs, and so on."""
        levels, seen, parents = list[list[Task]](), {task_id}, [task_id]
        while level := [task for one in parents for task in self.children_of(one) if task.id not in seen]:
            levels.append(level)
            parents = [task.id for task in level]
            seen.update(parents)
        return levels

    def descendants_of(self, task_id: str) -> list[Task]:
        return [task for level in self.levels_below(task_id) for task in level]

    def parent_of(self, task: Task) -> Task | None:
        return self.get(task.parent_id) if task.parent_id else None

    def ancestors_of(self, task: Task) -> list[Task]:
        """The nearest first. An imported file may have made a circle of them, which is walked once."""
        found: dict[str, Task] = {}
        while (parent := self.parent_of(task)) and parent.id not in found:
            task = found[parent.id] = parent
        return list(found.values())

    def list_names(self) -> list[str]:
        query = select(columns.list_name).where(self._mine, columns.list_name.is_not(None)).distinct()
        return sorted(self._connection.scalars(query))

    def _derive_columns(self, item: Task) -> dict[str, Any]:
        due_at = instant(item.due_date) if item.due_date else None
        return super()._derive_columns(item) | extent_values(item.extent()) | {"due_at": due_at}
