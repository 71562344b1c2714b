"""Sentence frames for the corpora that give an intent but not every slot. A row that fits none is left out."""

import re
from collections.abc import Callable

from training.corpora.marking import AMOUNT, Marking, Unsure, has, require

Reader = Callable[[str], str]

_OPEN = (
    r"(?:(?:hey|hi|ok|okay|olly|alexa|please|(?:can|could|would|will) (?:you|u)|go ahead and|help me|just|kindly"
    r"|i(?: need| want| would like|'d like| have| got)(?: for)?(?: you)? to|let's|do me a favor and),? )*"
)
_CLOSE = r"(?:,? (?:please|for me|thanks|thank you|olly|right now|currently|already))*"
_ADD = r"(?:add|put|include|place|write|insert|throw|stick)"
_REMOVE = r"(?:remove|delete|erase|take|cancel|get rid of|clear|clear off|drop|nix|wipe)"
_OFF = r"(?:from|off of|off|on|in|out of)"
_CALENDAR = r"(?:my |the )?(?:calendar|schedule|agenda)"
_TODO = (
    r"(?:my |the )?(?:current )?(?:(?:to[ -]?do|tasks?|reminders?|chores?) list|list"
    r"|list of (?:things to do|to[ -]?do'?s|reminders|chores|tasks(?: to \w+)?))"
)
_LIST_NAME = (
    r"(?!(?:my|the|a|this|that|new|current|contacts?|play|to|do|whole|entire|your|any|of|on|is)\b)[\w']+"
)
_LIST = (
    rf"(?:{_TODO}|(?:my |the )list (?:of|for) (?P<list2>groceries|shopping|housework)"
    rf"|(?:my |the )?(?P<list>{_LIST_NAME}(?: {_LIST_NAME})?)(?: to[ -]?do)? list)"
)
_ANY_LIST = re.sub(r"\?P<\w+>", "?:", _LIST)
_LANGUAGE = (
    r"(?P<language>spanish|french|german|italian|japanese|chinese|mandarin|korean|russian|portuguese|swedish|dutch"
    r"|english|irish|arabic|hindi|greek|polish|finnish|vietnamese|thai|hawaiian|latin|turkish|hebrew|swahili)"
)
_VAGUE = (
    r"^(?:it|this|that|these|something|everything|all|me|an?|new|items?|events?|do it|of|for|to|away|down|any)\b"
    r"|\b(?:list|calendar|remind\w*|please|if|and|something|following|this|that|i|you|song|later|called)\b|,"
    r"| (?:to|on|at|for|in|of|from|the|my|scheduled)$"
)


def framed(*frames: tuple[str, str], times: str | None = "when") -> Reader:
    """Reads a text by the first frame that fits. Each frame comes with its command."""

    def read(text: str) -> str:
        for command, frame in frames:
            words = Marking(text)
            if times:
                words.times("which" if command == "cancel" else times)
            if words.fit(f"{_OPEN}(?:{frame}){_CLOSE}"):
                for start, end, slot in words.spans:
                    require(slot not in ("title", "target") or not has(_VAGUE, words.text[start:end]))
                require(command not in ("cancel", "done") or words.spans)
                require(command != "lists" or not words.spans)
                return words.checked_line(command) if times else words.line(command)
        raise Unsure

    return read


def plain(command: str, context: str = "-", only: str = "", unless: str = "(?!)") -> Reader:
    def read(text: str) -> str:
        require(has(only, text) and not has(unless, text))
        return Marking(text).line(command, context)

    return read


def first_of(*readers: Reader) -> Reader:
    def read(text: str) -> str:
        for reader in readers:
            try:
                return reader(text)
            except Unsure:
                continue
        raise Unsure

    return read


def made_of(vocabulary: str) -> str:
    """A pattern for unmarked words that name nothing."""
    return rf"(?:(?:{vocabulary}),?(?: |$))+"


def timer(text: str) -> str:
    words = Marking(text)
    require(has("timer", text) and not has(r"cancel|stop|left|remain", text))
    words.find("when", rf"(?:\bin )?{AMOUNT}")
    require(words.fit(_OPEN + made_of(_SETTING + "|timer|go|off|run|start|starting|now|brand")))
    return words.checked_line("reminder")


def at_place(command: str) -> Reader:
    """Reads a question about the time or the weather, here or "in" a place."""

    def read(text: str) -> str:
        require(not has(r"\bof the (?:month|week|year)", text))
        words = Marking(text)
        words.times()
        stop = r"(?= x+| right| now| please| like| for| on| at| going| be\b|[,?]|$)"
        words.find(
            "place",
            r"\b(?:in|for|at) (?!x|my |here|me\b|the (?:x|moment|forecast|weather)|an? |it\b)((?:"
            rf"(?!in |is |what|time )[a-wyz][a-z.]* ?){{1,3}}?){stop}",
        )
        require(words.fit(_OPEN + made_of(_ASKING + "|" + _SKY)))
        return words.checked_line(command)

    return read


_ASKING = (
    r"what|what's|whats|which|how|how's|is|are|am|was|will|be|do|does|did|i|i've|i'd|me|my|we|you|it|it's"
    r"|there|the|a|an|any|all"
    r"|have|has|got|tell|show|read|give|list|let|know|see|hear|check|need|want|wanna|like|would|can|could"
    r"|to|on|in|of|for|at|if"
    r"|up|out|back|about|please|olly|now|right|current|currently|that|going|look|looks|looking|open"
    r"|display|pull|and|many|whether"
)
_SKY = (
    r"weather|forecast|temperature|rain|raining|rainy|snow|snowing|sunny|hot|cold|warm|windy|outside"
    r"|umbrella|coat|jacket|sweater"
    r"|wear|bring|should|report|supposed|expect|expected|chance|chances|humid|humidity|conditions|get"
    r"|here|time|date|day|month|year|exact|present"
)
_SETTING = (
    r"set|make|create|put|add|up|an?|the|my|me|new|i|i'd|need|want|like"
    r"|would|to|be|for|have|please|olly|can|you|get|schedule"
)
_SHOWING = (
    _ASKING
    + "|everything|anything|things|items|contents|left|go|over|through|repeat|recite|put|stuff|products|kind"
)
_RINGING = _SHOWING + "|alarms?|reminders?|set|scheduled|made|active|time|times|been"
_THING = r"(?P<target>.+?)"
_NEW = r"(?P<title>.+?)"

alarm = framed(
    (
        "reminder",
        rf"(?=.*(?:alarm|wake|get (?:me )?up)){made_of(_SETTING + '|alarm|wake|clock|call|ring|go|off|start')}",
    ),
    ("reminder", rf"(?:set|make|create)(?: up)? an alarm (?:to remind me )?to {_NEW}"),
)
reminder = framed(
    (
        "reminder",
        rf"(?:remind me|alert me|(?:be|get) reminded|don't let me forget) (?:to|that i (?:need|have) to) {_NEW}",
    ),
    (
        "reminder",
        r"(?:(?:set|make|create|add|i need|i want|i'd like|give me)(?: up)? )?(?:an? )?(?:new )?reminder"
        rf"(?: set)?(?: for me)?(?: to remind me)? to {_NEW}",
    ),
    (
        "reminder",
        rf"(?:remind to|tell me to|(?:set|make) (?:a )?reminder:?(?= (?:pay|call|buy|take))) {_NEW}",
    ),
    ("reminder", r"remind me|(?:set|make|create|add)(?: up)? (?:an? )?(?:new )?reminder"),
)
calendar_add = framed(
    (
        "event",
        rf"(?:add|put|schedule|set|create|make)(?: up)? an? (?:new )?event (?:called|named|for) {_NEW}(?: "
        rf"(?:to|on|in) {_CALENDAR})?",
    ),
    (
        "event",
        rf"(?:{_ADD}|schedule|mark|set) (?:an? )?{_NEW}(?: at (?P<place>.+?))? (?:to|on|in|into|onto) {_CALENDAR}",
    ),
    ("event", rf"(?:add|put) (?:to|on|in) {_CALENDAR} (?:an? )?{_NEW}"),
    (
        "event",
        r"(?:schedule|set|set up|add|book|create|make|arrange) (?:an? )?(?:new )?(?P<title>"
        r"(?:meeting|appointment|lunch|dinner)(?: with \w+(?: (?!please)\w+)?)?)(?: (?:at|in) (?P<place>the \w+))?",
    ),
    (
        "event",
        r"(?:add|schedule|set|book) (?:an? )?(?P<title>(?:[\w']+ ){1,3}(?:party|meeting|appointment))",
    ),
)
calendar_remove = framed(
    ("cancel", rf"(?:clear|empty|wipe) {_CALENDAR}"),
    ("cancel", rf"{_REMOVE} {_THING} {_OFF} {_CALENDAR}"),
    (
        "cancel",
        r"(?:remove|delete|cancel|erase) (?:my |the )?(?P<target>(?:[\w']+ ){0,2}"
        r"(?:meeting|appointment|party|dinner|lunch|event)(?: with \w+)?)",
    ),
)
calendar_query = framed(
    ("free", r"am i (?:free|available)"),
    (
        "agenda",
        made_of(
            _ASKING
            + "|anything|calendar|schedule|scheduled|agenda|planned|plans|events?|meetings?"
            + "|appointments?|upcoming|coming|happening|showing|set"
        ),
    ),
    ("ask", rf"(?:tell me )?(?:when|what time|where|what day) is {_THING}(?: scheduled(?: for)?)?"),
    (
        "ask",
        r"(?:.* if i have|do i have|are there|is there) (?:any|an?) (?P<target>"
        rf"(?:meetings?|appointments?) with \w+)(?: scheduled| on {_CALENDAR})?",
    ),
)
list_change = framed(
    (
        "task",
        rf"{_ADD} (?P<title>[^,]+?)(?:, (?P<title2>[^,]+?))?(?:,? and (?P<title3>\w+))? (?:to|on|onto|in) {_LIST}",
    ),
    ("task", rf"(?:add|put) (?:to|on) {_LIST},? {_NEW}"),
    ("task", rf"(?:to|on) {_LIST},? (?:please )?(?:add|put) {_NEW}"),
    ("task", rf"i (?:need|want) {_NEW} (?:to be )?(?:put|added) (?:to|on) {_LIST}"),
    (
        "task",
        r"(?:i'm |i am |we're |i ran )(?:out of|low on) (?P<title>\w+(?: \w+)??),? "
        rf"(?:so |can you |please )*(?:add|put) (?:it|that|them|some) (?:to|on) {_LIST}",
    ),
    ("done", rf"(?:cross|check|tick)(?: off| out)? {_THING} {_OFF} {_LIST}"),
    ("cancel", rf"{_REMOVE} (?:(?:off|out) )?{_THING} {_OFF} {_LIST}"),
    ("cancel", rf"(?:remove|delete|erase|clear|empty|get rid of)(?: out)? {_LIST}"),
)
list_query = framed(
    ("lists", rf"(?=.*\blists\b){made_of(_ASKING + '|lists|names|available|made')}"),
    (
        "tasks",
        rf"(?:{made_of(_SHOWING)})?{_LIST}(?: (?:looks? like|to me|(?:read )?out loud|read|contain|items))?",
    ),
    (
        "ask",
        rf"(?:is|are|do i have|did i (?:put|add)|.* (?:if|whether)(?: i have)?) {_THING}(?: is| are)?"
        rf"(?: already)? (?:on|in|to) {_ANY_LIST}",
    ),
)
reminders = framed(
    (
        "reminders",
        rf"(?=.*(?:alarm|reminder)){made_of(_RINGING)}",
    ),
)
alarm_remove = framed(
    (
        "cancel",
        r"(?:remove|delete|cancel|turn off|disable|get rid of|take away|clear) (?P<target>"
        r"(?:[\w']+ ){0,3}?alarms?)(?: (?:that is )?set| of)?",
    ),
)
translate = framed(
    ("translate", rf"translate ['\"]?(?P<text>.+?)['\"]? (?:into|to|in) {_LANGUAGE}"),
    ("translate", rf"(?!in ).*?\b(?:say|word for|phrase for),? ['\"]?(?P<text>.+?)['\"]?,? in {_LANGUAGE}"),
    ("translate", rf"in {_LANGUAGE},? .*?\bsay,? ['\"]?(?P<text>.+?)['\"]?"),
    ("translate", rf"what(?: is|'s) (?:the )?{_LANGUAGE}(?: word)? for ['\"]?(?P<text>.+?)['\"]?"),
    times=None,
)
_SUM = framed(
    ("calculate", r"(?:(?:tell me|know|find out) )?(?P<text>how (?:many|much) \w+ (?:are|is|in|make|go).+?)"),
    (
        "calculate",
        r"(?:tell me )?(?:what is|what's|whats|how much is|calculate|compute|solve|convert|how "
        r"(?:do|can|would) (?:i|you) convert|(?:know )?how to convert)(?: the (?:answer|solution) to)? "
        r"(?P<text>.+?)(?: equal to)?",
    ),
    ("calculate", r"(?:tell me |know )?what (?:does )?(?P<text>.+?) (?:is|equals?)"),
    times=None,
)


def calculation(text: str) -> str:
    require(not has(r"\b(?:if|i have|way|conversion|formula|this|that|interest|problem)\b", text))
    require(re.search(r"\d|\b(?:plus|minus|times|divided|root|sum|percent|many|convert)\b", text))
    return _SUM(text)
