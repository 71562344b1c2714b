import json
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest
from toolbox_server.main import get_binary_path

from tests.support import odd_server

HOTELS = """
kind: source
name: db
type: sqlite
database: {database}
---
kind: tool
name: search_hotels
type: sqlite-sql
source: db
description: Find the hotels in a city.
parameters:
  - name: city
    type: string
    description: The city's name.
statement: SELECT id, name FROM hotels WHERE city = ?
---
kind: tool
name: book-room
type: sqlite-sql
source: db
description: Book a room.
parameters:
  - name: hotel_id
    type: integer
    description: From a search.
statement: INSERT INTO bookings VALUES (?)
"""


class Hotels:
    """Google's MCP Toolbox, on a database of its own."""

    def __init__(self, folder):
        self._database, config = folder / "hotels.db", folder / "tools.yaml"
        config.write_text(HOTELS.format(database=self._database))
        with closing(sqlite3.connect(self._database)) as db:
            db.executescript(
                "CREATE TABLE hotels (id, name, city); CREATE TABLE bookings (hotel_id CHECK (hotel_id < 3));"
                "INSERT INTO hotels VALUES (1, 'Rheinblick', 'Basel'), (2, 'Seehof', 'Zurich');"
            )
        self.command = [get_binary_path(), "--config", str(config), "--disable-version-check"]

    def settings(self, **more):
        program, *args = self.command
        return {"command": program, "args": [*args, "--stdio"], "risks": {"search_hotels": "read"}, **more}

    def bookings(self):
        with closing(sqlite3.connect(self._database)) as db:
            return [hotel for (hotel,) in db.execute("SELECT * FROM bookings")]


class Odd:
    def __init__(self, folder):
        self._calls = folder / "calls"

    def settings(self, env=(), **more):
        env = {"CALLS": str(self._calls), **dict(env)}
        return {"command": sys.executable, "args": [str(Path(odd_server.__file__))], "env": env, **more}

    def calls(self):
        return list(map(json.loads, self._calls.read_text().splitlines())) if self._calls.exists() else []


@pytest.fixture
def hotels(tmp_path):
    return Hotels(tmp_path)


@pytest.fixture
def odd(tmp_path):
    return Odd(tmp_path)


@pytest.fixture
def using(start):
    """Starts a Sayso with these MCP servers, and perhaps a model."""

    def started(model=None, **servers):
        return start(SAYSO_MCP_SERVERS=json.dumps(servers), **(model.settings() if model else {}))

    return started
