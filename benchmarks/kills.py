"""Kill a server a hundred times in mid-workflow, and count lost steps and repeated sends.

python -m benchmarks.kills [ROUNDS]
"""

import random
import sys
import tempfile
from collections import Counter
from contextlib import closing
from pathlib import Path

from tests.support.crashes import POINTS, Crashes
from tests.support.google import Google
from tests.support.mail import Mailbox
from tests.support.processes import Command

# About as long as the workflow takes on a server that has just started.
LONGEST_DELAY = 2.0


def main(rounds):
    chance, totals = random.Random(0), Counter()
    with tempfile.TemporaryDirectory() as folder, Mailbox() as mailbox, Google() as google:
        sayso = Command(
            Path(folder, "home"), SAYSO_MODEL="none", SAYSO_RATE_LIMIT="0", SAYSO_LOG_LEVEL="warning"
        )
        with closing(Crashes(sayso, mailbox, google)) as crashes:
            for number in range(rounds):
                service, point = chance.choice(POINTS)
                delay = chance.uniform(0, LONGEST_DELAY) if number % 2 else None
                count = crashes.round(service, None if delay else point, delay)
                totals.update(
                    lost=count.lost, duplicated=count.duplicated, unknown="unknown" in count.statuses.values()
                )
                if count.lost or count.duplicated:
                    print(f"round {number}: {service}, {point}, {delay}: {count}")
    print(f"{rounds} kills: {totals['lost']} lost a step, {totals['duplicated']} repeated a write, ", end="")
    print(f"{totals['unknown']} left a mail reported as unknown")
    return bool(totals["lost"] or totals["duplicated"])


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 100))
