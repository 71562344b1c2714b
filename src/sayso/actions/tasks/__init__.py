"""Tasks, reminders and lists."""

from sayso.actions.tasks.deleting import delete_task
from sayso.actions.tasks.editing import complete_task, create_task, start_task, update_task
from sayso.actions.tasks.goals import plan_goal
from sayso.actions.tasks.listing import list_tasks

ACTIONS = (create_task, update_task, start_task, complete_task, delete_task, list_tasks, plan_goal)
