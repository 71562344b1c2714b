"""The tools of other MCP servers, as actions."""
