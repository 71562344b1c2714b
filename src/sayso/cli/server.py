"""Run the API: in the foreground for `sayso serve`, or beside a command when no server is running."""

import os
import signal
import socket
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

import structlog
import uvicorn
from fastapi import FastAPI

from sayso import mcp
from sayso.api.app import create_app
from sayso.api.browser import sign_in_link
from sayso.assistant import Core
from sayso.cli import browser
from sayso.cli.discovery import Address, announced
from sayso.domain.errors import Unavailable
from sayso.runner.engine import CLOSING_SECONDS
from sayso.settings import Settings
from sayso.telemetry import logs
from sayso.telemetry.context import exporting_traces

LOOPBACK = "127.0.0.1"
SHUTDOWN_SECONDS = 10
LAST_SECONDS = CLOSING_SECONDS + 5

log = structlog.get_logger(__name__)


def serve(settings: Settings, host: str, port: int, *, open_browser: bool, with_link: bool) -> None:
    from sayso import web  # which a command that runs the API for itself does not need

    logs.configure(settings)
    # uvicorn stops on SIGTERM and then raises it again, which by default would cut off the work in hand.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with (
        exporting_traces(str(settings.otlp_url) if settings.otlp_url else None),
        _listening(host, port) as listener,
        closing(Core(settings)) as core,
    ):
        app = create_app(core)
        web.mount(app)
        mcp.mount(app)
        threading.Thread(target=_load_models, args=(core,), daemon=True).start()
        core.team  # noqa: B018  # built now, so that the first message does not wait for it
        core.external.start()
        core.engine.keep_time()
        address = _address(listener, app)
        if with_link:
            _invite(core, address, open_browser=open_browser)
        log.info("serving", url=address.url, database=core.store.database.location)
        if not (core.store.database.is_sqlite or settings.secret_key):
            log.warning(
                "without SAYSO_SECRET_KEY, other nodes cannot open the credentials that this one stores"
            )
        with announced(settings, address), suppress(KeyboardInterrupt):
            _server(app).run([listener])
        _end_within(LAST_SECONDS)


@contextmanager
def own_server(settings: Settings) -> Iterator[Address]:
    """The same app on a loopback port of its own, for as long as a command needs it."""
    logs.configure(settings, quiet=True)
    with _listening(LOOPBACK, 0) as listener, closing(Core(settings)) as core:
        app = create_app(core)
        mcp.mount(app)
        core.engine.resume()
        server = _server(app)
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            yield _address(listener, app)
        finally:
            server.should_exit = True
            thread.join(SHUTDOWN_SECONDS)


def _end_within(seconds: float) -> None:
    """Python waits for DBOS's threads, and they wait for ever for a database that is away."""

    def end() -> None:
        log.warning("stopping with work in hand, which goes on at the next start or on another node")
        os._exit(1)

    timer = threading.Timer(seconds, end)
    timer.daemon = True
    timer.start()


def _invite(core: Core, address: Address, *, open_browser: bool) -> None:
    link = sign_in_link(core, core.owner(), address.url)
    print(f"Sayso is at {address.url}, and its API's docs are at /docs.", flush=True)
    print(f"Sign in, once and within 15 minutes (`sayso open` makes a new link):\n  {link}", flush=True)
    if open_browser:
        browser.open_page(link)


def _load_models(core: Core) -> None:
    try:
        core.encoder.load()
    except Unavailable as error:
        log.warning(f"{error} Until then messages cannot be understood; the REST routes work.")


def _server(app: FastAPI) -> uvicorn.Server:
    config = uvicorn.Config(
        app, log_config=None, access_log=False, ws="none", timeout_graceful_shutdown=SHUTDOWN_SECONDS
    )
    server = uvicorn.Server(config)
    app.state.is_stopping = lambda: server.should_exit
    return server


def _listening(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=1024)
    except OSError as error:
        reason = (error.strerror or str(error)).partition(" (")[0]
        raise Unavailable(
            f"Cannot listen on {host}:{port}: {reason}. Try another --port or --host."
        ) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _address(listener: socket.socket, app: FastAPI) -> Address:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": LOOPBACK, "::": "::1"}.get(host, host)  # noqa: S104
    return Address(
        f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}", app.state.local_token
    )
