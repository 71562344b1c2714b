"""A message as whole words that remember their place, so that slots keep the user's spelling."""

import re
from typing import NamedTuple

_WORD = re.compile(
    r"""
      (?:https?://|www\.|[~.]{0,2}/(?=[^\W\d])|[a-z]:\\) \S* [\w/]  # a link or a path
    | [#$£€]? \w+ (?: (?:[-\u2013.:/@+&\\] | ['\u2019](?!s\b) | ,(?=\d{3}\b)) \w+ )*  # 2-3pm, a@b.io, don't
    | (?<=\w) ['\u2019]s\b
    | \n
    | \S
    """,
    re.VERBOSE | re.IGNORECASE,
)


class Word(NamedTuple):
    text: str
    start: int
    end: int


def split_words(text: str) -> list[Word]:
    """Words, punctuation marks and line breaks. A run of line breaks counts once."""
    words: list[Word] = []
    for match in _WORD.finditer(text):
        if match[0] != "\n" or (words and words[-1].text != "\n"):
            words.append(Word(match[0], *match.span()))
    return words[:-1] if words and words[-1].text == "\n" else words
