"""Which of a question's options a few words choose."""

from sayso import when
from sayso.domain.moments import DAY
from sayso.domain.receipts import LETTERS, Option, Question
from sayso.domain.words import stems, words_of
from sayso.references.descriptions import GENERIC, position_in
from sayso.when.display import MONTH_NAMES, WEEKDAY_NAMES

MOST_WORDS = 6
SHORT_NAMES = {name.lower(): name[:3].lower() for name in (*WEEKDAY_NAMES, *MONTH_NAMES)}
EVERY_OPTION = ({"both"}, {"all"})
FILLERS = {"the", "of", "it", "a", "as", "them", "please", "just", "one", "only"}


def asks_what_is_meant(question: Question) -> bool:
    """Whether its options are guesses at a whole request, and not values for one argument."""
    return any(option.action for option in question.options)


def choose_by_position(question: Question, words: str) -> Option | None:
    said, options = words_of(words), question.options
    letter = " ".join(said).removeprefix("option ")
    if len(letter) == 1 and letter in LETTERS[: len(options)]:
        return options[LETTERS.index(letter)]
    position = position_in(words)
    # Where a time is wanted, "2" is two o'clock, and "the second" a day.
    may_be_a_time = question.expects == "time" and not {"one", "option", "slot"} & {*said}
    if position is None or may_be_a_time or "next" in said or not -1 <= position < len(options):
        return None
    return options[position]


def choose_by_label(question: Question, words: str, clock: when.Clock) -> Option | None:
    """The one option whose label has all the words."""
    options, said = question.options, words_of(words)
    if len(said) > MOST_WORDS:
        return None
    if {*said} - FILLERS in EVERY_OPTION and (every := _choose_all(options)):
        return every
    # Between records "the task" says nothing. Between kinds of step it says all.
    idle = set() if asks_what_is_meant(question) else GENERIC
    for spelt in (words, _spell_as_shown(said, clock)):
        wanted = stems(spelt) - idle or {*words_of(spelt)} - FILLERS or {*said} - {"the"}
        fitting = [option for option in options if wanted <= stems(option.label) | {*words_of(option.label)}]
        if fitting and wanted:
            return fitting[0] if len(fitting) == 1 else None
    return None


def _spell_as_shown(said: list[str], clock: when.Clock) -> str:
    """With days as a label has them: "the thursday one" for "Thu, Mar 8"."""
    days = {"today": when.show(clock.today, clock), "tomorrow": when.show(clock.today + DAY, clock)}

    def spell(word: str) -> str:
        if word[0].isdecimal():
            return _spell_number(word)
        name = word.removesuffix("s")
        return days.get(name) or SHORT_NAMES.get(name, word)

    return " ".join(map(spell, said))


def _spell_number(word: str) -> str:
    number, suffix = word[:-2], word[-2:]
    if suffix in ("am", "pm"):
        return f"{number} {suffix}"
    return number if suffix in ("st", "nd", "rd", "th") else word


def _choose_all(options: list[Option]) -> Option | None:
    names = {name for option in options for name in option.args}
    if len(names) != 1 or len(options) < 2:
        return None
    (name,) = names
    return Option(label="all", args={name: [option.args[name] for option in options]})
