"""The one way from words to a plan: state, local model, grounding, policy."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from sayso.actions.action import Context
from sayso.actions.arguments import PlanOf, QuotesMessage
from sayso.actions.registry import Registry
from sayso.domain.errors import InvalidInput, NotFound
from sayso.domain.plans import MAX_STEPS, Decision, Plan, Step
from sayso.domain.receipts import NeedsInput
from sayso.domain.values import MAX_TITLE
from sayso.references.scope import Scope
from sayso.runner.attempt import with_resolved
from sayso.understanding import decisions, policy
from sayso.understanding.approvals import match_approval
from sayso.understanding.commands import Command, LocalModel, Reading
from sayso.understanding.footprints import weigh
from sayso.understanding.grounded import GroundedStep
from sayso.understanding.grounding import ground_readings
from sayso.understanding.pronouns import resolve_pronouns
from sayso.understanding.state import State, read_focus, read_state
from sayso.understanding.verdicts import apply_policy


@dataclass(frozen=True)
class Interpretation:
    """What Sayso makes of a message by itself."""

    state: State
    plan: Plan = field(default_factory=Plan)
    readings: tuple[Reading, ...] = ()
    requested: tuple[GroundedStep, ...] = ()
    """The best reading as steps, against which a language model's are held."""
    is_decision: bool = False
    """Whether it answers, approves, rejects or undoes an earlier step. That is never a language model's to read."""

    @property
    def commands(self) -> tuple[Command, ...]:
        return self.readings[0].commands if self.readings else ()

    @property
    def left_over(self) -> list[Command]:
        """The commands that ask for no action, and were not taken for one."""
        taken = {grounded.words for grounded in self.requested}
        return [
            command for command in self.commands if not (command.asks_for_action or command.text in taken)
        ]


class Interpreter:
    def __init__(self, registry: Registry, local_model: LocalModel) -> None:
        self._registry = registry
        self._local_model = local_model

    def interpret(self, scope: Scope) -> Interpretation:
        state = read_state(scope, self._registry)
        scope = replace(scope, focus=state.focus)
        if plan := match_approval(scope, state):
            return self._as_decision(scope, state, plan)
        readings = self._local_model.read(scope, state)
        commands = readings[0].commands
        if len(commands) > MAX_STEPS:
            raise InvalidInput(f"That is {len(commands)} requests. One message can hold {MAX_STEPS}.")
        if len(commands) == 1 and (plan := decisions.decide(scope, self._registry, state, commands[0])):
            return self._as_decision(scope, state, plan)
        requested, missing = self._ground_all(scope, ground_readings(scope, self._registry, state, readings))
        plan = apply_policy(self._registry, requested, requested).remarking(*missing)
        return Interpretation(state, plan, readings, tuple(requested))

    def review(self, ctx: Context, local: Interpretation, proposed: Sequence[Step]) -> Plan:
        """A language model's steps take the same way from grounding on."""
        ctx, registry = replace(ctx, focus=local.state.focus), self._registry
        steps, missing = self._ground_all(
            ctx, [GroundedStep(step, registry[step.action].effect) for step in proposed]
        )
        steps = [weigh(ctx, registry, grounded, steps) for grounded in steps]
        requested = [weigh(ctx, registry, grounded, local.requested) for grounded in local.requested]
        return apply_policy(registry, steps, requested).remarking(*missing)

    def ground_step(self, scope: Scope, step: Step, before: Step | None = None) -> Step:
        """Fill in what a handler cannot know. Raises NeedsInput or NotFound."""
        return self._plan_inner_request(scope, resolve_pronouns(scope, self._registry, step, before))

    def ground_decision(self, scope: Scope, decision: Decision) -> Decision:
        """An answer or an edit may point too. What stays unclear, the step will ask again."""
        receipt = scope.data.receipts.get(decision.receipt_id)
        if receipt is None or decision.verb in ("reject", "undo"):
            return decision
        answered = receipt.answered(decision.args, decision.action)
        step = self._plan_inner_request(scope, Step(action=answered.action, args=answered.args))
        if decision.verb == "answer" and receipt.session_id:  # an approval is of just what was shown
            scope = replace(scope, focus=read_focus(scope, self._registry, receipt.session_id))
            with suppress(NeedsInput, NotFound):
                step = resolve_pronouns(scope, self._registry, step)
        filled = {name: value for name, value in step.args.items() if value != answered.args.get(name)}
        return decision.model_copy(update={"args": decision.args | filled})

    def _as_decision(self, scope: Scope, state: State, plan: Plan) -> Interpretation:
        grounded = tuple(self.ground_decision(scope, decision) for decision in plan.decisions)
        return Interpretation(state, plan.model_copy(update={"decisions": grounded}), is_decision=True)

    def _ground_all(
        self, scope: Scope, steps: Sequence[GroundedStep]
    ) -> tuple[list[GroundedStep], list[str]]:
        """The steps that can be grounded, and why the others cannot. A guess waits until the user has chosen."""
        kept: list[GroundedStep] = []
        missing: list[str] = []
        for grounded in steps:
            step, before = grounded.step, kept[-1].step if kept else None
            if not {*step.depends_on} <= {earlier.step.id for earlier in kept}:
                continue
            try:
                if not (step.doubt or policy.is_guess(grounded)):
                    step = self._quote_message(scope, self.ground_step(scope, step, before))
            except NeedsInput as asked:
                step = step.model_copy(
                    update={"args": with_resolved(step.args, asked.settled), "doubt": asked.question}
                )
            except NotFound as error:
                missing.append(str(error))
                continue
            kept.append(grounded.with_step(step))
        return kept, missing

    def _quote_message(self, scope: Scope, step: Step) -> Step:
        """A model's account of what the user said is not their own word."""
        quoting = self._registry[step.action].arguments.marked(QuotesMessage)
        return step.with_args(dict.fromkeys(quoting, scope.request.message))

    def _plan_inner_request(self, scope: Scope, step: Step) -> Step:
        """A routine holds a request, which is planned now and apart from any conversation."""
        for name, source in self._registry[step.action].arguments.marked(PlanOf).items():
            words = step.args.get(source.argument)
            inner = self._plan_unattended(scope, words) if isinstance(words, str) else []
            step = step.with_args(
                {name: [one.model_dump(mode="json", exclude_defaults=True) for one in inner]}
            )
        return step

    def _plan_unattended(self, scope: Scope, words: str) -> Sequence[Step]:
        """No steps, unless all of them can run with nobody there to answer."""
        alone = Scope(replace(scope.request, message=words[:MAX_TITLE], session_id=None), scope.data)
        requested = ground_readings(alone, self._registry, State(), self._local_model.read(alone, State()))
        steps = apply_policy(self._registry, requested, requested).steps
        nests = any(self._registry[step.action].arguments.marked(PlanOf) for step in steps)
        return () if nests or any(step.doubt or step.tainted for step in steps) else steps
