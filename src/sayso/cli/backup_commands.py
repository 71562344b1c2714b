"""The commands for backups. They open the database themselves, since a damaged one serves no API."""

from contextlib import closing
from datetime import timedelta
from pathlib import Path
from typing import Annotated

import typer

from sayso.cli.commands import app

ABOUT_THE_KEY = (
    "Accounts' credentials open only with the same secret.key or SAYSO_SECRET_KEY, which no backup holds."
)


@app.command()
def backup(
    file: Annotated[
        Path | None, typer.Argument(help="Where to; by default the data folder's backups.")
    ] = None,
) -> None:
    """Copy everything, of every user, to one file. Sayso may be running."""
    from sayso.cli.output import show
    from sayso.domain.errors import InvalidInput
    from sayso.settings import Settings
    from sayso.store import Database, backups, snapshots

    settings = Settings.load()
    home = settings.make_home()
    with closing(Database(settings.database)) as database:
        usual = snapshots.place(database, "backup", home)
        file = usual if file is None else file / usual.name if file.is_dir() else file
        if file.exists():
            raise InvalidInput(f"{file} exists, and is left as it is. Name another file.")
        backups.back_up(database, file)
    show(f"✓ Backed up to {file}\n  {ABOUT_THE_KEY}")


@app.command()
def restore(
    file: Annotated[Path, typer.Argument(help="From `sayso backup`.")],
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
) -> None:
    """Replace everything with a backup. What is replaced is kept."""
    from sayso.cli.discovery import running_server
    from sayso.cli.output import show
    from sayso.domain.errors import WrongState
    from sayso.settings import Settings
    from sayso.store import Database, backups, schema
    from sayso.store.nodes import Nodes

    settings = Settings.load()
    home = settings.make_home()
    with closing(Database(settings.database)) as database:
        is_shared = not database.is_sqlite and schema.revision_of(database)
        silence = timedelta(seconds=settings.takeover_seconds)
        if running_server(settings) or (is_shared and Nodes(database).living(silence)):
            raise WrongState("Sayso is running on this database. Stop it, on every node, and try again.")
        if not yes:
            typer.confirm(f"Replace everything in {database.location} with {file}?", abort=True)
        earlier = backups.restore(file, database, home)
    kept = f"\n  What was there is kept in {earlier}" if earlier else ""
    show(f"✓ Restored {file}{kept}\n  {ABOUT_THE_KEY}")
