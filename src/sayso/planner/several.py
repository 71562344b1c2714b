"""One request about several records: "both done", "move 1 and 3 to Friday", "push my overdue tasks to today"."""

import re
from collections.abc import Sequence
from dataclasses import replace

from sayso.domain.record import Kind, Mention
from sayso.domain.words import stem, words_of
from sayso.planner.dialogue import (
    CHANGING,
    DELETES,
    FINISHING,
    TARGETS,
    UPDATES,
    Dialogue,
    target_argument,
)
from sayso.planner.reader import PLAUSIBLE, Reader, Reading, runs
from sayso.planner.second_look import FAIR
from sayso.references import matching
from sayso.references.descriptions import Description
from sayso.references.matching import Match
from sayso.references.targets import references

COUNTS = {word: n for n, word in enumerate("two three four five six seven eight nine ten".split(), start=2)}
COUNT = rf"(?:{'|'.join(COUNTS)}|\d{{1,2}})"
NUMBERS = re.compile(r"\b\d{1,2}(?:(?:,? and |, ?| ?& ?)\d{1,2})*(?![\w:/-]|\.\d)")
POINTER = re.compile(
    rf"\b(?:(?P<end>first|top|last|bottom) (?P<taken>{COUNT})"
    rf"|(?P<both>both)|all (?P<count>{COUNT})|(?:them|those|these|they)(?! both| all \d))\b",
    re.IGNORECASE,
)
# "I called them" is about one task. With these words alone, "them" can only be the records.
PLAIN_WORDS = set(
    """i ve have are re were is they them those these all of the now please ok okay and can you just with as to off
    task tasks item items one ones number numbers event events note notes
    mark tick check cross done did finish finished complete completed got bought start started
    move push postpone reschedule shift make set change put add on my list until till by for
    priority delete remove cancel drop""".split()
)
BEFORE_A_TIME = {"to", "until", "till", "by", "for"}
ASKS = re.compile(r"^(?:are|were|(?:did|have) i)\b", re.IGNORECASE)
PLURALS: dict[Kind, set[str]] = {
    "task": {"tasks", "todos", "reminders", "everything"},
    "event": {"events", "meetings", "appointments", "everything"},
}
NOUN = re.compile(r"\b(?:the )?(?:task|item|number|event|note)s? $", re.IGNORECASE)
ITEMS = re.compile(r"(?:[^,]{1,40}, )+[^,]{0,40}\band [^,]{1,40}")


def spread(ctx: Dialogue, reader: Reader, readings: list[Reading]) -> list[Reading]:
    """Each such request becomes one for each record, by its id. A deletion stays one, which asks first."""
    return [reading for run in runs(readings) for reading in _spread(ctx, reader, run[0]) or run]


def _spread(ctx: Dialogue, reader: Reader, reading: Reading) -> list[Reading]:
    if reading.intent == "create_task":
        return _items(reading)
    if reading.intent not in (*CHANGING, *DELETES.values()) or ASKS.match(reading.line):
        return []
    if reading.is_brief and (numbered := _numbered(ctx, reader, reading)):
        return _for_each(*numbered)
    if "title" in reading.args:
        return []
    if len(pointed := _pointed_at(ctx, reading)) > 1:
        return _for_each(reading, pointed)
    if day := _from_day_to_day(reading):
        return _for_each(day, _described(ctx, day)) or [day]
    return _for_each(reading, _described(ctx, reading))


def _from_day_to_day(reading: Reading) -> Reading | None:
    """In "move everything from Monday to Tuesday", the two days are no range."""
    old, to, new = reading.args.get("start_time", "").rpartition(" to ")
    if not to or "event_id" in reading.args or "everything" not in words_of(reading.text):
        return None
    return replace(reading, args={"event_id": old.removeprefix("from "), "start_time": new})


def _items(reading: Reading) -> list[Reading]:
    """The heads may leave "a, b and c" whole when the list is named first."""
    title = reading.args.get("title", "")
    if not ("list_name" in reading.args and "list" in words_of(reading.text) and ITEMS.fullmatch(title)):
        return []
    return [replace(reading, args=reading.args | {"title": item}) for item in re.split(r",? and |, ", title)]


def _for_each(reading: Reading, matches: list[Match]) -> list[Reading]:
    kinds = {match.record.kind for match in matches}
    changes = {
        name: value
        for name, value in reading.args.items()
        if name not in (*TARGETS.values(), "scope", "every_match")
    }
    reading = replace(reading, confidence=max(reading.confidence, FAIR))
    if reading.intent in DELETES.values() and len(kinds) == 1:
        kind = kinds.pop()
        return [replace(reading, intent=DELETES[kind], args={TARGETS[kind]: references(matches)})]
    if reading.intent in DELETES.values() or (
        kinds != {"task"} if reading.intent in FINISHING else not changes
    ):
        return []
    target = target_argument(reading.intent)  # grounding finds each one's own kind
    return [replace(reading, args=changes | {target: match.reference}) for match in matches]


def _numbered(ctx: Dialogue, reader: Reader, reading: Reading) -> tuple[Reading, list[Match]] | None:
    """The heads take numbers for times, so they read the request again with "it" in their place."""
    text, numbers = reading.line, NUMBERS.search(reading.line)
    if numbers is None or not set(words_of(text[: numbers.start()])) <= PLAIN_WORDS - BEFORE_A_TIME:
        return None
    places, listed = (
        dict.fromkeys(map(int, re.findall(r"\d+", numbers[0]))),
        ctx.focus.last_list(by_number=True),
    )
    is_read_well = len(places) == 1 and reading.confidence >= FAIR
    if is_read_well or min(places) < 1 or max(places) > len(listed):
        return None
    lead, rest = NOUN.sub("", text[: numbers.start()]), re.sub(r"^ are\b", " is", text[numbers.end() :])
    again, *more = reader.read(f"{lead}it{rest}")
    if more or again.confidence < FAIR or not _says_no_more(again, "it"):
        return None
    return replace(again, text=reading.text), _loaded(ctx, [listed[n - 1] for n in places])


def _pointed_at(ctx: Dialogue, reading: Reading) -> list[Match]:
    pointer = POINTER.search(_without_changes(reading))
    if pointer is None or reading.confidence < PLAUSIBLE or not _says_no_more(reading, pointer[0]):
        return []
    return _loaded(ctx, _meant(ctx, pointer))


def _says_no_more(reading: Reading, pointer: str) -> bool:
    explained = " ".join([pointer, *(reading.args.get(name, "") for name in ("priority", "list_name"))])
    others = set(words_of(_without_changes(reading))) - set(words_of(explained))
    return reading.intent in (*CHANGING, *DELETES.values()) and others <= PLAIN_WORDS


def _without_changes(reading: Reading) -> str:
    text = reading.line
    for name in ("due_date", "start_time"):
        text = " ".join(text.rsplit(reading.args.get(name, "\n"), 1))
    return text


def _meant(ctx: Dialogue, pointer: re.Match[str]) -> Sequence[Mention]:
    """Nothing, unless just as many were shown as the words say."""
    if pointer["end"]:
        count, listed = _number(pointer["taken"]), ctx.focus.last_list(by_number=False)
        taken = listed[:count] if pointer["end"].lower() in ("first", "top") else listed[-count:]
        return taken if len(taken) == count else []
    recent = ctx.focus.recent
    if not (pointer["both"] or pointer["count"]):
        return recent[0] if recent else []
    count, shown = 2 if pointer["both"] else _number(pointer["count"]), list[Mention]()
    for mentions in recent:  # they may have been added one message at a time
        shown = list(dict.fromkeys([*mentions, *shown]))
        if len(shown) >= count:
            break
    return shown if len(shown) == count else []


def _loaded(ctx: Dialogue, mentions: Sequence[Mention]) -> list[Match]:
    """All of them, or none if one is gone."""
    found = [matching.load_mention(ctx, mention) for mention in mentions]
    return list(filter(None, found)) if all(found) else []


def _described(ctx: Dialogue, reading: Reading) -> list[Match]:
    """Those of a day, or the overdue tasks. "All the yoga" is a series, and not several records."""
    named = reading.args.get("task_id") or reading.args.get("event_id", "")
    described, said = Description.read(named, ctx.clock), set(words_of(_without_changes(reading)))
    is_overdue = described.words == {stem("overdue")}
    is_a_set = is_overdue or (described.time and not described.words and described.position is None)
    if not (is_a_set and reading.intent in UPDATES.values()):
        return []
    kinds = [
        kind for kind, plurals in PLURALS.items() if said & plurals and (kind == "task" or not is_overdue)
    ]
    found = [match for kind in kinds for match in matching.every_match(ctx, kind, named)]
    # When all move later, each must make room for the one before it.
    return found[::-1] if said & {"push", "postpone"} else found


def _number(word: str) -> int:
    return COUNTS.get(word.lower()) or int(word)
