"""/trust_ladder and /audit"""

from sayso.api import access
from sayso.api.access import Caller, Sayso
from sayso.api.routes.common import DEFAULT_LIMIT, Limit
from sayso.domain.errors import NotFound
from sayso.domain.paging import Page
from sayso.domain.trust import AuditEntry, Rung, is_trusted
from sayso.runner import gate

router = access.router("trust")


@router.get("/trust_ladder")
def trust_ladder(core: Sayso, caller: Caller) -> Page[Rung]:
    """Each action that writes to another service, with its approvals so far."""
    with core.store.reading(caller.user_id) as data:
        approvals = data.trust.approvals()
    counted = [
        (action, approvals.get(action.name, 0)) for action in core.registry if action.risk in ("soft", "hard")
    ]
    return Page(
        items=[
            Rung(action=a.name, risk=a.risk, approvals=n, runs_unasked=is_trusted(a.risk, n))
            for a, n in counted
        ]
    )


@router.post("/trust_ladder/{action}/reset")
def reset_trust(action: str, core: Sayso, caller: Caller) -> Page[Rung]:
    """Make an action ask again. No route raises a count."""
    if action not in core.registry:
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
