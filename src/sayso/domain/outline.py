"""Put subtasks under their parents."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from sayso.domain.tasks import Task

INDENT = "  "
BRANCH = "↳ "


def outline(tasks: Sequence[Task]) -> list[tuple[str, Task]]:
    """Each task with the mark that indents it. Subtasks follow their parent, in the order of adding."""
    present, children = {task.id for task in tasks}, defaultdict(list)
    for task in sorted(tasks, key=lambda task: task.created_at):
        children[task.parent_id].append(task)
    placed: dict[str, tuple[str, Task]] = {}

    def walk(task: Task, depth: int) -> Iterator[tuple[str, Task]]:
        yield (INDENT * (depth - 1) + BRANCH if depth else ""), task
        for child in children.pop(task.id, []):
            yield from walk(child, depth + 1)

    # The others come second only in case an imported file made a circle of them.
    for task in sorted(tasks, key=lambda task: task.parent_id in present):
        for mark, one in walk(task, 0):
            placed.setdefault(one.id, (mark, one))
    return list(placed.values())
