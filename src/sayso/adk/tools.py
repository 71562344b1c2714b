"""The registry's actions as a model's tools, and a model's calls as steps."""

import json
import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from google.genai import types

from sayso import when
from sayso.actions.action import Action
from sayso.actions.arguments import IsTime, NotForModels, Refers
from sayso.adk.mcp_tools import Selection, relevance
from sayso.domain.errors import InvalidInput
from sayso.domain.plans import Step, referred_to
from sayso.domain.receipts import NeedsInput, Question
from sayso.domain.words import content_words
from sayso.inference.language_model import CHARACTERS_PER_TOKEN, LanguageModel

# A server's chat template wraps each tool in JSON of its own, and explains how to call them.
TOKENS_PER_TOOL = 7
PREAMBLE_TOKENS = 160
SHARE_OF_WINDOW = 0.75  # the rest is for the instruction, the conversation and what is read
SHARE_FOR_MCP = 0.6  # of the tools' room, for those of other MCP servers
MOST_MCP_TOOLS = 20
# What a small window keeps, when nothing in the request speaks for other tools.
EVERYDAY = set(
    """create_task update_task complete_task delete_task list_tasks schedule_event update_event delete_event list_events
    daily_plan find_free_time create_note update_note search_records set_reminder send_email calculate current_time
    weather translate research read_file""".split()
)
# Models fill what they have no value for with these. To Sayso they would clear a field, or be its text.
BLANKS: tuple[object, ...] = (None, "", [], {}, "null", "N/A")
STEP_ID = re.compile(r"step\d+")
DANGLING = "refers to no earlier call in this reply. Write the value out"


@dataclass(frozen=True)
class CheckedCall:
    """A call, checked. With a problem it still has a step if the user could supply what is wrong."""

    call: types.FunctionCall
    step: Step | None
    problem: str | None = None


@dataclass(frozen=True)
class Offer:
    """Tools as one model is sent them."""

    declarations: list[types.FunctionDeclaration]
    tokens: int


class Catalog:
    def __init__(self, actions: Iterable[Action[Any]], *, terse: bool) -> None:
        """A `terse` one leaves out the arguments' descriptions, so that every tool fits a small window."""
        self.actions = {action.name: action for action in actions}
        self._terse = terse
        self._declared: list[dict[str, Any]] = [
            {
                "name": name,
                "description": action.description,
                "parameters_json_schema": _schema(action, terse and action.server is None),
            }
            for name, action in self.actions.items()
        ]

    @property
    def servers(self) -> set[str]:
        """Those whose descriptions a model reads with these tools."""
        return {action.server for action in self.actions.values() if action.server}

    def fit(self, selection: Selection, model: LanguageModel) -> "Catalog":
        """With the first of the selected MCP tools, and without those of its own that the window has no room for."""
        room = SHARE_OF_WINDOW * model.request_tokens
        added: list[Action[Any]] = []
        for action in selection.actions[:MOST_MCP_TOOLS]:
            if Catalog([*added, action], terse=False)._size(model) <= SHARE_FOR_MCP * room:
                added.append(action)
        if not added and self.offer(model).tokens <= room:
            return self
        fitted = Catalog([*self.actions.values(), *added], terse=self._terse)
        least_needed = sorted(
            self.actions.values(),
            key=lambda action: (relevance(action, selection.said), action.name in EVERYDAY),
        )
        # An MCP tool is nothing without its description, while Sayso's own names speak for themselves.
        while least_needed and fitted._size(model, described=bool(added)) > room:
            fitted._drop(least_needed.pop(0))
        return fitted

    def offer(self, model: LanguageModel) -> Offer:
        """Where the tools would crowd the window, their names must speak for them."""
        described = self._size(model) <= SHARE_OF_WINDOW * model.request_tokens
        return _make_offer(self._declare(described=described), model)

    def check(self, calls: Sequence[types.FunctionCall], clock: when.Clock) -> list[CheckedCall]:
        ids = [f"step{number}" for number in range(1, len(calls) + 1)]
        return [self._check_call(call, ids[n], ids[:n], clock) for n, call in enumerate(calls)]

    def _declare(self, *, described: bool) -> list[dict[str, Any]]:
        return self._declared if described else [tool | {"description": ""} for tool in self._declared]

    def _size(self, model: LanguageModel, *, described: bool = True) -> int:
        return _tokens(self._declare(described=described), model)

    def _drop(self, action: Action[Any]) -> None:
        del self.actions[action.name]
        self._declared = [tool for tool in self._declared if tool["name"] != action.name]

    def _check_call(
        self, call: types.FunctionCall, step_id: str, earlier: Sequence[str], clock: when.Clock
    ) -> CheckedCall:
        action = self.actions.get(call.name or "")
        if action is None:
            return CheckedCall(call, None, f"There is no such tool. There are: {', '.join(self.actions)}.")
        args = {name: value for name, value in (call.args or {}).items() if value not in BLANKS}
        step = Step(id=step_id, action=action.name, args=args)
        references = {name: ids for name, value in args.items() if (ids := referred_to({name: value}))}
        dangling = [name for name, ids in references.items() if any(map(STEP_ID.fullmatch, ids - {*earlier}))]
        if faults := action.arguments.faults(args, unchecked=references) | dict.fromkeys(dangling, DANGLING):
            return CheckedCall(
                call,
                _ask_user_for(action, step, faults),
                "; ".join(f"{n}: {why}" for n, why in faults.items()),
            )
        for name in args.keys() - references.keys():
            if action.arguments.mark(name, IsTime) and _is_unreadable(args[name], clock):
                return CheckedCall(
                    call, step, f"{name}: give the time in plain English words, or else as ISO 8601"
                )
        return CheckedCall(call, step)


def _make_offer(declared: list[dict[str, Any]], model: LanguageModel) -> Offer:
    return Offer([types.FunctionDeclaration(**each) for each in declared], _tokens(declared, model))


def _tokens(declared: list[dict[str, Any]], model: LanguageModel) -> int:
    written = json.dumps(declared, separators=(",", ":") if model.is_gemini else None)
    wrapping = 0 if model.is_gemini else PREAMBLE_TOKENS + TOKENS_PER_TOOL * len(declared)
    return wrapping + math.ceil(len(written) / CHARACTERS_PER_TOKEN)


def _ask_user_for(action: Action[Any], step: Step, faults: dict[str, str]) -> Step:
    """The step without its faulty arguments, asking the user for the first of them."""
    args = {name: value for name, value in step.args.items() if name not in faults}
    try:
        action.arguments.parse(args)
    except NeedsInput as missing:
        return step.model_copy(update={"args": args, "doubt": missing.question})
    except InvalidInput:
        pass
    name = next((name for name in faults if name in action.arguments.model_fields), None)
    opening = f"I may have missed part of that. Should I {action.name.replace('_', ' ')}"
    doubt = action.arguments.question_for(name) if name else Question.whether(opening, args)
    return step.model_copy(update={"args": args, "doubt": doubt})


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
    # A model fills arguments in the order given, and invents less once it has written those that matter.
    for name in dict.fromkeys([*full.get("required", ()), *full["properties"]]):
        field = full["properties"][name]
        if action.arguments.mark(name, NotForModels):
            continue
        properties[name] = _simplify(field, full.get("$defs", {}))
        # The instruction explains ids and times once, where each tool would otherwise repeat them.
        is_explained = terse or action.arguments.mark(name, Refers) or action.arguments.mark(name, IsTime)
        if "description" in field and not is_explained:
            properties[name]["description"] = field["description"]
    required = {"required": full["required"]} if "required" in full else {}
    return {"type": "object", "properties": properties, **required}


def _simplify(field: dict[str, Any], definitions: dict[str, Any]) -> dict[str, Any]:
    if "$ref" in field:
        field = definitions[field["$ref"].rpartition("/")[2]]
    choices = [choice for choice in field.get("anyOf", [field]) if choice.get("type") != "null"]
    simple: dict[str, Any] = {"type": choices[0].get("type", "string")}
    if values := [value for choice in choices for value in choice.get("enum", ())]:
        simple["enum"] = values
    if simple["type"] == "array":
        simple["items"] = _simplify(choices[0].get("items", {}), definitions)
    if parts := choices[0].get("properties"):
        simple["properties"] = {name: _simplify(part, definitions) for name, part in parts.items()}
    return simple
