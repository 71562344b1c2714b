"""Reminders, subtasks, people, and one index for search."""

from collections.abc import Iterator
from itertools import islice, starmap
from typing import Any

import sqlalchemy as sa
from alembic import op

from sayso.domain.passages import split_passages
from sayso.domain.terms import index_words, title_key
from sayso.domain.words import stems

revision = "0003"
down_revision = "0002"

SQLITE_SEARCH = (
    """CREATE VIRTUAL TABLE passages_fts USING fts5(
        words, content='passages', content_rowid='passage_id', tokenize='ascii', detail='none', columnsize=0
    )""",
    "INSERT INTO passages_fts(passages_fts) VALUES ('rebuild')",
    """CREATE TRIGGER passages_added AFTER INSERT ON passages BEGIN
        INSERT INTO passages_fts(rowid, words) VALUES (new.passage_id, new.words);
    END""",
    """CREATE TRIGGER passages_removed AFTER DELETE ON passages BEGIN
        INSERT INTO passages_fts(passages_fts, rowid, words) VALUES ('delete', old.passage_id, old.words);
    END""",
)
POSTGRESQL_SEARCH = (
    """ALTER TABLE passages ADD words_fts tsvector
    GENERATED ALWAYS AS (array_to_tsvector(string_to_array(words, ' '))) STORED""",
    "CREATE INDEX passages_fts ON passages USING gin (words_fts)",
    "CREATE INDEX passages_hnsw ON passages USING hnsw (vector vector_ip_ops)",
    "ANALYZE passages",
)


def upgrade() -> None:
    _upgrade_contacts()

    _upgrade_tasks()
    _upgrade_task_repeats_and_lists()

    _upgrade_events()

    _upgrade_sync()

    _upgrade_planning()

    _upgrade_reminders()

    _upgrade_search()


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
    op.add_column("tasks", sa.Column("after_event_id", sa.String(32)))
    op.create_index("ix_tasks_event", "tasks", ["after_event_id"])


def _upgrade_task_repeats_and_lists() -> None:
    for name in ("exceptions", "pauses"):
        op.add_column("tasks", sa.Column(name, sa.JSON(), nullable=False, server_default="[]"))
    op.add_column("tasks", sa.Column("repeat_of", sa.String(32)))
    op.create_index("ix_tasks_repeat", "tasks", ["user_id", "repeat_of", "created_at"])
    op.create_index("ix_tasks_list", "tasks", ["user_id", "list_name", "status"])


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


def _upgrade_planning() -> None:
    op.add_column("events", sa.Column("placement", sa.JSON()))


def _upgrade_events() -> None:
    op.add_column("events", sa.Column("join_url", sa.Text()))
    op.add_column("events", sa.Column("continued_by", sa.String(32)))


def _upgrade_reminders() -> None:
    for table in ("tasks", "events"):
        op.add_column(table, sa.Column("reminders", sa.JSON()))
    op.create_table(
        "rung_reminders",
        sa.Column("reminder_id", sa.String(32), nullable=False),
        sa.Column("user_id", sa.String(32), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("search_text", sa.Text(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("updated_at", sa.DateTime(), nullable=False),
        sa.Column("task_id", sa.String(32)),
        sa.Column("event_id", sa.String(32)),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.Column("due", sa.String(40)),
        sa.Column("status", sa.String(20), nullable=False),
        sa.Column("record_id", sa.String(32), nullable=False),
        sa.ForeignKeyConstraint(
            ["user_id"], ["users.user_id"], name=op.f("fk_rung_reminders_user_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("reminder_id", name=op.f("pk_rung_reminders")),
    )
    op.create_index("ix_rung_reminders_created", "rung_reminders", ["user_id", "created_at", "reminder_id"])
    op.create_index("ix_rung_reminders_record", "rung_reminders", ["user_id", "record_id", "at"])
    op.create_index("ix_rung_reminders_status", "rung_reminders", ["user_id", "status", "created_at"])


def _upgrade_search() -> None:
    """The notes' passages keep their vectors. The other records get theirs later, in the background."""
    connection = op.get_bind()
    is_sqlite = connection.dialect.name == "sqlite"
    op.execute("CREATE TABLE old_passages AS SELECT passage_id, note_id, text, model, vector FROM passages")
    op.drop_table("passages")
    op.execute("DROP TABLE IF EXISTS passages_fts")
    op.create_table(
        "passages",
        sa.Column("passage_id", sa.Integer(), nullable=False),
        sa.Column("user_id", sa.String(32), nullable=False),
        sa.Column("kind", sa.String(20), nullable=False),
        sa.Column("record_id", sa.String(32), nullable=False),
        sa.Column("title", sa.Text()),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("words", sa.Text(), nullable=False),
        sa.Column("model", sa.Text(), nullable=False),
        sa.Column("vector", sa.LargeBinary()),
        sa.ForeignKeyConstraint(
            ["user_id"], ["users.user_id"], name=op.f("fk_passages_user_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("passage_id", name=op.f("pk_passages")),
        sqlite_autoincrement=True,
    )
    if not is_sqlite:
        op.execute("ALTER TABLE passages ALTER vector TYPE vector(384) USING NULL")
    add = sa.text(
        "INSERT INTO passages (user_id, kind, record_id, title, text, words, model, vector)"
        " VALUES (:user_id, :kind, :record_id, :title, :text, :words, :model, :vector)"
    )
    for rows in (_carry_note_passages(), _make_passages()):
        while batch := list(islice(rows, 1000)):
            connection.execute(add, batch)
    op.drop_table("old_passages")
    op.create_index("ix_passages_model", "passages", ["user_id", "model"])
    op.create_index("ix_passages_record", "passages", ["record_id"])
    op.create_index("ix_passages_title", "passages", ["user_id", "kind", "title"])
    for statement in SQLITE_SEARCH if is_sqlite else POSTGRESQL_SEARCH:
        op.execute(statement)


def _carry_note_passages() -> Iterator[dict[str, Any]]:
    stored = """SELECT user_id, notes.note_id AS id, title, text, model, vector
        FROM old_passages JOIN notes ON notes.note_id = old_passages.note_id ORDER BY passage_id"""
    for row in op.get_bind().execute(sa.text(stored)):
        passage = _make_passage("note", row, row.text, is_headline=row.text == row.title)
        yield passage | {"model": row.model, "vector": row.vector}


def _make_passages() -> Iterator[dict[str, Any]]:
    stored = sa.text("SELECT record_id FROM passages WHERE title IS NOT NULL")
    has_headline = set(op.get_bind().scalars(stored))
    for row in _read_records("note"):
        if row.id not in has_headline:
            yield _make_passage("note", row, row.title, is_headline=True)
    for row in _read_records("contact", address=sa.Text):
        yield from _split_record("contact", row, [], row.address)
    for row in _read_records("task", description=sa.Text, list_name=sa.Text, tags=sa.JSON):
        yield from _split_record("task", row, [row.list_name, *row.tags], row.description)
    for row in _read_records(
        "event", description=sa.Text, location=sa.Text, attendees=sa.JSON, overrides=sa.JSON
    ):
        changed = [override["details"] for override in row.overrides]
        details = [row.location, *row.attendees, *(own.get("title") for own in changed)]
        body = [row.description, *(own.get(name) for own in changed for name in ("location", "description"))]
        yield from _split_record("event", row, details, "\n".join(dict.fromkeys(filter(None, body))))


def _read_records(kind: str, **types: Any) -> sa.Result[Any]:
    columns = {"user_id": sa.Text, "title": sa.Text} | types
    query = sa.select(sa.column(f"{kind}_id", sa.Text).label("id"), *starmap(sa.column, columns.items()))
    return op.get_bind().execute(query.select_from(sa.table(f"{kind}s")).order_by(sa.text("created_at")))


def _split_record(kind: str, row: sa.Row[Any], details: list[str | None], body: str) -> list[dict[str, Any]]:
    texts = split_passages(" ".join(filter(None, [row.title, *details])), row.title, body)
    return [_make_passage(kind, row, text, is_headline=not n) for n, text in enumerate(texts)]


def _make_passage(kind: str, record: sa.Row[Any], text: str, *, is_headline: bool) -> dict[str, Any]:
    return {
        "user_id": record.user_id,
        "kind": kind,
        "record_id": record.id,
        "title": title_key(record.title) if is_headline else None,
        "text": text,
        "words": index_words(text),
        "model": "",
        "vector": None,
    }
