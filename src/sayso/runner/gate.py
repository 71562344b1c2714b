"""The one place that decides whether a step may run without asking."""

from typing import Any

from sayso.actions.action import Action, Outcome


def needs_approval(action: Action[Any], outcome: Outcome) -> bool:
    if action.risk == "read":
        return False
    return action.risk != "local" or outcome.deletes > 1
