"""Reminders, subtasks, people, and one index for search."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    _upgrade_tasks()

    _upgrade_events()

    _upgrade_reminders()


def _upgrade_tasks() -> None:
    op.add_column("tasks", sa.Column("repeat_from", sa.String(20), nullable=False, server_default="due"))
    op.add_column("tasks", sa.Column("parent_id", sa.String(32)))
    op.create_index("ix_tasks_parent", "tasks", ["parent_id"])


def _upgrade_events() -> None:
    op.add_column("events", sa.Column("join_url", sa.Text()))


def _upgrade_reminders() -> None:
    for table in ("tasks", "events"):
        op.add_column(table, sa.Column("reminders", sa.JSON()))
