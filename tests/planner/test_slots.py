import re

import pytest

from sayso.planner import slots
from sayso.planner.heads import Intent

TASK = Intent("task", ["title", "due", "another", "likewise"], {"due": "time"}, repeats="title", twins=None)


def arguments(marked):
    return slots.arguments(TASK, re.findall(r"\{(\w+):(.*?)\}", marked))


@pytest.mark.parametrize(
    ("marked", "times"),
    [
        ("{due:today} {title:A} and {another:B}", ["today", "today"]),
        ("{title:A} and {another:B} {due:today}", ["today", "today"]),
        ("{title:A} {due:at 3} and {another:B}", ["at 3", None]),
        ("{title:A} {due:at 3} and {another:B} {due:at 4}", ["at 3", "at 4"]),
        ("{due:at 3} {title:A} and {due:at 4} {another:B}", ["at 3", "at 4"]),
        ("{due:today} {title:A} {due:at 3} and {another:B} {due:at 4}", ["today at 3", "today at 4"]),
    ],
)
def test_each_item_gets_its_own_time(marked, times):
    assert [(args["title"], args.get("due")) for args in arguments(marked)] == list(
        zip("AB", times, strict=True)
    )


@pytest.mark.parametrize("verb", ["call", "pick up", "team lunch with", "send the report to"])
def test_an_item_can_borrow_the_verb(verb):
    assert arguments(f"{{title:{verb} Ana}} and {{likewise:Ben}}") == [
        {"title": f"{verb} Ana"},
        {"title": f"{verb} Ben"},
    ]


@pytest.mark.parametrize(
    ("said", "title"),
    [
        ("call um the vet", "call the vet"),
        ("call, uh, the vet.", "call the vet"),
        ("ring the ER about Uma", "ring the ER about Uma"),
        ("“buy an umbrella”", "buy an umbrella"),
    ],
)
def test_a_title_comes_out_clean(said, title):
    assert arguments(f"{{title:{said}}}") == [{"title": title}]
