"""Browse and edit tasks."""

from collections.abc import Sequence

from sayso.actions.tasks.deleting import delete_task
from sayso.actions.tasks.editing import create_task, update_task
from sayso.app.records import Records
from sayso.domain.paging import Page
from sayso.domain.tasks import Priority, Status, Task
from sayso.domain.users import Request
from sayso.domain.words import folded
from sayso.store import TaskFilter

MOST_UNSEARCHED = 3000
MOST_OVERDUE = 300


class Tasks(Records[Task]):
    kind = "task"
    required = ("title", "status")
    _create, _update, _delete = create_task, update_task, delete_task

    def list_page(
        self,
        caller: Request,
        *,
        status: Status | None,
        priority: Priority | None,
        list_name: str | None,
        tag: str | None,
        limit: int,
        cursor: str | None,
    ) -> Page[Task]:
        wanted = TaskFilter([status] if status else [], [priority] if priority else [], list_name, tag)
        with self._store.reading(caller.user_id) as data:
            return data.tasks.page(wanted, limit=limit, cursor=cursor)

    def search(
        self,
        caller: Request,
        text: str,
        *,
        statuses: Sequence[Status],
        list_name: str | None,
        tag: str | None,
    ) -> list[Task]:
        """Those that hold every word of the text, the most urgent first."""
        words, wanted = folded(text).split(), TaskFilter(statuses, list_name=list_name, tag=tag)
        with self._store.reading(caller.user_id) as data:
            found = data.tasks.by_urgency(wanted, None if words else MOST_UNSEARCHED)
        return [task for task in found if all(word in folded(task.searchable) for word in words)]

    def list_overdue(self, caller: Request) -> list[Task]:
        with self._store.reading(caller.user_id) as data:
            candidates = data.tasks.maybe_overdue(caller.clock.now, MOST_OVERDUE)
        return [task for task in candidates if task.is_overdue(caller.clock)]

    def get_list_names(self, caller: Request) -> list[str]:
        with self._store.reading(caller.user_id) as data:
            return data.tasks.list_names()
