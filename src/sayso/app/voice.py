"""The stages of a voice note: hearing it before the router, and confirming it aloud after the runner."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from google.adk.agents.invocation_context import InvocationContext

from sayso.actions.registry import Registry
from sayso.adk.specialists import Specialist
from sayso.adk.transcription import listen
from sayso.app.stage import Events, Stage
from sayso.app.turn import Turn, turn_of
from sayso.domain.plans import Plan, Step
from sayso.domain.values import MAX_MESSAGE
from sayso.inference.model_errors import ModelError
from sayso.inference.recordings import Samples, decode
from sayso.inference.synthesis import Synthesizer
from sayso.inference.transcriber import Transcriber
from sayso.inference.voice_activity import passages
from sayso.replies.speech import HEARD_NOTHING, confirmation
from sayso.store import Store

MOST_NAMES = 30
KEPT_AS_NOTE = "That was too much to take as requests, so I kept it as a note and did nothing else."


class VoiceAgent(Stage):
    """Makes a note's transcript the request's message. A typed message passes by."""

    store: Store
    transcriber: Transcriber
    listener: Specialist | None
    """Set where audio may go to its model."""

    async def _run_async_impl(self, ctx: InvocationContext) -> Events:
        turn = turn_of(ctx)
        if (note := turn.note) is None:
            return
        speech = await asyncio.to_thread(lambda: passages(decode(note.audio)))
        transcript = await self._transcript(turn, speech) if speech else ""
        turn.request = replace(turn.request, message=transcript, by_voice=True)
        if not transcript:
            turn.plan, turn.planned_by = Plan(remarks=[HEARD_NOTHING]), self.name
        elif len(transcript) > MAX_MESSAGE:
            turn.plan, turn.planned_by = kept_as_note(transcript), self.name
        if turn.fault and turn.planned_by:  # otherwise the router says so
            turn.plan.remarks.append(
                f"(The model {turn.fault.reason}, so the note was heard on this device.)"
            )
        yield self.report(ctx, transcript=transcript)

    async def _transcript(self, turn: Turn, speech: Sequence[Samples]) -> str:
        names = await asyncio.to_thread(self._names, turn.request.user_id)
        if self.listener:
            try:
                heard = await listen(self.listener, turn, np.concatenate(speech), names)
            except ModelError as fault:
                turn.fault = fault
            else:
                turn.first_answer = heard.answer
                return heard.transcript
        return await self.transcriber.transcribe(speech, names)

    def _names(self, user_id: str) -> list[str]:
        with self.store.reading(user_id) as data:
            latest_first = sorted(data.contacts.all(), key=lambda contact: contact.created_at, reverse=True)
        return list(dict.fromkeys(contact.name for contact in latest_first))[:MOST_NAMES]


class SpeakerAgent(Stage):
    registry: Registry
    synthesizer: Synthesizer

    async def _run_async_impl(self, ctx: InvocationContext) -> Events:
        turn = turn_of(ctx)
        if (note := turn.note) is None:
            return
        was_heard = bool(turn.request.message)
        note.spoken = confirmation(turn.shown, self.registry) if was_heard else HEARD_NOTHING
        if note.speak and was_heard:  # silence is worth no model's call
            note.speech = await self.synthesizer.wav(note.spoken)
        yield self.report(ctx, spoken=note.spoken)


def kept_as_note(transcript: str) -> Plan:
    """What is typed can be sent again in parts. What was said cannot, so it must not be refused."""
    step = Step(action="create_note", args={"title": "Voice note", "content": transcript})
    return Plan(steps=[step], remarks=[KEPT_AS_NOTE])
