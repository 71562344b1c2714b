"""Which named list is meant."""

from typing import Annotated

from pydantic import Field

from sayso.actions.action import Context
from sayso.domain.values import Name
from sayso.domain.words import stems

ListName = Annotated[Name | None, Field(description="A named list, such as 'shopping'")]
SAME_LIST = {"groceri": "shop"}
WORDS_FOR_ANY_LIST = {"list", "task", "todo", "remind", "thing", "item"}


def list_called(ctx: Context, name: str) -> str | None:
    """The list that a name means: "Groceries" is the "grocery" list, and "my to-do list" is no named list."""

    def essence(words: str) -> set[str]:
        return {SAME_LIST.get(word, word) for word in stems(words) - WORDS_FOR_ANY_LIST}

    if not essence(name):
        return None
    known = (existing for existing in ctx.data.tasks.list_names() if essence(existing) == essence(name))
    return next(known, name.lower().removesuffix(" list"))
