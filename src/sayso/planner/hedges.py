"""The heads take no notice of the few words that make a message something other than an order."""

import re
from dataclasses import replace

from sayso.domain.values import one_line
from sayso.planner.dialogue import CHANGING, ENDING, Dialogue
from sayso.planner.endings import says
from sayso.planner.follow_ups import FREE_TEXT
from sayso.planner.reader import Reading
from sayso.planner.second_look import doubted

CONDITION = re.compile(
    r"\b(?:if(?! (?:you|u|possible)\b)|unless|in case|as long as|assuming|provided|providing|depending|only when)\b",
    re.IGNORECASE,
)
QUESTION = re.compile(
    r"^\W*(?:is|are|was|were|did|has|have (?:i|you|we)|should|shall i|do i)\b", re.IGNORECASE
)
VERB = r"(?:cancel|delet|remov|drop|stop|clear|mark|tick|cross|finish|complet|done|mov|chang)"
NEGATION = rf"(?:\bnot|n['’]t|\bdont|\bnever)(?: (?:be|been|yet|to|ever|you|want|need))* {VERB}"
DOUBT = rf"\b(?:maybe|perhaps|might|thinking (?:of|about))(?: \w+){{0,2}} {VERB}"
TAKEN_BACK = rf"{VERB}.{{0,200}}\b(?:no,? wait|kidding|joking)\b"
NO_ORDER = re.compile("|".join((NEGATION, DOUBT, TAKEN_BACK)), re.IGNORECASE)


def mark_hedged(ctx: Dialogue, readings: list[Reading]) -> list[Reading]:
    """The whole message counts, as such words may have been split off or taken for part of a name."""
    message = one_line(ctx.request.message)
    for reading in readings:
        for name in FREE_TEXT:
            message = message.replace(one_line(str(reading.args.get(name) or "\0")), " ")
    return [_mark(ctx, one, message) if one.intent in (*CHANGING, *ENDING) else one for one in readings]


def _mark(ctx: Dialogue, reading: Reading, message: str) -> Reading:
    # Before a deletion or a completion, the opening of a question is enough.
    asks = (reading.intent in ENDING or "?" in message) and says(ctx, reading, QUESTION, message)
    if asks or says(ctx, reading, NO_ORDER, message):
        return doubted(reading)
    return replace(reading, has_condition=True) if says(ctx, reading, CONDITION, message) else reading
