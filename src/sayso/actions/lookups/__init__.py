"""Questions about the world: sums, clocks, the weather, files and the web."""

from sayso.actions.lookups.calculator import calculate
from sayso.actions.lookups.clock import current_time
from sayso.actions.lookups.documents import draft_document
from sayso.actions.lookups.forecast import weather
from sayso.actions.lookups.texts import read_file, research, translate

ACTIONS = (calculate, current_time, weather, translate, read_file, research, draft_document)
