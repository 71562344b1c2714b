"""Search results as text and as JSON."""

from collections.abc import Sequence
from typing import Any

from sayso.domain.display import EXCERPT_LENGTH, MAX_LINES, line, listing
from sayso.domain.notes import Note
from sayso.domain.record import Record
from sayso.references.search_index import Found, Hit
from sayso.when import Clock

NO_MODEL = "Only keywords were compared: the on-device model is missing."
CATCHING_UP = "Some new records can so far be found only by their words."


def render_hits(heading: str, hits: Sequence[Hit], more: int, clock: Clock) -> str:
    lines = [f"{hit.record.kind.capitalize()} {line(as_excerpt(hit), clock)}" for hit in hits[:MAX_LINES]]
    return listing(heading, lines) + render_more(more + len(hits) - len(lines))


def render_more(more: int) -> str:
    return f"\n  … and at least {more} more" if more else ""


def render_caveat(found: Found) -> str:
    return f"\n{NO_MODEL}" if not found.by_meaning else f"\n{CATCHING_UP}" if found.is_catching_up else ""


def found_as_json(found: Found) -> dict[str, Any]:
    return {
        "items": [item_as_json(hit.record, hit.score, hit.excerpt) for hit in found.hits],
        "more": found.more,
        "by_meaning": found.by_meaning,
        "catching_up": found.is_catching_up,
    }


def item_as_json(record: Record, score: float, excerpt: str) -> dict[str, Any]:
    return {"kind": record.kind, "id": record.id, **record.as_json(), "score": score, "excerpt": excerpt}


def as_excerpt(hit: Hit) -> Record:
    """A long note is shown by the passage that matched, which may be its last."""
    is_long = isinstance(hit.record, Note) and len(hit.record.content) > EXCERPT_LENGTH
    is_passage = hit.passage.title is None or hit.excerpt != hit.passage.text
    return hit.record.model_copy(update={"content": hit.excerpt}) if is_long and is_passage else hit.record
