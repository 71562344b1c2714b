"""Whether a message is in English, the one language that the on-device planner has learnt."""

import re
from functools import cache

from sayso.actions import phrasings
from sayso.domain.words import folded

# Common in requests in the languages that share English's letters, and not used in English names or dishes.
FOREIGN_WORDS = frozenset(
    """una unos que por para mi mis es manana hoy hola gracias lunes viernes une je ne pas pour avec demain
    moi mes mon bonjour merci salut quel quelle aujourd lundi vendredi und ich ein eine einen mich mir mein
    meine ist nicht mit fur morgen heute uhr bitte wie hallo danke che sono domani oggi alle ciao grazie
    buongiorno uma nao amanha hoje meu minha obrigado het een ik voor mij mijn uur och att jag nie jest sie
    jutro bir bana yarin saya untuk""".split()
)
# Words of English and of other languages too, which are a sign of neither.
SHARED_WORDS = frozenset(
    """a am an as also come die do due fine hat i in is me no of ok okay on per so to um was we will de del der di
    du el la le van con com al au todo""".split()
)
# Quotations, addresses, file names and anything with a digit say nothing of the words around them.
NOT_LANGUAGE = re.compile(r"\"[^\"]*\"|“[^“”]*”|(?<!\S)\S*(?:\d|\w[./@]\w)\S*")
WORD = re.compile(r"[^\W\d_]{2,}")
LAST_LATIN_LETTER = "\u024f"


def looks_english(message: str) -> bool:
    """In doubt it does not, as that costs only a model call."""
    first, *others = WORD.findall(NOT_LANGUAGE.sub(" ", message)) or [""]
    if not first:
        return True
    # A request opens with its verb, which counts double. After that a capital marks a name, of any language.
    words = [first, *(word for word in others if not word[0].isupper())]
    signs = [_sign_of_english(folded(word)) for word in words]
    return max(signs[0], 0) + sum(signs) > 0 or not any(signs)


def _sign_of_english(word: str) -> float:
    if word in SHARED_WORDS:
        return 0
    if word in FOREIGN_WORDS or max(word, default="") > LAST_LATIN_LETTER:
        return -2
    return 1 if word in _learnt_words() else -0.5


@cache
def _learnt_words() -> frozenset[str]:
    """The words of the phrasings that the planner learnt from, less the names. Apostrophes are often left out."""
    text = " ".join(path.read_text(encoding="utf-8") for path in phrasings.files())
    text += text.replace("'", "")
    return frozenset(folded(word) for word in set(WORD.findall(text)) if word.islower())
