"""The routes that an agent's token opens. Any other is closed to it, so a new route is too."""

_RECORD = {"GET", "PATCH", "DELETE"}

OPEN_TO_AGENTS = {
    "/query": {"POST"},
    "/query/stream": {"POST"},
    "/plan": {"POST"},
    "/voice": {"POST"},
    "/history": {"GET"},
    "/classes": {"GET"},
    "/actions/{name}": {"POST"},
    "/tasks/": {"GET", "POST"},
    "/tasks/{task_id}": _RECORD,
    "/events/": {"GET", "POST"},
    "/events/{event_id}": _RECORD,
    "/notes/": {"GET", "POST"},
    "/notes/search": {"POST"},
    "/notes/{note_id}": _RECORD,
    "/search": {"POST"},
    "/receipts/": {"GET"},
    "/receipts/{receipt_id}": {"GET"},
    "/receipts/{receipt_id}/answer": {"POST"},
    "/receipts/{receipt_id}/reject": {"POST"},
    "/receipts/{receipt_id}/undo": {"POST"},
    "/workflows/": {"GET"},
    "/workflows/trigger": {"POST"},
    "/workflows/{workflow_id}": {"GET"},
    "/workflows/{workflow_id}/cancel": {"POST"},
    "/notifications/": {"GET"},
    "/trust_ladder": {"GET"},
    "/me": {"GET"},
}
