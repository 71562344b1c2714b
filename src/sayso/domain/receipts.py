"""Receipts: the one account of what was done, and the questions that hold a step up."""

from datetime import datetime
from typing import Any, Literal

from pydantic import Field

from sayso.domain.errors import SaysoError
from sayso.domain.record import Change, Mention
from sayso.domain.values import Value, new_id, utc_now

Status = Literal[
    "done",
    "needs_input",
    "conflict",
    "pending_approval",
    "waiting",
    "drafted",
    "rejected",
    "failed",
    "skipped",
    "unknown",
    "undone",
]
ASKING: tuple[Status, ...] = ("needs_input", "conflict")
UNSETTLED: tuple[Status, ...] = (*ASKING, "pending_approval")


class Option(Value):
    """One answer to a question, with the arguments that choosing it sets."""

    label: str
    args: dict[str, Any]
    action: str | None = Field(default=None, description="Set when it stands for another step altogether")


class Question(Value):
    question: str
    argument: str | None = Field(default=None, description="The argument that an answer in words fills")
    expects: Literal["text", "time", "choice"] = "text"
    options: list[Option] = Field(default_factory=list)
    conflicts: list[dict[str, Any]] = Field(default_factory=list, description="What is in the way")


class NeedsInput(SaysoError):
    """A step cannot run until the user answers. `settled` holds the arguments that are resolved already."""

    code = "needs_input"

    def __init__(self, question: Question, settled: dict[str, Any] | None = None) -> None:
        super().__init__(question.question)
        self.question = question
        self.settled = settled or {}

    @property
    def details(self) -> dict[str, Any]:
        return self.question.model_dump(mode="json")


class Conflict(NeedsInput):
    code = "conflict"


class Receipt(Value):
    id: str = Field(default_factory=new_id)
    action: str
    args: dict[str, Any] = Field(description="As far as they were resolved: times in ISO 8601, records by id")
    status: Status = "waiting"
    result: dict[str, Any] = Field(default_factory=dict)
    summary: str = Field(default="", description="The outcome in words")
    undoable: bool = False
    workflow_id: str = Field(description="Shared by the steps of one request")
    session_id: str | None = None
    created_at: datetime = Field(default_factory=utc_now)
    updated_at: datetime = Field(default_factory=utc_now)
    changes: list[Change] = Field(default_factory=list, exclude=True)
    mentions: list[Mention] = Field(default_factory=list, exclude=True)

    @property
    def question(self) -> Question | None:
        return Question.model_validate(self.result) if self.status in ASKING else None

    def answered(self, args: dict[str, Any], action: str | None = None) -> "Receipt":
        """With more or other arguments; or, given an action, as that step instead."""
        return self.model_copy(
            update={"action": action or self.action, "args": args if action else self.args | args}
        )

    def settled(self, status: Status, summary: str, **fields: Any) -> "Receipt":
        update = {"status": status, "summary": summary, "undoable": False, "updated_at": utc_now()}
        return self.model_copy(update=update | fields)
