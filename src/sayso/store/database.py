"""Connections and transactions."""

import hashlib
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import Any

from pydantic_core import to_json
from sqlalchemy import Connection, Engine, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError, IntegrityError, ProgrammingError

from sayso.domain.errors import InvalidInput, Unavailable

BUSY_TIMEOUT_SECONDS = 30


class Database:
    def __init__(self, url: str) -> None:
        self._engine = _engine_for(url)
        self.is_sqlite = self._engine.dialect.name == "sqlite"
        self.location = self._engine.url.database if self.is_sqlite else self._engine.url.render_as_string()
        # SQLite makes a waiting writer sleep and poll. Within one process a lock hands over at once.
        self._writers: AbstractContextManager[Any] = threading.Lock() if self.is_sqlite else nullcontext()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        with self._transaction("BEGIN") as connection:
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """On SQLite this is the only writer from its first read on, so what it checks stays true."""
        with self._writers, self._transaction("BEGIN IMMEDIATE") as connection:
            yield connection

    def use_write_ahead_log(self) -> None:
        if self.is_sqlite:
            with self._explained(), self._engine.connect() as connection:
                connection.exec_driver_sql("PRAGMA journal_mode=WAL")

    def companion(self, home: Path, purpose: str) -> Path:
        """A file that every process on this machine that uses this database will agree on."""
        if self.is_sqlite:
            path = Path(str(self.location)).resolve()
            return path.with_name(f"{path.stem}-{purpose}.db")
        return home / f"{hashlib.sha256(str(self.location).encode()).hexdigest()[:8]}-{purpose}.db"

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def _transaction(self, sqlite_begin: str) -> Iterator[Connection]:
        with self._explained(), self._engine.begin() as connection:
            if self.is_sqlite:
                connection.exec_driver_sql(sqlite_begin)
            yield connection

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (IntegrityError, ProgrammingError):
            raise  # a fault in Sayso, not in the user's set-up
        except DBAPIError as error:
            reason = str(error.orig).strip().partition("\n")[0]
            raise Unavailable(f"The database at {self.location} cannot be used: {reason}") from error


def _engine_for(url: str) -> Engine:
    try:
        address = make_url(url.replace("postgres://", "postgresql://", 1))
        is_sqlite = address.get_backend_name() == "sqlite"
        if not (is_sqlite or address.get_backend_name() == "postgresql"):
            raise InvalidInput("SAYSO_DATABASE_URL must start with sqlite:/// or postgresql://")
        if is_sqlite and address.database in (None, "", ":memory:"):
            raise InvalidInput(
                "SAYSO_DATABASE_URL must name a file; an in-memory database would lose your data"
            )
        engine = create_engine(
            address,
            json_serializer=lambda value: to_json(value).decode(),
            hide_parameters=True,
            pool_pre_ping=not is_sqlite,
            max_overflow=-1 if is_sqlite else 10,
        )
    except (ArgumentError, ValueError) as error:
        raise InvalidInput(f"SAYSO_DATABASE_URL is not a database address: {error}") from error
    except ImportError as error:
        raise Unavailable(f"The database driver is missing: install {error.name} beside Sayso.") from error
    if is_sqlite:
        event.listen(engine, "connect", _configure_sqlite)
    return engine


def _configure_sqlite(connection: sqlite3.Connection, _: object) -> None:
    connection.isolation_level = None  # transactions are begun by Database, which knows their kind
    connection.execute(f"PRAGMA busy_timeout={BUSY_TIMEOUT_SECONDS * 1000}")
    connection.execute("PRAGMA foreign_keys=ON")
    connection.execute("PRAGMA synchronous=FULL")  # an acknowledged write also survives a power cut
