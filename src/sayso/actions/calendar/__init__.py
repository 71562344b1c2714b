"""Events, and the time between them."""

from sayso.actions.calendar.agenda import check_conflicts, daily_plan, find_free_time, list_events
from sayso.actions.calendar.deleting import delete_event
from sayso.actions.calendar.editing import schedule_event, update_event
from sayso.actions.calendar.planning.action import plan_time

ACTIONS = (
    schedule_event,
    update_event,
    delete_event,
    list_events,
    check_conflicts,
    find_free_time,
    daily_plan,
    plan_time,
)
