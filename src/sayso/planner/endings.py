"""Hold back a deletion or a completion whose words ask for less than the heads read.

"Remove Bo from the lunch" deletes no lunch, and "all but the report" does not finish the report.
"""

import re
from dataclasses import replace

from sayso.domain.events import Event
from sayso.domain.record import Kind
from sayso.domain.tasks import Task
from sayso.domain.values import one_line
from sayso.domain.words import folded, stems, words_of
from sayso.planner.dialogue import DELETING, ENDING, TARGETS, UPDATES, Dialogue, target_of
from sayso.planner.reader import PLAUSIBLE, Reading, runs
from sayso.planner.second_look import FAIR, doubted
from sayso.references import matching
from sayso.references.descriptions import GENERIC, Description
from sayso.references.matching import Match

EXCEPTION = re.compile(
    r"\b(?:except|excluding|apart from|other than|besides|but (?:not|keep|leave)|(?:all|everything) but)\b",
    re.IGNORECASE,
)
LATER = re.compile(r"(?<!and )\blater\W*$", re.IGNORECASE)
SECOND_THOUGHT = re.compile(
    r"\b(?:no,? wait|wait,? no|scratch that|never ?mind|on second thoughts?|actually(?=,? \w))\b",
    re.IGNORECASE,
)
ENDING_VERB = re.compile(r"\b(?:cancel|delete|remove|drop|mark|tick|finish|complete)", re.IGNORECASE)
# "Mum called" is news, where "rent paid" is a task done.
SOMEONE_CALLED = re.compile(
    r"(?!(?:i|we|just|already)\b)\w+(?: \w+)? (?:called|rang|phoned|texted|emailed|messaged)\W*",
    re.IGNORECASE,
)
PART = re.compile(
    r"\b(?P<verb>remove|delete|drop|take|cancel|clear|uninvite) (?P<part>.+?)"
    r"(?: (?P<link>from|off|out of|of) (?P<whole>.+?))?(?:,? please)?[.! ]*$",
    re.IGNORECASE,
)
CONTAINERS = stems("calendar list agenda schedule diary plan tasks")
KINDS: tuple[Kind, ...] = ("event", "task", "note")


def guarded(ctx: Dialogue, readings: list[Reading]) -> list[Reading]:
    return [reading for run in runs(readings) for reading in _instead(ctx, run) or run]


def _instead(ctx: Dialogue, run: list[Reading]) -> list[Reading]:
    reading = run[0]
    if not reading.is_brief:  # it goes unchecked, so it may end nothing without asking
        return list(map(doubted, run)) if reading.intent in ENDING else []
    takes_away = reading.intent in DELETING or reading.line.lower().startswith("uninvite")
    if takes_away and (of_a_part := _of_a_part(ctx, reading)):
        return [of_a_part]
    if reading.intent not in ENDING:
        return []
    message = one_line(ctx.request.message)
    if says(ctx, reading, EXCEPTION, message):  # it may have been split off as a request
        return [replace(reading, confidence=PLAUSIBLE, has_exception=True)]
    verb = ENDING_VERB.search(message, max(message.find(reading.line), 0))
    is_taken_back = verb and says(ctx, reading, SECOND_THOUGHT, message[verb.end() :])
    if is_taken_back or SOMEONE_CALLED.fullmatch(reading.line):
        return list(map(doubted, run))
    if says(ctx, reading, LATER, reading.line):
        return [replace(each, has_condition=True) for each in run]
    return []


def says(ctx: Dialogue, reading: Reading, words: re.Pattern[str], text: str) -> bool:
    """Whether the words are there, and are not part of the record's own title."""
    if not words.search(text):
        return False
    named = target_of(reading.args)
    return not any(words.search(match.shown.title) for match in _records(ctx, named))


def _of_a_part(ctx: Dialogue, reading: Reading) -> Reading | None:
    said = PART.search(reading.line)
    if said is None or "list_name" in reading.args or stems(said["whole"] or "") & CONTAINERS:
        return None
    part, whole = said["part"], said["whole"] or "it"
    names_a_part = said["link"] or "@" in part or said["verb"].lower() == "uninvite" or "tag" in stems(part)
    # "Both of them", "the note from the meeting" and "yoga from Friday" name whole records.
    described = Description.read(whole, ctx.clock)
    is_a_day = described.time and not (described.words or described.generic)
    if not names_a_part or is_a_day or stems(part) <= GENERIC | {"both", "rest"}:
        return None
    found = _records(ctx, whole)
    if not found or any(_is_in_title(said, match) for match in found):
        return None
    changes = [change for match in found if (change := _without(reading, match, part))]
    return changes[0] if len(changes) == 1 else _only_a_part(reading)


def _is_in_title(said: re.Match[str], match: Match) -> bool:
    """As in "cancel the call from Bob" and "delete the first draft of the essay"."""
    link, title = words_of(said["link"] or ""), match.shown.title
    return bool(link and link[-1] in words_of(title) and stems(said["part"]) & stems(title))


def _without(reading: Reading, match: Match, part: str) -> Reading | None:
    record, named = match.shown, stems(part)
    args: dict[str, object] = {}
    if named == stems("description") and isinstance(record, Event | Task):
        args = {"description": None}
    elif isinstance(record, Event):
        gone = [guest for guest in record.attendees if _is_guest(part, guest)]
        args = (
            {"attendees": [guest for guest in record.attendees if guest not in gone]}
            if len(gone) == 1
            else {}
        )
    elif "tag" in named or part.startswith("#"):
        tags: list[str] = getattr(record, "tags", [])
        is_all = named == {"tag"} and (len(tags) == 1 or "tags" in words_of(part))
        kept = [tag for tag in tags if not (is_all or stems(tag) == named - {"tag"})]
        args = {"tags": kept} if kept != tags else {}
    if not args:
        return None
    args[TARGETS[record.kind]] = match.reference
    return replace(reading, intent=UPDATES[record.kind], args=args, confidence=FAIR)


def _is_guest(part: str, guest: str) -> bool:
    if "@" in part:
        return folded(part) == folded(guest)
    return set(words_of(part)) <= set(words_of(guest.partition("@")[0]))


def _records(ctx: Dialogue, name: str) -> list[Match]:
    kinds = [kind] if (kind := Description.literal(name).kind) else KINDS
    searches = (matching.search(ctx, each, name) for each in kinds if name)
    return [match for matches in searches if matches.is_firm for match in matches.found]


def _only_a_part(reading: Reading) -> Reading:
    """A language model, if there is one, gets to read it."""
    return replace(
        reading, intent="part", args={}, confidence=PLAUSIBLE, alternatives=((reading.intent, 1.0),)
    )
