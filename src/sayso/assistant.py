"""Builds the whole of Sayso, and is its Python API."""

import asyncio
import os
import threading
from dataclasses import replace
from datetime import datetime
from functools import cached_property
from types import TracebackType
from typing import TYPE_CHECKING, Any, Self

from pydantic import Field, ValidationError

from sayso.actions.action import Context
from sayso.actions.mcp_servers.pool import ExternalTools
from sayso.actions.registry import Registry
from sayso.actions.services import Services
from sayso.app.preview import Preview, preview
from sayso.domain.errors import InvalidInput
from sayso.domain.history import Reply
from sayso.domain.receipts import Receipt
from sayso.domain.users import Request, User
from sayso.domain.values import Message, Name, Value, ZoneName, new_id
from sayso.inference.encoder import Encoder
from sayso.inference.language_model import LanguageModel
from sayso.inference.model_choice import choose_model
from sayso.inference.synthesis import Synthesizer
from sayso.inference.transcriber import Transcriber
from sayso.machine import machine_profile
from sayso.planner.planner import OnDevicePlanner
from sayso.planner.reader import Reader
from sayso.references.note_index import NoteIndex
from sayso.runner import Runner
from sayso.runner.engine import Engine
from sayso.settings import Settings
from sayso.store import Store
from sayso.sync.syncer import Syncer
from sayso.telemetry import logs

if TYPE_CHECKING:
    from google.adk.agents import BaseAgent

    from sayso.app.team import Team


class Circumstances(Value):
    session_id: Name | None = Field(default=None, description="Continues that conversation")
    timezone: ZoneName | None = Field(default=None, description="In place of the profile's")
    sent_at: datetime | None = Field(default=None, description="This request's “now”")

    def request_of(self, user: User) -> Request:
        clock = user.profile.clock(self.sent_at, self.timezone)
        return Request(user, clock, session_id=self.session_id)


class Query(Circumstances):
    message: Message

    def request_of(self, user: User) -> Request:
        return replace(super().request_of(user), message=self.message, session_id=self.session_id or new_id())


class Core:
    """The parts, wired together. The doors use this; programs use `Assistant`, which stays the same."""

    def __init__(self, settings: Settings) -> None:
        logs.defer_to_the_program()
        settings.make_home()
        self.settings = settings
        choice = choose_model(settings)
        model = LanguageModel(choice, settings.model_timeout, settings.model_window) if choice else None
        self.store = Store(settings.database)
        self.encoder = Encoder()
        self.transcriber = Transcriber(settings.speech_model, any_language=model is not None)
        self.synthesizer = Synthesizer(settings, choice)
        self.registry = Registry.built_in()
        self.external = ExternalTools(settings, self.registry)
        self.planner = OnDevicePlanner(Reader(self.encoder), self.registry)
        self.services = Services(
            settings, self.store, NoteIndex(self.store, self.encoder), model, self.planner.plan_alone
        )
        self.syncer = Syncer(self.services)
        self.engine = Engine(self.services, self.registry, self.syncer)
        self.runner = Runner(self.services, self.registry, self.engine)
        self.owner()

    @cached_property
    def team(self) -> "Team":
        from sayso.app.team import Team

        def request_for(message: str, session_id: str) -> Request:
            return _query(message=message, session_id=session_id).request_of(self.owner())

        return Team(
            self.services,
            self.registry,
            self.planner,
            self.runner,
            self.transcriber,
            self.synthesizer,
            request_for,
        )

    def owner(self) -> User:
        return self.store.accounts.ensure_owner(machine_profile)

    def plan(self, request: Request) -> Preview:
        with self.store.reading(request.user_id) as data:
            ctx = Context(request, data, self.services)
            return preview(ctx, self.registry, self.planner.understand(ctx).plan)

    def close(self) -> None:
        self.syncer.stop()
        self.engine.close()
        self.external.close()
        self.store.close()


class Assistant:
    """Sayso inside your own program, acting for the owner.

    >>> async with Assistant() as sayso:
    ...     reply = await sayso.ask("remind me to call the vet tomorrow at 5pm")
    """

    def __init__(self, settings: Settings | None = None) -> None:
        self._core = Core(settings or Settings.load())
        _unclosed[self._core] = os.getpid()
        self._core.engine.resume()

    @property
    def root_agent(self) -> "BaseAgent":
        return self._core.team.root_agent

    async def ask(
        self,
        message: str,
        *,
        session_id: str | None = None,
        timezone: str | None = None,
        sent_at: datetime | None = None,
    ) -> Reply:
        """Say something. Pass a reply's `session_id` back to answer its question."""
        query = _query(message=message, session_id=session_id, timezone=timezone, sent_at=sent_at)
        return await self._core.team.answer(query.request_of(await asyncio.to_thread(self._core.owner)))

    async def call(self, action: str, /, **args: Any) -> Receipt:
        """Run one action by name. Raises `SaysoError` where a message would get a question or a failure."""
        owner = await asyncio.to_thread(self._core.owner)
        await self._core.external.load(owner, action)
        return await self._core.runner.call(Request(owner, owner.profile.clock()), action, args)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        _unclosed.pop(self._core, None)
        await asyncio.to_thread(self._core.close)


def _close_the_unclosed() -> None:
    while _unclosed:
        core, process = _unclosed.popitem()
        if process == os.getpid():  # a forked child must leave its parent's connections alone
            core.close()


_unclosed: dict[Core, int] = {}
# `atexit` is too late: by then no thread pool takes work, and a send under way could not be recorded.
# These hooks run last to first, and the pools' own is in place since the imports above.
threading._register_atexit(_close_the_unclosed)  # type: ignore[attr-defined]


def _query(**fields: Any) -> Query:
    try:
        return Query(**fields)
    except ValidationError as error:
        raise InvalidInput.from_validation(error) from None
