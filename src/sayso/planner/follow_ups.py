"""Read a message as the answer to what Sayso has just asked."""

from typing import Any

from sayso import when
from sayso.actions.registry import Registry
from sayso.domain.receipts import Receipt
from sayso.domain.words import words_of
from sayso.planner import drafts
from sayso.planner.answers import NEGATION, chosen, time_given
from sayso.planner.dialogue import TARGETS, UPDATES, Dialogue, is_about_last_reply
from sayso.planner.reader import PLAUSIBLE, SURE, Reader, Reading
from sayso.understanding.approvals import short_answer
from sayso.understanding.commands import Command

# Nearly any words can be one of these, even words that would otherwise add something.
FREE_TEXT = ("title", "content", "append", "body", "text")
ADDING = ("create_task", "schedule_event", "create_note")
SAME_ARGUMENT = {"due_date": "start_time", "start_time": "due_date"}
LEAVES_QUESTION = (PLAUSIBLE + SURE) / 2


def match_choice(ctx: Dialogue) -> Command | None:
    """The answers that need no model: one of the options, a time, or a change to the waiting mail."""
    said = short_answer(ctx.request.message)
    for receipt in ctx.state.waiting if said else ():
        if option := chosen(ctx, receipt, said):
            return _answer(receipt, option.args, option.action)
    return drafts.revising(ctx.request.message, ctx.state.waiting)


def _answer(receipt: Receipt, args: dict[str, Any], action: str | None = None) -> Command:
    return Command("answer", args, action=action, receipt_id=receipt.id)


class FollowUps:
    def __init__(self, reader: Reader, registry: Registry) -> None:
        self._reader = reader
        self._registry = registry

    def read(self, ctx: Dialogue, readings: list[Reading]) -> Command | None:
        """The message as an undo, as giving up, as a correction, or as the words that a question asked for."""
        waiting = ctx.state.waiting
        intents = {reading.intent for reading in readings if reading.confidence >= PLAUSIBLE}
        if intents == {"undo"}:
            return Command("undo")
        if intents == {"dismiss"} and waiting:
            return Command("no")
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
        return _answer(asking, tagged if name in tagged else {name: message})

    def _correction(self, ctx: Dialogue, asking: Receipt, reading: Reading) -> Command | None:
        """While a step waits, "make it friday at the clinic" is about that step, not about a stored record."""
        if not (reading.intent in UPDATES.values() and is_about_last_reply(reading.intent, reading.args)):
            return None
        fields, args = self._registry[asking.action].arguments.model_fields, {}
        for name, value in reading.args.items():
            own = name if name in fields else SAME_ARGUMENT.get(name)
            if own and own in fields and name not in TARGETS.values():
                earlier = asking.args.get(own) if own in SAME_ARGUMENT else None
                args[own] = when.amend(earlier, value, ctx.clock) if earlier else value
        return _answer(asking, args) if args else None

    def _time_in_passing(self, ctx: Dialogue, asking: Receipt, readings: list[Reading]) -> Command | None:
        """A time amid other words, as in "I was thinking tuesday", that are no request of their own."""
        is_request = any(r.intent in self._registry and r.confidence >= PLAUSIBLE for r in readings)
        if is_request or not any(span.strong for span in when.find(ctx.request.message)):
            return None
        time, _ = time_given(ctx, asking)
        return _answer(asking, time) if time else None

    def _changes_subject(self, reading: Reading, asking: str, argument: str) -> bool:
        # "Schedule a review" brings a command of its own, and so is no title for a task.
        is_bare = reading.text.lower().startswith(
            str(reading.args.get("title", "")).lower().partition(" ")[0]
        )
        adding = ADDING if is_bare or argument != "title" else ()
        is_free_text = argument in FREE_TEXT or argument == self._registry[asking].text_argument
        could_be_the_answer = (asking, *adding) if is_free_text else ()
        is_one_word = len(reading.text.split()) == 1  # far likelier an answer than a request
        is_request = (
            reading.confidence >= (SURE if is_one_word else LEAVES_QUESTION)
            and reading.intent in self._registry
            and argument != "request"
        )
        is_whole = not is_about_last_reply(reading.intent, reading.args)
        return is_request and is_whole and reading.intent not in could_be_the_answer
