"""The commands for tokens, users and MCP. Each imports its work when it runs."""

from sayso.cli.commands import app


@app.command()
def token() -> None:
    """Print a new API token of the owner."""
    from sayso.assistant import Core
    from sayso.settings import Settings

    core = Core(Settings.load())
    print(core.store.accounts.issue_token(core.owner()))
    core.close()
