"""A user's remotes: how each stands, and the choices that the user makes about them."""

import hashlib
from itertools import count
from typing import Literal

from sayso.accounts.connections import Accounts, Connection
from sayso.actions.action import Context
from sayso.domain.errors import InvalidInput, NotFound, WrongState
from sayso.domain.notes import clipped
from sayso.domain.record import Kind
from sayso.domain.sync import Link, Remote, RemoteKind, Status
from sayso.domain.values import short
from sayso.store import UserData
from sayso.sync import conflicts

MAX_REMOTES = 50
NAME_LENGTH = 60
MOST_REFUSALS = 20


def status(data: UserData, remote: Remote) -> Status:
    links = data.links(remote)
    records, missing = links.counts()
    return Status(**dict(remote), records=records, missing=missing, not_sent=links.refusals(MOST_REFUSALS))


def named(data: UserData, name: str) -> Remote:
    """By its name or its id."""
    remotes = data.remotes.all()
    for remote in remotes:
        if name.casefold() in (remote.name.casefold(), remote.remote_id, short(remote.remote_id)):
            return remote
    have = f"There is: {', '.join(remote.name for remote in remotes)}." if remotes else "None is connected."
    raise NotFound(f"No remote is called “{name}”. {have}")


def add(
    accounts: Accounts,
    kind: RemoteKind,
    access: Connection,
    *,
    address: str,
    name: str,
    place: str,
    holds: list[Kind],
    read_only: bool = False,
) -> Remote:
    """An `address` that is connected already gets the new credentials, and keeps its links and its name."""
    data = accounts.data
    remote_id = hashlib.sha256(f"{accounts.user.user_id} {kind} {address}".encode()).hexdigest()[:32]
    others = [other for other in data.remotes.all() if other.remote_id != remote_id]
    if len(others) >= MAX_REMOTES:
        raise InvalidInput(f"At most {MAX_REMOTES} calendars can be connected.")
    remote = data.remotes.get(remote_id) or Remote(
        remote_id=remote_id, kind=kind, name=_make_unique_name(name, others), place=place, holds=holds
    )
    taken = {
        taken for other in others if other.is_calendar and remote.is_calendar for taken in other.takes_new
    }
    takes_new = [] if read_only else [held for held in holds if held not in taken]
    remote = remote.but(holds=holds, read_only=read_only, takes_new=takes_new, tried_at=None, retry_at=None)
    data.remotes.put(remote)
    accounts.put(access, remote.secret_name)
    return remote


def use(data: UserData, name: str) -> Remote:
    """From now on, what is made in Sayso goes to this calendar."""
    chosen = named(data, name)
    if chosen.read_only:
        raise WrongState(f"{chosen.name} is read-only.")
    if not chosen.is_calendar:
        raise WrongState(f"{chosen.name} gets everything already.")
    for other in data.remotes.all():
        if other.is_calendar:
            data.remotes.put(
                other.but(takes_new=[kind for kind in other.takes_new if kind not in chosen.holds])
            )
    chosen = chosen.but(takes_new=chosen.holds)
    data.remotes.put(chosen)
    return chosen


def settle_missing(ctx: Context, name: str, decision: Literal["keep", "delete"]) -> Remote:
    """What is kept is sent again, if the remote can be written to."""
    remote = named(ctx.data, name)
    links = ctx.data.links(remote)
    missing = links.missing()
    if not missing:
        raise WrongState(f"Nothing is missing from {remote.name}.")
    ctx.data.remotes.put(remote.but(cursor=None))  # so that any which are there after all are found
    for link in missing:
        links.remove(link.record_id)
        record = ctx.data.records(link.kind).get(link.record_id)
        if record is None or (remote.is_calendar and links.in_another_calendar(record.id, two_way=False)):
            continue
        if decision == "delete":
            conflicts.delete(ctx, record)
        elif not remote.read_only:
            links.put(Link(link.record_id, link.kind, link.key, body=link.body))
    return remote


def _make_unique_name(name: str, others: list[Remote]) -> str:
    name = (
        clipped("".join(letter if letter.isprintable() else " " for letter in name), NAME_LENGTH)
        or "Calendar"
    )
    taken = {other.name.casefold() for other in others}
    names = (name if number == 1 else f"{name} {number}" for number in count(1))
    return next(candidate for candidate in names if candidate.casefold() not in taken)
