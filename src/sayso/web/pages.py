"""The routes of the pages."""

from collections.abc import Callable
from urllib.parse import urlencode

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

from sayso.actions.action import Context
from sayso.api.access import Sayso
from sayso.api.browser import COOKIE, csrf_token, signed_in_user
from sayso.api.errors import STATUSES
from sayso.assistant import Core
from sayso.domain import users
from sayso.domain.errors import InvalidInput, SaysoError
from sayso.web import views
from sayso.web.rendering import render

View = Callable[[Core, Context, views.Query], views.Shown]

PAGES: dict[str, View] = {
    "/": views.home,
    "/approvals": views.approvals,
    "/tasks": views.tasks,
    "/calendar": views.calendar,
    "/notes": views.notes,
    "/activity": views.activity,
    "/trust": views.trust,
    "/settings": views.settings,
}
# These open a dialog or a later page, and so do not carry over to the page's own links.
PASSING = ("edit", "at", "new", "cursor")

router = APIRouter(include_in_schema=False)


def _page(view: View) -> Callable[[Request, Core], Response]:
    def show(request: Request, core: Sayso) -> Response:
        query = dict(request.query_params)

        def link(**changes: object) -> str:
            kept = {name: value for name, value in query.items() if name not in PASSING} | changes
            return f"{request.url.path}?{urlencode({n: v for n, v in kept.items() if v})}".rstrip("?")

        try:
            if (user := signed_in_user(request)) is None:
                return RedirectResponse("/signin", 303)
            if any("\x00" in value or len(value) > 500 for value in query.values()):
                raise InvalidInput("That address is not one of Sayso's.")
            caller = users.Request(user, user.profile.clock())
            with core.store.reading(user.user_id) as data:
                shown = view(core, Context(caller, data, core.services), query)
                pending = data.receipts.count("pending_approval")
        except SaysoError as error:
            return render("problem", STATUSES.get(error.code, 400), problem=str(error))
        frame = {
            "page": view.__name__,
            "query": query,
            "link": link,
            "pending": pending,
            "session": views.SESSION,
        }
        csrf = csrf_token(request.cookies[COOKIE])
        return render(view.__name__, user=user, clock=caller.clock, csrf=csrf, **frame, **shown)

    return show


for path, page_view in PAGES.items():
    router.add_api_route(path, _page(page_view), name=f"{page_view.__name__}_page")
