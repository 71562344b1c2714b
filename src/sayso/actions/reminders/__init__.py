"""Reminders on tasks and events."""
