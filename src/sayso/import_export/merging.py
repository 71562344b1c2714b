"""Adding the records of other programs' files to what the user has."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from sayso.actions.action import Context
from sayso.domain.events import Event
from sayso.domain.notes import Note
from sayso.domain.record import Change, Record
from sayso.domain.tasks import Task
from sayso.import_export.contents import Contents, Entry
from sayso.import_export.field_limits import quoted
from sayso.import_export.identity import digest, id_within, record_id, uid_of
from sayso.import_export.job import Job
from sayso.import_export.problems import Problem, reason
from sayso.import_export.subtasks import check_parent, sort_parents_first
from sayso.runner import changes

KEPT = "differs from the one that you have, which was kept. Import with “replace” to take the file's."
NO_PARENT = "its parent is missing, too deep, or its own subtask, so it stands alone."
# What a file cannot know better than the stored record does.
LOCAL_FIELDS = {"task_id", "event_id", "note_id", "uid", "created_at", "linked_task_id", "after_event_id"}


@dataclass(frozen=True)
class Arrival:
    file: str
    entry: Entry
    gist: Callable[[Any], object]


def merge(job: Job, files: list[tuple[str, Contents]]) -> None:
    arrivals = [Arrival(name, entry, contents.gist) for name, contents in files for entry in contents.entries]
    arrivals = sort_parents_first(
        arrivals, lambda a: (a.entry.uid, getattr(a.entry.record, "parent_id", None))
    )
    arrivals.sort(key=lambda arrival: arrival.entry.record.kind != "task")  # an event may be linked to one
    job.in_batches(arrivals, Merger(job, [arrival.entry.record for arrival in arrivals]).take)


class Merger:
    def __init__(self, job: Job, records: list[Record]) -> None:
        self._job = job
        kinds = {record.kind for record in records}
        stored = job.archive.read(f"{kind}s" for kind in kinds)
        self._ids: dict[tuple[str, str], str] = {
            (r.kind, name): r.id for rows in stored.values() for r in rows for name in _names(r)
        }
        self._taken = {
            taken
            for kind in kinds
            for taken in job.archive.find_taken_ids(f"{kind}s", [r.id for r in records if r.kind == kind])
        }
        self._pretended: dict[str, Record] = {}
        """What a dry run would have added so far."""

    def take(self, ctx: Context, arrival: Arrival) -> None:
        record: Record = arrival.entry.record
        if record.id in self._taken:  # another user restored it from this one's export
            record = record.model_copy(update={f"{record.kind}_id": self._own_id(record.kind, record.id)})
        known = self._id_of(record.kind, arrival.entry.uid, *_names(record)) or record.id
        if isinstance(record, Task) and record.parent_id:
            record = record.model_copy(
                update={"parent_id": self._find_parent(ctx, arrival, known, record.parent_id)}
            )
        stored = self._pretended.get(known) or ctx.data.records(record.kind).get(known)
        section = f"{record.kind}s"
        if stored is None:
            self._add(ctx, record)
        elif _has_all_of(stored, record) or arrival.gist(stored) == arrival.gist(record):
            self._job.report.count("unchanged", section)
        elif self._job.options.replace:
            self._replace(ctx, stored, record, arrival)
        else:
            self._job.report.count("differing", section)
            self._report_problem(arrival, f"{quoted(record.title)} {KEPT}", left_out=False)

    def _add(self, ctx: Context, record: Record) -> None:
        if isinstance(record, Event) and record.linked_task_id:
            task_id = self._id_of("task", f"{record.linked_task_id}@sayso")
            record = record.model_copy(update={"linked_task_id": task_id})
        if self._job.options.dry_run:
            self._pretended[record.id] = record
        else:
            changes.apply(ctx, Change.adding(record))
        self._ids |= {(record.kind, name): record.id for name in _names(record)}
        self._job.report.count("added", f"{record.kind}s")

    def _replace(self, ctx: Context, stored: Record, record: Record, arrival: Arrival) -> None:
        try:
            new = stored.changed(
                **{name: getattr(record, name) for name in record.model_fields_set - LOCAL_FIELDS}
            )
        except ValueError as error:
            self._report_problem(arrival, f"{quoted(record.title)}: {reason(error)}", left_out=True)
            return
        if not self._job.options.dry_run:
            changes.apply(ctx, Change.replacing(stored, new))
        self._job.report.count("replaced", f"{record.kind}s")

    def _find_parent(self, ctx: Context, arrival: Arrival, task_id: str, uid: str) -> str | None:
        def get_task(key: str) -> Task | None:
            pretended = self._pretended.get(key)
            return pretended if isinstance(pretended, Task) else ctx.data.tasks.get(key)

        parent_id = check_parent(task_id, self._id_of("task", uid), get_task)
        if parent_id is None:
            self._report_problem(
                arrival, f"{quoted(arrival.entry.record.title)}: {NO_PARENT}", left_out=False
            )
        return parent_id

    def _id_of(self, kind: str, uid: str, *other_names: str) -> str | None:
        """A record of Sayso's own export may be here under its id, or under the one that a restore gave it."""
        own = id_within(uid)
        names = [own, self._own_id(kind, own)] if own else []
        return next(filter(None, (self._ids.get((kind, name)) for name in (uid, *names, *other_names))), None)

    def _own_id(self, kind: str, foreign_id: str) -> str:
        return record_id(self._job.request.user_id, f"{kind}s", foreign_id)

    def _report_problem(self, arrival: Arrival, message: str, *, left_out: bool) -> None:
        self._job.report.add_problem(arrival.file, Problem(arrival.entry.line, message, left_out))


def _has_all_of(stored: Record, record: Record) -> bool:
    """The usual case, which is far quicker to tell than a likeness of gists."""
    compared = record.model_fields_set - LOCAL_FIELDS - {"updated_at"}
    return all(getattr(stored, name) == getattr(record, name) for name in compared)


def _names(record: Record) -> tuple[str, str]:
    """A note has no uid, so it is also known by what it says, wherever its file has moved."""
    return record.id, digest(record.title, record.content.strip()) if isinstance(record, Note) else uid_of(
        record
    )
