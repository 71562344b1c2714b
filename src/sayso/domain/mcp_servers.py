"""An MCP server that the owner has named in the settings."""

from sayso.domain.values import Value


class McpServer(Value):
    command: str | None = None
