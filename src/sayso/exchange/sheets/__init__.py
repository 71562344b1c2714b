"""Tasks from CSV, as spreadsheets and Todoist save it, and to CSV."""

from sayso.exchange.sheets.reading import read
from sayso.exchange.sheets.table import begins_like_one
from sayso.exchange.sheets.writing import write

__all__ = ["begins_like_one", "read", "write"]
