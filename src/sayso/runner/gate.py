"""The one place that decides whether a step may run without asking."""

from typing import Any

from sayso.actions.action import Action, Outcome
from sayso.domain.receipts import Receipt


def needs_approval(action: Action[Any], receipt: Receipt, outcome: Outcome) -> bool:
    if action.risk == "read":
        return False
    return action.risk != "local" or receipt.tainted or outcome.deletes > 1
