"""Schemathesis at length, on SQLite and, where it is installed, on PostgreSQL.

python -m benchmarks.fuzz [EXAMPLES] [SEED]
"""

import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

from tests.support.fuzzing import fuzz
from tests.support.postgres import Postgres, missing
from tests.support.processes import Command


def main(examples=50, seed=0):
    failed = False
    with ExitStack() as stack:
        for url in ["", *([] if missing() else [stack.enter_context(Postgres()).new_database()])]:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            sayso = Command(folder / "home", SAYSO_DATABASE_URL=url)
            result = fuzz(sayso, folder, examples=examples, phases="coverage,fuzzing,stateful", seed=seed)
            print("PostgreSQL" if url else "SQLite", result.stdout, result.stderr, sep="\n")
            print(
                *(line for line in (folder / "server.log").read_text().splitlines() if '"exception"' in line),
                sep="\n",
            )
            failed |= bool(result.returncode)
    return failed


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
