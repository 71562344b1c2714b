"""Answer a message or a voice note, or show what a message would do."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from sayso.actions.action import Context
from sayso.actions.registry import Registry
from sayso.actions.services import Services
from sayso.app.preview import Preview, preview
from sayso.domain.history import Reply
from sayso.domain.users import Request
from sayso.domain.voice import VoiceReply
from sayso.planner.planner import OnDevicePlanner

if TYPE_CHECKING:
    from sayso.app.team import Team


class Conversation:
    def __init__(
        self, services: Services, registry: Registry, planner: OnDevicePlanner, get_team: Callable[[], "Team"]
    ) -> None:
        self._services = services
        self._registry = registry
        self._planner = planner
        self._get_team = get_team

    async def answer(
        self, request: Request, on_text: Callable[[str], None] | None = None, *, background: bool = False
    ) -> Reply:
        return await self._get_team().answer(request, on_text, background=background)

    async def hear(self, request: Request, audio: bytes, *, speak: bool = False) -> VoiceReply:
        return await self._get_team().hear(request, audio, speak=speak)

    def preview(self, request: Request) -> Preview:
        with self._services.store.reading(request.user_id) as data:
            ctx = Context(request, data, self._services)
            return preview(ctx, self._registry, self._planner.understand(ctx).plan)
