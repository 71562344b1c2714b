"""The set of actions that this Sayso has."""

from collections.abc import Iterable, Iterator
from typing import Any

from sayso.actions import agenda, calendar, knowledge, lookup, tasks
from sayso.actions.action import Action
from sayso.domain.errors import InvalidInput

MODULES = (tasks, calendar, agenda, knowledge, lookup)


class Registry:
    def __init__(self, actions: Iterable[Action[Any]]) -> None:
        self._actions = {action.name: action for action in actions}

    @classmethod
    def built_in(cls) -> "Registry":
        return cls(
            value for module in MODULES for value in vars(module).values() if isinstance(value, Action)
        )

    def __iter__(self) -> Iterator[Action[Any]]:
        return iter(self._actions.values())

    def __contains__(self, name: str) -> bool:
        return name in self._actions

    def __getitem__(self, name: str) -> Action[Any]:
        if name not in self._actions:
            raise InvalidInput(f"There is no action named {name!r}.")
        return self._actions[name]
