"""What a plan would do, with nothing written and nothing fetched."""

from contextlib import suppress
from typing import Any

from pydantic import Field

from sayso import when
from sayso.actions.action import Action, Context
from sayso.actions.arguments import IsTime
from sayso.actions.registry import Registry
from sayso.domain.errors import SaysoError
from sayso.domain.plans import Plan, Step, referred_to
from sayso.domain.receipts import NeedsInput, Receipt, Status
from sayso.domain.values import Value, new_id
from sayso.runner.attempt import attempt, stopped, with_resolved


class PlannedStep(Value):
    action: str
    args: dict[str, Any]
    status: Status = Field(description="`waiting` if nothing is in its way")
    summary: str = Field(description="What it would do, or what is in its way")


class Preview(Value):
    steps: list[PlannedStep]
    question: str | None


def preview(ctx: Context, registry: Registry, plan: Plan) -> Preview:
    steps = list(plan.steps)
    for decision in plan.decisions:
        if decision.verb in ("answer", "revise", "approve") and (
            earlier := ctx.data.receipts.get(decision.receipt_id)
        ):
            answered = earlier.answered(decision.args, decision.action)
            steps.append(Step(action=answered.action, args=answered.args))
    receipts = [_tried(ctx, registry[step.action], step) for step in steps]
    return Preview(
        steps=[
            PlannedStep(action=r.action, args=r.args, status=r.status, summary=r.summary) for r in receipts
        ],
        question=next((receipt.summary for receipt in receipts if receipt.question), None),
    )


def _tried(ctx: Context, action: Action[Any], step: Step) -> Receipt:
    receipt = Receipt(action=step.action, args=step.args, workflow_id=new_id())
    awaits_a_time = any(
        action.arguments.mark(name, IsTime) and referred_to({name: value})
        for name, value in step.args.items()
    )
    if awaits_a_time and step.depends_on and not step.doubt:
        return receipt.settled("waiting", "Its time is counted from the step before it.")
    try:
        if step.doubt:
            raise NeedsInput(step.doubt)
        outcome = attempt(ctx, action, receipt)
    except SaysoError as error:
        receipt = stopped(receipt, error)
        unresolved = {name: value for name, value in step.args.items() if receipt.args.get(name) == value}
        return receipt.model_copy(
            update={"args": with_resolved(receipt.args, _times(ctx, action, unresolved))}
        )
    args = with_resolved(step.args, _times(ctx, action, step.args) | outcome.resolved)
    return receipt.settled("waiting", outcome.text if action.writes else "", args=args)


def _times(ctx: Context, action: Action[Any], args: dict[str, Any]) -> dict[str, when.Moment]:
    """Time arguments as far as they resolve by themselves, for a handler that did not get to them."""
    times = {}
    for name, words in args.items():
        if action.arguments.mark(name, IsTime) and isinstance(words, str):
            with suppress(when.UnclearTime):
                if start := when.resolve(words, ctx.clock).start:
                    times[name] = start
    return times
