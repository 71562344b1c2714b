"""An import: tell what each file is, read it, and add what is new."""

from collections.abc import Sequence
from pathlib import PurePosixPath

from sayso.actions.registry import Registry
from sayso.actions.services import Services
from sayso.domain.errors import InvalidInput
from sayso.domain.users import Request
from sayso.import_export import bundles, ical, markdown, sheets
from sayso.import_export.archive import document
from sayso.import_export.archive.restoring import Restorer
from sayso.import_export.contents import Contents, Entry
from sayso.import_export.identity import uid_of
from sayso.import_export.job import Job
from sayso.import_export.limits import MAX_BYTES, NOTE_SUFFIXES
from sayso.import_export.merging import merge
from sayso.import_export.options import File, Format, Options, Progress
from sayso.import_export.problems import Problem
from sayso.import_export.report import Report

FORMATS: dict[str, Format] = {
    **dict.fromkeys((".ics", ".ical", ".icalendar"), "ics"),
    **dict.fromkeys((".csv", ".tsv"), "csv"),
    **dict.fromkeys(NOTE_SUFFIXES, "markdown"),
    ".json": "json",
}
IN_BUNDLES = tuple(suffix for suffix, kind in FORMATS.items() if kind != "json")
KNOWN = "iCalendar (.ics), tasks as CSV, Markdown notes (.md), a zip of those, and Sayso's own export (.json)"


def import_files(
    services: Services,
    registry: Registry,
    request: Request,
    files: Sequence[File],
    options: Options,
    progress: Progress = lambda *_: None,
) -> Report:
    """Raises InvalidInput if no file can be read. Running it again finishes an import that was cut off."""
    job = Job(services, request, options, progress, Report(dry_run=options.dry_run))
    files = _unpack_bundles(files, job.report)
    read: list[tuple[str, Contents | document.Document]] = []
    for done, file in enumerate(files):
        progress("reading", done, len(files))
        try:
            read.append((file.name, _read(file, job)))
        except InvalidInput as error:
            if len(files) == 1:
                raise
            job.report.add_problem(file.name, Problem(None, str(error)))
    for name, found in read:
        if isinstance(found, Contents):
            for problem in found.problems:
                job.report.add_problem(name, problem)
        else:
            Restorer(job, registry, name, found).restore()
    merge(job, [(name, found) for name, found in read if isinstance(found, Contents)])
    if (job.report.added["notes"] or job.report.replaced["notes"]) and not options.dry_run:
        progress("indexing", 0, 0)
        services.index.embedder.catch_up_if_ready(request.user_id)
    return job.report


def _unpack_bundles(given: Sequence[File], report: Report) -> list[File]:
    files: list[File] = []
    for file in given:
        if not file.data.startswith(bundles.SIGNATURES):
            files.append(file)
            continue
        inside, others = bundles.unpacked(file, IN_BUNDLES, room=MAX_BYTES - sum(len(f.data) for f in files))
        files += inside
        if others:
            message = f"Files that are no calendar, sheet or note were passed over: {others:,}."
            report.add_problem(file.name, Problem(None, message, left_out=False))
    return files


def _read(file: File, job: Job) -> Contents | document.Document:
    request = job.request
    match _format_of(file):
        case "markdown":
            return markdown.read(file, request)
        case "csv":
            return sheets.read(file, request, job.options.day_first)
        case "json":
            return document.read(file)
        case "ics":
            reading = ical.read(
                file.data, user_id=request.user_id, zone=request.clock.zone, now=request.clock.now
            )
            entries = [Entry(record, uid_of(record), reading.lines[record.id]) for record in reading.records]
            return Contents(ical.gist, entries, reading.problems)


def _format_of(file: File) -> Format:
    suffix = PurePosixPath(file.name).suffix.lower()
    # Without the zero bytes and the byte order mark, the opening reads the same in every encoding.
    opening = file.data[:4000].replace(b"\x00", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    if opening.upper().startswith(b"BEGIN:VCALENDAR"):
        return "ics"
    if not opening and suffix not in NOTE_SUFFIXES:
        raise InvalidInput(f"“{file.name}” is empty.")
    if suffix in ("", ".txt") and sheets.begins_like_one(opening.decode(errors="replace")):
        return "csv"  # Excel names its "Unicode Text" so
    if suffix in FORMATS:
        return FORMATS[suffix]
    if opening.startswith(b"{"):
        return "json"
    raise InvalidInput(f"“{file.name}” is of no kind that Sayso imports. It takes {KNOWN}.")
