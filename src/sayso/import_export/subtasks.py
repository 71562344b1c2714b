"""Subtasks on their way in and out.

Outside Sayso a task names its parent by uid. So in what a file is read as, and in what is written to one,
`parent_id` holds that uid. It may name a task that comes later, no task at all, or the task's own subtask.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from sayso.domain.tasks import MAX_DEPTH, Task
from sayso.import_export.identity import uid_of

T = TypeVar("T")


def name_parents_by_uid(tasks: Sequence[Task]) -> list[Task]:
    uids: dict[str | None, str] = {task.id: uid_of(task) for task in tasks}
    return [task.model_copy(update={"parent_id": uids.get(task.parent_id)}) for task in tasks]


def check_parent(task_id: str, parent_id: str | None, get_task: Callable[[str], Task | None]) -> str | None:
    """The parent's id, unless there is no such task, or the task would be too deep or its own ancestor."""
    parent = ancestor = get_task(parent_id) if parent_id else None
    seen = {task_id}
    while ancestor:
        if ancestor.id in seen or len(seen) > MAX_DEPTH:
            return None
        seen.add(ancestor.id)
        ancestor = get_task(ancestor.parent_id) if ancestor.parent_id else None
    return parent.id if parent else None


def sort_parents_first(items: Iterable[T], names: Callable[[T], tuple[str, str | None]]) -> list[T]:
    """`names` gives an item's own name and its parent's. The order is otherwise kept."""
    listed = [(item, *names(item)) for item in items]
    places: dict[str | None, int] = {name: place for place, (_, name, _) in enumerate(listed)}
    order: dict[int, None] = {}
    for first in range(len(listed)):
        lineage: dict[int, None] = {}
        place: int | None = first
        while place is not None and place not in order and place not in lineage:
            lineage[place] = None
            place = places.get(listed[place][2])
        order |= dict.fromkeys(reversed(lineage))
    return [listed[place][0] for place in order]
