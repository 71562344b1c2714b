"""/tasks"""

from typing import Annotated, Any

from fastapi import Depends, Response

from sayso.actions.tasks.editing import CreateTask, TaskChanges
from sayso.api import access
from sayso.api.access import Body, Caller, Sayso
from sayso.api.routes.common import DEFAULT_LIMIT, Limit, patch_of, stored, written
from sayso.domain.paging import Page
from sayso.domain.tasks import Priority, Status, Task
from sayso.domain.values import Name
from sayso.store import TaskFilter

router = access.router("tasks", "/tasks")


class NewTask(CreateTask, Body):
    pass


class TaskPatch(TaskChanges, Body):
    pass


def _task(task_id: str, core: Sayso, caller: Caller) -> Any:
    return stored(core, caller, "task", task_id)


StoredTask = Annotated[Task, Depends(_task)]


@router.post("/", status_code=201, response_model=Task)
async def create_task(body: NewTask, core: Sayso, caller: Caller, response: Response) -> Any:
    return await written(core, caller, response, "create_task", body.arguments())


@router.get("/")
def list_tasks(
    core: Sayso,
    caller: Caller,
    status: Status | None = None,
    priority: Priority | None = None,
    list_name: Name | None = None,
    tag: Name | None = None,
    limit: Limit = DEFAULT_LIMIT,
    cursor: str | None = None,
) -> Page[Task]:
    wanted = TaskFilter([status] if status else [], [priority] if priority else [], list_name, tag)
    with core.store.reading(caller.user_id) as data:
        return data.tasks.page(wanted, limit=limit, cursor=cursor)


@router.get("/{task_id}")
def get_task(task: StoredTask) -> Task:
    return task


@router.patch("/{task_id}", response_model=Task)
async def update_task(
    task: StoredTask, body: TaskPatch, core: Sayso, caller: Caller, response: Response
) -> Any:
    fields = patch_of(body, required=("title", "status"))
    return await written(core, caller, response, "update_task", fields | {"task_id": task.id})


@router.delete("/{task_id}", response_model=Task)
async def delete_task(task: StoredTask, core: Sayso, caller: Caller, response: Response) -> Any:
    return await written(core, caller, response, "delete_task", {"task_id": task.id})
