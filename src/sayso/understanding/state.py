"""What Sayso did last in a conversation. It is read once for each message."""

from dataclasses import dataclass, field
from datetime import timedelta
from itertools import groupby

from sayso.actions.action import Effect
from sayso.actions.registry import Registry
from sayso.domain.history import Interaction
from sayso.domain.moments import between
from sayso.domain.receipts import UNSETTLED, Receipt
from sayso.references.focus import Focus, Shown
from sayso.references.scope import Scope

QUESTION_LIFETIME = timedelta(minutes=30)
RECENT_RECEIPTS = 100
REVISING = (Effect.CHANGE, Effect.COMPLETE, Effect.DELETE)


@dataclass(frozen=True)
class State:
    last: Interaction | None = None
    receipts: tuple[Receipt, ...] = ()
    """Those of the last reply, as they stand now."""
    has_lapsed: bool = False
    """Whether the last reply is too old to be answered."""
    focus: Focus = field(default_factory=Focus)

    @property
    def unsettled(self) -> tuple[Receipt, ...]:
        return tuple(receipt for receipt in self.receipts if receipt.status in UNSETTLED)

    @property
    def waiting(self) -> tuple[Receipt, ...]:
        """The questions and drafts that this message may answer."""
        return () if self.has_lapsed else self.unsettled

    @property
    def model_asked(self) -> bool:
        """Whether this message may answer a language model's own question."""
        return bool(self.last and self.last.is_models_question and not self.has_lapsed)


def read_state(scope: Scope, registry: Registry) -> State:
    session_id, data = scope.request.session_id, scope.data
    if session_id is None:
        return State()
    focus = read_focus(scope, registry, session_id)
    if (last := data.history.latest(session_id)) is None:
        return State(focus=focus)
    receipts = tuple(filter(None, map(data.receipts.get, last.receipt_ids)))
    return State(last, receipts, between(last.sent_at, scope.clock.now) > QUESTION_LIFETIME, focus)


def read_focus(scope: Scope, registry: Registry, session_id: str) -> Focus:
    shown = []
    recent = scope.data.receipts.mentions_in(session_id, RECENT_RECEIPTS)
    for _, request in groupby(recent, key=lambda receipt: receipt.workflow_id):
        receipts = list(request)[::-1]
        if mentions := tuple(dict.fromkeys(mention for receipt in receipts for mention in receipt.mentions)):
            shown.append(Shown(mentions, all(registry[r.action].effect in REVISING for r in receipts)))
    return Focus(tuple(shown))
