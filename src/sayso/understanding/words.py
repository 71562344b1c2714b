"""A message as the local model takes it: words, each with its hints. Training uses the same code."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sayso import when

HINTS = ("weak time", "strong time", "stored", "capital", "line break")

_WORD = re.compile(
    r"""
      (?:https?://|www\.)\S*[\w/=]                 # a web address
    | [\w+-][\w.+-]{0,63}@[\w-]+(?:\.[\w-]+)+      # a mail address
    | \d+(?:[:.]\d+)+[^\W_]*                       # 6:20pm
    | [^\W_]+(?:['’](?!s\b)[^\W_]+)*               # "don't" is one word, and "Sam's" is two
    | (?<=\w)['’]s\b
    | \n\s*
    | \S
    """,
    re.VERBOSE | re.IGNORECASE,
)
# These stand in so many stored titles that a match says nothing.
_FUNCTION_WORDS = frozenset(
    "the and for with from about that this into out off you your our are was not all".split()
)


class Word(NamedTuple):
    text: str
    start: int
    end: int

    @property
    def is_line_break(self) -> bool:
        return self.text == "\n"

    @property
    def is_content(self) -> bool:
        return len(self.text) > 2 and self.text[0].isalpha() and self.text.lower() not in _FUNCTION_WORDS


def split_words(message: str) -> list[Word]:
    """Words, punctuation marks and inner line breaks. Several breaks in a row count as one."""
    matches = _WORD.finditer(message, len(message) - len(message.lstrip()), len(message.rstrip()))
    return [Word(match[0].strip() or "\n", *match.span()) for match in matches]


def find_hints(message: str, words: Sequence[Word], stored: Sequence[bool]) -> NDArray[np.float32]:
    """A row for each word, with a column for each of `HINTS`."""
    strength = bytearray(len(message))
    for span in when.find(message):
        strength[span.start : span.end] = [2 if span.strong else 1] * (span.end - span.start)
    rows = [
        (
            strength[word.start] == 1,
            strength[word.start] == 2,
            is_stored and word.is_content,
            word.text[0].isupper(),
            word.is_line_break,
        )
        for word, is_stored in zip(words, stored, strict=True)
    ]
    return np.array(rows, dtype=np.float32).reshape(len(words), len(HINTS))
