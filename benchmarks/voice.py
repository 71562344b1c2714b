"""Time a ten-second voice note to its receipts on a warm server, and other requests meanwhile.

python -m benchmarks.voice [ROUNDS]
"""

import os
import statistics
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from sayso.inference.recordings import RATE
from tests.support.person import statuses
from tests.support.processes import Command
from tests.support.speech import recorded, silence, speech, tell

NOTE = (
    "Remind me to call the bank tomorrow at 5 PM. Schedule a meeting on Friday at 3 PM. "
    "Remind me to buy milk on Saturday."
)
SECONDS = 10
TARGET = 2.0
PAUSE = 0.1  # between the other requests


def main(rounds):
    samples = np.concatenate([speech(NOTE), silence(SECONDS)])[: SECONDS * RATE]
    note = recorded(samples, "webm", 48_000, live="1")
    with (
        tempfile.TemporaryDirectory() as folder,
        Command(
            Path(folder, "home"), SAYSO_MODEL="none", SAYSO_RATE_LIMIT="0", SAYSO_LOG_LEVEL="warning"
        ).serving() as (
            server,
            owner,
        ),
        ThreadPoolExecutor(1) as background,
    ):
        reply = tell(owner, note)
        print(f"Heard: {reply['transcript']}\nReceipts: {', '.join(statuses(reply))}")
        alone = [timed(owner.get, "/tasks/") for _ in range(20)]
        notes, meanwhile, cpu_before = [], [], cpu_seconds(server.pid)
        for _ in range(rounds):
            hearing = background.submit(timed, tell, owner.new_user(), note)
            while not hearing.done():
                meanwhile.append(timed(owner.get, "/tasks/"))
                time.sleep(PAUSE)
            notes.append(hearing.result())
        cpu = (cpu_seconds(server.pid) - cpu_before) / rounds
    for name, times in (("Note to receipts", notes), ("GET /tasks/ alone", alone), ("meanwhile", meanwhile)):
        print(f"{name}: median {statistics.median(times):.3f} s, worst {max(times):.3f} s, of {len(times)}")
    print(f"The server's CPU time for each note: {cpu:.2f} s. Load average: {os.getloadavg()[0]:.1f}")
    return statistics.median(notes) > TARGET


def timed(work, *args):
    began = time.perf_counter()
    work(*args)
    return time.perf_counter() - began


def cpu_seconds(pid):
    """Only Linux tells."""
    stat = Path(f"/proc/{pid}/stat")
    if not stat.exists():
        return float("nan")
    user, system = stat.read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 10))
