"""Read a message as the answer to what Sayso has just asked.

Approvals are matched here, in code and against the whole message, so that no guess can ever approve anything.
"""

import re
from typing import Any

from sayso import when
from sayso.actions.action import Context
from sayso.actions.descriptions import GENERIC, position_in
from sayso.domain.history import Interaction
from sayso.domain.plans import Decision, Plan
from sayso.domain.receipts import UNSETTLED, Option, Question, Receipt
from sayso.domain.words import stems, words_of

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
LONGEST_ANSWER = 12  # words

# Ways to choose an option that do not repeat its label, by the argument that it sets.
OTHER_WORDS_FOR = {
    "allow_overlap": r"anyways?|regardless|double book|(?:keep|book) both|overlap is (?:fine|ok)|force",
    "pick_time": r"(?:you|u) (?:can )?(?:pick|choose|decide)|whenever|any ?time|up to you|(?:find|pick) a (?:time|slot)"
    r"|first (?:free|available)|(?:don|doesn) t (?:care|mind|matter)|asap|as soon as possible",
    "all_day": r"(?:all|whole|full) day",
}
AROUND_A_TIME = stems(
    "make let lets say try instead maybe ok okay um uh actually sorry meant mean no yes yeah oh well hmm move put "
    "set book schedule go works work good fine better think guess thanks then like start starts change"
)
LETTERS = "abcdefgh"


def open_receipts(ctx: Context) -> list[Receipt]:
    """What the last reply of this conversation left waiting for the user."""
    return [receipt for receipt in last_receipts(ctx) if receipt.status in UNSETTLED]


def last_receipts(ctx: Context) -> list[Receipt]:
    last = last_exchange(ctx)
    return list(filter(None, map(ctx.data.receipts.get, last.receipt_ids if last else ())))


def model_asked(ctx: Context) -> bool:
    """Whether the last reply was a model's own question, which the message may be answering."""
    last = last_exchange(ctx)
    return bool(
        last and last.model_calls and not last.receipt_ids and re.search(r"[?？]$", last.response, re.M)
    )


def last_exchange(ctx: Context) -> Interaction | None:
    session = ctx.request.session_id
    return next(iter(ctx.data.history.page(session, limit=1).items), None) if session else None


def read_answer(ctx: Context, waiting: list[Receipt]) -> Plan | None:
    """The plan that the message comes to as an answer or an undo, or None if it is neither."""
    message = ctx.request.message
    words = words_of(message)
    said = " ".join(words) if len(words) <= LONGEST_ANSWER else ""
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
    for receipt in waiting:
        if receipt.question and said and (option := _chosen(ctx, receipt, receipt.question, said, is_yes)):
            return answering(receipt, option.args, option.action)
    return None


def answering(receipt: Receipt, args: dict[str, Any], action: str | None = None) -> Plan:
    return Plan(decisions=[Decision(verb="answer", receipt_id=receipt.id, args=args, action=action)])


def dropping(waiting: list[Receipt]) -> Plan:
    return Plan(decisions=[Decision(verb="reject", receipt_id=receipt.id) for receipt in waiting])


def undoing(ctx: Context) -> Plan:
    just_done = (receipt for receipt in last_receipts(ctx) if receipt.status == "done")
    if sent := next((r for r in just_done if r.approved and not r.undoable), None):
        # This is what the user means, so they must hear that it cannot be done, and nothing older may go instead.
        return Plan(decisions=[Decision(verb="undo", receipt_id=sent.id)])
    decisions = [Decision(verb="undo", receipt_id=r.id) for r in ctx.data.receipts.latest_undoable()]
    return Plan(decisions=decisions, remarks=[] if decisions else ["There is nothing to undo."])


def _chosen(ctx: Context, receipt: Receipt, question: Question, said: str, is_yes: bool) -> Option | None:
    options = question.options
    if is_yes:
        return options[0] if len(options) == 1 and question.expects == "choice" else None
    if option := _by_position(question, said):
        return option
    time, rest = _split_time(ctx, receipt, question)
    slots = [option for option in options if question.argument in option.args]
    if (
        question.conflicts
        and slots
        and not time
        and re.search(rf"\b(?:{OTHER_WORDS_FOR['pick_time']})\b", said)
    ):
        return slots[0]
    for name, pattern in OTHER_WORDS_FOR.items():
        option = next((option for option in options if name in option.args), None)
        if (
            option
            and re.search(rf"\b(?:{pattern})\b", said)
            and not re.search(r"\b(?:not|no|don t book)\b", said)
        ):
            leftover = stems(re.sub(pattern, " ", " ".join(words_of(rest)))) - AROUND_A_TIME - GENERIC
            if leftover <= stems(f"{receipt.args.get('title', '')} add keep free slot time"):
                return Option(label=option.label, args=option.args | time)
    if time and not stems(rest) - AROUND_A_TIME:
        return Option(label=said, args=time)
    return _by_label(options, said)


def _by_position(question: Question, said: str) -> Option | None:
    """Where a time is wanted a bare number is an hour, so there the options go by letter."""
    options = question.options
    letter = said.removeprefix("option ")
    if len(letter) == 1 and letter in LETTERS[: len(options)]:
        return options[LETTERS.index(letter)]
    position = position_in(said)
    may_be_a_time = question.expects == "time" and not (
        re.search(r"\b(?:(?:first|second|third|last) (?:one|option|slot)|option \d)\b", said)
    )
    if position is None or may_be_a_time or "next" in said or not -1 <= position < len(options):
        return None
    return options[position]


def _by_label(options: list[Option], said: str) -> Option | None:
    if said in ("both", "all", "all of them", "both of them") and (every := _all_of(options)):
        return every
    wanted = stems(said) - GENERIC - AROUND_A_TIME or set(said.split()) - {"the", "of", "it"}
    fitting = [option for option in options if wanted <= stems(option.label) | set(words_of(option.label))]
    return fitting[0] if wanted and len(fitting) == 1 else None


def _all_of(options: list[Option]) -> Option | None:
    names = {name for option in options for name in option.args}
    if len(names) != 1 or len(options) < 2:
        return None
    (name,) = names
    return Option(label="all", args={name: [option.args[name] for option in options]})


def _split_time(ctx: Context, receipt: Receipt, question: Question) -> tuple[dict[str, str], str]:
    """The time that the message gives for the question's argument, and its other words."""
    message = rest = ctx.request.message
    spans = when.find(message) if question.expects == "time" else []
    if not (spans and question.argument):
        return {}, message
    for span in reversed(spans):
        rest = f"{rest[: span.start]} {rest[span.end :]}"
    words = " ".join(message[span.start : span.end] for span in spans)
    earlier = receipt.args.get(question.argument)
    return {question.argument: when.amend(earlier, words, ctx.clock) if earlier else words}, rest
