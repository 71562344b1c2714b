"""Run steps through the gate, and act on the user's answers, approvals and undos."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from sayso.actions.action import Context, Outcome
from sayso.actions.registry import Registry
from sayso.actions.services import Services
from sayso.domain.errors import NotFound, SaysoError, WrongState
from sayso.domain.plans import Decision, Plan, Step
from sayso.domain.receipts import ASKING, UNSETTLED, NeedsInput, Receipt, Status
from sayso.domain.users import Request
from sayso.domain.values import new_id
from sayso.runner import gate
from sayso.runner.attempt import attempt, done, held, stopped, with_resolved
from sayso.runner.undo import undo
from sayso.store import UserData

# A receipt, and the outcome whose effect must still run before that receipt is final.
Progress = tuple[Receipt, Outcome | None]


@dataclass
class Results:
    receipts: list[Receipt] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)


class Runner:
    def __init__(self, services: Services, registry: Registry) -> None:
        self._services = services
        self._store = services.store
        self._registry = registry

    async def run(self, request: Request, plan: Plan) -> Results:
        """Carry out a plan. Whatever goes wrong with a step is on its receipt, and the others still run."""
        results, workflow_id = Results(remarks=list(plan.remarks)), new_id()
        for decision in plan.decisions:
            try:
                receipt = await self.decide(request, decision)
                results.receipts += [receipt, *await asyncio.to_thread(self._still_open, request, receipt)]
            except SaysoError as error:
                results.remarks.append(str(error))
        for step in plan.steps:
            results.receipts.append(await self._start(request, step, workflow_id, raising=False))
        results.receipts = list({receipt.id: receipt for receipt in results.receipts}.values())
        return results

    async def call(self, request: Request, action: str, args: dict[str, Any]) -> Receipt:
        """Run one step for a program. A question, a conflict or a failure is raised, and stores nothing."""
        return await self._start(request, Step(action=action, args=args), new_id(), raising=True)

    async def decide(self, request: Request, decision: Decision) -> Receipt:
        """The receipt is read and settled in one transaction, so of two racing decisions one counts."""

        def decided(ctx: Context) -> Progress:
            receipt = _receipt(ctx.data, decision.receipt_id)
            if decision.verb == "undo":
                return undo(ctx.data, receipt), None
            if decision.verb == "reject":
                _expect(receipt, UNSETTLED)
                return receipt.settled("rejected", "Dropped. Nothing was changed.", result={}), None
            _expect(receipt, ASKING if decision.verb == "answer" else ("pending_approval",))
            receipt = receipt.answered(decision.args, decision.action)
            # A faulty edit must leave the draft waiting, so it is raised rather than put on the receipt.
            return self._advance(
                ctx,
                receipt,
                approved=decision.verb == "approve",
                raising=decision.verb == "approve" and bool(decision.args),
            )

        return await self._transact(request, decided, raising=False)

    async def _start(self, request: Request, step: Step, workflow_id: str, *, raising: bool) -> Receipt:
        receipt = Receipt(
            action=step.action, args=step.args, workflow_id=workflow_id, session_id=request.session_id
        )

        def started(ctx: Context) -> Progress:
            if step.doubt:
                return stopped(receipt, NeedsInput(step.doubt)), None
            return self._advance(ctx, receipt, approved=False, raising=raising)

        return await self._transact(request, started, raising=raising)

    def _advance(self, ctx: Context, receipt: Receipt, *, approved: bool, raising: bool) -> Progress:
        try:
            action = self._registry[receipt.action]
            outcome = attempt(ctx, action, receipt)
        except SaysoError as error:
            if raising:
                raise
            return stopped(receipt, error), None
        if not approved and gate.needs_approval(action, outcome):
            return held(action, receipt, outcome), None
        if outcome.effect:
            return receipt.settled("waiting", "", args=with_resolved(receipt.args, outcome.resolved)), outcome
        for change in outcome.changes:
            ctx.data.apply(change)
        return done(action, receipt, outcome), None

    async def _transact(
        self, request: Request, work: Callable[[Context], Progress], *, raising: bool
    ) -> Receipt:
        """Store a receipt in the same transaction as the work that it reports, then run any effect."""

        def in_transaction(work: Callable[[Context], Progress]) -> Progress:
            with self._store.writing(request.user_id) as data:
                receipt, unfinished = work(Context(request, data))
                if unfinished is None:
                    data.receipts.put(receipt)
            if any(change.kind == "note" for change in receipt.changes):
                self._services.notes.catch_up_if_ready(request.user_id)
            return receipt, unfinished

        receipt, unfinished = await asyncio.to_thread(in_transaction, work)
        if unfinished and unfinished.effect:
            try:
                receipt = done(
                    self._registry[receipt.action], receipt, await unfinished.effect(self._services)
                )
            except SaysoError as error:
                if raising:
                    raise
                receipt = stopped(receipt, error)
            await asyncio.to_thread(in_transaction, lambda _: (receipt, None))
        return receipt

    def _still_open(self, request: Request, receipt: Receipt) -> list[Receipt]:
        """The same request's other questions, which are put again so that the next message can answer them."""
        with self._store.reading(request.user_id) as data:
            siblings = data.receipts.of_workflow(receipt.workflow_id)
        return [
            r for r in siblings if r.status in UNSETTLED and r.id != receipt.id and receipt.status != "undone"
        ]


def _receipt(data: UserData, receipt_id: str) -> Receipt:
    if receipt := data.receipts.get(receipt_id):
        return receipt
    raise NotFound(f"There is no receipt {receipt_id}.")


def _expect(receipt: Receipt, statuses: tuple[Status, ...]) -> None:
    if receipt.status not in statuses:
        raise WrongState(f"That step is not waiting for this: it is {receipt.status.replace('_', ' ')}.")
