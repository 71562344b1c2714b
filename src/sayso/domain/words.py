"""Compare what people say with what they stored, whatever the case, accents or verb form."""

import re
import unicodedata
from functools import lru_cache

import snowballstemmer

SMALL_WORDS = frozenset(
    """a about again all already also am an and any anything are as at be been by called can could did do does
    each every everything for from had has have how i in is it its just me mine my named now of off on one ones
    or our please re regarding s should so some that the their them there these they this those to up ve was we
    were what when where which who whole will with would you your""".split()
)
# A stemmer cannot see that "paid" is "pay", and people report a finished task in the past tense.
IRREGULAR_PAST = dict(
    pair.split(":")
    for pair in """ate:eat bought:buy brought:bring built:build caught:catch chose:choose drew:draw drove:drive
    dug:dig fed:feed flew:fly found:find gave:give given:give gone:go got:get held:hold hung:hang kept:keep
    left:leave lent:lend made:make met:meet paid:pay ran:run rang:ring saw:see seen:see sent:send sold:sell
    spoke:speak spoken:speak swam:swim swept:sweep taken:take taught:teach threw:throw thrown:throw told:tell
    took:take went:go withdrew:withdraw written:write wrote:write""".split()
)
# The vowel signs of Indic and South-East Asian scripts are part of a word, though not letters to `re`.
VOWEL_SIGNS = "".join(c for c in map(chr, range(0x900, 0x1800)) if unicodedata.category(c).startswith("M"))
WORD = re.compile(rf"(?:[^\W_]|[{VOWEL_SIGNS}])+")
UNSPACED_SCRIPTS = re.compile(r"[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]+")


def folded(text: str) -> str:
    """Lower case, without accents."""
    if text.isascii():
        return text.lower()
    return "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))


def words_of(text: str) -> list[str]:
    return WORD.findall(folded(text))


def content_words(text: str) -> list[str]:
    return [word for word in words_of(text) if word not in SMALL_WORDS]


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    # A stemmer keeps state while it works, so threads cannot share one.
    return str(snowballstemmer.stemmer("english").stemWord(IRREGULAR_PAST.get(word, word)))


def stems(text: str) -> set[str]:
    return {stem(word) for word in content_words(text)}


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
