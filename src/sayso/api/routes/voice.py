"""/voice"""

from typing import Annotated

from fastapi import Form, UploadFile
from pydantic import Field, model_validator

from sayso.api import access
from sayso.api.access import Body, Caller, Sayso
from sayso.assistant import Circumstances
from sayso.domain.errors import Forbidden
from sayso.domain.voice import FORMATS, MAX_BYTES, MAX_MINUTES, VoiceReply

router = access.router("conversation")


class Recorded(Circumstances, Body):
    audio: UploadFile = Field(description=f"{FORMATS}; up to {MAX_MINUTES} minutes and {MAX_BYTES >> 20} MB")
    speak: bool = Field(default=False, description="Asks for `speech`")

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, fields: dict[str, object]) -> dict[str, object]:
        """A form has no null, and sends an empty text instead."""
        return {name: value for name, value in fields.items() if value != ""}


@router.post("/voice")
async def voice(
    form: Annotated[Recorded, Form(media_type="multipart/form-data")], core: Sayso, caller: Caller
) -> VoiceReply:
    """Say something aloud. As `/query`, except that it never approves a hard action."""
    if form.user_id not in (None, caller.user_id):
        raise Forbidden("user_id names another user than the token's. Leave it out.")
    request = form.request_of(caller.user).made_by(caller)
    return await core.team.hear(request, await form.audio.read(), speak=form.speak)
