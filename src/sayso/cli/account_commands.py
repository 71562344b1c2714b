"""The commands for connections and contacts. Each imports its work when it runs."""

from typing import Annotated, Literal

import typer

from sayso.cli.commands import Json, app

Connection = Literal["smtp", "google", "notion", "notify", "sheet"]


@app.command()
def connect(
    name: Annotated[Connection | None, typer.Argument()] = None,
    url: Annotated[
        list[str] | None, typer.Option(help="smtp: the server. notify: an Apprise URL; may be repeated.")
    ] = None,
    mail_from: Annotated[str | None, typer.Option("--from", help="smtp: the sender's address.")] = None,
    token: Annotated[str | None, typer.Option(help="notion: the integration's token.")] = None,
    link: Annotated[str | None, typer.Option(help="notion: the parent page. sheet: the spreadsheet.")] = None,
    called: Annotated[str | None, typer.Option("--name", help="sheet: what you will call it.")] = None,
    client_id: Annotated[str | None, typer.Option(help="google: your OAuth client.")] = None,
    client_secret: Annotated[str | None, typer.Option(help="google: its secret.")] = None,
    browser: Annotated[bool, typer.Option(help="google: open the page as well as printing it.")] = True,
    json: Json = False,
) -> None:
    """Connect an account, or list them. What is not given is asked for, and secrets are not echoed."""
    from sayso.cli import connect as connecting

    match name:
        case None:
            connecting.list_all(as_json=json)
            return
        case "smtp":
            standing = connecting.smtp(url[-1] if url else None, mail_from)
        case "google":
            standing = connecting.google(client_id, client_secret, browser=browser)
        case "notion":
            standing = connecting.notion(token, link)
        case "notify":
            standing = connecting.notify(url)
        case "sheet":
            standing = connecting.sheet(called, link)
    connecting.report(standing, as_json=json)


@app.command()
def disconnect(
    name: Annotated[Connection, typer.Argument()],
    called: Annotated[str | None, typer.Option("--name", help="sheet: only this one.")] = None,
    json: Json = False,
) -> None:
    """Forget an account's credentials."""
    from sayso.cli import connect as connecting

    connecting.report(connecting.forget(name, called), as_json=json)


@app.command()
def contacts(
    verb: Annotated[Literal["add", "edit", "delete"] | None, typer.Argument()] = None,
    who: Annotated[str | None, typer.Argument(help="A name; to edit or delete, also an id.")] = None,
    address: Annotated[str | None, typer.Argument(help="An e-mail address.")] = None,
    name: Annotated[str | None, typer.Option(help="edit: a new name.")] = None,
    json: Json = False,
) -> None:
    """List the people whom you can mail by name, or add, edit or delete one."""
    from sayso.cli import contacts as people

    if verb is None:
        people.list_all(as_json=json)
    elif who is None or (verb == "add" and address is None):
        raise typer.BadParameter(f'Say who, as in: sayso contacts {verb} "Kim Lee" kim@example.org')
    else:
        people.change(verb, who, address, name, as_json=json)
