"""iCalendar (RFC 5545) to events and tasks, and back."""

from sayso.exchange.ical.composing import gist
from sayso.exchange.ical.reading import Reading, read
from sayso.exchange.ical.writing import write
from sayso.exchange.problems import Problem

__all__ = ["Problem", "Reading", "gist", "read", "write"]
