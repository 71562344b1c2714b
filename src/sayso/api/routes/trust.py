"""/trust_ladder and /audit"""

from sayso.api import access
from sayso.api.access import Caller, Sayso
from sayso.api.routes.common import DEFAULT_LIMIT, Limit
from sayso.domain.paging import Page
from sayso.domain.trust import AuditEntry, Rung

router = access.make_router("trust")


@router.get("/trust_ladder")
def trust_ladder(app: Sayso, caller: Caller) -> Page[Rung]:
    """Each action that writes to another service, with its approvals so far."""
    return Page(items=app.trust.list_rungs(caller))


@router.post("/trust_ladder/{action}/reset")
def reset_trust(action: str, app: Sayso, caller: Caller) -> Page[Rung]:
    """Make an action ask again. No route raises a count."""
    app.trust.reset(caller, action)
    return trust_ladder(app, caller)


@router.get("/audit")
def audit_log(
    app: Sayso, caller: Caller, limit: Limit = DEFAULT_LIMIT, cursor: str | None = None
) -> Page[AuditEntry]:
    """Approvals, rejections, promotions and resets. Latest first."""
    return app.trust.list_log(caller, limit=limit, cursor=cursor)
