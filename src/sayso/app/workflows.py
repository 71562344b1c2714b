"""Start, follow and cancel workflows."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from sayso.actions.mcp_servers.pool import ExternalTools
from sayso.actions.registry import Registry
from sayso.app.calls import Calls
from sayso.app.conversation import Conversation
from sayso.domain.errors import InvalidInput
from sayso.domain.paging import Page
from sayso.domain.plans import Step
from sayso.domain.receipts import Receipt
from sayso.domain.users import Request
from sayso.domain.workflows import Report
from sayso.runner import Runner
from sayso.store import Store


class Workflows:
    def __init__(
        self,
        store: Store,
        registry: Registry,
        external: ExternalTools,
        runner: Runner,
        calls: Calls,
        conversation: Conversation,
    ) -> None:
        self._store = store
        self._registry = registry
        self._external = external
        self._runner = runner
        self._calls = calls
        self._conversation = conversation

    async def trigger(self, request: Request, steps: Sequence[Step]) -> Report:
        """Start these steps, or with none those that the request's message comes to. It does not wait for them."""
        # What runs in the background cannot read the folder that a command was run from.
        request = replace(request, folders=())
        receipts = await (self._start_steps(request, steps) if steps else self._start_goal(request))
        return await self.get(request, receipts[-1].workflow_id)

    def list_page(self, caller: Request, *, limit: int, cursor: str | None = None) -> Page[Report]:
        with self._store.reading(caller.user_id) as data:
            page = data.workflows.page(limit=limit, cursor=cursor)
            reports = [Report.of(one, data.receipts.of_workflow(one.workflow_id)) for one in page.items]
        return Page(items=reports, next_cursor=page.next_cursor)

    async def get(self, caller: Request, workflow_id: str) -> Report:
        return await self._runner.report(caller, workflow_id)

    async def cancel(self, caller: Request, workflow_id: str) -> Report:
        return await self._runner.cancel(caller, workflow_id)

    async def _start_steps(self, request: Request, steps: Sequence[Step]) -> list[Receipt]:
        names = {step.action for step in steps}
        await asyncio.gather(*(self._external.load(request.user, name) for name in names))
        self._registry.check(steps)
        return await self._calls.start(request, steps)

    async def _start_goal(self, request: Request) -> list[Receipt]:
        reply = await self._conversation.answer(request, background=True)
        if not reply.tool_calls:
            raise InvalidInput(f"That goal comes to no steps. {reply.response}")
        return reply.tool_calls
