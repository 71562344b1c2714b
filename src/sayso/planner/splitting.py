"""Finds the separate requests in a message: by its layout for pasted lists, else as the heads say."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import groupby

from sayso.planner import crf
from sayso.planner.model import MAX_WORDS, Model, Passage
from sayso.planner.words import Word, split_words

_LINE = re.compile(r"\S.*\s*")
_BULLET = re.compile(r"^(?:[-*+\u2013]\s+|[•·▪◦☐]\s*|\d{1,3}[.)]\s+|(?=\[ ?\]))(?:\[ ?\]\s*)?(?=\S)")
_ASKING = re.compile(r"\b(?:(?:ask|tell|show)(?: \w+){0,2}|check|find out|work out|see)$", re.IGNORECASE)
_QUESTION_WORD = re.compile(r"what|when|where|who|why|how|which|whether|if", re.IGNORECASE)
_OPENING_WORDS = 12
_POSSIBLE_CUT = 0.01
_CUT_DOUBT = 0.1  # a small power: two halves that each read well say more than the cut's own probability


@dataclass(frozen=True)
class Part:
    """One request. Of a long one, `passage` holds only the beginning."""

    start: int
    end: int
    probability: float
    encode: Callable[[], Passage]

    @classmethod
    def of(cls, model: Model, text: str, words: Sequence[Word], probability: float = 1.0) -> "Part":
        return cls(words[0].start, words[-1].end, probability, partial(model.encode, text, words[:MAX_WORDS]))

    @cached_property
    def passage(self) -> Passage:
        return self.encode()

    def with_passage(self, passage: Passage) -> "Part":
        return replace(self, encode=lambda: passage)


@dataclass(frozen=True)
class Block:
    """Running text, or a list's heading (which may be empty) and its items."""

    text: str
    heading: str = ""
    items: tuple[str, ...] = ()


def blocks(message: str) -> Iterator[Block]:
    """A list is a run of bulleted lines, or else all the lines under a first that ends in a colon."""
    lines = _LINE.findall(message)
    if len(lines) > 2 and lines[0].rstrip().endswith(":") and not any(map(_BULLET.match, lines)):
        yield Block(message, lines[0].strip(), tuple(line.strip() for line in lines[1:]))
        return
    prose: list[str] = []
    for bulleted, run in groupby(lines, key=lambda line: bool(_BULLET.match(line))):
        if not bulleted:
            prose = list(run)
            continue
        heading, listed = prose.pop() if prose else "", list(run)
        yield Block("".join(prose))
        items = tuple(_BULLET.sub("", line).strip() for line in listed)
        yield Block("".join([heading, *listed]), heading.strip(), items)
        prose = []
    yield Block("".join(prose))


def parts(model: Model, text: str) -> Iterator[Part]:
    """The requests in running text, in order.

    The heads see a window of words at a time. Its last request may be cut short, so the next window
    opens with that request's first words, and goes on from where this one ended.
    """
    words = split_words(text)
    carried: list[int] = []
    position = 0
    while position < len(words):
        fresh = range(position, min(position + MAX_WORDS - len(carried), len(words)))
        window, position = [*carried, *fresh], fresh.stop
        passage = model.encode(text, [words[index] for index in window])
        spans, probability = model.split(passage)
        spans = _with_opening_whole(_with_questions_inside(spans, passage.words), len(carried)) or [
            crf.Span(0, 0, len(window))
        ]
        probability **= 1 / max(len(spans) - 1, 1)  # each request answers for its own boundary
        carried = []
        if position < len(words):
            carried = window[spans.pop().start :][:_OPENING_WORDS]
        for span in spans:
            request = words[window[span.start] : window[span.end - 1] + 1]
            part = Part.of(model, text, request, probability)
            yield part.with_passage(passage) if request == passage.words else part


def halves(model: Model, text: str, part: Part) -> tuple[Part, Part] | None:
    """The part as two requests, if the heads think that at all possible."""
    words = part.passage.words
    if len(words) < 2 or words[-1].end < part.end:
        return None
    cut = model.likeliest_cut(part.passage)
    if cut.probability < _POSSIBLE_CUT or _is_embedded(words, cut.end, cut.start):
        return None
    probability = cut.probability**_CUT_DOUBT
    return Part.of(model, text, words[: cut.end], probability), Part.of(
        model, text, words[cut.start :], probability
    )


def _with_questions_inside(spans: list[crf.Span], words: Sequence[Word]) -> list[crf.Span]:
    joined = spans[:1]
    for span in spans[1:]:
        if _is_embedded(words, joined[-1].end, span.start):
            joined[-1] = joined[-1]._replace(end=span.end)
        else:
            joined.append(span)
    return joined


def _is_embedded(words: Sequence[Word], end: int, start: int) -> bool:
    """In "ask Lee what time it is", the question is for Lee."""
    before = " ".join(word.text for word in words[max(end - 3, 0) : end])
    return end == start and bool(_ASKING.search(before) and _QUESTION_WORD.fullmatch(words[start].text))


def _with_opening_whole(spans: list[crf.Span], carried: int) -> list[crf.Span]:
    """The words carried over were already found to open one request."""
    if not carried:
        return spans
    end = max([carried, *(span.end for span in spans if span.start < carried)])
    return [crf.Span(0, 0, end), *(span for span in spans if span.start >= carried)]
