"""From a message, in its conversation, to a plan."""

from dataclasses import dataclass, replace

from sayso import when
from sayso.actions.action import Context
from sayso.actions.registry import Registry
from sayso.domain.errors import InvalidInput
from sayso.domain.notes import clipped
from sayso.domain.plans import MAX_STEPS, Plan, Step
from sayso.domain.receipts import Receipt
from sayso.domain.words import words_of
from sayso.planner import dialogue, drafts, free_slots
from sayso.planner.answers import NEGATION, time_given
from sayso.planner.chains import chained
from sayso.planner.counted_times import anchored
from sayso.planner.endings import guarded
from sayso.planner.grounding import SAME_ARGUMENT, is_about_last_reply
from sayso.planner.guesses import Guesses
from sayso.planner.language import looks_english
from sayso.planner.on_record import checked
from sayso.planner.reader import PLAUSIBLE, SURE, Reader, Reading
from sayso.planner.second_look import reconsidered
from sayso.planner.several import spread
from sayso.replies.remarks import NOTHING_TO_CHANGE, remark_for

OTHER_INTENTS_AT_MOST = 0.15
# Nearly any words can be one of these, even words that would otherwise add something.
FREE_TEXT = ("title", "content", "append", "body", "text")
ADDING = ("create_task", "schedule_event", "create_note")
PLEASANTRIES = ("greeting", "thanks", "dismiss")
LIKELY = 0.05
LEAVES_QUESTION = (PLAUSIBLE + SURE) / 2


@dataclass(frozen=True)
class Understanding:
    plan: Plan
    intents: frozenset[str] = frozenset()
    sure: bool = False
    """Whether the plan can be trusted without a second opinion."""
    clear: bool = False
    """Whether at least the kind of request can be trusted."""
    may_write: bool = True
    """Whether any likely reading of the message asks for a change."""
    is_answer: bool = False
    """Whether the message answers Sayso's own question, or is an undo."""


class OnDevicePlanner:
    def __init__(self, reader: Reader, registry: Registry) -> None:
        self._reader = reader
        self._registry = registry
        self._guesses = Guesses(reader, registry)

    def understand(self, ctx: Context) -> Understanding:
        waiting = dialogue.open_receipts(ctx)
        if answer := dialogue.read_answer(ctx, waiting) or drafts.revising(ctx.request.message, waiting):
            return Understanding(answer, sure=True, clear=True, is_answer=True)
        if booking := free_slots.booking(ctx):
            return Understanding(
                Plan(steps=[booking]), frozenset({booking.action}), sure=True, clear=True, may_write=True
            )
        readings = self._read(ctx)
        if len(readings) > MAX_STEPS:
            raise InvalidInput(f"That is {len(readings)} requests. One message can hold {MAX_STEPS}.")
        if answer := self._follow_up(ctx, waiting, readings):
            return Understanding(answer, sure=True, clear=True, is_answer=True)
        if readings and _refers_to_nothing(ctx, readings[0]):
            readings[0] = replace(readings[0], intent=NOTHING_TO_CHANGE, confidence=PLAUSIBLE)
        # The heads know English only, and nothing of a conversation that a model is holding.
        knowable = bool(readings) and looks_english(ctx.request.message) and not dialogue.model_asked(ctx)
        return Understanding(
            self._plan(ctx, readings),
            frozenset(reading.intent for reading in readings),
            sure=knowable and all(reading.confidence >= SURE for reading in readings),
            clear=knowable and all(map(_is_clear, readings)),
            may_write=not knowable or any(map(self._may_write, readings)),
        )

    def plan_alone(self, ctx: Context, words: str) -> list[Step]:
        alone = replace(ctx, request=replace(ctx.request, message=words, session_id=None))
        return self._plan(alone, self._read(alone)[:MAX_STEPS]).steps

    def _read(self, ctx: Context) -> list[Reading]:
        """The heads' readings, set right by the conversation and by what is stored."""
        readings = self._guesses.doubts_joined(self._reader.read(ctx.request.message))
        readings = [reconsidered(ctx, reading) for reading in anchored(ctx, self._reader, readings)]
        readings = spread(ctx, self._reader, guarded(ctx, readings))
        return [checked(ctx, reading) for reading in readings]

    def _follow_up(self, ctx: Context, waiting: list[Receipt], readings: list[Reading]) -> Plan | None:
        """The message as an undo, as giving up, as a correction, or as the words that a question asked for."""
        intents = {reading.intent for reading in readings if reading.confidence >= PLAUSIBLE}
        if intents == {"undo"}:
            return dialogue.undoing(ctx)
        if intents == {"dismiss"} and waiting:
            return dialogue.dropping(waiting)
        asking = next((receipt for receipt in waiting if receipt.question), None)
        if not (asking and asking.question and asking.question.argument and readings):
            return None
        name, message = asking.question.argument, ctx.request.message
        if asking.question.expects != "text":
            if NEGATION.search(" ".join(words_of(message))):
                return None
            correction = self._correction(ctx, asking, readings[0]) if len(readings) == 1 else None
            return correction or self._time_in_passing(ctx, asking, readings)
        if any(self._changes_subject(reading, asking.action, name) for reading in readings):
            return None
        # A title may come with more, as in "buy milk tomorrow". Any other answer is taken as it was typed.
        tagged = self._reader.read_as(message, asking.action).args if name == "title" else {}
        return dialogue.answering(asking, tagged if name in tagged else {name: message})

    def _correction(self, ctx: Context, asking: Receipt, reading: Reading) -> Plan | None:
        """While a step waits, "make it friday at the clinic" is about that step, not about a stored record."""
        if not (reading.intent.startswith("update_") and is_about_last_reply(reading.intent, reading.args)):
            return None
        fields, args = self._registry[asking.action].arguments.model_fields, {}
        for name, value in reading.args.items():
            own = name if name in fields else SAME_ARGUMENT.get(name)
            if own and own in fields and not name.endswith("_id"):
                earlier = asking.args.get(own) if own in SAME_ARGUMENT else None
                args[own] = when.amend(earlier, value, ctx.clock) if earlier else value
        return dialogue.answering(asking, args) if args else None

    def _time_in_passing(self, ctx: Context, asking: Receipt, readings: list[Reading]) -> Plan | None:
        """A time amid other words, as in "I was thinking tuesday", that are no request of their own."""
        is_request = any(r.intent in self._registry and r.confidence >= PLAUSIBLE for r in readings)
        if is_request or not any(span.strong for span in when.find(ctx.request.message)):
            return None
        time, _ = time_given(ctx, asking)
        return dialogue.answering(asking, time) if time else None

    def _changes_subject(self, reading: Reading, asking: str, argument: str) -> bool:
        # "Schedule a review" brings a command of its own, and so is no title for a task.
        is_bare = reading.text.lower().startswith(
            str(reading.args.get("title", "")).lower().partition(" ")[0]
        )
        adding = ADDING if is_bare or argument != "title" else ()
        could_be_the_answer = (asking, *adding) if argument in FREE_TEXT else ()
        is_one_word = len(reading.text.split()) == 1  # far likelier an answer than a request
        is_request = (
            reading.confidence >= (SURE if is_one_word else LEAVES_QUESTION)
            and reading.intent in self._registry
            and argument != "request"
        )
        is_whole = not is_about_last_reply(reading.intent, reading.args)
        return is_request and is_whole and reading.intent not in could_be_the_answer

    def _may_write(self, reading: Reading) -> bool:
        likely = [reading.intent, *(name for name, odds in reading.alternatives if odds >= LIKELY)]
        return any(self._registry[name].writes for name in likely if name in self._registry)

    def _plan(self, ctx: Context, readings: list[Reading]) -> Plan:
        guessed = [(reading, self._guesses.step_for(ctx, reading)) for reading in readings]
        steps = chained(ctx, self._registry, [(reading, step) for reading, step in guessed if step])
        others = [reading for reading, step in guessed if step is None]
        unanswered = [reading for reading in others if reading.intent not in PLEASANTRIES]
        if steps:
            return Plan(
                steps=steps, remarks=[f"I did nothing about “{clipped(r.text, 80)}”." for r in unanswered]
            )
        intent = next((reading.intent for reading in (*unanswered, *others)), "remark")
        return Plan(remarks=[remark_for(intent, self._registry)])


def _refers_to_nothing(ctx: Context, reading: Reading) -> bool:
    """A bare "friday" changes what was just shown, and never something from further back."""
    names_nothing = not any(name.endswith("_id") for name in reading.args)
    if not (names_nothing and reading.intent.startswith("update_") and reading.args):
        return False
    return not any(receipt.mentions for receipt in dialogue.last_receipts(ctx))


def _is_clear(reading: Reading) -> bool:
    return sum(odds for _, odds in reading.alternatives) <= OTHER_INTENTS_AT_MOST
