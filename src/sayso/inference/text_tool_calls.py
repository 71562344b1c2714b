"""Tool calls that a model wrote into its text, as happens when a server does not know the model's format."""

import json
import re
from collections.abc import Collection
from typing import Any

MARKER = r"</?(?:tool_calls?|function_calls?|tool_response)>|\[TOOL_CALLS\]|<\|python_tag\|>"
FENCE = r"```\w*"
# Words may come before a marked call. Without a marker, only a reply that is nothing else is a call.
WRAPPING = re.compile(rf"(?:{MARKER}|{FENCE}|[\s,;])*")


def has_call(text: str, tools: Collection[str]) -> bool:
    """Whether the text holds a call in any notation, readable or not."""
    name = f"(?:{'|'.join(map(re.escape, tools))})"
    return bool(
        re.search(rf"""{MARKER}|<function=|["']name["']:\s*["']{name}["']|\b{name}(?:\(|\s*\{{)""", text)
    )


def calls_in(text: str) -> list[tuple[str, dict[str, Any]]]:
    """The name and arguments of each call that is written as JSON. None of them, unless all can be read."""
    marker = re.search(MARKER, text)
    rest, found = text[marker.start() if marker else 0 :], []
    try:
        while rest := WRAPPING.sub("", rest, count=1):
            value, end = json.JSONDecoder().raw_decode(rest)
            found += value if isinstance(value, list) else [value]
            rest = rest[end:]
        return [_as_call(value) for value in found]
    except ValueError:
        return []


def _as_call(value: object) -> tuple[str, dict[str, Any]]:
    match value:
        case {"name": str(name), "arguments": dict(args)} | {"name": str(name), "parameters": dict(args)}:
            return name, args
    raise ValueError("not a call")
