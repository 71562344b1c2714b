"""The tools of other MCP servers, as actions."""

from sayso.actions.registry import Registry
from sayso.settings import Settings


class ExternalTools:
    def __init__(self, settings: Settings, registry: Registry) -> None:
        self._settings = settings
        self._registry = registry

    def start(self) -> None:
        """Connect in the background, as a server does at its start."""

    def standings(self) -> dict[str, str]:
        """For /health: "ready", "starting" or "down" for each server's name. Never waits."""
        return {}

    def close(self) -> None:
        """End the servers that were started."""
