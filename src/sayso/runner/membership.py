"""Who may run DBOS on a database, and what becomes of the jobs of a process that dies."""

import time
from datetime import timedelta
from pathlib import Path
from types import ModuleType

import structlog
from filelock import FileLock, Timeout

from sayso.domain.values import new_id
from sayso.store.nodes import Nodes

BEATS_TO_A_SILENCE = 5

log = structlog.get_logger(__name__)


class Alone:
    """On SQLite. Two processes would run a step twice, so the one with the lock works for all.

    Each takes the same name, and DBOS resumes at its launch whatever was left under that name.
    """

    executor_id = "local"

    def __init__(self, jobs_file: Path) -> None:
        self._lock = FileLock(jobs_file.with_suffix(".lock"), thread_local=False)

    def join(self) -> bool:
        try:
            self._lock.acquire(blocking=False)
        except Timeout:
            return False
        return True

    def keep_up(self, durable: ModuleType) -> None:
        """The lock lasts as long as the process."""

    def leave(self) -> None:
        self._lock.release()


class Node:
    """On PostgreSQL. Every node works, and takes over the jobs of one that has been silent for too long."""

    def __init__(self, nodes: Nodes, silence_seconds: float) -> None:
        self.executor_id = new_id()
        self._nodes = nodes
        self._silence = timedelta(seconds=silence_seconds)
        self._last_beat = self._steady_since = time.monotonic()

    def join(self) -> bool:
        self._nodes.beat(self.executor_id, self._silence)
        return True

    def keep_up(self, durable: ModuleType) -> None:
        silence = self._silence.total_seconds()
        if time.monotonic() - self._last_beat < silence / BEATS_TO_A_SILENCE:
            return
        self._nodes.beat(self.executor_id, self._silence)
        now = time.monotonic()
        if now - self._last_beat > silence:  # the database was away, and so was every other node's beat
            self._steady_since = now
        self._last_beat = now
        if now - self._steady_since < silence / 2:
            return
        if dead := durable.executors_at_work() - self._nodes.living(self._silence):
            log.warning("taking over the jobs of silent nodes", nodes=sorted(dead))
            durable.take_over(dead)

    def leave(self) -> None:
        self._nodes.leave(self.executor_id)
