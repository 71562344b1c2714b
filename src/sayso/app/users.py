"""Delete a user, with all that Sayso keeps of them."""

import shutil
from contextlib import suppress

from sayso.actions.services import Services
from sayso.domain.errors import Forbidden, Unavailable
from sayso.domain.users import User


def remove_user(services: Services, user: User) -> None:
    """Work in hand ends by itself: a write must mark its journal before it calls, and the journal is gone."""
    if user.is_owner:
        raise Forbidden("The owner cannot be deleted.")
    services.store.accounts.remove(user)
    drafts = services.settings.home / "drafts" / user.user_id
    try:
        with suppress(FileNotFoundError):
            shutil.rmtree(drafts)
    except OSError as error:
        raise Unavailable(
            f"“{user.name}” is deleted, but not their drafts: {error.strerror}. Remove {drafts} by hand."
        ) from error
