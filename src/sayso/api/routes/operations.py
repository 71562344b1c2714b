"""/health and /metrics"""

import secrets
from typing import Annotated, Literal

from fastapi import APIRouter, Header, Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from pydantic import BaseModel, Field

from sayso import __version__
from sayso.api.access import Sayso
from sayso.api.errors import ErrorReply
from sayso.domain.errors import Unauthorized, Unavailable
from sayso.domain.values import utc_now
from sayso.telemetry import metrics

router = APIRouter(tags=["server"])


class Health(BaseModel):
    status: Literal["ok", "degraded", "down"]
    version: str
    database: Literal["ready", "down"]
    runner: Literal["ready", "idle", "stalled"]
    model: Literal["none", "ready", "failing"] = Field(description="By its last call; none is made for this")
    mcp: dict[str, str] = Field(description="Each of the owner's MCP servers")


@router.get("/health", responses={503: {"model": Health}})
def health(core: Sayso, response: Response) -> Health:
    """Needs no token. 200 once requests can be served, which only a lost database prevents."""
    model, servers, runner = core.services.model, core.external.standings(), core.engine.standing
    is_degraded = runner == "stalled" or bool(model and model.is_failing) or "down" in servers.values()
    report = Health(
        status="degraded" if is_degraded else "ok",
        version=__version__,
        database="ready",
        runner=runner,
        model="none" if model is None else "failing" if model.is_failing else "ready",
        mcp=servers,
    )
    try:
        core.owner()
    except Unavailable:
        response.status_code = 503
        return report.model_copy(update={"status": "down", "database": "down"})
    return report


@router.get("/metrics", response_class=Response, responses={401: {"model": ErrorReply}})
def read_metrics(core: Sayso, authorization: Annotated[str, Header()] = "") -> Response:
    """This node's metrics, for Prometheus. Takes SAYSO_METRICS_TOKEN or the owner's token, as a bearer."""
    given, secret = authorization.partition(" ")[2].strip(), core.settings.metrics_token
    if not (secret and secrets.compare_digest(given.encode(), secret.get_secret_value().encode())):
        user = core.store.accounts.holder_of(given)
        if not (user and user.is_owner):
            raise Unauthorized(
                "Send SAYSO_METRICS_TOKEN or the owner's token as “Authorization: Bearer TOKEN”."
            )
    try:
        now, backlog = utc_now(), core.store.backlog
        metrics.OVERDUE.labels("alarm").set(len(backlog.alarms(now)))
        metrics.OVERDUE.labels("job").set(len(backlog.jobs(now, with_watches=True)))
    except Unavailable:  # the other figures are wanted most when the database is away
        metrics.OVERDUE.clear()
    return Response(generate_latest(metrics.REGISTRY), media_type=CONTENT_TYPE_LATEST)
