"""The reply, rendered from receipts. No model words an outcome."""

from collections.abc import Sequence

from sayso.actions.registry import Registry
from sayso.domain.receipts import Question, Receipt, Status
from sayso.domain.values import short
from sayso.planner.dialogue import LETTERS

MARKS: dict[Status, str] = {
    "done": "✓",
    "needs_input": "?",
    "conflict": "!",
    "pending_approval": "?",
    "waiting": "…",
    "drafted": "✎",
    "rejected": "–",
    "failed": "✗",
    "skipped": "–",
    "unknown": "!",
    "undone": "↩",
}


def render(receipts: Sequence[Receipt], remarks: Sequence[str], registry: Registry) -> str:
    return "\n".join([*(_rendered(receipt, registry) for receipt in receipts), *remarks])


def _rendered(receipt: Receipt, registry: Registry) -> str:
    if receipt.status == "done" and not registry[receipt.action].writes:
        return receipt.summary
    lines = [f"{MARKS[receipt.status]} {receipt.summary}"]
    if receipt.question:
        lines += _options(receipt.question)
    if receipt.status == "pending_approval":
        lines.append(f"  Nothing happens until you say “yes”. Say “no” to drop it. [{short(receipt.id)}]")
    return "\n".join(lines)


def _options(question: Question) -> list[str]:
    # Where a time is wanted, "2" must mean two o'clock.
    keys = LETTERS if question.expects == "time" else range(1, len(question.options) + 1)
    return [f"  {key}) {option.label}" for key, option in zip(keys, question.options, strict=False)]
