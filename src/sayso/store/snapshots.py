"""Copies of a SQLite file that is in use."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sayso.domain.errors import Unavailable
from sayso.domain.values import utc_now
from sayso.store.database import Database

FOLDER = "backups"


def place(database: Database, occasion: str, home: Path = Path()) -> Path:
    """A name that is free, in the folder beside a SQLite file, or else in `home`."""
    folder = (database.file.parent if database.file else home) / FOLDER
    return folder / f"sayso-{utc_now():%Y%m%d-%H%M%S-%f}-{occasion}.db"


def take(database: Database, path: Path) -> None:
    with write_atomically(path) as draft:
        database.outside_a_transaction("VACUUM INTO ?", str(draft))


@contextmanager
def write_atomically(path: Path) -> Iterator[Path]:
    """An empty file that only its owner can read, which becomes `path` once it is written and on disk."""
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".sayso-") as folder:
            draft = Path(folder, path.name)
            draft.touch(0o600)
            yield draft
            with draft.open("r+b") as written:
                os.fsync(written.fileno())
            draft.replace(path)
    except OSError as error:
        raise Unavailable(f"{path} cannot be written: {error.strerror}.") from error
