"""The frozen planner as a `LocalModel`: its intents and arguments become commands."""

import re
from dataclasses import replace
from typing import Any, cast

from sayso.actions.registry import Registry
from sayso.inference.encoder import Encoder
from sayso.planner import free_slots
from sayso.planner.counted_times import anchored
from sayso.planner.dialogue import (
    ABOUT_PREVIOUS,
    KEEP_AS_NOTE,
    UPDATES,
    Dialogue,
    target_of,
)
from sayso.planner.endings import guarded
from sayso.planner.follow_ups import FollowUps, match_choice
from sayso.planner.hedges import mark_hedged
from sayso.planner.language import looks_english
from sayso.planner.on_record import checked
from sayso.planner.reader import PLAUSIBLE, SURE, Reader, runs
from sayso.planner.reader import Reading as Part
from sayso.planner.second_look import reconsidered
from sayso.planner.several import spread
from sayso.references.scope import Scope
from sayso.understanding.commands import ACTIONS, Command, Reading, Verb, slot_arguments
from sayso.understanding.state import State

VERBS: dict[str, Verb] = {name: verb for verb, names in ACTIONS.items() for name in names}
VERBS |= {"dismiss": "no", "remark": "none"}
RIVALS = 2
# Symbols give the heads little to go on. A dash or a slash alone may be a range or a date.
BARE_SUM = re.compile(
    r"(?:what(?:['’]?s| is) )?((?=.*\d ?[+*×^÷] ?[\d(])[\d .,()+*×^÷/-]{3,200})[=? ]*", re.IGNORECASE
)


class FrozenPlanner:
    def __init__(self, encoder: Encoder, registry: Registry) -> None:
        self._reader = Reader(encoder)
        self._registry = registry
        self._follow_ups = FollowUps(self._reader, registry)

    def read(self, scope: Scope, state: State) -> tuple[Reading, ...]:
        ctx = Dialogue(scope.request, scope.data, state, focus=state.focus)
        if answer := match_choice(ctx):
            return (Reading((answer,), 1),)
        if booking := free_slots.booking(ctx):
            return (
                Reading(
                    self._to_commands(Part(booking.action, booking.args, scope.request.message, 1, ())), 1
                ),
            )
        parts = self._read_parts(ctx)
        if answer := self._follow_ups.read(ctx, parts):
            return (Reading((answer,), 1),)
        if parts and _refers_to_nothing(state, parts[0]):
            parts[0] = replace(parts[0], intent="unclear", confidence=PLAUSIBLE)
        # The heads know English only, and nothing of a conversation that a language model is holding.
        is_knowable = parts and looks_english(scope.request.message) and not state.model_asked
        best = tuple(command for part in mark_hedged(ctx, parts) for command in self._to_commands(part))
        probability = min(map(_verb_probability, parts)) if is_knowable else 0
        return (
            Reading(best, probability),
            *filter(None, (self._read_rival(parts, n) for n in range(RIVALS))),
        )

    def _read_parts(self, ctx: Dialogue) -> list[Part]:
        parts = self._join_doubtful_items(self._reader.read(ctx.request.message))
        parts = [reconsidered(ctx, part) for part in anchored(ctx, self._reader, parts)]
        return [checked(ctx, part) for part in spread(ctx, self._reader, guarded(ctx, parts))]

    def _join_doubtful_items(self, parts: list[Part]) -> list[Part]:
        """Words that may not be a list of tasks at all get one question, and not one for each item."""
        joined: list[Part] = []
        for first, *others in runs(parts):
            if others and first.intent == "create_task" and first.confidence < PLAUSIBLE:
                first, others = replace(first, args=self._reader.read_as(first.text, first.intent).args), []
            joined += [first, *others]
        return joined

    def _read_rival(self, parts: list[Part], rank: int) -> Reading | None:
        """The next likeliest action for each part. Its slots are read only where it may be offered."""
        commands: list[Command] = []
        for part, *_ in runs(parts):
            others = [(name, odds) for name, odds in part.alternatives if name in self._registry]
            for name, odds in others[rank : rank + 1]:
                args = (
                    self._reader.read_as(part.text, name).args
                    if part.confidence < SURE and odds >= 0.1
                    else {}
                )
                commands += self._to_commands(Part(name, args, part.text, odds, ()))[:1]
        return Reading(tuple(commands), max(command.confidence for command in commands)) if commands else None

    def _to_commands(self, part: Part) -> tuple[Command, ...]:
        if part.intent not in self._registry:
            if asked := BARE_SUM.fullmatch(part.text):
                return self._to_commands(replace(part, intent="calculate", args={"expression": asked[1]}))
            return (Command(VERBS.get(part.intent, cast(Verb, part.intent)), {}, part.text, part.confidence),)
        command = Command(
            VERBS[part.intent],
            self._to_slots(part),
            part.text,
            part.confidence,
            action=part.intent,
            has_condition=part.has_condition,
            has_exception=part.has_exception,
            follows=bool(part.args.get(ABOUT_PREVIOUS)),
        )
        return (command, Command("note", follows=True)) if part.args.get(KEEP_AS_NOTE) else (command,)

    def _to_slots(self, part: Part) -> dict[str, Any]:
        action = self._registry[part.intent]
        slots = {name: slot for slot, name in slot_arguments(action).items()}
        args = part.args | ({"question": part.text} if "question" in part.args else {})
        return {
            slots.get(name, name): value
            for name, value in args.items()
            if name in action.arguments.model_fields
        }


def _verb_probability(part: Part) -> float:
    return max(part.confidence, 1 - sum(odds for _, odds in part.alternatives))


def _refers_to_nothing(state: State, part: Part) -> bool:
    """A bare "friday" changes what was just shown, and never something from further back."""
    names_nothing = part.intent in UPDATES.values() and part.args and not target_of(part.args)
    return bool(names_nothing) and not any(receipt.mentions for receipt in state.receipts)
