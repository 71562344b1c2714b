"""Move a workflow's steps on, as far as they go inside one transaction.

A step's receipt is stored with the changes that it reports, so there is never one without the other.
"""

from dataclasses import dataclass

from sayso.actions.action import Context, Effect
from sayso.actions.registry import Registry
from sayso.domain.errors import SaysoError
from sayso.domain.plans import Step
from sayso.domain.receipts import DEAD_ENDS, NeedsInput, Receipt
from sayso.runner import gate
from sayso.runner.attempt import attempt, done, held, stopped, with_resolved
from sayso.runner.references import filled


@dataclass(frozen=True)
class Job:
    """A step that has passed the gate, and whose effect is to run once the transaction has ended."""

    receipt: Receipt
    effect: Effect


class Steps:
    def __init__(self, ctx: Context, registry: Registry) -> None:
        self._ctx = ctx
        self._registry = registry
        self.jobs: list[Job] = []
        self.wrote_notes = False

    def add(self, step: Step, workflow_id: str, position: int = 0) -> Receipt:
        receipt = Receipt(
            action=step.action,
            args=step.args,
            workflow_id=workflow_id,
            step_id=step.id,
            position=position,
            depends_on=step.depends_on,
            tainted=step.tainted,
            session_id=self._ctx.request.session_id,
        )
        return self.save(stopped(receipt, NeedsInput(step.doubt)) if step.doubt else receipt)

    def advance(self, workflow_id: str) -> None:
        """Run each step that has all it needs, and skip each that never will. One pass does: steps are in order."""
        by_step: dict[str, Receipt] = {}
        for receipt in self._ctx.data.receipts.of_workflow(workflow_id):
            if receipt.status == "waiting" and not receipt.running:
                receipt = self._unblocked(receipt, {name: by_step[name] for name in receipt.depends_on})
            by_step[receipt.step_id] = receipt

    def run(self, receipt: Receipt, *, approved: bool = False, raising: bool = False) -> Receipt:
        """Take one step through its handler and the gate. What stops it goes on its receipt, unless `raising`."""
        try:
            action = self._registry[receipt.action]
            outcome = attempt(self._ctx, action, receipt)
        except SaysoError as error:
            if raising:
                raise
            return self.save(stopped(receipt, error))
        if not approved and gate.needs_approval(action, receipt, outcome):
            return self.save(held(action, receipt, outcome))
        if outcome.effect:
            args = with_resolved(receipt.args, outcome.resolved)
            receipt = receipt.settled("waiting", "Working on it.", args=args, running=True)
            self.jobs.append(Job(receipt, outcome.effect))
            return self.save(receipt)
        for change in outcome.changes:
            self._ctx.data.apply(change)
        return self.save(done(action, receipt, outcome))

    def save(self, receipt: Receipt) -> Receipt:
        self._ctx.data.receipts.put(receipt)
        self.wrote_notes |= any(change.kind == "note" for change in receipt.changes)
        return receipt

    def _unblocked(self, receipt: Receipt, needed: dict[str, Receipt]) -> Receipt:
        if dead := next((earlier for earlier in needed.values() if earlier.status in DEAD_ENDS), None):
            reason = f"Skipped {receipt.action.replace('_', ' ')}: a step that it needs is {dead.status}."
            return self.save(receipt.settled("skipped", reason))
        if any(earlier.status != "done" for earlier in needed.values()):
            return receipt
        try:
            return self.run(receipt.answered(filled(receipt.args, needed)))
        except SaysoError as error:
            return self.save(stopped(receipt, error))
