"""The command line. It is a client of the API, and imports the rest of Sayso only when a command needs it."""

import atexit
import gc
import io
import re
import sys

from sayso.cli import (  # noqa: F401  # each adds its commands
    access_commands,
    account_commands,
    backup_commands,
    errand_commands,
    import_export_commands,
    reminder_commands,
    sync_commands,
)
from sayso.cli.commands import app, list_command_names

# "sayso search the web for flights" is a sentence, though it begins with a command's name.
SPOKEN_SEARCH = re.compile(
    r"(?i)search (for|(in )?(my |the )?(notes|web|internet|online|google) (for|about|on))\b"
)


def main() -> None:
    gc.set_threshold(50_000)  # at the default, a third of the start goes on searching imports for garbage
    atexit.register(gc.freeze)  # and the last collection, of what is about to go anyway, takes half a second
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # not every console can show a tick
    try:
        app(_insert_default_command(sys.argv[1:]), prog_name="sayso")
    except Exception as error:
        from sayso.cli.output import complain
        from sayso.domain.errors import SaysoError

        if not isinstance(error, SaysoError):
            raise
        complain(str(error))
        sys.exit(1)


def _insert_default_command(args: list[str]) -> list[str]:
    """Whatever is not a command is something to say."""
    first = next((arg for arg in args if arg == "-" or (not arg.startswith("--") and arg != "-h")), None)
    if first is None:
        return args
    if first in list_command_names() and not SPOKEN_SEARCH.match(" ".join(args[args.index(first) :])):
        args.remove(first)
        return [first, *args]
    return ["say", *args]
