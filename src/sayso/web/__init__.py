"""The web app. Its routes only show things: every change goes from the page to the API."""

import mimetypes
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Response
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles

from sayso.web import pages, signin

STATIC = Path(__file__).parent / "static"


def mount(api: FastAPI) -> None:
    mimetypes.add_type("text/javascript", ".js")  # Windows may have it as plain text, which no browser runs
    api.include_router(signin.router)
    api.include_router(pages.router)
    api.mount("/static", RevalidatedFiles(directory=STATIC))

    # A service worker can serve only what lies below its own address.
    @api.get("/worker.js", include_in_schema=False)
    def serve_worker() -> FileResponse:
        return FileResponse(STATIC / "js" / "worker.js", headers={"Cache-Control": "no-cache"})


class RevalidatedFiles(StaticFiles):
    """With no build step the files keep their names, so a browser must ask whether they have changed."""

    def file_response(self, *args: Any, **kwargs: Any) -> Response:
        response = super().file_response(*args, **kwargs)
        response.headers["Cache-Control"] = "no-cache"
        return response
