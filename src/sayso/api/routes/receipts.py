"""/receipts"""

from pydantic import AwareDatetime, Field

from sayso.api import access
from sayso.api.access import Body, Caller, Sayso
from sayso.api.routes.common import DEFAULT_LIMIT, Limit
from sayso.domain.errors import NotFound
from sayso.domain.paging import Page
from sayso.domain.plans import Decision
from sayso.domain.receipts import Receipt, Status
from sayso.domain.values import Arguments, Name, Value, utc_now

router = access.router("receipts", "/receipts")


class Edits(Value, Body):
    args: Arguments = Field(default_factory=dict, description="Arguments to change")


class Approval(Edits):
    seen: AwareDatetime | None = Field(
        default=None,
        description="The `updated_at` that was shown. A receipt that has changed since is refused",
    )


class Answer(Edits):
    action: Name | None = Field(default=None, description="That of the chosen option, if it has one")


@router.get("/")
def list_receipts(
    core: Sayso,
    caller: Caller,
    status: Status | None = None,
    limit: Limit = DEFAULT_LIMIT,
    cursor: str | None = None,
) -> Page[Receipt]:
    """Latest first."""
    with core.store.reading(caller.user_id) as data:
        return data.receipts.page(status, limit=limit, cursor=cursor)


@router.get("/{receipt_id}")
def get_receipt(receipt_id: str, core: Sayso, caller: Caller) -> Receipt:
    with core.store.reading(caller.user_id) as data:
        if receipt := data.receipts.get(receipt_id):
            return receipt
    raise NotFound("There is no receipt with that id.")


@router.post("/{receipt_id}/approve")
async def approve(receipt_id: str, core: Sayso, caller: Caller, body: Approval | None = None) -> Receipt:
    """Run a step with the arguments that its receipt shows, or with edits.

    This also sends again one that ended as `drafted`, `failed` or `unknown`.
    """
    body, now = body or Approval(), utc_now()
    decision = Decision(
        verb="approve", receipt_id=receipt_id, args=body.args, made_at=min(body.seen or now, now)
    )
    return await core.runner.decide(caller, decision)


@router.post("/{receipt_id}/answer")
async def answer(receipt_id: str, body: Answer, core: Sayso, caller: Caller) -> Receipt:
    """Answer a question or a conflict, with arguments of your own or those of one of its options."""
    decision = Decision(verb="answer", receipt_id=receipt_id, args=body.args, action=body.action)
    return await core.runner.decide(caller, decision)


@router.post("/{receipt_id}/reject")
async def reject(receipt_id: str, core: Sayso, caller: Caller) -> Receipt:
    return await core.runner.decide(caller, Decision(verb="reject", receipt_id=receipt_id))


@router.post("/{receipt_id}/undo")
async def undo(receipt_id: str, core: Sayso, caller: Caller) -> Receipt:
    return await core.runner.decide(caller, Decision(verb="undo", receipt_id=receipt_id))
