"""Marks the slots of a sentence, and gives up where the words leave a doubt."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from random import Random

from sayso import when

Row = dict[str, str]

HIDDEN = "_"  # a slot that keeps words from the time grammar, and is not written
NUMBER = (
    r"(?:\d+(?:\.\d+)?|(?:twenty|thirty|forty|fifty|sixty|ninety)(?:[ -]five)?|one|two|three|four|five|six|seven"
    r"|eight|nine|ten|eleven|twelve|fifteen)"
)
AMOUNT = (
    rf"\b(?:half an? hour|(?:a )?half[ -]hour|(?:{NUMBER}(?: and a half)?[ -]?|an? )"
    r"(?:hours?|hrs?|minutes?|mins?|seconds?|days?|weeks?)"
    rf"(?: and a half| (?:and )?{NUMBER} min(?:ute)?s?)?)\b"
)
_TIME_WORDS = (
    r"\d|\b(?:\w+days?|tom+or+ow\w*|tonight|morning|afternoon|evening|night|noon|midnight|week\w*|months?|years?"
    r"|hours?|minutes?|o'?clock|pm|january|february|march|april|june|july|august|september|october|november"
    r"|december|spring|summer|fall|winter|christmas|halloween|thanksgiving|easter|before|after|until|between"
    r"|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|thirty|hundred|later|earlier|every|next)\b"
)
_SURE_ENOUGH = (
    r"^(?:at |for )?\d+$|\d(?:st|nd|rd|th)$|^(?:in |for )?(?:\w+uary|march|april|ju\w+|august|\w+ber)$"
)
_NOT_IN_A_NAME = re.compile(r"(?:(?:the|an?|my|our|some)\s+)+", re.I)
_NOT_IN_A_TIME = re.compile(r"(?:(?:at|on|for|to|about|starts?|the one)\s+)+", re.I)
_WORDS = (
    "when",
    "which",
    "end",
    "length",
    "earlier",
    "later",
    "longer",
    "text",
)  # the slots that are no names


class Unsure(Exception):
    """The row cannot be labelled with confidence."""


def require(condition: object) -> None:
    if not condition:
        raise Unsure


def has(pattern: str, text: str) -> bool:
    return re.search(pattern, text, re.I) is not None


class Marking:
    def __init__(self, text: str) -> None:
        self.text = " ".join(text.split())
        require(self.text and not has(r"[\[\]|]|;;", self.text))
        self.spans: list[tuple[int, int, str]] = []

    @property
    def rest(self) -> str:
        """The text with its marked words blotted out, each character in its place."""
        rest = self.text
        for start, end, _ in self.spans:
            rest = rest[:start] + "x" * (end - start) + rest[end:]
        return rest

    def count(self, *slots: str) -> int:
        return sum(slot in slots for _, _, slot in self.spans)

    def mark(self, slot: str, start: int, end: int) -> None:
        if slot != "text" and (
            lead := (_NOT_IN_A_TIME if slot in _WORDS else _NOT_IN_A_NAME).match(self.text, start, end)
        ):
            start = lead.end()
        require(start < end and all(end <= begin or stop <= start for begin, stop, _ in self.spans))
        self.spans.append((start, end, slot))

    def find(self, slot: str, pattern: str) -> bool:
        """Marks the first unmarked match, or only its group if it has one."""
        if found := re.search(pattern, self.rest, re.I):
            self.mark(slot, *found.span(found.lastindex or 0))
        return found is not None

    def times(self, slot: str = "when", start: int = 0, end: int | None = None) -> None:
        rest = self.rest[start:end]
        for span in when.find(rest):
            if span.strong or has(_SURE_ENOUGH, rest[span.start : span.end]):
                self.mark(slot, start + span.start, start + span.end)

    def fit(self, frame: str) -> bool:
        """Marks the named groups, if the frame matches all of the unmarked words. `title2` is a `title`."""
        kept = [
            index
            for word in re.finditer(r"\S+ ?", self.text)
            if not any(start < word.end() and word.start() < end for start, end, _ in self.spans)
            and not self._leads_to_a_mark(word)
            for index in range(*word.span())
        ]
        found = re.fullmatch(frame, "".join(self.text[index] for index in kept).rstrip(" .?!,"), re.I)
        for name, words in found.groupdict().items() if found else ():
            if found and words:
                self.mark(name.rstrip("0123456789"), kept[found.start(name)], kept[found.end(name) - 1] + 1)
        return found is not None

    def line(self, command: str, context: str = "-") -> str:
        text = self.text
        for start, end, slot in sorted(self.spans, reverse=True):
            if slot != HIDDEN:
                text = f"{text[:start]}[{slot} {text[start:end]}]{text[end:]}"
        return f"{context} | {command}: {text}"

    def checked_line(self, command: str, context: str = "-") -> str:
        """The line, unless some words about time are still unmarked."""
        require(not has(_TIME_WORDS, self.rest))
        return self.line(command, context)

    def _leads_to_a_mark(self, word: re.Match[str]) -> bool:
        return word[0] in ("at ", "on ", "for ") and any(start == word.end() for start, _, _ in self.spans)


def literal(words: str) -> str:
    return r"(?<!\w)" + re.escape(words.strip()).replace("'", "['’]?") + r"(?!\w)"


def read(path: Path) -> list[Row]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def labelled(rows: Iterable[Row], label: Callable[[Row], str]) -> Iterator[str]:
    for row in rows:
        with suppress(Unsure):
            yield label(row)


def sample(rows: Iterable[Row], quota: Callable[[str], int]) -> Iterator[Row]:
    """At most its quota of rows for each label."""
    groups: dict[str, list[Row]] = defaultdict(list)
    for row in rows:
        groups[row["label"]].append(row)
    for label, group in groups.items():
        yield from Random(label).sample(group, min(len(group), quota(label)))
