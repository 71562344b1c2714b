"""Carry out plans and decisions: transactions for the steps, and their effects in between."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from sayso.actions.action import Context
from sayso.actions.registry import Registry
from sayso.actions.services import Services
from sayso.domain.errors import SaysoError
from sayso.domain.plans import Decision, Plan, Step
from sayso.domain.receipts import UNSETTLED, Receipt
from sayso.domain.users import Request
from sayso.domain.values import new_id
from sayso.runner import decisions
from sayso.runner.attempt import done, stopped
from sayso.runner.steps import Job, Steps

Work = Callable[[Steps, Context], Receipt]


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
        """Whatever goes wrong with a step is on its receipt, and the steps that do not need it still run."""
        shown: dict[str, Receipt] = {}
        remarks = list(plan.remarks)
        for decision in plan.decisions:
            try:
                shown |= {receipt.id: receipt for receipt in await self._decided(request, decision)}
            except SaysoError as error:
                remarks.append(str(error))
        return Results([*shown.values(), *await self.start(request, plan.steps)], remarks)

    async def start(self, request: Request, steps: Sequence[Step]) -> list[Receipt]:
        if not steps:
            return []

        def add_all(pending: Steps, _: Context) -> Receipt:
            workflow_id = new_id()
            first, *_rest = [pending.add(step, workflow_id, position) for position, step in enumerate(steps)]
            return first

        return await self._workflow_of(request, await self._drive(request, add_all))

    async def call(self, request: Request, action: str, args: dict[str, Any]) -> Receipt:
        """Run one step for a program. A question, a conflict or bad input is raised, and stores nothing."""
        step = Step(action=action, args=args, id="step1")
        receipt = await self._drive(
            request, lambda s, _: s.run(s.add(step, new_id()), raising=True), raising=True
        )
        return (await self._workflow_of(request, receipt))[0] if receipt.running else receipt

    async def decide(self, request: Request, decision: Decision) -> Receipt:
        return (await self._decided(request, decision))[0]

    async def _decided(self, request: Request, decision: Decision) -> list[Receipt]:
        """The step, then those of its workflow that this moved on or that still wait for the user."""
        decided = await self._drive(request, lambda steps, ctx: decisions.decide(steps, ctx.data, decision))
        receipts = await self._workflow_of(request, decided)
        others = (r for r in receipts if r.id != decided.id and decision.verb != "undo")
        return [
            next(receipt for receipt in receipts if receipt.id == decided.id),
            *(r for r in others if r.status in UNSETTLED or r.updated_at >= decided.updated_at),
        ]

    async def _drive(self, request: Request, work: Work, *, raising: bool = False) -> Receipt:
        """Do the work and all that it unblocks. Effects that do not need each other run side by side."""
        receipt, jobs = await asyncio.to_thread(self._transact, request, work)
        await asyncio.gather(*(self._finish(request, job, raising=raising) for job in jobs))
        return receipt

    def _transact(self, request: Request, work: Work) -> tuple[Receipt, list[Job]]:
        with self._store.writing(request.user_id) as data:
            ctx = Context(request, data, self._services)
            steps = Steps(ctx, self._registry)
            receipt = work(steps, ctx)
            steps.advance(receipt.workflow_id)
        if steps.wrote_notes:
            self._services.notes.catch_up_if_ready(request.user_id)
        return receipt, steps.jobs

    async def _finish(self, request: Request, job: Job, *, raising: bool) -> None:
        try:
            receipt = done(self._registry[job.receipt.action], job.receipt, await job.effect(self._services))
        except SaysoError as error:
            if raising:
                await asyncio.to_thread(self._forget, request, job.receipt)
                raise
            receipt = stopped(job.receipt, error)
        await self._drive(request, lambda steps, _: steps.save(receipt))

    def _forget(self, request: Request, receipt: Receipt) -> None:
        with self._store.writing(request.user_id) as data:
            data.receipts.remove(receipt.id)

    async def _workflow_of(self, request: Request, receipt: Receipt) -> list[Receipt]:
        def read() -> list[Receipt]:
            with self._store.reading(request.user_id) as data:
                return data.receipts.of_workflow(receipt.workflow_id)

        return await asyncio.to_thread(read)
