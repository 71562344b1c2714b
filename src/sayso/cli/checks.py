"""`sayso doctor`: what is ready, and how to fix what is not."""

import asyncio
from collections.abc import Iterator
from contextlib import closing
from dataclasses import asdict, dataclass
from typing import Literal

from sayso.actions.lookups.texts import lacks_search
from sayso.assistant import Core
from sayso.cli.discovery import running_server
from sayso.cli.output import show, show_json
from sayso.domain.errors import SaysoError
from sayso.inference.model_choice import HOW_TO_CONNECT, choose_model
from sayso.settings import Settings

MARKS = {"ready": "✓", "optional": "–", "broken": "✗"}


@dataclass(frozen=True)
class Check:
    name: str
    state: Literal["ready", "optional", "broken"]
    detail: str


def report(*, as_json: bool) -> int:
    """Returns the exit status: 1 if something is broken."""
    checks = list(_checks())
    if as_json:
        show_json({"items": [asdict(check) for check in checks]})
    else:
        show("\n".join(f"{MARKS[check.state]} {check.name}: {check.detail}" for check in checks))
    return int(any(check.state == "broken" for check in checks))


def _checks() -> Iterator[Check]:
    name = "Settings"  # each of these steps rests on the one before
    try:
        settings = Settings.load()
        choose_model(settings)
        name = "Data folder"
        yield Check(name, "ready", str(settings.make_home()))
        name = "Database"
        core = Core(settings)
    except SaysoError as error:
        yield Check(name, "broken", str(error))
        return
    with closing(core):
        yield Check(name, "ready", str(core.store.database.location))
        zone = core.owner().profile.timezone
        yield Check("Time zone", "ready", f"{zone}. To change it: sayso profile timezone=Europe/Paris")
        yield _on_device_model(core)
        yield _language_model(core)
        yield _voice(core)
        missing = lacks_search(core.services)
        yield Check(
            "Web search", "optional" if missing else "ready", missing or str(settings.searxng_url or "Gemini")
        )
    if server := running_server(settings):
        yield Check("Server", "ready", server.url)
    else:
        yield Check("Server", "optional", "not running. `sayso serve` starts it, and makes commands quicker.")


def _on_device_model(core: Core) -> Check:
    try:
        core.encoder.load()
    except SaysoError as error:
        return Check("On-device model", "broken", str(error))
    return Check("On-device model", "ready", core.encoder.name)


def _voice(core: Core) -> Check:
    model, whisper = core.services.model, core.transcriber
    hearing = f"{whisper.name} on this device" + (
        "" if whisper.is_downloaded() else " (downloaded on first use)"
    )
    if model and model.is_gemini and core.settings.sends_audio:
        hearing = f"{model.name}, or else {hearing}"
    speaking = ", or else ".join(voice.name for voice in core.synthesizer.voices)
    speaking = speaking or "the browser only; the `piper` extra adds a voice"
    return Check("Voice", "ready", f"heard by {hearing}. Confirmations are spoken by {speaking}.")


def _language_model(core: Core) -> Check:
    if (model := core.services.model) is None:
        return Check("Language model", "optional", f"none. {HOW_TO_CONNECT}")
    try:
        asyncio.run(model.complete("Answer in one word.", "Ready?"))
    except SaysoError as error:
        return Check("Language model", "broken", f"{model.name}. {error}")
    return Check("Language model", "ready", f"{model.name} answered.")
