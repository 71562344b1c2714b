"""Match a short message to one of a question's options, or take from it the time that was asked for."""

import re

from sayso import when
from sayso.domain.moments import DAY
from sayso.domain.receipts import LETTERS, Option, Question, Receipt
from sayso.domain.words import stems, words_of
from sayso.planner.dialogue import Dialogue
from sayso.references.descriptions import GENERIC, position_in

# Ways to choose an option that do not repeat its label, by the argument that it sets.
OTHER_WORDS_FOR = {
    "allow_overlap": r"anyways?|regardless|double book|(?:keep|book) both|overlap is (?:fine|ok)|force",
    "pick_time": r"(?:you|u) (?:can )?(?:pick|choose|decide)|whenever|(?:any|some) ?time|up to you"
    r"|(?:find|pick) a (?:time|slot)|first (?:free|available)|(?:don|doesn) t (?:care|mind|matter)"
    r"|asap|as soon as possible",
    "all_day": r"(?:all|whole|full) day",
}
NEGATION = re.compile(
    r"\b(?:not|nothing|never|except|can t|cannot|won t|don t(?! care| mind)|doesn t(?! matter))\b"
)
OWN_QUESTION = re.compile(r"(?:what|how|when|who|where|which)(?! about)|whats|am i|do i")
YES_NO_QUESTION = re.compile(r"(?:is|are|was|were|did|does|has|have) ")
LONGEST_CHOICE = 6  # words; more is a request of its own, even if it has a label's words
AROUND_A_TIME = stems(
    "make let lets say try instead maybe ok okay um uh actually sorry meant mean no yes yeah oh well hmm move put "
    "set book schedule go works work good fine better think guess thanks then like start starts change"
)
AROUND_A_CHOICE = AROUND_A_TIME | GENERIC | stems("add keep free slot time")
LONG_NAMES = re.compile(
    r"\b(?:(?:mon|tues|wednes|thurs|fri|satur|sun)days?|tues|thurs?"
    r"|january|february|march|april|june|july|august|september|october|november|december)\b"
)
EVERY_OPTION = ("both", "all", "all of them", "both of them")


def chosen(ctx: Dialogue, receipt: Receipt, said: str) -> Option | None:
    """`said` is the message as bare lower-case words."""
    question = receipt.question
    if question is None or NEGATION.search(said):
        return None
    if option := _by_position(question, said):
        return option
    time, rest = time_given(ctx, receipt)
    for name, pattern in OTHER_WORDS_FOR.items():
        others, found = re.subn(rf"\b(?:{pattern})\b", " ", " ".join(words_of(rest)))
        says_no_more = stems(others) <= AROUND_A_CHOICE | stems(str(receipt.args.get("title", "")))
        if (found or re.fullmatch(pattern, said)) and says_no_more and (option := _setting(question, name)):
            return Option(label=option.label, args=option.args | time)
    if time and stems(rest) <= AROUND_A_TIME and not OWN_QUESTION.match(said):
        return Option(label=said, args=time)
    if YES_NO_QUESTION.match(said):
        return None
    return _by_label(question.options, said) or _by_label(question.options, _as_shown(said, ctx.clock))


def time_given(ctx: Dialogue, receipt: Receipt) -> tuple[dict[str, str], str]:
    """The time that the message gives for the question's argument, and its other words."""
    question, message = receipt.question, ctx.request.message
    spans = when.find(message) if question and question.expects == "time" else []
    if not (spans and question and question.argument):
        return {}, message
    rest = message
    for span in reversed(spans):
        rest = f"{rest[: span.start]} {rest[span.end :]}"
    words = " ".join(message[span.start : span.end] for span in spans)
    earlier = receipt.args.get(question.argument)
    return {question.argument: when.amend(earlier, words, ctx.clock) if earlier else words}, rest


def _setting(question: Question, name: str) -> Option | None:
    """The option that sets this argument. In a conflict, to leave the time to Sayso is to take its first offer."""
    wanted = question.argument if name == "pick_time" and question.conflicts else name
    return next((option for option in question.options if wanted in option.args), None)


def _by_position(question: Question, said: str) -> Option | None:
    options = question.options
    letter = said.removeprefix("option ")
    if len(letter) == 1 and letter in LETTERS[: len(options)]:
        return options[LETTERS.index(letter)]
    position = position_in(said)
    names_an_option = re.search(r"\b(?:(?:first|second|third|last) (?:one|option|slot)|option \d)\b", said)
    may_be_a_time = (
        question.expects == "time" and not names_an_option
    )  # "2" is two o'clock, "the second" a day
    if position is None or may_be_a_time or "next" in said or not -1 <= position < len(options):
        return None
    return options[position]


def _as_shown(said: str, clock: when.Clock) -> str:
    """The answer with its days as a label has them: "the thursday one" for "Thu, Mar 8"."""
    for word, day in (("today", clock.today), ("tomorrow", clock.today + DAY)):
        said = re.sub(rf"\b{word}s?\b", " ".join(words_of(when.show(day, clock))), said)
    return LONG_NAMES.sub(lambda found: found[0][:3], re.sub(r"(?<=\d)(?:st|nd|rd|th)\b", "", said))


def _by_label(options: list[Option], said: str) -> Option | None:
    if said in EVERY_OPTION and (every := _all_of(options)):
        return every
    if len(said.split()) > LONGEST_CHOICE:
        return None
    # Between records "the task" says nothing. Between kinds of step it says all.
    are_steps = any(option.action for option in options)
    idle = AROUND_A_TIME if are_steps else AROUND_A_TIME | GENERIC
    wanted = stems(said) - idle or set(said.split()) - {"the", "of", "it", "a", "as"}
    fitting = [option for option in options if wanted <= stems(option.label) | set(words_of(option.label))]
    if len(fitting) > 1 and stems(said) - idle and not are_steps:
        return Option(label=said, args={})  # it is an answer, but settles nothing: the question stands
    return fitting[0] if wanted and len(fitting) == 1 else None


def _all_of(options: list[Option]) -> Option | None:
    names = {name for option in options for name in option.args}
    if len(names) != 1 or len(options) < 2:
        return None
    (name,) = names
    return Option(label="all", args={name: [option.args[name] for option in options]})
