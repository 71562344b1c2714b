"""The set of actions that this Sayso has."""

from collections.abc import Iterable, Iterator
from typing import Any

from sayso.actions import (
    agenda,
    calendar,
    drafting,
    knowledge,
    later,
    lookup,
    outbound,
    outbound_google,
    outbound_notion,
    reading,
    tasks,
    weather,
)
from sayso.actions.action import Action
from sayso.domain.errors import InvalidInput
from sayso.domain.plans import Step, referred_to
from sayso.domain.receipts import Receipt

MODULES = (
    tasks,
    calendar,
    agenda,
    knowledge,
    lookup,
    weather,
    reading,
    drafting,
    later,
    outbound,
    outbound_google,
    outbound_notion,
)


class Registry:
    def __init__(self, actions: Iterable[Action[Any]]) -> None:
        self._actions = {action.name: action for action in actions}

    @classmethod
    def built_in(cls) -> "Registry":
        return cls(
            value for module in MODULES for value in vars(module).values() if isinstance(value, Action)
        )

    def brings_outside_text(self, receipt: Receipt) -> bool:
        """Whether a receipt shows text that may not be the user's own. Any stored note may hold some."""
        action = self[receipt.action]
        if action.brings_outside_text:
            return receipt.status == "done"
        is_new = any(change.before is None for change in receipt.changes)
        offers_notes = action.area == "knowledge" and (
            receipt.question or receipt.status == "pending_approval"
        )
        return bool(offers_notes) or (
            not is_new and any(mention.kind == "note" for mention in receipt.mentions)
        )

    def check(self, steps: Iterable[Step]) -> None:
        """Refuse steps that could never run. What is missing or still to be referred to is no fault yet."""
        for step in steps:
            references = {name for name, value in step.args.items() if referred_to({name: value})}
            faults = self[step.action].arguments.faults(step.args, unchecked=references)
            if wrong := [f"{step.id}.{name}: {why}" for name, why in faults.items() if name in step.args]:
                raise InvalidInput("; ".join(wrong))

    def __iter__(self) -> Iterator[Action[Any]]:
        return iter(self._actions.values())

    def __contains__(self, name: str) -> bool:
        return name in self._actions

    def __getitem__(self, name: str) -> Action[Any]:
        if name not in self._actions:
            raise InvalidInput(f"There is no action named {name!r}.")
        return self._actions[name]
