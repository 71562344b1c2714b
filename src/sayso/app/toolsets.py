"""Offer a chosen set of the actions to another program, as tools."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from sayso.actions.action import Action, Effect
from sayso.actions.registry import Registry
from sayso.actions.search.records import search_records
from sayso.actions.services import Services
from sayso.app.actions import Actions
from sayso.app.receipts import Receipts
from sayso.domain.errors import NotFound
from sayso.domain.receipts import Receipt
from sayso.domain.trust import Risk
from sayso.domain.users import Request


def _keeps_to_knowledge(action: Action[Any]) -> bool:
    """A search of every record would show the tasks and the calendar too."""
    return action.area == "knowledge" and action is not search_records


TOOLSETS: dict[str, Callable[[Action[Any]], bool]] = {
    "task": lambda action: action.area == "tasks",
    "calendar": lambda action: action.area == "calendar",
    "knowledge": _keeps_to_knowledge,
    # Remembering and recalling, with no way to change or lose what is kept, nor to open the address book.
    "memory": lambda action: (
        _keeps_to_knowledge(action)
        and action.effect in (Effect.READ, Effect.CREATE)
        and action.target != "contact"
    ),
    # Other servers' tools are not passed on: two servers that named each other would never end.
    "full": lambda action: action.server is None,
}


@dataclass(frozen=True)
class Tool:
    name: str
    title: str
    description: str
    schema: dict[str, Any]
    risk: Risk
    writes: bool
    is_destructive: bool
    reaches_outside: bool


class Toolsets:
    def __init__(self, services: Services, registry: Registry, actions: Actions, receipts: Receipts) -> None:
        self._services = services
        self._registry = registry
        self._actions = actions
        self._receipts = receipts

    def check_name(self, toolset: str) -> None:
        if toolset not in TOOLSETS:
            raise NotFound(f"There is no toolset “{toolset}”. There are: {', '.join(TOOLSETS)}.")

    def list_tools(self, toolset: str) -> list[Tool]:
        """Without those that lack something to work."""
        members = self._find_members(toolset).values()
        return [_describe_action(action) for action in members if not action.lacks(self._services)]

    async def call_tool(self, caller: Request, toolset: str, name: str, args: dict[str, Any]) -> Receipt:
        if name not in (members := self._find_members(toolset)):
            raise NotFound(f"There is no such tool here. There are: {', '.join(members)}.")
        return await self._actions.call(caller, name, args)

    def get_receipt(self, caller: Request, toolset: str, receipt_id: str) -> Receipt:
        """A toolset shows nothing of what lies outside it, by way of a receipt either."""
        receipt = self._receipts.get(caller, receipt_id)
        if receipt.action not in self._find_members(toolset):
            raise NotFound(f"There is no receipt {receipt_id} in this toolset.")
        return receipt

    def _find_members(self, toolset: str) -> dict[str, Action[Any]]:
        return {action.name: action for action in filter(TOOLSETS[toolset], self._registry)}


def _describe_action(action: Action[Any]) -> Tool:
    return Tool(
        name=action.name,
        title=action.label.capitalize(),
        description=action.description,
        schema=action.arguments.model_json_schema(),
        risk=action.risk,
        writes=action.writes,
        is_destructive=action.risk == "hard" or action.effect in (Effect.CHANGE, Effect.DELETE),
        reaches_outside=action.area in ("lookup", "outbound"),
    )
