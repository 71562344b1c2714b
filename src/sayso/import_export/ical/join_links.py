"""The link by which to join an event, which each program keeps in a property of its own."""

import re
from contextlib import suppress

from pydantic import TypeAdapter, ValidationError

from sayso.domain.values import WebAddress
from sayso.import_export.ical.components import Component, Property

STANDARD = "CONFERENCE"  # RFC 7986
VENDORS = ("X-GOOGLE-CONFERENCE", "X-MICROSOFT-SKYPETEAMSMEETINGURL", "X-MICROSOFT-ONLINEMEETINGEXTERNALLINK")
# A URL may be any page about the event, so it counts only where it leads to a meeting service.
MEETING_SERVICE = re.compile(
    r"https?://([\w-]+\.)*(zoom\.us|meet\.google\.com|teams\.(microsoft|live)\.com|webex\.com|meet\.jit\.si"
    r"|whereby\.com|facetime\.apple\.com)/",
    re.IGNORECASE,
)
WEB_ADDRESS: TypeAdapter[str] = TypeAdapter(WebAddress)


def read(component: Component) -> dict[str, str]:
    """Its `join_url`, if it has one."""
    candidates = (found for name in (STANDARD, *VENDORS, "URL") for found in component.all(name))
    link = next(filter(None, map(_link_in, candidates)), None)
    return {"join_url": link} if link else {}


def properties(link: str | None) -> list[Property]:
    """Few calendar apps show the standard property, and all show a URL."""
    return [Property.of(STANDARD, link, {"VALUE": "URI"}), Property.of("URL", link)] if link else []


def revise(component: Component, link: str | None) -> None:
    """Numbers to dial, and a URL that is not the link, stay."""
    if (old := read(component).get("join_url")) == link:
        return
    stale = [p for p in component.properties if _link_in(p) or (p.name == "URL" and p.text == old)]
    component.properties = [found for found in component.properties if found not in stale]
    component.properties += [p for p in properties(link) if p.name == STANDARD or not component.first(p.name)]


def _link_in(found: Property) -> str | None:
    if found.name in (STANDARD, *VENDORS) or (found.name == "URL" and MEETING_SERVICE.match(found.value)):
        with suppress(ValidationError):
            return WEB_ADDRESS.validate_python(found.text)
    return None
