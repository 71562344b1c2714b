"""The FastAPI application."""

import secrets
from typing import Any

from fastapi import FastAPI
from fastapi.middleware.cors import CORSMiddleware
from fastapi_offline import FastAPIOffline

from sayso import __version__
from sayso.api import idempotency, observing
from sayso.api.errors import handle_errors
from sayso.api.limits import BodyLimit
from sayso.api.rates import RateLimit
from sayso.api.routes import (
    actions,
    connections,
    consent,
    contacts,
    conversation,
    events,
    import_export,
    notes,
    notifications,
    operations,
    receipts,
    sync,
    tasks,
    tokens,
    trust,
    users,
    voice,
    workflows,
)
from sayso.assistant import Core

ROUTES = (
    conversation,
    voice,
    tasks,
    events,
    notes,
    receipts,
    workflows,
    trust,
    notifications,
    actions,
    connections,
    consent,
    contacts,
    import_export,
    sync,
    tokens,
    users,
    operations,
)


def create_app(core: Core) -> FastAPI:
    app = FastAPIOffline(
        title="Sayso",
        version=__version__,
        summary="Say it once, and it is in your tasks, calendar and notes.",
        redoc_url=None,
        swagger_ui_parameters={"validatorUrl": None},
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.core = core
    app.state.rate_limit = RateLimit(core.settings.rate_limit)
    # Lets the command line on this machine act as the owner. It lives only as long as this process.
    app.state.local_token = secrets.token_urlsafe(32)
    app.state.is_stopping = lambda: False  # the server's to replace: open streams would hold up its shutdown
    app.add_middleware(BodyLimit)
    if origins := [origin.rstrip("/") for origin in core.settings.cors_origins]:
        # With tokens only: no origin may act with the web app's cookie.
        app.add_middleware(
            CORSMiddleware,
            allow_origins=origins,
            allow_methods=["*"],
            allow_headers=["*"],
            expose_headers=["Retry-After", observing.HEADER],
        )
    app.add_middleware(observing.Observed)
    handle_errors(app)
    for module in ROUTES:
        app.include_router(module.router)
    app.include_router(notifications.cron)
    app.include_router(import_export.feed)
    _document_idempotency(app)
    return app


def _document_idempotency(app: FastAPI) -> None:
    generate = app.openapi

    def openapi() -> dict[str, Any]:
        schema = generate()
        for path in schema["paths"].values():
            if (
                "post" in path
                and "security" in path["post"]
                and idempotency.DOCUMENTED not in path["post"].setdefault("parameters", [])
            ):
                path["post"]["parameters"].append(idempotency.DOCUMENTED)
        return schema

    app.openapi = openapi  # type: ignore[method-assign]
