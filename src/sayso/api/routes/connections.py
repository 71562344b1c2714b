"""/connections. No reply holds a secret."""

from typing import Annotated, get_args

from fastapi import Request, Response
from pydantic import BaseModel, Field, StringConstraints

from sayso.accounts import connecting, google_consent
from sayso.accounts.connecting import ConnectionName, Standing
from sayso.accounts.connections import change, look_up
from sayso.api import access
from sayso.api.access import Body, Caller, Sayso
from sayso.api.routes.consent import CALLBACK
from sayso.connectors.google.oauth import Client
from sayso.connectors.site import Login
from sayso.domain.errors import InvalidInput
from sayso.domain.paging import Page
from sayso.domain.sync import Remote
from sayso.domain.values import Line, Name, Value
from sayso.sync import connecting as to_sync

router = access.router("connections", "/connections")

Credential = Annotated[str, StringConstraints(strip_whitespace=True, max_length=2000, pattern=r"^[!-~]+$")]
Url = Annotated[str, StringConstraints(strip_whitespace=True, max_length=2000, pattern=r"^[^\x00-\x20]+$")]
CloudName = Annotated[
    str, StringConstraints(strip_whitespace=True, pattern=r"^[A-Za-z0-9(][\w().:@-]{0,127}$")
]


class SmtpAccount(Value, Body):
    url: Url = Field(description="smtps://USER:PASSWORD@HOST, or smtp+starttls://")
    mail_from: Annotated[str, StringConstraints(max_length=500)] | None = Field(
        default=None, description="The user name, unless given"
    )


class NotionAccount(Value, Body):
    token: Credential
    parent: Url = Field(description="The link or id of the page that new pages go under")


class NotifyUrls(Value, Body):
    urls: list[Url] = Field(min_length=1, max_length=10, description="Apprise URLs")


class NamedSheet(Value, Body):
    name: Line
    link: Url


class GoogleClient(Value, Body):
    client_id: Credential | None = Field(default=None, description="In place of the one in the settings")
    client_secret: Credential | None = None


class CalDavAccount(Value, Body):
    url: Url = Field(description="The server, one calendar, `icloud` or `fastmail`")
    username: Name | None = None
    password: Annotated[str, StringConstraints(max_length=1000)] = Field(default="", repr=False)
    calendars: list[Line] = Field(default=[], max_length=50, description="By name. All, unless given")


class Subscription(Value, Body):
    url: Url = Field(description="https:// or webcal://")
    name: Line | None = None


class GoogleCalendar(Value, Body):
    calendar_id: Annotated[str, StringConstraints(strip_whitespace=True, pattern=r"^\w[!-~]{0,300}$")] = (
        "primary"
    )
    name: Line | None = None


class FirestoreFolder(Value, Body):
    project: CloudName | None = Field(default=None, description="The key's, unless given")
    database: CloudName = "(default)"
    folder: CloudName | None = Field(default=None, description="The id under users/. Your own, unless given")
    key: Annotated[str, StringConstraints(max_length=20_000)] | None = Field(
        default=None, repr=False, description="A service account's JSON. The owner may leave it out"
    )


class ConsentPage(BaseModel):
    url: str = Field(description="For the user's browser. It works once, within ten minutes")
    redirect_uri: str = Field(description="A web client must list this in Google's console")


class Progress(BaseModel):
    status: google_consent.Stage
    problem: str | None


@router.get("/")
async def list_connections(core: Sayso, caller: Caller) -> Page[Standing]:
    return Page(items=[await _standing(core, caller, name) for name in get_args(ConnectionName)])


@router.put("/smtp")
async def connect_smtp(body: SmtpAccount, core: Sayso, caller: Caller) -> Standing:
    """Logs in once, to check. Only the owner may name a server that is not public."""
    await connecting.connect_smtp(core.services, caller.user, body.url, body.mail_from)
    return await _standing(core, caller, "smtp")


@router.put("/notion")
async def connect_notion(body: NotionAccount, core: Sayso, caller: Caller) -> Standing:
    await connecting.connect_notion(core.services, caller.user, body.token, body.parent)
    return await _standing(core, caller, "notion")


@router.put("/notify")
async def connect_notify(body: NotifyUrls, core: Sayso, caller: Caller) -> Standing:
    """Where reminders are pushed to. It replaces the earlier list."""
    await connecting.connect_notify(core.services, caller.user, body.urls)
    return await _standing(core, caller, "notify")


@router.put("/sheet")
async def connect_sheet(body: NamedSheet, core: Sayso, caller: Caller) -> Standing:
    """Give a spreadsheet a name. The others keep theirs."""
    await change(core.services, caller.user, lambda mine: connecting.name_sheet(mine, body.name, body.link))
    return await _standing(core, caller, "sheet")


@router.put("/caldav")
async def connect_caldav(body: CalDavAccount, core: Sayso, caller: Caller) -> Page[Remote]:
    """Finds the account's calendars and task lists, which are synced from now on."""
    login = Login(body.username, body.password) if body.username else None
    return Page(items=await to_sync.caldav(core.services, caller.user, body.url, login, body.calendars))


@router.put("/ics")
async def connect_ics(body: Subscription, core: Sayso, caller: Caller) -> Page[Remote]:
    """Subscribe to a published calendar."""
    return Page(items=[await to_sync.subscription(core.services, caller.user, body.url, body.name)])


@router.put("/google-calendar")
async def connect_google_calendar(body: GoogleCalendar, core: Sayso, caller: Caller) -> Page[Remote]:
    """Sync a calendar of the Google account that is connected."""
    return Page(
        items=[await to_sync.google_calendar(core.services, caller.user, body.calendar_id, body.name)]
    )


@router.put("/firestore")
async def connect_firestore(body: FirestoreFolder, core: Sayso, caller: Caller) -> Page[Remote]:
    """Only the owner may leave out the key, or name another folder than their own."""
    where = body.project, body.database, body.folder
    return Page(items=[await to_sync.firestore(core.services, caller.user, *where, body.key)])


@router.post("/google/consent")
async def connect_google(
    request: Request, response: Response, core: Sayso, caller: Caller, body: GoogleClient | None = None
) -> ConsentPage:
    """Begin connecting Google. GET on this path says how it ends."""
    body = body or GoogleClient()
    client = Client(body.client_id, body.client_secret) if body.client_id and body.client_secret else None
    if not client and (body.client_id or body.client_secret):
        raise InvalidInput("Give both client_id and client_secret, or neither.")
    redirect_uri = f"{str(core.settings.public_url or request.base_url).rstrip('/')}{CALLBACK}"
    url = await change(
        core.services, caller.user, lambda mine: google_consent.begin(mine, redirect_uri, client)
    )
    response.headers["Cache-Control"] = "no-store"
    return ConsentPage(url=url, redirect_uri=redirect_uri)


@router.get("/google/consent")
async def google_progress(core: Sayso, caller: Caller) -> Progress:
    status, problem = await look_up(core.services, caller.user, google_consent.progress)
    return Progress(status=status, problem=problem)


@router.delete("/{name}")
async def disconnect(name: ConnectionName, core: Sayso, caller: Caller, sheet: str | None = None) -> Standing:
    """Forget the credentials. Of the sheets, `sheet` names the only one to forget."""
    if sheet is None:
        await change(core.services, caller.user, lambda mine: connecting.disconnect(mine, name))
    elif name == "sheet":
        await change(core.services, caller.user, lambda mine: connecting.forget_sheet(mine, sheet))
    else:
        raise InvalidInput("Only sheets are forgotten one by one.")
    return await _standing(core, caller, name)


async def _standing(core: Sayso, caller: Caller, name: ConnectionName) -> Standing:
    return await look_up(core.services, caller.user, lambda mine: connecting.standing(mine, name))
