"""Which named list is meant: by a field, which is taken as it is spelt, or by speech."""

import re

from sayso.domain.words import SMALL_WORDS, words_of
from sayso.references.scope import Scope

PHRASE = re.compile(r"(?P<article>(?:my|our|the) )?(?P<name>.*?)(?P<list> list)?", re.DOTALL)
SYNONYMS = {"grocery": "shopping"}
WORDS_FOR_ANY_LIST = SMALL_WORDS | {"list", "task", "todo", "reminder", "thing", "item"}


def find_list(scope: Scope, name: str) -> str | None:
    """The stored spelling of the list with this name, in whatever case."""
    return next(iter(scope.data.tasks.spellings_of(name)), None)


def read_list_field(scope: Scope, name: str) -> str | None:
    """The list to put a task on. "To Do" and "Books" are names; only "my shopping list" is read as a phrase."""
    if found := find_list(scope, name):
        return found
    if not (phrase := _parse_phrase(name))["list"]:
        return name
    return read_spoken_list(scope, name) if phrase["article"] else _find_similar(scope, name) or name


def read_spoken_list(scope: Scope, words: str) -> str | None:
    """ "Groceries" is the shopping list, and "my to-do list" is no named list unless there is one."""
    name = _parse_phrase(words)["name"]
    if found := find_list(scope, words) or find_list(scope, name) or _find_similar(scope, words):
        return found
    is_any_list = all({word, _singular(word)} & WORDS_FOR_ANY_LIST for word in words_of(name))
    return None if is_any_list and not name.isupper() else name


def _parse_phrase(words: str) -> re.Match[str]:
    phrase = PHRASE.fullmatch(words)
    assert phrase  # every part is optional
    return phrase


def _find_similar(scope: Scope, words: str) -> str | None:
    wanted = _normalize(words)
    return next(
        (name for name in scope.data.tasks.list_names() if wanted and _normalize(name) == wanted), None
    )


def _normalize(name: str) -> list[str]:
    singulars = map(_singular, words_of(_parse_phrase(name.lower())["name"]))
    return [SYNONYMS.get(word, word) for word in singulars]


def _singular(word: str) -> str:
    """A stemmer would go too far, and take "Booking" for "Books"."""
    return f"{word[:-3]}y" if word.endswith("ies") else word.removesuffix("s")
