"""Back up and restore. A backup is a SQLite file whatever the database, so it also moves data between the two."""

import shutil
import sqlite3
import tempfile
from contextlib import closing, suppress
from pathlib import Path

from sqlalchemy import URL, Connection, delete, func, insert, select, text, update

from sayso.domain.errors import InvalidInput, Unavailable, WrongState
from sayso.store import schema, snapshots, tables
from sayso.store.database import Database

COPIED_AT_ONCE = 1000
WAS_UNDER_WAY = "It was under way when the backup was made, and may have gone out. Approve it to try again."
SQLITE_PARTS = ("", "-wal", "-shm")


def back_up(database: Database, path: Path) -> None:
    """Safe while Sayso is running."""
    if (revision := schema.revision_of(database)) is None:
        raise InvalidInput(f"There is nothing to back up: {database.location} holds no Sayso data.")
    if database.is_sqlite:
        snapshots.take(database, path)
        return
    if revision != schema.REVISIONS[-1]:
        raise WrongState(
            f"{database.location} is of an older format ({revision}). Back it up with the Sayso that wrote it, or "
            "start this one first, which migrates it."
        )
    with snapshots.write_atomically(path) as draft, closing(_open_sqlite(draft)) as backup:
        schema.upgrade(backup)
        _copy(database, backup)


def restore(path: Path, database: Database, home: Path) -> Path | None:
    """Replace all that the database holds. Returns where what it held is kept."""
    with tempfile.TemporaryDirectory(dir=home, prefix=".sayso-") as folder:
        working_copy = Path(folder, "backup.db")
        try:
            shutil.copyfile(path, working_copy)
            with suppress(FileNotFoundError):  # a database that was set aside may have writes only in its log
                shutil.copyfile(f"{path}-wal", f"{working_copy}-wal")
        except OSError as error:
            raise InvalidInput(f"{path} cannot be read: {error.strerror}.") from error
        with closing(_open_sqlite(working_copy)) as backup:
            _check(backup, path)
            schema.upgrade(backup)
            _mark_in_flight_unknown(backup)
            earlier = _set_aside(database, snapshots.place(database, "before-restore", home))
            try:
                schema.upgrade(database)
                _copy(backup, database)
            except Unavailable as error:
                kept = f" What was there is kept in {earlier}" if earlier else ""
                raise Unavailable(f"The restore did not finish. {error}{kept}") from error
    return earlier


def _open_sqlite(path: Path) -> Database:
    return Database(URL.create("sqlite", database=str(path)).render_as_string())


def _check(backup: Database, path: Path) -> None:
    is_sound = False
    with suppress(Unavailable), backup.reading() as connection:
        is_sound = connection.scalar(text("PRAGMA integrity_check")) == "ok"
    backup.location = str(path)  # which its errors should name
    if not (is_sound and schema.revision_of(backup)):
        raise InvalidInput(f"{path} is no backup of Sayso's, or is damaged. Nothing was changed.")


def _mark_in_flight_unknown(backup: Database) -> None:
    """What was on its way out when the backup was made has probably gone since, and must not go twice."""
    receipts = tables.receipts
    unknown = {"status": "unknown", "job_due": None, "summary": WAS_UNDER_WAY}
    with backup.writing() as connection:
        connection.execute(update(receipts).where(receipts.c.job_due.is_not(None)).values(unknown))
        connection.execute(update(tables.notifications).values(push_due=False))
        connection.execute(delete(tables.nodes))


def _set_aside(database: Database, path: Path) -> Path | None:
    if database.file is None:
        if schema.revision_of(database) is None:
            return None
        back_up(database, path)
        return path
    if not database.file.exists():
        return None
    database.close()
    _refuse_if_open(database.file)
    # Moved, not read: a damaged file is the usual reason to restore.
    path.parent.mkdir(mode=0o700, exist_ok=True)
    for part in SQLITE_PARTS:
        with suppress(FileNotFoundError):
            Path(f"{database.file}{part}").replace(f"{path}{part}")
        Path(f"{database.jobs_file}{part}").unlink(missing_ok=True)
    return path


def _refuse_if_open(file: Path) -> None:
    """Whoever has it open would go on writing to the file that is set aside."""
    try:
        with closing(sqlite3.connect(file, timeout=1)) as probe:
            probe.execute("PRAGMA locking_mode=EXCLUSIVE")
            probe.execute("BEGIN EXCLUSIVE")
    except sqlite3.DatabaseError as error:  # any other fault is damage, which a restore mends
        if error.sqlite_errorname.startswith("SQLITE_BUSY"):
            raise WrongState(
                f"{file} is in use, perhaps by `sayso chat` or an MCP client's `sayso mcp`. "
                "Stop that, and try again."
            ) from None


def _copy(source: Database, target: Database) -> None:
    with source.reading() as reader, target.writing() as writer:
        for table in reversed(tables.metadata.sorted_tables):
            writer.execute(delete(table))
        for table in tables.metadata.sorted_tables:
            rows = reader.execute(select(table).execution_options(yield_per=COPIED_AT_ONCE)).mappings()
            for batch in rows.partitions():
                writer.execute(insert(table), [dict(row) for row in batch])
        if not target.is_sqlite:
            _continue_numbering(writer)


def _continue_numbering(connection: Connection) -> None:
    sequence = func.pg_get_serial_sequence("passages", "passage_id")
    connection.execute(
        select(func.setval(sequence, func.coalesce(func.max(tables.passages.c.passage_id), 1)))
    )
