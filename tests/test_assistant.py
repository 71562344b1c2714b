import asyncio
import subprocess
import sys
import time
from pathlib import Path

import pytest
from google.adk.runners import InMemoryRunner

import sayso as package
from sayso import Assistant, SaysoError, Settings
from tests.conftest import running
from tests.support.mail import Mailbox

IMPATIENT = """
import asyncio, pathlib
from sayso import Assistant

async def main():
    assistant = Assistant()
    draft = await assistant.call("send_email", to="lee@example.com", subject="Hello", body="Hi")
    approval = asyncio.create_task(assistant.ask(f"approve {draft.id[:8]}"))
    while not (pathlib.Path("sending").exists() or approval.done()):
        await asyncio.sleep(0.02)

asyncio.run(main())
"""


def test_a_program_that_ends_during_a_send_and_never_closes_loses_nothing(sayso, tmp_path):
    def slowly(point):
        (tmp_path / "sending").touch()
        time.sleep(0.5)

    with Mailbox(hook=slowly) as mailbox:
        command, env = [sys.executable, "-c", IMPATIENT], sayso.env | mailbox.variables
        ended = subprocess.run(command, env=env, cwd=tmp_path, capture_output=True, text=True, timeout=120)
    assert (ended.returncode, ended.stderr, mailbox.subjects) == (0, "", ["Hello"])
    with running(sayso.home) as me:
        assert me.only("receipts")["status"] == "done"
        assert "lee@example.com" in me.only("notifications")["text"]


def test_a_program_can_ask_and_call(tmp_path):
    async def program():
        async with Assistant(Settings(home=tmp_path)) as assistant:
            question = await assistant.ask("schedule a piano lesson")
            await assistant.ask("tomorrow at 4pm", session_id=question.session_id)
            with pytest.raises(SaysoError, match="piano lesson"):
                await assistant.call("schedule_event", title="clash", start_time="tomorrow at 4pm")
            with pytest.raises(SaysoError, match="message"):
                await assistant.ask("")
            return await assistant.call("list_events")

    assert [event["title"] for event in asyncio.run(program()).result["items"]] == ["piano lesson"]


def test_the_root_agent_runs_under_any_adk_runner(tmp_path):
    async def program():
        async with Assistant(Settings(home=tmp_path)) as assistant:
            runner = InMemoryRunner(assistant.root_agent)
            return await runner.run_debug(["schedule a piano lesson", "tomorrow at 4pm"], quiet=True)

    events = asyncio.run(program())
    (result,) = events[-2].get_function_responses()
    assert (result.name, result.response["status"]) == ("schedule_event", "done")
    assert "Scheduled event “piano lesson”" in events[-1].content.parts[0].text


def test_adk_run_talks_to_it(sayso):
    command = [sys.executable, "-m", "google.adk.cli", "run", "--session_service_uri", "memory://"]
    typed = "remind me to feed the cat\nexit\n"
    folder = str(Path(package.__file__).parent)
    subprocess.run([*command, folder], input=typed, env=sayso.env, text=True, capture_output=True, check=True)
    assert "feed the cat" in sayso("tasks")
