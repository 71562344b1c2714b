"""Whether a receipt shows a task or an event whose text an import or a sync wrote."""

import re
from collections.abc import Iterator
from typing import Any

from sayso.domain.receipts import Receipt
from sayso.domain.values import SHORT_ID, short
from sayso.store import UserData

SHOWN_ID = re.compile(rf"\[([0-9a-f]{{{SHORT_ID}}})\]")


def shows_sourced_record(receipt: Receipt, data: UserData) -> bool:
    """Most records are on the receipt whole. One that it only names, as a conflict does, is looked up."""
    parts = list(_objects_in([receipt.result, [change.before for change in receipt.changes]]))
    whole = [part for part in parts if "source" in part and "title" in part]
    if any(record["source"] for record in whole):
        return True
    named = {
        *SHOWN_ID.findall(" ".join([receipt.summary, *(str(part.get("label", "")) for part in parts)])),
        *(short(mention.id) for mention in receipt.mentions),
        *_ids_of(parts),
    } - _ids_of(whole)
    records = (data.events.get(key) or data.tasks.get(key) for key in named)
    return any(record and record.source for record in records)


def _ids_of(parts: list[dict[str, Any]]) -> set[str]:
    return {short(str(part[name])) for part in parts for name in ("task_id", "event_id") if name in part}


def _objects_in(value: Any) -> Iterator[dict[str, Any]]:
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    for item in value if isinstance(value, list) else ():
        yield from _objects_in(item)
