"""Reminders, subtasks, people, and one index for search."""

import sqlalchemy as sa
from alembic import op

from sayso.domain.words import stems

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    _upgrade_contacts()

    _upgrade_tasks()

    _upgrade_events()

    _upgrade_sync()

    _upgrade_reminders()


def _upgrade_contacts() -> None:
    op.alter_column("contacts", "name", new_column_name="title")
    for column in (
        sa.Column("search_text", sa.Text()),
        sa.Column("updated_at", sa.DateTime()),
        sa.Column("phone", sa.Text()),
        sa.Column("birthday", sa.String(10)),
        sa.Column("relation", sa.Text()),
        sa.Column("notes", sa.Text()),
    ):
        op.add_column("contacts", column)
    connection = op.get_bind()
    fill = sa.text(
        "UPDATE contacts SET search_text = :words, updated_at = created_at, notes = '' WHERE contact_id = :id"
    )
    for key, name, address in connection.execute(
        sa.text("SELECT contact_id, title, address FROM contacts")
    ).all():
        words = "".join(f" {word}" for word in sorted(stems(f"{name} {address}")))
        connection.execute(fill, {"id": key, "words": words})
    with op.batch_alter_table("contacts") as contacts:
        contacts.alter_column("address", nullable=True)
        for name in ("search_text", "updated_at", "notes"):
            contacts.alter_column(name, nullable=False)


def _upgrade_tasks() -> None:
    op.add_column("tasks", sa.Column("repeat_from", sa.String(20), nullable=False, server_default="due"))
    op.add_column("tasks", sa.Column("parent_id", sa.String(32)))
    op.create_index("ix_tasks_parent", "tasks", ["parent_id"])


def _upgrade_sync() -> None:
    op.add_column("sync_links", sa.Column("awaited_parent", sa.Text()))
    op.add_column(
        "sync_remotes", sa.Column("needs_rereading", sa.Boolean(), nullable=False, server_default=sa.false())
    )
    op.execute("UPDATE sync_remotes SET needs_rereading = true WHERE kind IN ('caldav', 'google-calendar')")
    # A subscription's items are kept only as they were read, so its file is fetched again.
    op.execute("UPDATE sync_remotes SET cursor = NULL WHERE kind = 'ics'")
    op.execute(
        "UPDATE sync_links SET version = '' WHERE version IS NOT NULL"
        " AND remote_id IN (SELECT remote_id FROM sync_remotes WHERE kind = 'ics')"
    )


def _upgrade_events() -> None:
    op.add_column("events", sa.Column("join_url", sa.Text()))


def _upgrade_reminders() -> None:
    for table in ("tasks", "events"):
        op.add_column(table, sa.Column("reminders", sa.JSON()))
