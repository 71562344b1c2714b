"""Set right the readings that leave out a word which turns the request into another."""

import re
from dataclasses import replace
from typing import Any

from sayso import when
from sayso.domain.words import stems, words_of
from sayso.planner.answers import AROUND_A_TIME
from sayso.planner.dialogue import DELETING, UPDATES, Dialogue, target_argument
from sayso.planner.reader import PLAUSIBLE, SURE, Reading
from sayso.references.descriptions import GENERIC, ORDINALS

# Enough to act on, though a model still gets to read it.
FAIR = (PLAUSIBLE + SURE) / 2
DOUBTFUL = PLAUSIBLE / 2
CLEARED: dict[str, tuple[str, dict[str, Any]]] = {
    "due date|due time|deadline|date(?= from| off)": ("update_task", {"due_date": "none"}),
    "repeat(?:s|ing)?|recurr(?:ence|ing)|repetition": ("update_event", {"recurrence": "none"}),
    "priority": ("update_task", {"priority": "medium"}),
    "location|venue": ("update_event", {"location": None}),
}
CLEARING = r"\b(?:remove|delete|clear|drop|cancel|stop|take off|turn off|get rid of) (?:the |its )?"
WHOSE = r"(?: (?:from|on|of|off|for) (.+)|(?<=stop repeating) (.+))?(?: please)?[.! ]*$"
STOP_REPEATING = re.compile(r"\bstop (.+) (?:from )?(?:repeating|recurring)[.! ]*$", re.IGNORECASE)
THE_END = re.compile(
    r"\b(?:(?:the |its )?(?:end|finish)(?:ing)? time|(?:the|its) end\b(?! of)"
    r"|(?<!year )(?<!month )(?<!week )(?:end|finish)(?:e?s|ing)?(?= (?:at|by|on)\b))",
    re.IGNORECASE,
)
AROUND_A_NAME = re.compile(r"^(?:the |its )?(?:end|finish)(?: time)?\b| (?:ends|finishes)$", re.IGNORECASE)
ITS_PLACE = re.compile(r"(?:it|that)(?:['’]?s| is) (?:at|in) (.+?)[.! ]*", re.IGNORECASE)
CONTAINERS = stems("calendar list agenda")
HEDGES = re.compile(r"\b(?:almost|nearly|half|halfway|partly|partially|mostly|not quite)\b", re.IGNORECASE)
ONE_MORE = re.compile(r"(?:oh )?(?:and|also|plus) ", re.IGNORECASE)
HAS_AN_OBJECT = re.compile(r"\w+ (?:the |my |an? |[A-Z])")
POINTS = re.compile(r"\b(?:put|add|move) (?:it|that|this|them|those|these|both)\b", re.IGNORECASE)
NO_DAY = ("first", "next", "earlier", "before")  # as in "what should I do first"
LONGEST_ITEM = 3  # words


def reconsidered(ctx: Dialogue, reading: Reading) -> Reading:
    if not reading.is_brief:
        return reading
    if reading.intent in (*DELETING, *UPDATES.values()) and (clearing := _clearing(reading)):
        return clearing
    match reading.intent:
        case "delete_task" | "delete_event" | "delete_note":
            return _unnamed(reading)
        case "complete_task" if HEDGES.search(_outside(reading, "task_id")):
            return replace(reading, intent="start_task", confidence=DOUBTFUL)
        case "update_event" | "update_task":
            return _new_end(reading) or _new_place(reading) or _bare_correction(reading)
        case "create_routine" if _is_bare_repeat(reading) and _shown(ctx):
            repeat = {"start_time": reading.args["schedule"]}
            return replace(
                reading, intent="update_event", args=repeat, confidence=max(reading.confidence, FAIR)
            )
        case "create_task":
            return _onto_a_list(reading) or _on_same_list(ctx, reading)
        case "list_tasks" | "list_events" | "daily_plan" | "get_history":
            return replace(
                reading, args={k: v for k, v in reading.args.items() if str(v).lower() not in NO_DAY}
            )
    return reading


def doubted(reading: Reading) -> Reading:
    return replace(reading, confidence=min(reading.confidence, DOUBTFUL))


def _clearing(reading: Reading) -> Reading | None:
    """To remove a due date, or to stop repeating, changes the record and does not delete it."""
    text = STOP_REPEATING.sub(r"stop repeating \1", reading.line)
    for field, (intent, args) in CLEARED.items():
        if found := re.search(rf"{CLEARING}(?:{field}){WHOSE}", text, re.IGNORECASE):
            target = found[1] or found[2]
            if target and (
                _is_time(target) or stems(target) & CONTAINERS
            ):  # "the deadline on friday" is a record
                return None
            named = {target_argument(intent): target.removesuffix(" from")} if target else {}
            return replace(reading, intent=intent, args=args | named, confidence=FAIR)
    return None


def _unnamed(reading: Reading) -> Reading:
    """A deletion that names nothing is of "it", which is not what "delete the attachment" says."""
    if reading.args.keys() - {"scope"}:
        return reading
    things = stems(" ".join(re.findall(r"\b(?:the|my|its) (\w+)", reading.line.lower())))
    is_other = things - GENERIC - stems(" ".join([*ORDINALS, "series rest"]))
    return doubted(reading) if is_other else reading


def _new_end(reading: Reading) -> Reading | None:
    time = reading.args.get("start_time")
    words = _outside(reading, "title")
    if not (time and THE_END.search(words)) or re.search(r"\b(?:start|begin)", words, re.IGNORECASE):
        return None
    others = {name: value for name, value in reading.args.items() if name != "start_time"}
    if named := others.get("event_id"):
        others["event_id"] = AROUND_A_NAME.sub("", named).strip() or "it"
    end = THE_END.sub("", time).strip()
    return replace(reading, args=others | {"end_time": end}, confidence=FAIR) if _is_time(end) else None


def _new_place(reading: Reading) -> Reading | None:
    """The heads leave out a place whose name they have never seen, as in "it's at Pret"."""
    place = ITS_PLACE.fullmatch(reading.line)
    if not place or reading.args.keys() - {"event_id"} or when.find(place[1]):
        return None
    return replace(reading, intent="update_event", args=reading.args | {"location": place[1]})


def _bare_correction(reading: Reading) -> Reading:
    """As in "no friday" and "tomorrow not today", which say nothing but the new time."""
    time = reading.args.get("start_time") or reading.args.get("due_date")
    if reading.confidence >= PLAUSIBLE or len(reading.args) != 1 or not (time and _is_time(time)):
        return reading
    before, _, after = reading.line.partition(time)
    replaced = after.strip(",.! ").lower()
    says_no_more = not replaced or (replaced.startswith("not ") and _is_time(replaced.removeprefix("not ")))
    return replace(reading, confidence=FAIR) if says_no_more and stems(before) <= AROUND_A_TIME else reading


def _onto_a_list(reading: Reading) -> Reading | None:
    """To "put it on the bills list" changes a task, and adds none."""
    is_stored = reading.args.keys() == {"list_name"} and POINTS.search(reading.line)
    return replace(reading, intent="update_task") if is_stored else None


def _on_same_list(ctx: Dialogue, reading: Reading) -> Reading:
    """After an item for a list, "and bread" is another, and "and call the vet" is not."""
    is_item = reading.args.keys() == {"title"} and len(words_of(reading.text)) <= LONGEST_ITEM + 1
    has_a_verb = reading.confidence >= SURE or HAS_AN_OBJECT.match(reading.args.get("title", ""))
    if has_a_verb or not (is_item and ONE_MORE.match(ctx.request.message)):
        return reading
    last = ctx.state.receipts[-1:]
    name = last[0].args.get("list_name") if last and last[0].action == "create_task" else None
    return replace(reading, args=reading.args | {"list_name": name}) if name else reading


def _is_bare_repeat(reading: Reading) -> bool:
    return reading.args.keys() == {"schedule"} and stems(_outside(reading, "schedule")) <= AROUND_A_TIME


def _shown(ctx: Dialogue) -> bool:
    """Whether the last reply was about one task or event."""
    kinds = [mention.kind for receipt in ctx.state.receipts for mention in receipt.mentions]
    return kinds in (["task"], ["event"])


def _outside(reading: Reading, *arguments: str) -> str:
    text = reading.line
    for name in arguments:
        text = text.replace(str(reading.args.get(name, "\n")), " ", 1)
    return text


def _is_time(words: str) -> bool:
    return any(span.end - span.start == len(words) for span in when.find(words))
