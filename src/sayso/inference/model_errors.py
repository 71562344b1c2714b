"""What the SDKs' errors mean: whether to try again, and what to tell the user."""

import json
import re
from typing import Any

from sayso.domain.errors import Unavailable
from sayso.domain.notes import clipped

UNSTATED_DELAY = 1.0


class ModelError(Unavailable):
    """`reason` continues "the model …"."""

    def __init__(self, reason: str, retry_after: float | None = None) -> None:
        super().__init__(f"The model {reason}.")
        self.reason = reason
        self.retry_after = retry_after


def model_error_from(error: Exception) -> ModelError:
    status = getattr(error, "status_code", None) or getattr(error, "code", None)
    if not isinstance(status, int):
        is_garbled = isinstance(error, ValueError | TypeError | AttributeError | LookupError)
        if type(error).__module__.startswith("google.auth"):
            return ModelError("could not be signed in to (run `gcloud auth application-default login`)")
        return ModelError("sent a reply that could not be read" if is_garbled else "could not be reached")
    body = json.dumps(getattr(error, "details", None) or getattr(error, "body", None), default=str)
    if status == 429 and re.search(r"PerDay|insufficient_quota", body):
        return ModelError("is out of quota for today")
    if status == 429:
        return ModelError("is rate-limited", _delay_asked(error, body))
    if status in (401, 403) or "API_KEY_INVALID" in body:
        return ModelError("refused the key")
    if status == 404:
        return ModelError("was not found under that name (check SAYSO_MODEL)")
    if status >= 500:
        return ModelError(f"is having trouble (HTTP {status})")
    message = re.search(r'"message": "((?:[^"\\]|\\.)*)"', body)
    return ModelError(f"refused the request ({clipped(message[1], 160) if message else f'HTTP {status}'})")


def _delay_asked(error: Exception, body: str) -> float:
    if delay := re.search(r'"retryDelay": "(\d+(?:\.\d+)?)s"', body):
        return float(delay[1])
    headers: Any = getattr(getattr(error, "response", None), "headers", {})
    seconds = str(headers.get("retry-after", ""))
    return float(seconds) if re.fullmatch(r"\d+(?:\.\d+)?", seconds) else UNSTATED_DELAY
