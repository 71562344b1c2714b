"""The set of actions that this Sayso has."""

from collections.abc import Iterable, Iterator
from typing import Any

from sayso.actions import agenda, calendar, knowledge, lookup, outbound, reading, tasks, weather
from sayso.actions.action import Action
from sayso.domain.errors import InvalidInput
from sayso.domain.receipts import Receipt

MODULES = (tasks, calendar, agenda, knowledge, lookup, weather, reading, outbound)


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

    def __iter__(self) -> Iterator[Action[Any]]:
        return iter(self._actions.values())

    def __contains__(self, name: str) -> bool:
        return name in self._actions

    def __getitem__(self, name: str) -> Action[Any]:
        if name not in self._actions:
            raise InvalidInput(f"There is no action named {name!r}.")
        return self._actions[name]
