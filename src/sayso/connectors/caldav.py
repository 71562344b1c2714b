"""One CalDAV calendar (RFC 4791), and what has changed in it (RFC 6578). A resource is known by its last name."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from urllib.parse import quote, unquote_to_bytes

import httpx2

from sayso.connectors import dav
from sayso.connectors.dav import CALDAV, DAV, Entry
from sayso.connectors.http import ServiceError, ServiceFault
from sayso.connectors.rest import GONE
from sayso.connectors.site import Site

ETAG = f"{DAV}getetag"
DATA = f"{CALDAV}calendar-data"
CTAG = "{http://calendarserver.org/ns/}getctag"
TRUNCATED = 507
NOT_IMPLEMENTED = 501
MOST_PAGES = 1000
# Tells the cursor of a server without sync tokens, which says only whether anything has changed.
BY_CTAG = "ctag "


@dataclass(frozen=True)
class Resource:
    etag: str
    text: bytes


@dataclass
class Listing:
    cursor: str | None
    is_whole: bool
    etags: dict[str, str] = field(default_factory=dict)
    deleted: set[str] = field(default_factory=set)


class Calendar:
    def __init__(self, site: Site, url: httpx2.URL) -> None:
        self._site = site
        self._url = url

    async def listing(self, cursor: str | None) -> Listing:
        """What has changed since the cursor, or everything if the server cannot say."""
        if cursor and cursor.startswith(BY_CTAG):
            return await self._list_by_ctag(cursor)
        for token in dict.fromkeys([cursor or "", ""]):
            try:
                return await self._list_by_sync_token(token)
            except ServiceError as error:  # the token has expired, or the server has no such report
                if isinstance(error, ServiceFault) and error.status != NOT_IMPLEMENTED:
                    raise
        return await self._list_by_ctag(None)

    async def fetch(self, names: Sequence[str]) -> dict[str, Resource | None]:
        """None only for those that the server says do not exist."""
        hrefs = (self._url_of(name).raw_path.decode() for name in names)
        request = dav.query(f"{CALDAV}calendar-multiget", (ETAG, DATA), hrefs=hrefs)
        try:
            entries = (await dav.ask(self._site, "REPORT", self._url, request, depth=1)).entries
        except ServiceFault:
            raise
        except ServiceError:  # one control character in one event is enough to spoil the XML
            entries = []
        found = {_name(e): Resource(e.text(ETAG), e.text(DATA).encode()) for e in entries if e.text(DATA)}
        gone = {_name(entry) for entry in entries if entry.status in GONE}
        return {name: None if name in gone else found.get(name) or await self._get(name) for name in names}

    async def put(self, name: str, text: bytes, etag: str | None) -> str:
        """With no `etag`, only if there is no such resource. Returns the new one, if the server gives it."""
        condition = {"If-None-Match": "*"} if etag is None else _if_match_header(etag)
        headers = {"Content-Type": "text/calendar; charset=utf-8", "Schedule-Reply": "F", **condition}
        return str((await self._request("PUT", name, text, headers)).headers.get("ETag", ""))

    async def delete(self, name: str, etag: str) -> None:
        await self._request("DELETE", name, None, {"Schedule-Reply": "F", **_if_match_header(etag)}, GONE)

    async def mails_guests(self) -> bool:
        """Whether the server itself sends invitations, changes and replies (RFC 6638)."""
        response = await self._site.request("OPTIONS", self._url)
        return not response.is_success or "calendar-auto-schedule" in response.headers.get("DAV", "").lower()

    async def _list_by_sync_token(self, token: str) -> Listing:
        listing = Listing(token, is_whole=not token)
        for _ in range(MOST_PAGES):
            since = (f"{DAV}sync-token", listing.cursor or ""), (f"{DAV}sync-level", "1")
            request = dav.query(f"{DAV}sync-collection", [ETAG], *since)
            page = await dav.ask(self._site, "REPORT", self._url, request, depth=0)
            if page.sync_token is None:
                break
            listing.cursor = page.sync_token
            self._add(listing, page.entries)
            if all(entry.status != TRUNCATED for entry in page.entries):
                return listing
        raise dav.NotUnderstood(f"{self._url.host} does not finish its list of changes.")

    async def _list_by_ctag(self, cursor: str | None) -> Listing:
        own = await dav.properties_of(self._site, self._url, CTAG)
        listing = Listing(BY_CTAG + "".join(entry.text(CTAG) for entry in own), is_whole=False)
        if listing.cursor != cursor or cursor == BY_CTAG:
            listing.is_whole = True
            self._add(listing, await dav.properties_of(self._site, self._url, ETAG, depth=1))
        return listing

    def _add(self, listing: Listing, entries: list[Entry]) -> None:
        for entry in entries:
            name = _name(entry)
            if name in ("", ".", "..") or entry.url.path == self._url.path.rstrip("/"):  # a collection
                continue
            if entry.status in GONE:
                listing.etags.pop(name, None)
                listing.deleted.add(name)
            else:
                listing.etags[name] = entry.text(ETAG)
                listing.deleted.discard(name)

    async def _get(self, name: str) -> Resource | None:
        response = await self._request("GET", name, None, {}, GONE)
        return Resource(response.headers.get("ETag", ""), response.content) if response.is_success else None

    async def _request(
        self, method: str, name: str, body: bytes | None, headers: dict[str, str], fine: Sequence[int] = ()
    ) -> httpx2.Response:
        response = await self._site.request(method, self._url_of(name), body, headers)
        if response.is_success or response.status_code in fine:
            return response
        raise dav.refusal(self._site, response)

    def _url_of(self, name: str) -> httpx2.URL:
        return self._url.copy_with(raw_path=self._url.raw_path + name.encode())


def _name(entry: Entry) -> str:
    """In one spelling, as servers escape the same name in different ways."""
    return quote(unquote_to_bytes(entry.url.raw_path.partition(b"?")[0].rpartition(b"/")[2]), safe="@")


def _if_match_header(etag: str) -> dict[str, str]:
    """Apache's compression adds to an ETag what its own If-Match does not know."""
    return {"If-Match": etag.replace('-gzip"', '"') if etag.isascii() and etag else "*"}
