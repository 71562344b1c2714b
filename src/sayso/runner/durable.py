"""Jobs on DBOS: one small workflow, which survives a crash and retries passing faults.

The plan's state is in Sayso's own tables, never in a parked workflow. So this workflow need not change when Sayso
does, and its version is pinned: DBOS would otherwise strand what an older Sayso left unfinished.
"""

import threading
from collections.abc import Callable
from dataclasses import astuple
from typing import Literal

from dbos import DBOS, DBOSPortableJSONSerializer, SetWorkflowID

from sayso.domain.delivery import PassingFault
from sayso.store.backlog import Job

VERSION = "1"
RETRY_DELAYS = (1, 2, 4)
LONGEST_DELAY = 120

Attempt = Callable[[Job, bool], None]
"""Tries a job, and is told whether this is the last try. Raises PassingFault to be tried again."""


class Host:
    """DBOS is one to a process. Several Saysos in one process take turns at it, each when the other is idle."""

    lock = threading.RLock()
    attempt: Attempt | None = None
    release: Callable[[], bool] | None = None


def launch(database_url: str, attempt: Attempt, release: Callable[[], bool]) -> bool:
    """`release` must call `stop` and return True if its Sayso can do without DBOS for now."""
    with Host.lock:
        if Host.release and not Host.release():
            return False
        Host.attempt, Host.release = attempt, release
        try:
            DBOS(
                config={
                    "name": "sayso",
                    "system_database_url": database_url,
                    "application_version": VERSION,
                    "serializer": DBOSPortableJSONSerializer(),
                    "log_level": "ERROR",
                }
            )
            DBOS.launch()
        except BaseException:
            stop()
            raise
        return True


def stop() -> None:
    with Host.lock:
        DBOS.destroy()
        Host.attempt = Host.release = None


def start(job: Job) -> None:
    """A job's id is what it is about, so starting it twice runs it once."""
    with SetWorkflowID(_id(job)):
        DBOS.start_workflow(carry_out, *astuple(job))


def has_ended(job: Job) -> bool:
    status = DBOS.get_workflow_status(_id(job))
    return status is None or status.status not in ("PENDING", "ENQUEUED")


def forget(job: Job) -> None:
    DBOS.delete_workflow(_id(job))


def _id(job: Job) -> str:
    return f"{job.kind}-{job.key}-{job.round}"


@DBOS.workflow(name="carry_out", max_recovery_attempts=None)
def carry_out(kind: Literal["step", "push", "watch"], user_id: str, key: str, job_round: str) -> None:
    job = Job(kind, user_id, key, job_round)
    for delay in RETRY_DELAYS:
        asked = try_once(job, last=False)
        if asked is None:
            return
        DBOS.sleep(min(max(delay, asked), LONGEST_DELAY))
    try_once(job, last=True)


@DBOS.step(name="try_once")
def try_once(job: Job, *, last: bool) -> float | None:
    """None when the job is over, else the least that the service asked to be left alone."""
    assert Host.attempt
    try:
        Host.attempt(job, last)
    except PassingFault as fault:
        return fault.retry_after
    return None
