"""Settle which record an action is about: one match is it, several get a question, none is "not found"."""

from collections.abc import Sequence

from sayso.domain.display import line
from sayso.domain.errors import NotFound
from sayso.domain.receipts import NeedsInput, Option, Question
from sayso.domain.record import Kind
from sayso.references import matching
from sayso.references.descriptions import Description
from sayso.references.matching import Match
from sayso.references.scope import Scope

MAX_OPTIONS = 8


def one(scope: Scope, kind: Kind, description: str | None, argument: str | None = None) -> Match:
    matches = matching.search(scope, kind, description or kind)
    if not matches.found:
        raise not_found(kind, description)
    if matches.certain and len(matches.found) == 1:
        return matches.found[0]
    raise which(scope, kind, matches.found, argument or f"{kind}_id")


def finished(scope: Scope, description: str) -> Match:
    """As `one`, for a task that is said to be done. To name a part of it is not enough."""
    match = one(scope, "task", description)
    is_partial = Description.read(description, scope.clock).leaves_part_out(match.record)
    if is_partial and not matching.search(scope, "task", description).pointed_at:
        raise which(scope, "task", [match], "task_id")
    return match


def several(scope: Scope, kind: Kind, named: str | list[str] | None, *, every_match: bool) -> list[Match]:
    """The records to delete: those listed, all that fit a description, or the one that does."""
    if isinstance(named, list):
        return list({match.reference: match for match in (one(scope, kind, name) for name in named)}.values())
    if not every_match:
        return [one(scope, kind, named)]
    found = matching.every_match(scope, kind, named or "")
    if not found:
        raise not_found(kind, named)
    return found


def references(matches: Sequence[Match]) -> str | list[str]:
    """What to pass as the id, so that an approval covers exactly the records that were shown."""
    return matches[0].reference if len(matches) == 1 else [match.reference for match in matches]


def not_found(kind: Kind, description: str | None) -> NotFound:
    return NotFound(
        f"Not found: no {kind} matches “{description}”." if description else f"You have no {kind}s."
    )


def which(scope: Scope, kind: Kind, found: Sequence[Match], argument: str) -> NeedsInput:
    options = [
        Option(label=line(m.shown, scope.clock), args={argument: m.reference}) for m in found[:MAX_OPTIONS]
    ]
    question = f"Do you mean this {kind}?" if len(found) == 1 else f"Which {kind} do you mean?"
    return NeedsInput(Question(question=question, argument=argument, expects="choice", options=options))
