"""/workflows"""

import asyncio
from dataclasses import replace
from typing import Self

from pydantic import Field, ValidationError, model_validator

from sayso.api import access
from sayso.api.access import Body, Caller, Sayso
from sayso.api.routes.common import DEFAULT_LIMIT, Limit
from sayso.assistant import Circumstances, Query
from sayso.domain.errors import InvalidInput
from sayso.domain.paging import Page
from sayso.domain.plans import MAX_STEPS, STEP_ID, Plan, Step, Timeout, linked
from sayso.domain.receipts import DEFAULT_TIMEOUT
from sayso.domain.values import Arguments, Message, Name, Value
from sayso.domain.workflows import Report
from sayso.replies.table import as_table

router = access.router("workflows", "/workflows")


class GivenStep(Value):
    action: Name
    args: Arguments = Field(
        default_factory=dict, description="`$ID.FIELD` stands for part of that step's result"
    )
    id: str = Field(default="", pattern=f"^({STEP_ID})?$", description="Unless given, step1, step2 and so on")
    depends_on: list[Name] = Field(default_factory=list, description="Besides the steps that it refers to")
    timeout: Timeout = DEFAULT_TIMEOUT


class Trigger(Circumstances, Body):
    goal: Message | None = Field(default=None, description="In words. With `steps`, only a title")
    steps: list[GivenStep] | None = Field(default=None, min_length=1, max_length=MAX_STEPS)

    @model_validator(mode="after")
    def _says_what_to_do(self) -> Self:
        if not (self.goal or self.steps):
            raise ValueError("give a goal or steps")
        return self


class Progress(Report):
    summary: str = Field(description="A table of the steps and their outcomes")

    @classmethod
    def shown(cls, report: Report) -> "Progress":
        return cls(**dict(report), summary=as_table([step.receipt for step in report.steps]))


@router.post("/trigger")
async def trigger_workflow(body: Trigger, core: Sayso, caller: Caller) -> Progress:
    """Returns once the steps are stored. Those that reach outside go on in the background."""
    circumstances = {name: getattr(body, name) for name in Circumstances.model_fields}
    query = Query(message=body.goal or "Steps given through the API", **circumstances)
    # What runs in the background cannot read the folder that a command was run from.
    request = query.request_of(caller.user).made_by(replace(caller, folders=()))
    if body.steps:
        try:
            plan = Plan(steps=linked([Step(**dict(step)) for step in body.steps]))
        except ValidationError as error:
            raise InvalidInput.from_validation(error) from None
        await asyncio.gather(
            *(core.external.load(caller.user, name) for name in {s.action for s in plan.steps})
        )
        core.registry.check(plan.steps)
        receipts = await core.runner.start(request, plan.steps, background=True)
    else:
        reply = await core.team.answer(request, background=True)
        if not (receipts := reply.tool_calls):
            raise InvalidInput(f"That goal comes to no steps. {reply.response}")
    return Progress.shown(await core.runner.report(caller, receipts[-1].workflow_id))


@router.get("/")
def list_workflows(
    core: Sayso, caller: Caller, limit: Limit = DEFAULT_LIMIT, cursor: str | None = None
) -> Page[Report]:
    """Those that were triggered, and requests of several steps. Latest first."""
    with core.store.reading(caller.user_id) as data:
        page = data.workflows.page(limit=limit, cursor=cursor)
        reports = [
            Report.of(workflow, data.receipts.of_workflow(workflow.workflow_id)) for workflow in page.items
        ]
    return Page(items=reports, next_cursor=page.next_cursor)


@router.get("/{workflow_id}")
async def get_workflow(workflow_id: str, core: Sayso, caller: Caller) -> Progress:
    return Progress.shown(await core.runner.report(caller, workflow_id))


@router.post("/{workflow_id}/cancel")
async def cancel_workflow(workflow_id: str, core: Sayso, caller: Caller) -> Progress:
    """Skips the steps that have not happened. What is done stays done."""
    return Progress.shown(await core.runner.cancel(caller, workflow_id))
