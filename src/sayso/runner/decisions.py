"""Act on the user's word about a step: an answer, an approval, a rejection or an undo."""

from sayso.domain.errors import NotFound, WrongState
from sayso.domain.plans import Decision
from sayso.domain.receipts import ASKING, UNSETTLED, Receipt, Status
from sayso.runner.steps import Steps
from sayso.runner.undo import undo
from sayso.store import UserData


def decide(steps: Steps, data: UserData, decision: Decision) -> Receipt:
    """The receipt is read and settled in one transaction, so of two racing decisions only one counts."""
    receipt = data.receipts.get(decision.receipt_id)
    if receipt is None:
        raise NotFound(f"There is no receipt {decision.receipt_id}.")
    match decision.verb:
        case "undo":
            return steps.save(undo(data, receipt))
        case "reject":
            _expect(receipt, *UNSETTLED)
            return steps.save(receipt.settled("rejected", "Dropped. Nothing was changed.", result={}))
        case "answer":
            _expect(receipt, *ASKING)
            return steps.run(receipt.answered(decision.args, decision.action))
        case "approve":
            _expect(receipt, "pending_approval")
            # A faulty edit is raised, which leaves the draft waiting as it was.
            return steps.run(receipt.answered(decision.args), approved=True, raising=bool(decision.args))


def _expect(receipt: Receipt, *statuses: Status) -> None:
    if receipt.status not in statuses:
        raise WrongState(f"That step is not waiting for this: it is {receipt.status.replace('_', ' ')}.")
