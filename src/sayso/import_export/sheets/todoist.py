"""Todoist's export, in which a row can also be a section, or a comment on the task above."""

import re
from dataclasses import replace

from sayso.import_export.field_limits import paragraphs, quoted
from sayso.import_export.problems import Problem
from sayso.import_export.sheets import headers
from sayso.import_export.sheets.cells import whole_number_in
from sayso.import_export.sheets.table import Row, Table

LABEL = re.compile(r"(?<!\S)@([\w/-]+)(?!\S)")
MINUTES_IN = {"minute": 1, "day": 24 * 60}
# These say how Todoist shows or reads a row, and nothing about the task.
LAYOUT = {"type", "indent", "author", "datelang", "deadlinelang", "duration", "durationunit", "iscollapsed"}


def is_todoist(table: Table) -> bool:
    names = set(map(headers.plain, table.header))
    return {"type", "content"} <= names and any(
        headers.plain(row.other("type")) == "task" for row in table.rows
    )


def as_plain_rows(table: Table) -> list[Row]:
    tasks: list[Row] = []
    section, parents = "", list[Row]()
    for row in table.rows:
        match headers.plain(row.other("type")):
            case "section":
                section, parents = row["title"], []
            case "note" if tasks:
                comments = paragraphs(tasks[-1]["description"], row["title"])
                tasks[-1] = replace(tasks[-1], fields=tasks[-1].fields | {"description": comments})
            case "task" | "note" | "":
                del parents[(whole_number_in(row.other("indent")) or 1) - 1 :]
                tasks.append(_task(row, section, parents[-1] if parents else None))
                parents.append(tasks[-1])
            case "meta":
                pass
            case other:
                table.problems.append(
                    Problem(row.line, f"{quoted(other)} is not a type of row that Todoist has.")
                )
    return tasks


def _task(row: Row, section: str, parent: Row | None) -> Row:
    duration = whole_number_in(row.other("duration"))
    unit = MINUTES_IN.get(headers.plain(row.other("durationunit")).removesuffix("s"))
    fields = {
        "title": LABEL.sub("", row["title"]).strip() or row["title"],
        "tags": ",".join(filter(None, [*LABEL.findall(row["title"]), row["tags"]])),
        "list": row["list"] or section,
        "due": row["due"] or row.other("deadline"),
        "minutes": str(duration * unit) if duration and unit else "",
    }
    others = {
        header.lower(): cell for header, cell in row.others.items() if headers.plain(header) not in LAYOUT
    }
    if parent:
        return Row(row.line, row.fields | fields, others | {"parent": parent["title"]}, parent.line)
    return Row(row.line, row.fields | fields, others)
