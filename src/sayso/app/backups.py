"""Back up and restore. These open the database alone, since nothing else can be built on a damaged one."""

from collections.abc import Callable
from contextlib import closing
from datetime import timedelta
from pathlib import Path

from sayso.domain.errors import InvalidInput, WrongState
from sayso.settings import Settings
from sayso.store import Database, backups, schema, snapshots
from sayso.store.nodes import Nodes


def create_backup(settings: Settings, path: Path | None) -> Path:
    """Returns the file. `path` may be a folder, and is by default the data folder's backups."""
    home = settings.make_home()
    with closing(Database(settings.database)) as database:
        usual = snapshots.place(database, "backup", home)
        file = usual if path is None else path / usual.name if path.is_dir() else path
        if file.exists():
            raise InvalidInput(f"{file} exists, and is left as it is. Name another file.")
        backups.back_up(database, file)
    return file


def restore_backup(
    settings: Settings, file: Path, *, has_local_server: bool, confirm: Callable[[str], object]
) -> Path | None:
    """Returns where the replaced data is kept. `confirm` is told which database that is, and raises to refuse."""
    home = settings.make_home()
    with closing(Database(settings.database)) as database:
        is_shared = not database.is_sqlite and schema.revision_of(database)
        silence = timedelta(seconds=settings.takeover_seconds)
        if has_local_server or (is_shared and Nodes(database).living(silence)):
            raise WrongState("Sayso is running on this database. Stop it, on every node, and try again.")
        confirm(str(database.location))
        return backups.restore(file, database, home)
