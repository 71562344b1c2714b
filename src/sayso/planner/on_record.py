"""Set right the readings that what is stored shows to be wrong."""

import re
from dataclasses import replace

from sayso.domain.record import Kind
from sayso.domain.words import words_of
from sayso.planner.dialogue import Dialogue
from sayso.planner.reader import SURE, Reading
from sayso.planner.second_look import FAIR
from sayso.references import matching

LISTING: dict[Kind, str] = {"event": "list_events", "task": "list_tasks"}
WHEN_IS = re.compile(
    r"(?:when|where|what (?:time|day))(?:['’]?s| is| are) (.+?)(?: (?:due|at|on|again))*[?. ]*", re.IGNORECASE
)
ASKS_NOTHING = ("question", "unsupported", "remark")


def checked(ctx: Dialogue, reading: Reading) -> Reading:
    if reading.intent in ASKS_NOTHING and reading.is_brief:
        return _about_a_record(ctx, reading) or reading
    if reading.intent == "update_event" and reading.confidence < SURE:
        return _new_event(ctx, reading) or reading
    return reading


def _about_a_record(ctx: Dialogue, reading: Reading) -> Reading | None:
    """If the user has such a task, "when is the MOT due" needs no model."""
    if not (asked := WHEN_IS.fullmatch(reading.line)):
        return None
    for kind, intent in LISTING.items():
        if kind == "task" and reading.line.lower().startswith("where"):  # a note may know, and a task cannot
            break
        matches = matching.search(ctx, kind, asked[1])
        if matches.is_firm and len(titles := {match.shown.title for match in matches.found}) == 1:
            return replace(reading, intent=intent, args={"query": titles.pop()}, confidence=FAIR)
    return None


def _new_event(ctx: Dialogue, reading: Reading) -> Reading | None:
    """A name and a time, with no verb, cannot move what does not exist."""
    name, time = reading.args.get("event_id", ""), reading.args.get("start_time", "")
    is_bare = name and time and sorted(words_of(reading.text)) == sorted(words_of(f"{name} {time}"))
    if not is_bare or set(words_of(name)) & matching.POINTING_WORDS:
        return None
    if any(matching.search(ctx, kind, name).found for kind in LISTING):
        return None
    return replace(reading, intent="schedule_event", args={"title": name, "start_time": time})
