"""The commands for reminders."""

from typing import Annotated, Any

import typer

from sayso.cli.commands import Json, Words, app

Record = Annotated[str, typer.Argument(help="A task or an event: its id, or words that describe it.")]
Every = Annotated[bool, typer.Option("--all", help="Every one.")]

reminder_app = typer.Typer(help="List, set, remove, snooze and dismiss reminders.", no_args_is_help=True)
app.add_typer(reminder_app, name="reminders")


@reminder_app.command("list")
def list_reminders(when: Words = None, json: Json = False) -> None:
    """Show the open ones, and what will ring in the next seven days or at a time such as `tomorrow`."""
    _run("list_reminders", json, start_time=" ".join(when or ()))


@reminder_app.command("set")
def set_reminder(record: Record, when: list[str], json: Json = False) -> None:
    """Add one, such as `an hour before` or `friday 9am`."""
    _run("set_reminder", json, about=record, at=" ".join(when))


@reminder_app.command("remove")
def remove_reminder(record: Record, when: Words = None, every: Every = False, json: Json = False) -> None:
    """Take one off a task or an event."""
    _run("remove_reminder", json, about=record, at=" ".join(when or ()), every_match=every)


@reminder_app.command("snooze")
def snooze_reminder(record: Record, until: Words = None, json: Json = False) -> None:
    """Have one ring again, in ten minutes unless told."""
    _run("snooze", json, about=record, until=" ".join(until or ()))


@reminder_app.command("dismiss")
def dismiss_reminder(record: Words = None, every: Every = False, json: Json = False) -> None:
    """Close one that has rung: the latest, or that of a task or an event."""
    _run("dismiss_reminder", json, about=" ".join(record or ()), every_match=every)


def _run(action: str, as_json: bool, **args: Any) -> None:
    from sayso.cli.client import connect
    from sayso.cli.output import show, show_json

    with connect() as client:
        receipt = client.call_action(action, **args)
    show_json(receipt) if as_json else show(receipt["summary"])
