"""Tasks, reminders and lists."""

from sayso.actions.tasks.completing import complete_task
from sayso.actions.tasks.deleting import delete_task
from sayso.actions.tasks.editing import create_task, start_task, update_task
from sayso.actions.tasks.goals import plan_goal
from sayso.actions.tasks.listing import list_tasks
from sayso.actions.tasks.lists import delete_list, list_lists, rename_list

ACTIONS = (
    create_task,
    update_task,
    start_task,
    complete_task,
    delete_task,
    list_tasks,
    list_lists,
    rename_list,
    delete_list,
    plan_goal,
)
