"""Read a question: what it asks for, and of what."""

import re
from dataclasses import dataclass
from typing import Literal

from sayso.domain.terms import Term, terms_of
from sayso.domain.words import SMALL_WORDS, stem, stems, words_of

Asks = Literal["last", "next", "place", "phone", "email", "address", "birthday", "fact"]

# Tried in this order, on the question's plain words. What a pattern matches is no part of the subject.
PATTERNS: dict[Asks, str] = {
    "birthday": r"\b(birthday|date of birth|born)$|\b(birthday|date of birth) (?=of|for)",
    "phone": r"\b((tele)?phone |mobile |cell )?number($| (?=of|for))|(?<=\w s )(phone|mobile)$",
    "email": r"\be ?mail( address)?($| (?=of|for))",
    "address": r"\baddress($| (?=of|for))",
    "place": r"^where\b",
    "last": r"^(when (did|was|were|have|had)|how long (ago|since|has it been)|(the )?last time|did i|have i)\b",
    "next": r"^(when|what (time|day|date)|how long (until|till))\b",
}
INTERROGATIVE = re.compile(
    r"(whats?|when|where|who|whose|which|why|how|is|are|was|does|do|did|can|has|have) "
)
OPENING = re.compile(r"^(please |(can|could) you )*(tell me|remind me|do you know) ")
# "When did I last go to the dentist" is about the dentist.
FILLERS = stems(
    """last next time ago since due ever recently again go get see visit put keep leave take happen start finish
    done much many long why whats whose her his him he she hers t m ll d appointment"""
)


@dataclass(frozen=True)
class Question:
    asks: Asks | None
    """None for words that are only searched for."""
    text: str
    subject: str
    """The words that say what it is about. Empty for "what is her number"."""
    expects_answer: bool
    """False for "Kim's email" and "send email": with no answer, these are only words to search for."""

    @classmethod
    def read(cls, text: str, asks: Asks | None = None) -> "Question":
        words = OPENING.sub("", " ".join(words_of(text)))
        found = next((name for name, pattern in PATTERNS.items() if re.search(pattern, words)), None)
        rest = re.sub(PATTERNS[found], " ", words) if found else words
        subject = [word for word in rest.split() if word not in SMALL_WORDS and stem(word) not in FILLERS]
        is_asked = bool(asks or INTERROGATIVE.match(words) or text.endswith("?"))
        return cls(asks or found or ("fact" if is_asked else None), text, " ".join(subject), is_asked)

    @property
    def terms(self) -> list[Term]:
        return terms_of(self.subject)

    def is_about(self, words: str) -> bool:
        """Whether a passage with these words has all of the subject."""
        return bool(self.subject) and all(term.is_in(words) for term in self.terms)
