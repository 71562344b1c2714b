"""The background: one thread that sets off alarms, and hands what is due to DBOS."""

import asyncio
import threading
import time
from types import ModuleType

import structlog
from filelock import FileLock, Timeout

from sayso.actions.registry import Registry
from sayso.actions.services import Services
from sayso.domain.values import utc_now
from sayso.runner import timekeeper
from sayso.runner.outside import attempt_step
from sayso.runner.pushes import push_notification
from sayso.runner.watches import check_watch
from sayso.store.backlog import Job

TICK_SECONDS = 1
JOBS_AT_ONCE = 32
CLOSING_SECONDS = 20

log = structlog.get_logger(__name__)


class Engine:
    """It sleeps, and DBOS is not even imported, until there is work or `keep_time` is called."""

    def __init__(self, services: Services, registry: Registry) -> None:
        self._services = services
        self._registry = registry
        self._backlog = services.store.backlog
        self._files = services.store.database.companion(services.settings.home, "jobs")
        # Two processes running DBOS on one file would run a step twice. The one with this lock works for all.
        self._lock = FileLock(self._files.with_suffix(".lock"), thread_local=False)
        self._durable: ModuleType | None = None
        self._started: set[Job] = set()
        self._made_at = utc_now()
        self._keeps_time = False
        self._closing = threading.Event()
        self._wakeup = threading.Event()
        self._ticking = threading.RLock()
        self._starting = threading.Lock()
        self._thread = threading.Thread(target=self._loop, name="sayso-engine", daemon=True)

    def keep_time(self) -> None:
        """From now on also set off reminders, routines and watches, as a server does."""
        self._keeps_time = True
        self.wake()

    def wake(self) -> None:
        with self._starting:
            if self._thread.ident is None:
                self._thread.start()
        self._wakeup.set()

    def resume(self) -> None:
        """Take up whatever an earlier process left unfinished."""
        if self._backlog.jobs(utc_now(), with_watches=False):
            self.wake()

    def run_due(self, patience: float) -> dict[str, int]:
        """Do all that is due and wait for it, for a host that freezes between requests."""
        rung, deadline = self._ring(), time.monotonic() + patience
        while (jobs := self._dispatch(with_watches=True)) and time.monotonic() < deadline:
            time.sleep(0.05)
        if jobs:
            self.wake()
        return {"alarms": rung, "unfinished": len(jobs)}

    def close(self) -> None:
        """Lets work in hand end first: a send cut off in mid-call could only be reported as unknown."""
        self._closing.set()
        self._wakeup.set()
        if was_woken := self._thread.ident is not None:
            self._thread.join()
        try:
            if was_woken or self._durable:
                self._drain()
        finally:
            with self._ticking:
                self._stop_dbos()

    def _drain(self) -> None:
        """Without DBOS there is nothing to wait for: the process that has it does the work."""
        deadline = time.monotonic() + CLOSING_SECONDS
        while self._dispatch(with_watches=False) and self._durable and time.monotonic() < deadline:
            time.sleep(0.05)

    def _loop(self) -> None:
        while not self._closing.is_set():
            self._wakeup.clear()
            try:
                if self._keeps_time:
                    self._ring()
                self._dispatch(with_watches=self._keeps_time)
            except Exception:  # the thread must outlive a database that is away for a while
                log.exception("background work failed, and will be tried again")
                self._closing.wait(5 * TICK_SECONDS)
            self._wakeup.wait(TICK_SECONDS)

    def _ring(self) -> int:
        now = utc_now()
        return sum(
            timekeeper.ring(self._services, self._registry, *due, now) for due in self._backlog.alarms(now)
        )

    def _dispatch(self, *, with_watches: bool) -> list[Job]:
        """Start the jobs that are due, and return them."""
        with self._ticking:
            self._forget_ended()
            jobs = self._backlog.jobs(utc_now(), with_watches=with_watches)
            if jobs and (durable := self._dbos()):
                unstarted = [job for job in jobs if job not in self._started]
                for job in unstarted[: JOBS_AT_ONCE - len(self._started)]:
                    durable.start(job)
                    self._started.add(job)
            return jobs

    def _forget_ended(self) -> None:
        """A job that ended and is still due hit a fault in storing its outcome. Once forgotten, it starts anew."""
        if durable := self._durable:
            for job in [job for job in self._started if durable.has_ended(job)]:
                durable.forget(job)
                self._started.remove(job)

    def _attempt(self, job: Job, last: bool) -> None:
        if job.kind == "step":
            asyncio.run(
                attempt_step(
                    self._services, self._registry, job.user_id, job.key, last=last, started=self._made_at
                )
            )
        elif job.kind == "push":
            asyncio.run(push_notification(self._services, job.user_id, job.key, last=last))
        else:
            asyncio.run(check_watch(self._services, job.user_id, job.key))
        self._wakeup.set()  # it may have unblocked more

    def _dbos(self) -> ModuleType | None:
        if self._durable is None:
            try:
                self._lock.acquire(blocking=False)
            except Timeout:
                return None
            try:
                from sayso.runner import durable

                if durable.launch(f"sqlite:///{self._files}", self._attempt, self._release_if_idle):
                    self._durable = durable
            finally:
                if self._durable is None:
                    self._lock.release()
        return self._durable

    def _release_if_idle(self) -> bool:
        if not self._ticking.acquire(blocking=False):
            return False
        try:
            if self._durable and not all(map(self._durable.has_ended, self._started)):
                return False
            self._stop_dbos()
            return True
        finally:
            self._ticking.release()

    def _stop_dbos(self) -> None:
        if self._durable:
            self._durable.stop()
            self._durable = None
            self._started.clear()
            self._lock.release()
