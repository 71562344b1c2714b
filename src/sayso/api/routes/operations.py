"""/health, /metrics, and /cron/deferred for a host that sleeps."""

from typing import Annotated

from fastapi import APIRouter, Header, Response
from prometheus_client import CONTENT_TYPE_LATEST

from sayso import __version__
from sayso.api.access import PREFIX, Sayso
from sayso.api.errors import ErrorReply
from sayso.app.operations import Health

router = APIRouter(tags=["server"])


class HealthReply(Health):
    version: str


@router.get("/health", responses={503: {"model": HealthReply}})
def health(app: Sayso, response: Response) -> HealthReply:
    """Needs no token. 200 once requests can be served, which only a lost database prevents."""
    report = app.operations.check_health()
    if report.status == "down":
        response.status_code = 503
    return HealthReply(**dict(report), version=__version__)


@router.get("/metrics", response_class=Response, responses={401: {"model": ErrorReply}})
def read_metrics(app: Sayso, authorization: Annotated[str, Header()] = "") -> Response:
    """This node's metrics, for Prometheus. Takes SAYSO_METRICS_TOKEN or the owner's token, as a bearer."""
    token = authorization.partition(" ")[2].strip()
    return Response(app.operations.collect_metrics(token), media_type=CONTENT_TYPE_LATEST)


@router.post(f"{PREFIX}/cron/deferred")
def run_deferred(app: Sayso, x_cron_secret: Annotated[str, Header()] = "") -> dict[str, int]:
    """Runs what is due, for every user, and waits for it. Takes SAYSO_CRON_SECRET in place of a token."""
    return app.operations.run_due(x_cron_secret)
