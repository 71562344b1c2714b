"""/workflows"""

from collections.abc import Sequence
from typing import Self

from pydantic import Field, ValidationError, model_validator

from sayso.api import access
from sayso.api.access import Body, Caller, Sayso
from sayso.api.routes.common import DEFAULT_LIMIT, Limit
from sayso.app.requests import Circumstances, Query
from sayso.domain.errors import InvalidInput
from sayso.domain.paging import Page
from sayso.domain.plans import MAX_STEPS, STEP_ID, Plan, Step, Timeout, link_steps
from sayso.domain.receipts import DEFAULT_TIMEOUT
from sayso.domain.values import Arguments, Message, Name, Value
from sayso.domain.workflows import Report
from sayso.replies.table import as_table

router = access.make_router("workflows", "/workflows")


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
    def _require_goal_or_steps(self) -> Self:
        if not (self.goal or self.steps):
            raise ValueError("give a goal or steps")
        return self

    def parse_steps(self) -> Sequence[Step]:
        try:
            return Plan(steps=link_steps([Step(**dict(step)) for step in self.steps or ()])).steps
        except ValidationError as error:
            raise InvalidInput.from_validation(error) from None


class Progress(Report):
    summary: str = Field(description="A table of the steps and their outcomes")


def _render_progress(report: Report) -> Progress:
    return Progress(**dict(report), summary=as_table([step.receipt for step in report.steps]))


@router.post("/trigger")
async def trigger_workflow(body: Trigger, app: Sayso, caller: Caller) -> Progress:
    """Returns once the steps are stored. Those that reach outside go on in the background."""
    circumstances = {name: getattr(body, name) for name in Circumstances.model_fields}
    query = Query(message=body.goal or "Steps given through the API", **circumstances)
    return _render_progress(await app.workflows.trigger(query.make_request(caller), body.parse_steps()))


@router.get("/")
def list_workflows(
    app: Sayso, caller: Caller, limit: Limit = DEFAULT_LIMIT, cursor: str | None = None
) -> Page[Report]:
    """Those that were triggered, and requests of several steps. Latest first."""
    return app.workflows.list_page(caller, limit=limit, cursor=cursor)


@router.get("/{workflow_id}")
async def get_workflow(workflow_id: str, app: Sayso, caller: Caller) -> Progress:
    return _render_progress(await app.workflows.get(caller, workflow_id))


@router.post("/{workflow_id}/cancel")
async def cancel_workflow(workflow_id: str, app: Sayso, caller: Caller) -> Progress:
    """Skips the steps that have not happened. What is done stays done."""
    return _render_progress(await app.workflows.cancel(caller, workflow_id))
