"""Remotes, their links to records, and conflicts."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "sync_remotes",
        sa.Column("remote_id", sa.String(32), nullable=False),
        sa.Column("user_id", sa.String(32), nullable=False),
        sa.Column("kind", sa.String(20), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("place", sa.Text(), nullable=False),
        sa.Column("holds", sa.JSON(), nullable=False),
        sa.Column("read_only", sa.Boolean(), nullable=False),
        sa.Column("takes_new", sa.JSON(), nullable=False),
        sa.Column("cursor", sa.Text()),
        sa.Column("tried_at", sa.DateTime()),
        sa.Column("synced_at", sa.DateTime()),
        sa.Column("failures", sa.Integer(), nullable=False),
        sa.Column("retry_at", sa.DateTime()),
        sa.Column("problem", sa.Text()),
        sa.Column("unreadable", sa.JSON(), nullable=False),
        sa.Column("leased_to", sa.String(32)),
        sa.Column("leased_until", sa.DateTime()),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        _belongs("sync_remotes", "user_id", "users"),
        sa.PrimaryKeyConstraint("remote_id", name=op.f("pk_sync_remotes")),
    )
    op.create_index("ix_sync_remotes_user", "sync_remotes", ["user_id"])
    op.create_table(
        "sync_links",
        sa.Column("remote_id", sa.String(32), nullable=False),
        sa.Column("record_id", sa.String(32), nullable=False),
        sa.Column("user_id", sa.String(32), nullable=False),
        sa.Column("kind", sa.String(20), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("version", sa.Text()),
        sa.Column("stamp", sa.DateTime()),
        sa.Column("missing", sa.Boolean(), nullable=False),
        sa.Column("refusal", sa.Text()),
        sa.Column("body", sa.LargeBinary()),
        sa.Column("base", sa.JSON()),
        sa.Column("sent", sa.JSON()),
        _belongs("sync_links", "remote_id", "sync_remotes"),
        _belongs("sync_links", "user_id", "users"),
        sa.PrimaryKeyConstraint("remote_id", "record_id", name=op.f("pk_sync_links")),
    )
    op.create_index("ix_sync_links_record", "sync_links", ["record_id"])
    op.create_table(
        "sync_conflicts",
        sa.Column("conflict_id", sa.String(32), nullable=False),
        sa.Column("user_id", sa.String(32), nullable=False),
        sa.Column("kind", sa.String(20), nullable=False),
        sa.Column("record_id", sa.String(32), nullable=False),
        sa.Column("summary", sa.Text(), nullable=False),
        sa.Column("lost", sa.JSON()),
        sa.Column("aspects", sa.JSON(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        _belongs("sync_conflicts", "user_id", "users"),
        sa.PrimaryKeyConstraint("conflict_id", name=op.f("pk_sync_conflicts")),
    )
    op.create_index("ix_sync_conflicts_created", "sync_conflicts", ["user_id", "created_at", "conflict_id"])


def _belongs(table: str, column: str, parent: str) -> sa.ForeignKeyConstraint:
    return sa.ForeignKeyConstraint(
        [column], [f"{parent}.{column}"], name=op.f(f"fk_{table}_{column}"), ondelete="CASCADE"
    )
