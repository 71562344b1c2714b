"""What every write to another service shares: it ends as done, as a draft, or as honestly unknown."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from sayso.actions.action import Delivery, Outcome
from sayso.actions.services import Services
from sayso.domain.delivery import Journal, NotConnected, OutcomeUnknown, PassingFault
from sayso.domain.errors import SaysoError
from sayso.domain.users import User


@dataclass(frozen=True)
class Draft:
    """What the user can use by hand, where no account is connected."""

    extension: str
    content: str
    link: str | None = None


def or_draft(user: User, deliver: Delivery, draft: Callable[[], Draft]) -> Delivery:
    async def attempt(services: Services, journal: Journal) -> Outcome:
        try:
            return await deliver(services, journal)
        except (PassingFault, OutcomeUnknown):
            raise
        except SaysoError as error:
            if journal.in_doubt:  # "failed" and "drafted" would both say that nothing left
                raise OutcomeUnknown(f"It may have gone out, and that cannot be checked. {error}") from error
            if not isinstance(error, NotConnected):
                raise
            folder = services.settings.home / "drafts" / user.user_id
            raise NotConnected(
                str(error), await asyncio.to_thread(_kept, draft(), folder, journal.key)
            ) from None

    return attempt


def _kept(draft: Draft, folder: Path, key: str) -> dict[str, str]:
    """The content comes along too, for a user who cannot reach the server's files."""
    kept = {draft.extension: draft.content} | ({"link": draft.link} if draft.link else {})
    path = folder / f"{key}.{draft.extension}"
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.write_bytes(draft.content.encode())
    except OSError:
        return kept
    return {"file": str(path)} | kept
