"""What ADK's own tools see of Sayso, and that nobody else pays for ADK."""

import asyncio
import subprocess
import sys

import pytest
from google.adk.agents import LlmAgent, RunConfig
from google.adk.agents.run_config import StreamingMode
from google.adk.runners import InMemoryRunner

from sayso import Assistant, Settings
from tests.support.http_stub import Reply
from tests.support.models import call

ASK = """
import asyncio, sys
from sayso import Assistant

print(asyncio.run(Assistant().ask(sys.argv[1])).response)
"""


@pytest.fixture
def talk(gemini, tmp_path, monkeypatch):
    """Says the messages to `root_agent` in one session. Returns the agent and its events."""
    for name, value in gemini.settings().items():
        monkeypatch.setenv(name, value)

    async def run(*messages, planner="model", **config):
        async with Assistant(Settings(home=tmp_path, planner=planner)) as assistant:
            runner = InMemoryRunner(assistant.root_agent)
            return runner.agent, await runner.run_debug(
                [*messages], run_config=RunConfig(**config), quiet=True
            )

    return lambda *messages, **options: asyncio.run(run(*messages, **options))


def outline(events):
    """Each event as its author and a few words."""

    def describe(event):
        calls = [f"call {each.name}" for each in event.get_function_calls()]
        results = [
            f"{each.name} {each.response.get('status') or next(iter(each.response))}"
            for each in event.get_function_responses()
        ]
        return event.error_code or ", ".join(calls + results) or "words"

    return [(event.author, describe(event)) for event in events]


def test_the_sub_agents_are_llm_agents_with_their_actions_as_tools(talk):
    root, _ = talk()
    assert all(isinstance(agent, LlmAgent) for agent in root.sub_agents)
    # As the graph of `adk web` reads them: it does not look inside a toolset.
    tools = {agent.name: {getattr(tool, "name", None) for tool in agent.tools} for agent in root.sub_agents}
    own = {
        "task_agent": "create_task",
        "calendar_agent": "schedule_event",
        "knowledge_agent": "create_note",
        "general_agent": "calculate",
    }
    assert tools.pop("workflow_agent") >= {*own.values(), "send_email"}
    assert {name: names & {*own.values()} for name, names in tools.items()} == {
        name: {tool} for name, tool in own.items()
    }


def test_a_models_write_is_a_call_and_then_its_receipt(talk, gemini):
    gemini.will(call("create_task", title="Feed the cat"))
    _, events = talk("remind me to feed the cat")
    assert outline(events) == [
        ("task_agent", "call create_task"),
        ("task_agent", "create_task proposed"),
        ("sayso", "create_task done"),
        ("sayso", "words"),
    ]
    (asked,), (receipt,) = events[0].get_function_calls(), events[2].get_function_responses()
    assert (receipt.id, receipt.response["result"]["title"]) == (asked.id, "Feed the cat")


def test_a_read_round_shows_what_the_model_read(talk, gemini):
    gemini.will(call("create_task", title="Feed the cat"), call("list_tasks"), "Only the cat.")
    _, events = talk("remind me to feed the cat", "what are my tasks?")
    assert outline(events[4:]) == [
        ("task_agent", "call list_tasks"),
        ("task_agent", "list_tasks result"),
        ("sayso", "list_tasks done"),
        ("sayso", "words"),
    ]
    assert "Feed the cat" in events[5].get_function_responses()[0].response["result"]
    assert events[-1].content.parts[0].text.endswith("  \nOnly the cat.")  # a line of its own in Markdown


def test_a_local_write_is_a_call_and_a_receipt_too(talk, gemini):
    _, events = talk("remind me to feed the cat", planner="auto")
    assert outline(events) == [
        ("sayso", "call create_task"),
        ("sayso", "create_task done"),
        ("sayso", "words"),
    ]
    assert events[0].get_function_calls()[0].id == events[1].get_function_responses()[0].id
    assert gemini.seen == []


def test_a_failed_model_gets_no_credit_for_the_local_plan(talk, gemini):
    gemini.will(call("create_task"), Reply({"error": {"message": "down"}}, 500))
    _, events = talk("remind me to feed the cat")
    assert outline(events) == [
        ("task_agent", "call create_task"),
        ("task_agent", "create_task error"),
        ("task_agent", "MODEL_ERROR"),
        ("sayso", "call create_task"),
        ("sayso", "create_task done"),
        ("sayso", "words"),
    ]


def test_words_stream_when_the_runner_asks_for_it(talk, gemini):
    words = "Jane Austen did. It came out in 1813. People still read it."
    gemini.will(words)
    _, (*early, last) = talk("who wrote Pride and Prejudice?", streaming_mode=StreamingMode.SSE)
    assert {event.partial for event in early} == {True}
    assert words.startswith("".join(event.content.parts[0].text for event in early))
    assert (last.partial, last.content.parts[0].text) == (None, words)


@pytest.mark.parametrize("has_model", [False, True], ids=["no model", "a model"])
@pytest.mark.parametrize("door", [["-m", "sayso"], ["-c", ASK]], ids=["command", "Assistant"])
def test_a_message_that_the_local_planner_settles_imports_no_adk(sayso, gemini, door, has_model):
    command = [sys.executable, "-X", "importtime", *door, "remind me to feed the cat"]
    env = sayso.env | (gemini.settings() if has_model else {})
    ended = subprocess.run(command, env=env, capture_output=True, encoding="utf-8", timeout=120, check=True)
    imported = {line.rpartition("|")[2].strip() for line in ended.stderr.splitlines()}
    assert "Added task “feed the cat”" in ended.stdout
    assert "sayso.app.planner" in imported
    assert not [name for name in imported if name.startswith(("google.adk", "google.genai"))]
