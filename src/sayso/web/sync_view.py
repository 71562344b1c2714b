"""What the settings page shows of sync."""

from typing import Any

from sayso.actions.action import Context


def shown(ctx: Context) -> dict[str, Any]:
    return {}
