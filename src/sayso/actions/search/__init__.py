"""One search over every kind of record, and the answers to questions about them."""

from sayso.actions.search.records import search_records

ACTIONS = (search_records,)
