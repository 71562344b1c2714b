"""The entry point for ADK's own tools, `adk web src` and `adk run src/sayso`. It acts for the owner."""

from sayso.assistant import Assistant

root_agent = Assistant().root_agent
