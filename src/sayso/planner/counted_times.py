"""Read again a request whose time is counted from a record: "remind me to pack the day before my flight".

The heads cannot tell where the record's name ends, which takes knowing what is stored. So the phrase is found
here, and they read the request with a plain time in its place.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

from sayso import when
from sayso.planner.dialogue import ABOUT_PREVIOUS, TIME_ARGUMENT, UPDATES, Dialogue
from sayso.planner.reader import BRIEF, SURE, Reader, Reading
from sayso.references import anchors
from sayso.references.anchors import Counted

PLAIN_DAY, PLAIN_TIME = "next Tuesday", "next Tuesday at 4pm"
CLAUSE_END = re.compile(r"[,;!?\n]|\.(?:\s|$)|$")
NAME_END = re.compile(
    r"\s+(?=(?:to|that|about|and|so|remind|please|if|because|i|at|for|in|too|as well)\b)(?!that$)|\s*$",
    re.IGNORECASE,
)
WITH_REMINDER = re.compile(
    r",? (?:with|and) (?:an? )?(?:reminder|alert|alarm)(?: set)?(?: for)? $", re.IGNORECASE
)
AS_WELL = re.compile(r"^ (?:too|as well)\b", re.IGNORECASE)
ARTICLE = re.compile(r"^(?:the|my|our) ", re.IGNORECASE)


def anchored(ctx: Dialogue, reader: Reader, readings: list[Reading]) -> list[Reading]:
    result: list[Reading] = []
    for reading in _joined(readings):
        for part in _without_reminder(reader, reading):
            follows = bool(result) and result[-1].intent in TIME_ARGUMENT
            result.append(_read_again(ctx, reader, part, follows=follows) or part)
    return result


def _joined(readings: list[Reading]) -> list[Reading]:
    """The heads may take "the day before the exam" for a request, where it is the time of the next."""
    joined = readings[:1]
    for later in readings[1:]:
        words, argument = joined[-1].text, TIME_ARGUMENT.get(later.intent)
        offset = next(when.offsets(words[:BRIEF]), None)
        opens = offset and offset.start == 0 and not offset.is_bare and joined[-1].confidence < SURE
        if opens and argument and argument not in later.args and words != later.text:
            joined[-1] = replace(later, args=later.args | {argument: words}, text=f"{words} {later.text}")
        else:
            joined.append(later)
    return joined


def _offsets(reading: Reading) -> list[when.Offset]:
    is_timed = reading.intent in TIME_ARGUMENT and reading.is_brief
    return list(when.offsets(reading.text)) if is_timed else []


def _without_reminder(reader: Reader, reading: Reading) -> list[Reading]:
    """There are two requests in "dentist on Friday, with a reminder an hour before"."""
    for offset in _offsets(reading):
        if (added := WITH_REMINDER.search(reading.text, 1, offset.start)) and not offset.is_bare:
            first = reader.read(reading.text[: added.start()])
            return [*first, reader.read_as(f"remind me {reading.text[offset.start :]}", "create_task")]
    return [reading]


def _read_again(ctx: Dialogue, reader: Reader, reading: Reading, *, follows: bool) -> Reading | None:
    offset = next((o for o in _offsets(reading) if _is_about_time(reading, o)), None)
    if offset is None:
        return None
    text = reading.text
    phrases = [(end, Counted.read(ctx.clock, text[offset.start : end])) for end in _name_ends(text, offset)]
    known = [
        (end, time) for end, time in reversed(phrases) if time and time.name and anchors.find(ctx, time.name)
    ]
    nearest = phrases[0][1]
    # With no such record, only the heads can say that "the night of the party" is a time and not a title.
    said = text[offset.start : offset.end]
    is_tagged = not offset.is_bare and said.split()[-2] in reading.args.get(TIME_ARGUMENT[reading.intent], "")
    is_time = nearest and (is_tagged if nearest.name else reading.intent not in UPDATES.values())
    for end, time in known or (phrases if is_time else []):
        if time and (again := _with_plain_time(ctx, reader, reading, end, offset)):
            return _titled(ctx, again, time, follows=follows)
    return _in_title(reader, reading, offset, phrases[0][0]) if is_time else None


def _in_title(reader: Reader, reading: Reading, offset: when.Offset, end: int) -> Reading | None:
    """It has a time of its own, as in "remind me at 5 to rest the dough an hour before baking"."""
    before, phrase, after = (
        reading.text[: offset.start].rstrip(),
        reading.text[offset.start : end],
        reading.text[end:],
    )
    rest = reader.read_as(before + after, reading.intent)
    if not ((title := rest.args.get("title")) and before.endswith(title)):
        return None
    return replace(reading, args=rest.args | {"title": f"{title} {phrase}"})


def _is_about_time(reading: Reading, offset: when.Offset) -> bool:
    """A task such as "buy a gift before the party" would be due too late when the party starts."""
    is_reminder = reading.args.get("due_kind") == "reminder"
    return not offset.is_bare or reading.intent != "create_task" or (is_reminder and offset.sign > 0)


def _name_ends(text: str, offset: when.Offset) -> Iterator[int]:
    clause = CLAUSE_END.search(text, offset.end)
    assert clause
    return (found.start() for found in NAME_END.finditer(text, offset.end, clause.start()))


def _with_plain_time(
    ctx: Dialogue, reader: Reader, reading: Reading, end: int, offset: when.Offset
) -> Reading | None:
    text, plain = reading.text, PLAIN_DAY if offset.gap is None else PLAIN_TIME
    again, *more = reader.read(f"{text[: offset.start]}{plain}{AS_WELL.sub('', text[end:])}")
    argument = TIME_ARGUMENT.get(again.intent, "")
    before, found, after = str(again.args.get(argument, "")).partition(plain)
    if more or not found:
        return None
    details = [
        words for words in (before.strip(), after.strip()) if words.lower() not in ("", "for", "to", "on")
    ]
    words = " ".join([*details, text[offset.start : end]])
    if Counted.read(ctx.clock, words) is None:  # it has another time of its own
        return None
    kind = {name: value for name, value in reading.args.items() if name == "due_kind"}
    return replace(again, args=kind | again.args | {argument: words}, text=text)


def _titled(ctx: Dialogue, reading: Reading, counted: Counted, *, follows: bool) -> Reading:
    """A reminder of nothing else is of its anchor, which may be the request before it."""
    if follows and not counted.name:
        return replace(reading, args=reading.args | {ABOUT_PREVIOUS: True})
    if reading.intent != "create_task" or "title" in reading.args:
        return reading
    titles = {match.shown.title for match in anchors.find(ctx, counted.name)}
    name = next((counted.name[: span.start] for span in when.find(counted.name) if span.strong), counted.name)
    title = titles.pop() if len(titles) == 1 else ARTICLE.sub("", name).strip()
    return replace(reading, args=reading.args | {"title": title}) if title else reading
