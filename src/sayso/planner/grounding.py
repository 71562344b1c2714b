"""Settle by what is stored whether "move the dentist" is about a task, an event or a note."""

from typing import Any

from sayso.actions.action import Context
from sayso.actions.registry import Registry
from sayso.domain.plans import Step
from sayso.domain.record import Kind
from sayso.domain.words import stems
from sayso.references import matching
from sayso.references.descriptions import Description

TWINS: tuple[dict[Kind, str], ...] = (
    {"task": "update_task", "event": "update_event", "note": "update_note"},
    {"task": "delete_task", "event": "delete_event", "note": "delete_note"},
)
FINISHING = ("start_task", "complete_task")
SAME_ARGUMENT = {"due_date": "start_time", "start_time": "due_date"}


def is_about_last_reply(action: str, args: dict[str, Any]) -> bool:
    """Whether it is a change that names no record, or only says "it"."""
    named = " ".join(str(value) for name, value in args.items() if name.endswith("_id"))
    return action in (*TWINS[0].values(), *FINISHING) and not stems(named)


def grounded(ctx: Context, registry: Registry, step: Step) -> Step:
    if step.action in FINISHING:
        return step.model_copy(update={"args": {"task_id": "it"} | step.args})
    twins = next((twins for twins in TWINS if step.action in twins.values()), None)
    if twins is None:
        return step
    guessed = next(kind for kind, action in twins.items() if action == step.action)
    if step.args.get("every_match") or (step.args.get("list_name") and step.action == "delete_task"):
        return step
    description = step.args.get(f"{guessed}_id") or "it"
    if isinstance(description, list):  # ids, whose kind is known
        return step
    named = Description.literal(description).kind
    candidates = [
        (kind, twin)
        for kind in sorted(twins, key=lambda kind: kind != guessed)
        if named in (None, kind)
        and (twin := _as_twin(registry, step, guessed, kind, twins[kind], description))
    ]
    # The best fit wins; among equals, the first, which is the planner's own guess.
    best = max(candidates, key=lambda pair: _fit(ctx, pair[0], description, pair[0] == guessed), default=None)
    return best[1] if best else step


def _as_twin(
    registry: Registry, step: Step, old: Kind, new: Kind, action: str, description: str
) -> Step | None:
    """The same request about another kind of record, if that kind has all that it would change."""
    fields = registry[action].arguments.model_fields
    args: dict[str, Any] = {
        name if name in fields else SAME_ARGUMENT.get(name, name): value
        for name, value in step.args.items()
        if name != f"{old}_id"
    }
    if new != old and not args.keys() <= fields.keys():
        return None
    return Step(action=action, args=args | {f"{new}_id": description})


def _fit(ctx: Context, kind: Kind, description: str, is_guess: bool) -> tuple[bool, bool, float]:
    matches = matching.search(ctx, kind, description)
    is_current = any(matching.is_current(ctx, match.record) for match in matches.found)
    # A note has many words, so it fits many descriptions. It must be what the user seemed to mean.
    plausible = matches.is_firm and (kind != "note" or is_guess or matches.pointed_at or matches.fit > 1)
    return (
        plausible and is_current,
        plausible,
        matches.fit if matches.found and (plausible or kind != "note") else 0,
    )
