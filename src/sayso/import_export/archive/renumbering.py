"""The ids that an export's rows get in this account."""

import re
from typing import Any

from sayso.import_export.archive.document import Document
from sayso.import_export.identity import record_id
from sayso.import_export.job import Job
from sayso.store.archive import SECTIONS

ID = re.compile(r"[0-9a-f]{32}")
FREE_TEXT = {"title", "description", "content", "message", "uid"}


def new_ids(job: Job, document: Document) -> dict[str, str]:
    """A row keeps its id, unless another user here has it, or may have it again by an undo."""
    user_id, archive = job.request.user_id, job.archive
    is_neighbours = document.user_id not in (None, user_id) and job.services.store.accounts.get(
        str(document.user_id)
    )
    changed = {}
    for section, rows in document.sections.items():
        given = (row.get(SECTIONS[section].key_name) for row in rows if isinstance(row, dict))
        ids = [one for one in given if isinstance(one, str) and ID.fullmatch(one)]
        mine, taken = archive.ids(section), archive.find_taken_ids(section, ids)
        for old in ids:
            new = record_id(user_id, section, old)
            if old not in mine and (is_neighbours or old in taken or new in mine):
                changed[old] = new
    return changed


def renumber_references(value: Any, ids: dict[str, str]) -> Any:
    """With every reference following its row, at whatever depth it is."""
    if isinstance(value, dict):
        return {
            key: inner if key in FREE_TEXT else renumber_references(inner, ids)
            for key, inner in value.items()
        }
    if isinstance(value, list):
        return [renumber_references(inner, ids) for inner in value]
    return ids.get(value, value) if isinstance(value, str) else value
