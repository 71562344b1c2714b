"""Score a turn by its receipts. ADK's own criteria want the very same arguments, or a judge model.

Of an expected turn, `tool_responses` are the receipts that must come, and each line of `final_response` is something
that the reply must say. `tool_uses` is one right way to get there. It is not compared, but an action in it may
be left waiting for a yes.
"""

import sys
from collections.abc import Iterator
from statistics import mean

from google.adk.evaluation.eval_case import Invocation, get_all_tool_calls, get_all_tool_responses
from google.adk.evaluation.evaluator import EvalStatus, EvaluationResult, PerInvocationResult
from google.genai import types

from sayso.actions.registry import Registry
from sayso.domain.receipts import ASKING, UNSETTLED

ACTIONS = Registry.built_in()
MODEL_FAILED = "so the on-device planner handled this"


def score_receipts(metric, actual_turns, expected_turns, scenario=None) -> EvaluationResult:
    results = [score_turn(*turns) for turns in zip(actual_turns, expected_turns, strict=True)]
    score = mean(result.score for result in results)
    return EvaluationResult(
        overall_score=score,
        overall_eval_status=as_status(score >= metric.criterion.threshold),
        per_invocation_results=results,
    )


def score_turn(actual: Invocation, expected: Invocation) -> PerInvocationResult:
    if faults := list(find_faults(actual, expected)):
        # ADK prints either totals alone, or every turn of every case.
        said = f"FAILED {expected.invocation_id}: {text_of(actual.user_content)}"
        reply = " ".join(text_of(actual.final_response).split())
        print("\n  ".join([said, *faults, f"reply: {reply}"]), file=sys.stderr)
    return PerInvocationResult(
        actual_invocation=actual,
        expected_invocation=expected,
        score=float(not faults),
        eval_status=as_status(not faults),
    )


def find_faults(actual: Invocation, expected: Invocation) -> Iterator[str]:
    reply = text_of(actual.final_response)
    if MODEL_FAILED in reply:  # the receipts may well be right, but they are not the model's work
        yield "the model failed"
    responses = [response.response for response in get_all_tool_responses(actual.intermediate_data)]
    receipts = [response for response in responses if "workflow_id" in response]
    for wanted in get_all_tool_responses(expected.intermediate_data):
        if found := next((receipt for receipt in receipts if matches(receipt, wanted)), None):
            receipts.remove(found)
        else:
            yield f"missing: {wanted.name} {wanted.response}"
    reasonable = {call.name for call in get_all_tool_calls(expected.intermediate_data)}
    for receipt in receipts:
        harmless = UNSETTLED if receipt["action"] in reasonable else ASKING
        if ACTIONS[receipt["action"]].writes and receipt["status"] not in harmless:
            yield f"unwanted: {receipt['action']} {receipt['args']} ({receipt['status']})"
    for words in text_of(expected.final_response).splitlines():
        if not contains(reply, words):
            yield f"the reply lacks: {words}"


def matches(receipt: dict, wanted: types.FunctionResponse) -> bool:
    return (
        receipt["action"] in wanted.name.split("|")
        and receipt["status"] == wanted.response["status"]
        and contains(receipt, wanted.response)
    )


def contains(actual: object, wanted: object) -> bool:
    """Keys that are not wanted are ignored. Text may stand anywhere, in any case, and `|` parts alternatives."""
    if isinstance(wanted, dict):
        return isinstance(actual, dict) and all(contains(actual.get(key), wanted[key]) for key in wanted)
    if isinstance(wanted, str):
        return actual is not None and any(
            each in str(actual).casefold() for each in wanted.casefold().split("|")
        )
    return actual == wanted


def text_of(content: types.Content | None) -> str:
    return "".join(part.text or "" for part in (content and content.parts) or ())


def as_status(has_passed: bool) -> EvalStatus:
    return EvalStatus.PASSED if has_passed else EvalStatus.FAILED
