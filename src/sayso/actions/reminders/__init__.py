"""Reminders on tasks and events."""

from sayso.actions.reminders.editing import remove_reminder, set_reminder
from sayso.actions.reminders.listing import list_reminders
from sayso.actions.reminders.rung import dismiss_reminder, snooze

ACTIONS = (set_reminder, remove_reminder, list_reminders, snooze, dismiss_reminder)
