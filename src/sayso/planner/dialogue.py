"""Read a message as the answer to what Sayso has just asked.

Approvals are matched here, in code and against the whole message, so that no guess can ever approve anything.
"""

import re
from typing import Any

from sayso.actions.action import Context
from sayso.domain.history import Interaction
from sayso.domain.plans import Decision, Plan, Step
from sayso.domain.receipts import UNSETTLED, Option, Receipt
from sayso.domain.words import words_of
from sayso.planner.answers import chosen
from sayso.planner.reader import BRIEF

POLITE = r"(?:(?:oh|ok|okay|um|uh|actually|please|thanks|thank you|just|then|now) ?)*"
YES = r"(?:yes|y|yep|yeah|yup|sure|ok|okay|approved?|confirm(?:ed)?|go ahead|do it|send(?: it)?)"
NO = (
    r"(?:no|n|nope|nah|reject(?: it)?|cancel|stop|abort|never ?mind|nvm|none(?: of them)?|neither|skip(?: it)?"
    r"|(?:forget|drop|leave|scrap|discard) (?:about )?(?:it|that)|don t(?: bother| do it| send(?: it)?)?)"
)
IS_YES = re.compile(rf"{POLITE}(?:{YES} ?){{1,3}}{POLITE}")
IS_NO = re.compile(rf"{POLITE}(?:{NO} ?){{1,3}}{POLITE}")
IS_GIVING_UP = re.compile(rf"{POLITE}(?:no )?cancel (?:it|that) ?{POLITE}")
IS_UNDO = re.compile(rf"{POLITE}undo(?: (?:it|that|this))? ?{POLITE}")
BY_ID = re.compile(r"(approve|reject|undo) ([0-9a-f]{8,32})")
ONE_AT_A_TIME = ("task_id", "event_id", "note_id", "due_date", "start_time")
LONGEST_ANSWER = 12  # words


def open_receipts(ctx: Context) -> list[Receipt]:
    """What the last reply of this conversation left waiting for the user."""
    return [receipt for receipt in last_receipts(ctx) if receipt.status in UNSETTLED]


def last_receipts(ctx: Context) -> list[Receipt]:
    last = last_exchange(ctx)
    return list(filter(None, map(ctx.data.receipts.get, last.receipt_ids if last else ())))


def model_asked(ctx: Context) -> bool:
    """Whether the last reply was a model's own question, which the message may be answering."""
    last = last_exchange(ctx) if ctx.services.model else None
    return bool(last and last.is_models_question)


def last_exchange(ctx: Context) -> Interaction | None:
    session = ctx.request.session_id
    return ctx.data.history.latest(session) if session else None


def read_answer(ctx: Context, waiting: list[Receipt]) -> Plan | None:
    """The plan that the message comes to as an answer or an undo, or None if it is neither."""
    message = ctx.request.message
    words = words_of(message)
    said = " ".join(words) if len(words) <= LONGEST_ANSWER and len(message.strip()) <= BRIEF else ""
    if named := BY_ID.fullmatch(said):
        return Plan(decisions=[Decision.model_validate({"verb": named[1], "receipt_id": named[2]})])
    if IS_UNDO.fullmatch(said):
        return undoing(ctx)
    if waiting and (IS_NO.fullmatch(said) or IS_GIVING_UP.fullmatch(said)):
        return dropping(waiting)
    drafts = [receipt for receipt in waiting if receipt.status == "pending_approval"]
    # "Send it?" is a doubt, and anything but words and full stops may turn a yes around.
    is_yes = bool(IS_YES.fullmatch(said) and re.fullmatch(r"[a-zA-Z\s.,!]+", message))
    if is_yes and drafts:
        if len(waiting) > 1:
            return Plan(
                remarks=["Several things are waiting. Say “approve” and the id of the one that you mean."]
            )
        return Plan(decisions=[Decision(verb="approve", receipt_id=drafts[0].id)])
    for receipt in waiting if said else ():
        if option := (_only_option(receipt) if is_yes else chosen(ctx, receipt, said)):
            return _for_each(receipt, option) or answering(receipt, option.args, option.action)
    return None


def answering(receipt: Receipt, args: dict[str, Any], action: str | None = None) -> Plan:
    return Plan(decisions=[Decision(verb="answer", receipt_id=receipt.id, args=args, action=action)])


def _for_each(receipt: Receipt, option: Option) -> Plan | None:
    """After "both", a step that takes one record is answered with the first, and repeated for the rest."""
    name = receipt.question and receipt.question.argument
    chosen_ones = option.args.get(name) if name in ONE_AT_A_TIME else None
    if not (name and isinstance(chosen_ones, list)) or receipt.action.startswith("delete_"):
        return None
    first, *rest = chosen_ones
    steps = [
        Step(action=receipt.action, args=receipt.args | {name: one}, tainted=receipt.tainted) for one in rest
    ]
    return Plan(decisions=answering(receipt, {name: first}).decisions, steps=steps)


def dropping(waiting: list[Receipt]) -> Plan:
    return Plan(decisions=[Decision(verb="reject", receipt_id=receipt.id) for receipt in waiting])


def undoing(ctx: Context) -> Plan:
    if sent := next((r for r in last_receipts(ctx) if r.is_irreversible), None):
        # This is what the user means, so they must hear that it cannot be done, and nothing older may go instead.
        return Plan(decisions=[Decision(verb="undo", receipt_id=sent.id)])
    latest = [receipt.id for receipt in ctx.data.receipts.latest_undoable()]
    # One reply may span two workflows, as it does after "both".
    shown = [receipt.id for receipt in reversed(last_receipts(ctx)) if receipt.undoable]
    meant = dict.fromkeys(latest + shown) if set(latest) & set(shown) else latest
    decisions = [Decision(verb="undo", receipt_id=receipt_id) for receipt_id in meant]
    return Plan(decisions=decisions, remarks=[] if decisions else ["There is nothing to undo."])


def _only_option(receipt: Receipt) -> Option | None:
    """What a yes answers: "Do you mean this task?"."""
    question = receipt.question
    return (
        question.options[0]
        if question and question.expects == "choice" and len(question.options) == 1
        else None
    )
