"""SMCalFlow (Semantic Machines 2020, CC BY-SA 4.0): calendar dialogues, each turn with a program for its meaning."""

import re
from collections.abc import Iterator
from pathlib import Path

from training.corpora.marking import (
    AMOUNT,
    HIDDEN,
    Marking,
    Row,
    Unsure,
    has,
    labelled,
    literal,
    read,
    require,
)

_PROPOSAL = (
    r"^(?:Is this|How is this|How's this|How about now|Does this look|Does one of|Here are some times)"
)
_CONTEXTS = {
    r"^I've put|" + _PROPOSAL: "added event",
    r"^I've changed": "changed",
    r"^I've deleted": "cancelled",
    r"^(?:Yes, )?I found (?:one|1) |^The (?:next |last )?event|^The \"": "showed record",
    r"^(?:Yes, |No, )?I (?:found|didn't find any )|^You have": "showed agenda",
}
_KIND = r"(?:meeting|appointment|appt|lunch|dinner|breakfast|brunch|call|event)"
_RANK = r"(?:next|last|first|second|third|fourth|fifth|1st|2nd|3rd|4th|upcoming|top|bottom)"
_SUBJECT = r'Event\.subject_\? \(\?~?= "([^"]+)"'
_PLACE = r'LocationKeyphrase\.apply "([^"]+)"'
_PERSON = r'PersonName\.apply "([^"]+)"'
_TIMED = (
    r"Event\.start_|Event\.end_|EventOnDate|EventDuring|EventAtTime|EventAllDay|EventSometime|EventForRest"
)
_BEYOND = (
    r"FindManager|FindTeamOf|FindReports|roomRequest|showAs_|negate|isOneOnOne|listSize|AlwaysFalse|Between"
)
_NAMES_A_RECORD = (
    r"\b(?:lunch|dinner|breakfast|brunch|meeting|appointment|party)\b|\bmy \b(?!calendar|x)|\bfrom (?!x|it|th)"
    r"|\b(?:move|reschedule|extend) (?!x|it|that|this|to|for|the|up|back)"
)
_NAME = r"(?-i:[A-Z][\w'-]+)"


def convert(folder: Path) -> Iterator[str]:
    return labelled(read(folder / "smcalflow.jsonl"), _label)


def _label(row: Row) -> str:
    words, program, before = Marking(row["text"]), row["program"], row["before"]
    context = next((name for pattern, name in _CONTEXTS.items() if has(pattern, before)), "-")
    if boss := re.search(r"\bmy (?:boss|manager|supervisor)\b(?!['’])", words.text, re.I):
        program = program.replace("FindManager (toRecipient (CurrentUser))", f'PersonName.apply "{boss[0]}"')
    require(not has(_BEYOND + r"|\(do |EventAttendance|ForwardEvent|joinEvent", program))
    if "ReviseConstraint" in program:
        return _revision(words, program, before, context)
    if "CreatePreflight" in program:
        return _event(words, program, context)
    if "UpdatePreflight" in program:
        return _update(words, program, context)
    if "DeletePreflight" in program:
        _target(words, program)
        words.times("which")
        require(bool(words.count("which")) == has(_TIMED, program))
        require(has(r"cancel|delet|remov|clear|rid of|erase|\boff\b|scrap|drop", words.rest))
        require(words.spans or has(r"\b(?:it|that|this)\b", words.text))
        return words.checked_line("cancel", context)
    if "WeatherQueryApi" in program:
        require(not has(r"FindEvent|FindNum", program) and not has(r"\d ?degrees", words.text))
        _quoted(words, "place", _PLACE, program)
        words.times()
        return words.checked_line("weather", context)
    if has(r"FindEventWrapper|FindNumNextEvent|FindLastEvent", program):
        return _query(words, program, context)
    if has(r"ChooseCreateEvent|ChooseUpdateEvent", program):
        return _choice(words, program)
    return _remark(words, program, before, context)


def _quoted(words: Marking, slot: str, pattern: str, program: str) -> None:
    for value in dict.fromkeys(re.findall(pattern, program)):
        require(words.find(slot, literal(value)))


def _name(words: Marking, slot: str, program: str, lead: str = "") -> list[str]:
    """Marks a record's name with the "with Sam" that follows it. Gives the people who are left over."""
    subjects = set(re.findall(_SUBJECT, program))
    people = list(dict.fromkeys(re.findall(_PERSON, program)))
    require(len(subjects) < 2)
    head = rf"{literal(subjects.pop())}(?: {_KIND}\b)?" if subjects else rf"\b(?:{_KIND} )?{_KIND}s?\b"
    anyone = "(?:" + "|".join(map(literal, people)) + ")"
    company = rf"(?: with {anyone}(?:(?:,? and |, | & ){anyone})*)" if people else "(?!)"
    found = re.search(lead + head + company, words.rest, re.I) or re.search(lead + head, words.rest, re.I)
    require(found or not has(_SUBJECT, program))
    if found and not (slot == "title" and found[0].lower() == "event"):
        words.mark(slot, *found.span())
        require(not has(rf"^ with (?!{anyone})" if people else "^ with ", words.text[found.end() :]))
        return [person for person in people if not has(literal(person), found[0])]
    return people


def _target(words: Marking, program: str) -> None:
    if not has(_SUBJECT, program) and words.find("target", rf"\b{_RANK} one\b"):
        return
    require(not _name(words, "target", program, lead=rf"(?:\b{_RANK} )?") and not has(_PLACE, program))


def _without_anchor(words: Marking, program: str) -> str:
    """Marks a time that is counted from another event, and takes that event out of the program."""
    anchor = _expression(program, program.index("(FindEventWrapper"))
    subjects = re.findall(_SUBJECT, anchor)
    require(len(subjects) == 1 and not has(f"{_TIMED}|{_PERSON}|{_PLACE}", anchor))
    lead = rf"(?:(?<!for ){AMOUNT} |right |just )?\b(?:before|after) (?:my |the )?"
    require(words.find("when", rf"{lead}{literal(subjects[0])}(?: {_KIND}\b)?"))
    return program.replace(anchor, "")


def _event(words: Marking, program: str, context: str) -> str:
    if "(FindEventWrapper" in program:
        program = _without_anchor(words, program)
    require(not has(r"FindEvent|FindNum|FindLast|Yesterday|\(Last|Previous", program))
    require(not has(r"remind|\b(?:was|had|went|change|move|reschedule|instead)\b", words.text))
    for person in _name(words, "title", program):
        require(words.find("person", literal(person)))
    require(words.count("title") or has(r"\bevent\b", words.text))
    _quoted(words, "place", _PLACE, program)
    if has(r"duration_|ForPeriod", program):
        require(words.find("length", AMOUNT))
    words.times()
    require(bool(words.count("when")) == has(_TIMED, program))
    return words.checked_line("event", context)


def _expression(program: str, start: int) -> str:
    """The bracketed expression that begins at `start`."""
    depth = 0
    for index in range(start, len(program)):
        depth += {"(": 1, ")": -1}.get(program[index], 0)
        if not depth:
            return program[start : index + 1]
    raise Unsure


def _update(words: Marking, program: str, context: str) -> str:
    start = program.index("UpdatePreflightEventWrapper ") + len("UpdatePreflightEventWrapper ")
    old = _expression(program, start)
    new = program[start + len(old) :]
    for binding in re.finditer(r"(?<=[( ])(x\d) (?=\()", program[:start]):
        value = _expression(program, binding.end())
        if binding[1] in old:
            old += value
        elif binding[1] in new:
            new += value
    require(not has(r"FindEvent|FindNum", new))
    _details(words, new)
    _target(words, old)
    _new_times(words, new, has_old=has(_TIMED, old))
    require(not has(r"\b(?:meeting|appointment|party)\b", words.rest))
    require(words.count("target", "which") or context != "-")
    return words.checked_line("change", context)


def _details(words: Marking, new: str) -> None:
    """Marks all that a change sets, except for its times."""
    _quoted(words, "title", _SUBJECT, new)
    require(not words.count("title") or has(r"name|call|title|subject|read|say|change|label", words.rest))
    words.find(HIDDEN, r"\bcall(?= (?:it|th))")
    _quoted(words, "place", _PLACE, new)
    leaving = "ExcludesRecipient" in new
    require(not (leaving and "HasRecipient" in new))
    _quoted(words, "without" if leaving else "person", _PERSON, new)
    for field, slots in (
        ("subject", ["title"]),
        ("location", ["place"]),
        ("attendees", ["person", "without"]),
    ):
        require(f"Event.{field}_" not in new or words.count(*slots))


def _new_times(words: Marking, new: str, *, has_old: bool) -> None:
    if slot := _amount_slot(words.text, new):
        require(words.find(slot, AMOUNT))
        words.find(HIDDEN, r"\b(?:later|earlier)\b")
    has_new = has(_TIMED, new) and slot in (None, "length")
    is_range = "Event.end_" in new and "Event.start_" in new
    new_slot = "end" if "Event.end_" in new and not is_range else "when"
    if has_old and has_new:
        pivots = [
            found.start()
            for found in re.finditer(r" (?:to|be|now) ", words.rest)
            if _has_time(words.rest[: found.start()])
        ]
        require(pivots and not (is_range and has(r"\bfrom\b", words.rest[: pivots[0]])))
        if found := re.search(r"\bfrom\b", words.rest[: pivots[0]]):
            words.mark(HIDDEN, *found.span())
        words.times("which", 0, pivots[0])
        words.times(new_slot, pivots[0])
    elif has_old or has_new:
        require(is_range or not has(r"\bfrom\b|instead of|\bnot\b", words.rest))
        words.times("which" if has_old else new_slot)
    require(bool(words.count("which")) == has_old and bool(words.count(new_slot)) == has_new)
    require(has_old or is_range or words.count(new_slot) < 2)
    require(words.count("target") or not has(_NAMES_A_RECORD, words.rest))
    require(words.count("target", "which", HIDDEN) < len(words.spans))


def _has_time(text: str) -> bool:
    words = Marking(text or "-")
    words.times()
    return bool(words.spans)


def _amount_slot(text: str, new: str) -> str | None:
    if "addDurations" in new and has(r"\badd|extend|longer", text):
        require(not has(r"\bto " + AMOUNT, text))
        return "longer"
    if "duration_" in new:
        require(not has(r"longer|shorter|\bby\b|extra|more|another", text))
        return "length"
    if has(r"adjustBy|Period(?:Duration)?Before", new) and not has(r"\((?:Now|Today)\)", new):
        require(not has(r"\bend|extend|longer", text))
        if "Before" in new:
            return "earlier"
        require(has(r"later|back|push|delay|postpone", text))
        return "later"
    return None


def _revision(words: Marking, program: str, before: str, context: str) -> str:
    require(not has(r"FindEvent|FindNum", program))
    if has(_PROPOSAL, before):
        _details(words, program)
        require(not has(r"\bany|the one|\bis there", words.text))
        words.find("target", rf"\b(?:the|my|this|that) ((?:{_KIND} )?{_KIND}|party)\b")
        _new_times(words, program, has_old=False)
        return words.checked_line("change", "changed" if "UpdateEventIntension" in program else "added event")
    require(
        has(r"^(?:\w+[,.]? )?(?:what about|how about|and)\b", words.text) and context.startswith("showed")
    )
    require(not has(f"{_PERSON}|{_PLACE}", program))
    _quoted(words, "target", _SUBJECT, program)
    words.times()
    require(words.spans)
    return words.checked_line("again", context)


def _query(words: Marking, program: str, context: str) -> str:
    require(len(re.findall(r"FindEventWrapper|FindNumNextEvent|FindLastEvent", program)) == 1)
    require(
        not has(r"Weather|FindPlace|" + _PLACE, program)
        and not has(r"^(?:\w+[,.]? )?(?:what|how) about", words.text)
    )
    require(not has(r"\b(?:cancel|delete|add|create|change|move|remind|free|available|busy)\b", words.text))
    if has(r"Attendee(?:sWith|FromEvent)", program):
        program = re.sub(_PERSON, "", program) if "HasRecipientConstraint" not in program else program
    if has(f"{_SUBJECT}|{_PERSON}|FindNumNext|FindLast|singleton", program):
        for person in _name(words, "target", program, lead=rf"(?:\b{_RANK} )?"):
            require("HasRecipientConstraint" in program and words.count("target") == 0)
            require(words.find("target", literal(person)))
        require(
            words.spans
            and not has(r"\bI last\b|^(?:what|which) (?:event|meeting|appointment)s? ", words.text)
        )
        require(not has(r"\d(?:st|nd|rd|th) calendar", words.text))
        command = "ask"
    else:
        command = "agenda"
    words.times()
    require(bool(words.count("when")) == has(_TIMED, program))
    return words.checked_line(command, context)


def _choice(words: Marking, program: str) -> str:
    require(not has(f"{_SUBJECT}|{_PERSON}|{_PLACE}|duration_", program) and not has("the one", words.text))
    if not words.find(
        "target", rf"\b(?:{_RANK}(?: (?:one|option|choice))?|option \w+)\b(?! (?:week|\w+day))"
    ):
        words.times()
    require(len(words.spans) == 1 and not has(r"number|#", words.text))
    return words.checked_line("answer", "asked which" if words.count("target") else "clash")


def _remark(words: Marking, program: str, before: str, context: str) -> str:
    text = words.text
    if has(r"Confirm\w*AndReturn", program) and not has(r"\b(?:but|no|also|and)\b", text):
        require(has(_PROPOSAL, before))
        return words.checked_line("yes", "asked confirm")
    if "DoNotConfirm" in program:
        require(len(text.split()) < 7 and not has("cancel|delete|change", text))
        return words.checked_line("no", "asked confirm")
    if "Pleasantry" in program and "Weather" not in program:
        return _pleasantry(words, context)
    if "Person.phoneNumber" in program and has(r"^(?:please |can you )*call \w", text):
        return words.line("unsupported", context)
    if has(r"Person\.(?:phoneNumber|emailAddress)", program):
        require(
            words.find("target", rf"(?<!^){_NAME}(?: {_NAME})?['’]s (?:(?:phone )?number|email(?: address)?)")
        )
        return words.line("ask", context)
    if has(
        r"^\(Yield \(Event\.(?:start|end|location|duration|attendees|organizer) \(Execute \(refer \(ext",
        program,
    ):
        require(context != "-")
        _target(words, program)
        return words.checked_line("ask", context)
    if has(r"FenceTriviaQa|PlaceHasFeature|Place\.(?:price|rating)", program):
        require(has(_PLACE + "|Trivia", program) and not has(r"\b(?:my|time|day|date|weather)\b", text))
        return words.line("question", context)
    require(has(r"^\(Yield \((?:Now|Today|DateTime\.time \(Now|Date\.\w+ \(Today)\)+$", program))
    words.times()
    return words.line("time", context)


def _pleasantry(words: Marking, context: str) -> str:
    text = words.text
    require(len(text.split()) < 10 and not has(r"calendar|schedule|event|meeting|\byes\b", text))
    if has(r"^(?:no|nope)\b", text):
        return words.line("no")
    if has(r"thank|thx|appreciate", text):
        return words.line("thanks", context)
    require(has(r"^(?:hi|hello|hey|good (?:morning|afternoon|evening))\W*(?:there|how are you)?\W*$", text))
    return words.line("greeting")
