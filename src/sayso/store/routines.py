"""Queries on routines and watches."""

from sayso.domain.routines import Routine, Watch
from sayso.store import tables
from sayso.store.records import Records


class Routines(Records[Routine]):
    table = tables.routines
    key_name = "routine_id"
    model = Routine


class Watches(Records[Watch]):
    table = tables.watches
    key_name = "watch_id"
    model = Watch
