"""What the settings page shows of sync."""

from typing import Any

from sayso.actions.action import Context
from sayso.sync import remotes

MOST_CONFLICTS = 50


def shown(ctx: Context) -> dict[str, Any]:
    data = ctx.data
    return {
        "remotes": [remotes.status(data, remote) for remote in data.remotes.all()],
        "conflicts": data.conflicts.page(limit=MOST_CONFLICTS).items,
        "is_owner": ctx.request.user.is_owner,
    }
