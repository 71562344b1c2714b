"""What a transaction did to steps, for the log and the metrics. Told only once it is committed."""

import structlog

from sayso.domain.receipts import Receipt
from sayso.domain.workflows import Workflow
from sayso.telemetry import metrics
from sayso.telemetry.context import correlated, mark

log = structlog.get_logger(__name__)


class StepLog:
    def __init__(self) -> None:
        self._entries: list[tuple[str, Receipt, dict[str, str]]] = []
        self._correlation_ids: dict[str, str] = {}

    def add(self, stage: str, receipt: Receipt, **facts: str) -> None:
        self._entries.append((stage, receipt, facts))

    def belongs_to(self, workflow: Workflow) -> None:
        """A step keeps the id of the request that proposed it, whichever later one moves it on."""
        self._correlation_ids[workflow.workflow_id] = workflow.correlation_id

    def flush(self) -> None:
        for stage, receipt, facts in self._entries:
            with correlated(self._correlation_ids.get(receipt.workflow_id)):
                log.info(stage, action=receipt.action, receipt=receipt.id, **facts)
            mark(stage, action=receipt.action, **facts)
            if stage == "execution":
                metrics.STEPS.labels(receipt.action, receipt.status).inc()
