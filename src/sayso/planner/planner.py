"""From a message, in its conversation, to a plan."""

from dataclasses import dataclass, replace

from sayso.actions.action import Context
from sayso.actions.registry import Registry
from sayso.domain.errors import InvalidInput
from sayso.domain.notes import clipped
from sayso.domain.plans import MAX_STEPS, Plan, Step
from sayso.domain.receipts import Option, Question, Receipt
from sayso.planner import dialogue
from sayso.planner.chains import chained
from sayso.planner.grounding import grounded
from sayso.planner.language import looks_english
from sayso.planner.reader import PLAUSIBLE, SURE, Reader, Reading
from sayso.planner.remarks import remark_for

GUESSES = 2
WORTH_OFFERING = 0.1
OTHER_INTENTS_AT_MOST = 0.15


@dataclass(frozen=True)
class Understanding:
    plan: Plan
    intents: frozenset[str] = frozenset()
    sure: bool = False
    """Whether the plan can be trusted without a second opinion."""
    clear: bool = False
    """Whether at least the kind of request can be trusted."""
    is_answer: bool = False
    """Whether the message answers Sayso's own question, or is an undo."""


class OnDevicePlanner:
    def __init__(self, reader: Reader, registry: Registry) -> None:
        self._reader = reader
        self._registry = registry

    def understand(self, ctx: Context) -> Understanding:
        waiting = dialogue.open_receipts(ctx)
        if answer := dialogue.read_answer(ctx, waiting):
            return Understanding(answer, sure=True, clear=True, is_answer=True)
        readings = self._reader.read(ctx.request.message)
        if len(readings) > MAX_STEPS:
            raise InvalidInput(f"That is {len(readings)} requests. One message can hold {MAX_STEPS}.")
        if answer := self._follow_up(ctx, waiting, readings):
            return Understanding(answer, sure=True, clear=True, is_answer=True)
        # The heads know English only, and nothing of a conversation that a model is holding.
        knowable = bool(readings) and looks_english(ctx.request.message) and not dialogue.model_asked(ctx)
        return Understanding(
            self._plan(ctx, readings),
            frozenset(reading.intent for reading in readings),
            sure=knowable and all(reading.confidence >= SURE for reading in readings),
            clear=knowable and all(map(_is_clear, readings)),
        )

    def plan_alone(self, ctx: Context, words: str) -> list[Step]:
        alone = replace(ctx, request=replace(ctx.request, message=words, session_id=None))
        return self._plan(alone, self._reader.read(words)[:MAX_STEPS]).steps

    def _follow_up(self, ctx: Context, waiting: list[Receipt], readings: list[Reading]) -> Plan | None:
        """The message as an undo, as giving up, or as the words that a question asked for."""
        intents = {reading.intent for reading in readings if reading.confidence >= PLAUSIBLE}
        if intents == {"undo"}:
            return dialogue.undoing(ctx)
        if intents == {"dismiss"} and waiting:
            return dialogue.dropping(waiting)
        asking = next((r for r in waiting if r.question and r.question.expects == "text"), None)
        if not (asking and asking.question and asking.question.argument) or self._changes_subject(
            asking, readings
        ):
            return None
        name, message = asking.question.argument, ctx.request.message
        # A title may come with more, as in "buy milk tomorrow". Any other answer is taken as it was typed.
        tagged = self._reader.read_as(message, asking.action).args if name == "title" else {}
        return dialogue.answering(asking, tagged if name in tagged else {name: message})

    def _changes_subject(self, asking: Receipt, readings: list[Reading]) -> bool:
        """Nearly any words can be a title or a text, so only a clear request that adds nothing is not one."""
        return any(
            reading.confidence >= SURE
            and reading.intent in self._registry
            and reading.intent not in (asking.action, "create_task", "schedule_event", "create_note")
            for reading in readings
        )

    def _plan(self, ctx: Context, readings: list[Reading]) -> Plan:
        parts = [
            (reading, self._step(ctx, reading)) for reading in readings if reading.intent in self._registry
        ]
        steps = chained(ctx, self._registry, parts)
        others = [reading for reading in readings if reading.intent not in self._registry]
        if not steps:
            intent = min(others, key=_is_pleasantry).intent if others else "remark"
            return Plan(remarks=[remark_for(intent, self._registry)])
        skipped = [f"I did nothing about “{clipped(r.text, 80)}”." for r in others if not _is_pleasantry(r)]
        return Plan(steps=steps, remarks=skipped)

    def _step(self, ctx: Context, reading: Reading) -> Step:
        step = self._as_step(ctx, reading)
        if reading.confidence >= PLAUSIBLE or not self._registry[step.action].writes:
            return step
        others = [
            name for name, odds in reading.alternatives if odds >= WORTH_OFFERING and name in self._registry
        ]
        guesses = [step, *(self._as_step(ctx, self._reader.read_as(reading.text, name)) for name in others)]
        keep = Step(action="create_note", args={"content": reading.text})
        options = {guess.action: self._option(guess) for guess in [*guesses[:GUESSES], keep]}
        question = f"I am not sure what to do with “{clipped(reading.text, 80)}”. What do you mean?"
        doubt = Question(question=question, expects="choice", options=list(options.values()))
        return step.model_copy(update={"doubt": doubt})

    def _as_step(self, ctx: Context, reading: Reading) -> Step:
        fields = self._registry[reading.intent].arguments.model_fields
        args = {name: value for name, value in reading.args.items() if name in fields}
        return grounded(ctx, self._registry, Step(action=reading.intent, args=args))

    @staticmethod
    def _option(step: Step) -> Option:
        details = ", ".join(clipped(value, 60) for value in step.args.values() if isinstance(value, str))
        label = step.action.replace("_", " ").capitalize()
        return Option(label=f"{label}: {details}" if details else label, args=step.args, action=step.action)


def _is_clear(reading: Reading) -> bool:
    return sum(odds for _, odds in reading.alternatives) <= OTHER_INTENTS_AT_MOST


def _is_pleasantry(reading: Reading) -> bool:
    return reading.intent in ("greeting", "thanks")
