"""Commands about what Sayso has just asked, shown or done."""

from dataclasses import replace
from typing import Any

from sayso import when
from sayso.actions.action import Effect
from sayso.actions.arguments import IsTime, Refers
from sayso.domain.plans import Decision, Plan, Step
from sayso.domain.receipts import Option, Question, Receipt
from sayso.domain.words import words_of
from sayso.understanding import decisions
from sayso.understanding.approvals import short_answer
from sayso.understanding.commands import Command
from sayso.understanding.grounding.adding import add_event, add_task, read_alerts
from sayso.understanding.grounding.changing import change_record, read_new_time
from sayso.understanding.grounding.choices import choose_by_label, choose_by_position
from sayso.understanding.grounding.finding import FITS_NOTHING, FITS_ONE, find_target
from sayso.understanding.grounding.situation import Meaning, Situation, mentions, unquote

SURE_YES = 0.9
SETTINGS = {"anyway": "allow_overlap", "pick": "pick_time"}
NOTHING_ASKED = Meaning(remark="unclear", fit=FITS_NOTHING)


def match_option(ctx: Situation) -> Plan | None:
    """A message that is nothing but an option's letter, number or label needs no model."""
    asking, message = ctx.state.asking, ctx.request.message
    if not (asking and (question := asking.question) and short_answer(message)):
        return None
    exact = (option for option in question.options if words_of(option.label) == words_of(message))
    option = choose_by_position(question, message) or next(exact, None)
    return decisions.answer_for_each(ctx.registry, asking, option) if option else None


def answer_question(ctx: Situation, command: Command) -> Meaning:
    asking = ctx.state.asking
    if asking is None or ctx.earlier:
        if any(receipt.result.get("slots") for receipt in ctx.state.receipts):
            return add_event(ctx, command.with_slots("event"))
        return (
            change_record(ctx, command.with_slots("change", target=()))
            if command.get("when")
            else NOTHING_ASKED
        )
    question = asking.question
    assert question is not None
    for words in filter(None, (command.get("target"), command.text)):
        if option := choose_by_position(question, words):
            return answer_with(ctx, asking, option)
    if args := _read_answer(ctx, asking, question, command):
        return answer_with(ctx, asking, Option(label=command.text, args=args))
    chosen = (
        choose_by_label(question, w, ctx.clock)
        for w in (command.get("target", "when", "text"), command.text)
        if w
    )
    return answer_with(ctx, asking, next(filter(None, chosen), Option(label=command.text, args={})))


def answer_with(ctx: Situation, asking: Receipt, option: Option) -> Meaning:
    return replace(_as_meaning(decisions.answer_for_each(ctx.registry, asking, option)), fit=FITS_ONE)


def change_waiting_step(ctx: Situation, command: Command) -> Meaning | None:
    """While a step waits, "make it Friday at the clinic" is about that step, and not about a stored record."""
    waiting = ctx.state.asking or next(iter(ctx.state.waiting), None)
    if waiting is None or ctx.earlier:
        return None
    action, named = ctx.registry[waiting.action], command.get("target", "which")
    is_about_it = not named or mentions(
        named, f"{waiting.args.get('title', '')} mail email draft message subject"
    )
    given = (
        _revise_mail(waiting, command) if "body" in waiting.args else _revise_booking(ctx, waiting, command)
    )
    args = {name: value for name, value in given.items() if name in action.arguments.model_fields}
    if not (is_about_it and args):
        return None
    if waiting.question:
        return answer_with(ctx, waiting, Option(label=command.text, args=args))
    return Meaning(decisions=(Decision(verb="revise", receipt_id=waiting.id, args=args),), fit=FITS_ONE)


def say_yes(ctx: Situation, command: Command) -> Meaning:
    """It can choose a question's only option. It never approves: that takes words which code has matched."""
    asking = ctx.state.asking
    if asking and command.confidence >= SURE_YES and (option := decisions.find_only_option(asking)):
        return answer_with(ctx, asking, option)
    return Meaning(remark="say yes" if ctx.state.waiting else "thanks")


def say_no(ctx: Situation, command: Command) -> Meaning:
    return _as_meaning(decisions.reject_all(ctx.state.waiting)) if ctx.state.waiting else Meaning(remark="no")


def take_back(ctx: Situation, command: Command) -> Meaning:
    if ctx.state.waiting:
        return say_no(ctx, command)
    plan = decisions.undo_last(ctx, ctx.state)
    return _as_meaning(plan) if plan.decisions else Meaning(remark="nothing to undo")


def leave_to_sayso(ctx: Situation, command: Command) -> Meaning:
    """ "Anyway" and "you pick", of the request before it or of the open question."""
    name, before, asking = SETTINGS[command.verb], ctx.before, ctx.state.asking
    if before:
        takes_it = name in ctx.registry[before.action].arguments.model_fields
        return Meaning(amends=before.with_args({name: True} if takes_it else {}))
    question = asking and asking.question
    if not (asking and question):
        return NOTHING_ASKED
    # In a clash, to leave the time to Sayso is to take its first offer.
    wanted = question.argument if name == "pick_time" and question.conflicts else name
    option = next((option for option in question.options if wanted in option.args), None)
    if option is None:
        return answer_question(ctx, command)
    return answer_with(
        ctx, asking, Option(label=option.label, args=option.args | _read_time(ctx, asking, question, command))
    )


def repeat_last(ctx: Situation, command: Command) -> Meaning:
    """The last request once more, with other slots: "and Sunday?", "rice too"."""
    done = next((receipt for receipt in reversed(ctx.state.receipts) if receipt.status == "done"), None)
    last = ctx.before or (Step(action=done.action, args=done.args) if done else None)
    if last is None:
        return add_task(ctx, command.with_slots("task")) if command.get("title") else NOTHING_ASKED
    action, named = ctx.registry[last.action], command.all("title") or command.all("target")
    if action.effect is Effect.READ:
        return Meaning((_read_again(ctx, last, command),))
    if action.effect is Effect.CREATE and action.target in ("task", "event"):
        return _add_again(ctx, last, command.with_slots(title=named))
    if "minutes_before" in action.arguments.model_fields:
        kept = {
            name: value
            for name, value in last.args.items()
            if (name in ("minutes_before", "at")) == bool(named)
        }
        given = [*read_alerts(command.all("alert")), *({"at": time} for time in command.all("when"))]
        args = [{"about": name} | (given[0] if given else kept) for name in named] or [
            kept | time for time in given
        ]
        return Meaning(tuple(Step(action=action.name, args=one) for one in args))
    if not (named and action.target and action.target_argument) or action.effect is Effect.CHANGE:
        return (
            change_record(ctx, command.with_slots("change", target=named))
            if command.get("when")
            else NOTHING_ASKED
        )
    found = [find_target(ctx, name, [action.target]) for name in named]
    steps = (
        one.confirm(
            ctx, Step(action=action.name, args={action.target_argument: one.name}), action.target_argument
        )
        for one in found
    )
    return Meaning(tuple(steps), fit=min(one.fit for one in found))


def _as_meaning(plan: Plan) -> Meaning:
    return Meaning(tuple(plan.steps), tuple(plan.decisions))


def _read_answer(ctx: Situation, asking: Receipt, question: Question, command: Command) -> dict[str, Any]:
    if question.expects == "time":
        is_whole_day = mentions(command.text, "all whole full") and mentions(command.text, "day")
        all_day = next((o.args for o in question.options if "all_day" in o.args and is_whole_day), {})
        return _read_time(ctx, asking, question, command) | all_day
    if (
        question.expects != "text"
        or not question.argument
        or choose_by_label(question, command.text, ctx.clock)
    ):
        return {}
    action = ctx.registry[asking.action]
    if question.argument == action.text_argument:  # what is dictated is kept whole
        return {question.argument: unquote(ctx.request.message)}
    time = {action.time_argument: command.get("when")} if action.time_argument and command.get("when") else {}
    return time | {
        question.argument: unquote(command.get("text", "title", "email", "place", "target") or command.text)
    }


def _read_time(ctx: Situation, asking: Receipt, question: Question, command: Command) -> dict[str, Any]:
    """An answer amends what was said of the time before: "Friday", and then "4"."""
    found = [
        command.text[span.start : span.end]
        for span in when.find(command.text)
        if span.strong or command.verb == "answer"
    ]
    words = read_new_time(command) or " ".join(found)
    if not (
        words and question.argument and ctx.registry[asking.action].arguments.mark(question.argument, IsTime)
    ):
        return {}
    earlier = asking.args.get(question.argument)
    return {question.argument: when.amend(earlier, words, ctx.clock) if earlier else words}


def _revise_booking(ctx: Situation, waiting: Receipt, command: Command) -> dict[str, Any]:
    argument, time = ctx.registry[waiting.action].time_argument, read_new_time(command)
    args = {
        "title": unquote(command.get("title")),
        "location": command.get("place"),
        "attendees": list(command.all("person")),
    }
    if argument and time:
        earlier = waiting.args.get(argument)
        args[argument] = when.amend(earlier, time, ctx.clock) if earlier else time
    return {name: value for name, value in args.items() if value}


def _revise_mail(draft: Receipt, command: Command) -> dict[str, Any]:
    body, subject = str(draft.args["body"]), str(draft.args.get("subject", ""))
    text, old = unquote(command.get("text")), unquote(command.get("old", "without"))
    args: dict[str, Any] = {
        "subject": unquote(command.get("subject", "title")),
        "to": ", ".join(command.all("person")),
    }
    if args["to"] and mentions(command.unmarked, "add also too cc copy"):
        args["to"] = f"{draft.args.get('to')}, {args['to']}"
    if old and old in body:
        args["body"] = body.replace(old, text or "", 1)
    elif text and not old:
        args["body"] = f"{body}\n{text}" if mentions(command.unmarked, "add also mention end") else text
    args = {name: value for name, value in args.items() if value}
    # A subject that was only the old text's beginning goes with it.
    return ({"subject": None} if "body" in args and body.startswith(subject.rstrip("…")) else {}) | args


def _read_again(ctx: Situation, last: Step, command: Command) -> Step:
    action, args = ctx.registry[last.action], dict(last.args)
    if action.time_argument and (time := command.get("when")):
        args = {name: value for name, value in args.items() if name not in action.arguments.marked(IsTime)}
        args[action.time_argument] = time
    if named := command.get("target", "title", "place"):
        args = {name: value for name, value in args.items() if name not in action.arguments.marked(Refers)}
        args |= {"query": named, "place": named}
    args |= {"list_name": listed} if (listed := command.get("list")) else {}
    return Step(
        action=action.name, args={n: v for n, v in args.items() if n in action.arguments.model_fields}
    )


def _add_again(ctx: Situation, last: Step, command: Command) -> Meaning:
    is_event = ctx.registry[last.action].target == "event"
    kept = {"title": last.args.get("title"), "list": last.args.get("list_name")}
    command = command.with_slots(
        None, **{slot: (value,) for slot, value in kept.items() if value and not command.get(slot)}
    )
    if is_event:
        return add_event(ctx, command.with_slots("event"))
    return add_task(
        ctx, command.with_slots("reminder" if last.args.get("due_kind") == "reminder" else "task")
    )
