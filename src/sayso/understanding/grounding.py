"""From commands to steps. The stored records settle whether "move the dentist" is about a task, an event or a note."""

from collections.abc import Sequence
from typing import Any

from sayso.actions.action import Action
from sayso.actions.registry import Registry
from sayso.domain.plans import Step
from sayso.domain.record import Kind
from sayso.references import matching
from sayso.references.descriptions import Description
from sayso.references.lists import read_spoken_list
from sayso.references.scope import Scope
from sayso.understanding import chains
from sayso.understanding.commands import ACTIONS, SLOT_ARGUMENTS, Command, Reading, slot_arguments
from sayso.understanding.grounded import GroundedStep
from sayso.understanding.state import State

WORTH_OFFERING = 0.1
DOUBTFUL = 0.4
CHOSEN_BY_RECORDS = ("change", "cancel")


def ground_readings(
    scope: Scope, registry: Registry, state: State, readings: Sequence[Reading]
) -> list[GroundedStep]:
    """The steps of the best reading, each with what the others make of its words."""
    steps: list[GroundedStep] = []
    for command in readings[0].commands:
        rivals = _rivals_of(command, readings[1:])
        if not command.asks_for_action and (command.confidence >= DOUBTFUL or not rivals):
            continue
        before = registry[steps[-1].step.action] if steps else None
        guesses = [command, *rivals] if command.asks_for_action else rivals
        step, *alternatives = (_to_step(scope, registry, guess, before) for guess in guesses)
        grounded = GroundedStep(
            step,
            registry[step.action].effect,
            command.confidence if command.asks_for_action else 0,
            command.has_condition,
            command.has_exception,
            words=command.text,
            alternatives=tuple(alternatives),
        )
        steps = chains.append(scope, registry, state, steps, grounded, follows=command.follows)
    return steps


def _rivals_of(command: Command, others: Sequence[Reading]) -> list[Command]:
    return [
        rival
        for reading in others
        if reading.probability >= WORTH_OFFERING
        for rival in reading.commands
        if rival.text == command.text and rival.asks_for_action and rival.action != command.action
    ]


def _to_step(scope: Scope, registry: Registry, command: Command, before: Action[Any] | None) -> Step:
    """`before` is the action of the message's previous request."""
    action, slots = registry[command.action or ACTIONS[command.verb][0]], dict(command.slots)
    is_of_a_list = command.verb == "cancel" and (slots.get("every_match") or slots.get("list"))
    if command.verb in (*CHOSEN_BY_RECORDS, "done", "start") and not is_of_a_list:
        slots["target"] = slots.get("target") or "it"
    if command.verb in CHOSEN_BY_RECORDS and not is_of_a_list and isinstance(slots["target"], str):
        # Among equals the first wins, which is the model's own guess.
        twins = [action, *(registry[name] for name in ACTIONS[command.verb] if name != action.name)]
        action = _choose_by_records(
            scope, [twin for twin in twins if _takes(twin, slots)], slots["target"], action, before
        )
    for slot in {"list", SLOT_ARGUMENTS["list"]} & slots.keys():
        slots[slot] = slots[slot] and read_spoken_list(scope, slots[slot])
    arguments = slot_arguments(action)
    return Step(action=action.name, args={arguments.get(slot, slot): value for slot, value in slots.items()})


def _takes(action: Action[Any], slots: dict[str, Any]) -> bool:
    return set(slots) <= {*slot_arguments(action), *action.arguments.model_fields}


def _choose_by_records(
    scope: Scope, twins: list[Action[Any]], target: str, guess: Action[Any], before: Action[Any] | None
) -> Action[Any]:
    named = Description.literal(target).kind
    by_kind = {twin.target: twin for twin in twins if twin.target and named in (None, twin.target)}
    if before and before.writes and before.target in by_kind and matching.is_pronoun(scope, target):
        return by_kind[before.target]
    best = max(by_kind, key=lambda kind: _rate_fit(scope, kind, target, kind == guess.target), default=None)
    return by_kind[best] if best else guess


def _rate_fit(scope: Scope, kind: Kind, description: str, is_guess: bool) -> tuple[bool, bool, float]:
    matches = matching.search(scope, kind, description)
    is_current = any(matching.is_current(scope, match.record) for match in matches.found)
    # A note has many words, so it fits many descriptions. It must be what the user seemed to mean.
    plausible = matches.is_firm and (kind != "note" or is_guess or matches.pointed_at or matches.fit > 1)
    fit = matches.fit if matches.found and (plausible or kind != "note") else 0
    return plausible and is_current, plausible, fit
