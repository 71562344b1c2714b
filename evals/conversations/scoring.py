"""Hold each conversation, and judge it by what was stored and said."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import yaml

from sayso.domain.receipts import UNSETTLED

PEOPLE = yaml.safe_load(Path(__file__).with_name("conversations.yaml").read_text(encoding="utf-8"))
VERDICTS = ("right", "asked", "missed", "wrong")


@dataclass(frozen=True)
class Result:
    verdict: str
    transcript: list[str]
    changes: list[str]

    def __str__(self):
        return "\n".join([self.verdict.upper(), *self.transcript, *self.changes]).replace("\n", "\n  ")


def score_conversations(owner):
    for person in PEOPLE.values():
        before = None
        for conversation in person["conversations"]:
            account = owner.add_user(person["records"])
            before = before or Counter(account.describe_records())
            transcript = []
            for message in conversation["say"]:
                reply = account.say(message)
                transcript += [f"> {message}", reply["response"]]
            after = Counter(account.describe_records())
            changes = [*(f"- {line}" for line in before - after), *(f"+ {line}" for line in after - before)]
            yield Result(judge(conversation, changes, reply), transcript, changes)


def judge(conversation, changes, reply):
    """Any outcome but the expected one is `wrong` if it stored something, or else `asked` or `missed`."""
    expected = conversation.get("stored", [])
    is_asking = any(receipt["status"] in UNSETTLED for receipt in reply["tool_calls"])
    is_stored = all(any(_matches(pattern, line) for line in changes) for pattern in expected)
    if not all(any(_matches(pattern, line) for pattern in expected) for line in changes):
        return "wrong"
    if changes and not (is_stored or is_asking):  # such as a deletion in place of a move
        return "wrong"
    is_said = all(piece.lower() in reply["response"].lower() for piece in conversation.get("reply", []))
    if (
        is_stored
        and is_said
        and conversation.get("asks") in (("must", "may") if is_asking else (None, "may"))
    ):
        return "right"
    return "asked" if is_asking else "missed"


def summarise(results):
    counts = Counter(result.verdict for result in results)
    shares = (f"{counts[verdict]} {verdict} ({counts[verdict] / len(results):.0%})" for verdict in VERDICTS)
    return f"{len(results)} conversations: {', '.join(shares)}"


def _matches(pattern, line):
    opening, *pieces = pattern.lower().split(" | ")
    return line.startswith(opening) and all(piece in line.lower() for piece in pieces)
