"""Open the web app."""

import os
import sys
import threading
import webbrowser

from sayso.cli.discovery import running_server
from sayso.domain.errors import Unavailable
from sayso.settings import Settings


def _has_browser() -> bool:
    """Only for a person at a desktop: elsewhere `webbrowser` would start a text browser in this terminal."""
    has_desktop = sys.platform != "linux" or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    return bool(os.environ.get("BROWSER") or (has_desktop and sys.stdout.isatty()))


def open_page(url: str) -> None:
    if _has_browser():
        # In a thread, as some browsers return only when they are closed.
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()


def sign_in() -> None:
    from sayso.cli.client import connect

    if running_server(Settings.load()) is None:
        raise Unavailable("No server is running. `sayso serve` starts one, and signs you in.")
    with connect() as client:
        link = client.call("POST", "/tokens/link")["url"]
    print(link)
    if _has_browser():
        webbrowser.open(link)
