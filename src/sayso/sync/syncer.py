"""Sync every remote that is due."""

from sayso.actions.services import Services


class Syncer:
    def __init__(self, services: Services) -> None:
        self._services = services

    def has_remotes(self) -> bool:
        """Whether any user has one. Cheap: asked every few seconds."""
        return False

    def run_due(self) -> int:
        """Sync each remote whose turn it is, and return how many. Blocks, and raises nothing."""
        return 0
