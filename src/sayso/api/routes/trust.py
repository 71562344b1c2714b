"""/trust_ladder and /audit"""

from sayso.api import access
from sayso.api.access import Caller, Sayso
from sayso.api.routes.common import DEFAULT_LIMIT, Limit
from sayso.domain.errors import NotFound
from sayso.domain.mcp_servers import server_of
from sayso.domain.paging import Page
from sayso.domain.trust import AuditEntry, Rung, ladder
from sayso.runner import gate

router = access.router("trust")


@router.get("/trust_ladder")
def trust_ladder(core: Sayso, caller: Caller) -> Page[Rung]:
    """Each action that writes to another service, with its approvals so far."""
    risks = {action.name: action.risk for action in core.registry.open_to(caller.user)}
    with core.store.reading(caller.user_id) as data:
        return Page(items=ladder(risks, data.trust.approvals()))


@router.post("/trust_ladder/{action}/reset")
def reset_trust(action: str, core: Sayso, caller: Caller) -> Page[Rung]:
    """Make an action ask again. No route raises a count."""
    if action not in core.registry and server_of(action) not in core.registry.servers:
        raise NotFound("There is no such action. /trust_ladder lists them.")
    with core.store.writing(caller.user_id) as data:
        gate.withdraw_trust(data, core.registry[action], "reset")
    return trust_ladder(core, caller)


@router.get("/audit")
def audit_log(
    core: Sayso, caller: Caller, limit: Limit = DEFAULT_LIMIT, cursor: str | None = None
) -> Page[AuditEntry]:
    """Approvals, rejections, promotions and resets. Latest first."""
    with core.store.reading(caller.user_id) as data:
        return data.trust.log(limit=limit, cursor=cursor)
