"""What of a model's own words may reach the user. A model never reports an outcome."""

import re
from collections.abc import Callable
from dataclasses import dataclass

NOTHING_SAVED = "Nothing was saved or changed."

DEEDS = (
    "added|created|scheduled|rescheduled|booked|saved|stored|noted|recorded|set|put|updated|changed|moved|renamed"
    "|deleted|removed|cleared|cancell?ed|completed|marked|sent|e?mailed|approved|done"
)
CLAIM = re.compile(
    rf"\bI(?:['’]ve| have)?(?: \w+ly| just| now| also| already| gone ahead and| went ahead and)* (?:{DEEDS})\b"
    r"|\bI(?:['’]ll| will) (?:remind|add|schedule|book|save|send|delete|remove|cancel|set|make a note)\b"
    r"|\b(?:task|event|note|reminder|meeting|appointment|e?mail|message|calendar|list|it|that|they)s?"
    rf"(?:['’]s| (?:is|are|has been|have been))?(?: now| all| successfully)* (?:{DEEDS})\b"
    rf"|\byour\b[^.!?\n]{{0,60}}\b(?:is|are|was|were|been)(?: now| all| successfully)* (?:{DEEDS})\b"
    rf"|(?:^|[.!?,]\s)\W*(?:all |successfully )?(?:{DEEDS})(?:[.!:]|$| (?:it|that|task|event|note|to your)\b)"
    r"|✓",
    re.IGNORECASE | re.MULTILINE,
)
SENTENCE_END = re.compile(r"[.!?](?=\s)|[。！？\n]")


@dataclass(frozen=True)
class Stakes:
    """What the on-device planner made of the request, which no model can talk it out of."""

    asks_for_change: bool = False
    may_ask_for_change: bool = True


def vetted(text: str, stakes: Stakes, *, a_read_failed: bool) -> list[str]:
    """What to say when a model ends its turn with words, having proposed no write."""
    claims = bool(CLAIM.search(text))
    asks_back = text.rstrip().endswith(("?", "？"))
    # After a failed read the model has nothing to go on, and "your day is free" would be an invention.
    is_withheld = claims or a_read_failed or (stakes.asks_for_change and not asks_back)
    said = [] if is_withheld or not text.strip() else [text.strip()]
    return [*said, NOTHING_SAVED] if claims or stakes.may_ask_for_change else said


class SentenceGuard:
    """Passes streamed words on a sentence at a time, and stops at the first that claims a deed."""

    def __init__(self, emit: Callable[[str], None]) -> None:
        self._emit = emit
        self._text = ""
        self._passed = 0

    def __call__(self, words: str) -> None:
        self._text = (self._text + words).lstrip()
        end = max((match.end() for match in SENTENCE_END.finditer(self._text, self._passed)), default=0)
        if end and not CLAIM.search(self._text[:end]):
            self._emit(self._text[self._passed : end])
            self._passed = end
