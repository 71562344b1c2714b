"""The registry's actions as a model's tools, and a model's calls as steps."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from google.genai import types

from sayso import when
from sayso.actions.action import Action
from sayso.actions.arguments import IsTime, NotForModels
from sayso.domain.errors import InvalidInput
from sayso.domain.plans import Step, referred_to
from sayso.domain.receipts import NeedsInput, Question
from sayso.domain.words import content_words
from sayso.inference.language_model import tokens_in

# The instruction explains these once, where each tool would otherwise repeat them.
EXPLAINED_ONCE = re.compile(r"_id$")


@dataclass(frozen=True)
class Proposal:
    """A call, checked. With a problem it still has a step if the user could supply what is wrong."""

    step: Step | None
    problem: str | None = None


class Toolset:
    def __init__(self, actions: Iterable[Action[Any]], *, terse: bool) -> None:
        """A `terse` one leaves out the arguments' descriptions, so that every tool fits a small window."""
        self.actions = {action.name: action for action in actions}
        declared = [
            {
                "name": name,
                "description": action.description,
                "parameters_json_schema": _schema(action, terse),
            }
            for name, action in self.actions.items()
        ]
        self.tool = types.Tool(function_declarations=[types.FunctionDeclaration(**d) for d in declared])
        self.tokens = tokens_in(json.dumps(declared, separators=(",", ":")))

    def check(self, call: types.FunctionCall, clock: when.Clock) -> Proposal:
        action = self.actions.get(call.name or "")
        if action is None:
            return Proposal(None, f"There is no such tool. There are: {', '.join(self.actions)}.")
        # Models fill what they have no value for with nulls and blanks. To Sayso those would clear a field.
        args = {name: value for name, value in (call.args or {}).items() if value not in (None, "", [])}
        step = Step(action=action.name, args=args)
        references = {name for name, value in args.items() if referred_to({name: value})}
        if faults := action.arguments.faults(args, unchecked=references):
            return Proposal(
                _asking(action, step, faults), "; ".join(f"{n}: {why}" for n, why in faults.items())
            )
        for name in args.keys() - references:
            if action.arguments.mark(name, IsTime) and _is_unreadable(args[name], clock):
                return Proposal(step, f"{name}: give the time in plain English words, or else as ISO 8601")
        return Proposal(step)


def _asking(action: Action[Any], step: Step, faults: dict[str, str]) -> Step:
    """The step without its faulty arguments, asking the user for the first of them."""
    args = {name: value for name, value in step.args.items() if name not in faults}
    try:
        action.arguments.parse(args)
    except NeedsInput as missing:
        return Step(action=step.action, args=args, doubt=missing.question)
    except InvalidInput:
        pass
    name = next((name for name in faults if name in action.arguments.model_fields), None)
    opening = f"I may have missed part of that. Should I {action.name.replace('_', ' ')}"
    doubt = action.arguments.question_for(name) if name else Question.whether(opening, args)
    return Step(action=step.action, args=args, doubt=doubt)


def _is_unreadable(words: str, clock: when.Clock) -> bool:
    """An impossible time is for the user to settle. Only words that the grammar lacks are the model's fault."""
    try:
        when.resolve(words, clock)
    except when.UnclearTime:
        for span in reversed(when.find(words)):
            words = words[: span.start] + words[span.end :]
        return bool(set(content_words(words)) - {"none", "never"})
    return False


def _schema(action: Action[Any], terse: bool) -> dict[str, Any]:
    """Only the keywords that every server understands. The limits are checked here, when a call comes back."""
    full = action.arguments.model_json_schema()
    properties = {}
    for name, field in full["properties"].items():
        if action.arguments.mark(name, NotForModels):
            continue
        properties[name] = _simple(field)
        is_explained = terse or EXPLAINED_ONCE.search(name) or action.arguments.mark(name, IsTime)
        if "description" in field and not is_explained:
            properties[name]["description"] = field["description"]
    required = {"required": full["required"]} if "required" in full else {}
    return {"type": "object", "properties": properties, **required}


def _simple(field: dict[str, Any]) -> dict[str, Any]:
    choices = [choice for choice in field.get("anyOf", [field]) if choice.get("type") != "null"]
    simple: dict[str, Any] = {"type": choices[0].get("type", "string")}
    if values := [value for choice in choices for value in choice.get("enum", ())]:
        simple["enum"] = values
    if simple["type"] == "array":
        simple["items"] = _simple(choices[0].get("items", {}))
    return simple
