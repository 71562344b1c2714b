"""What Sayso does later, by itself."""

from sayso.actions.automations.routines import create_routine, delete_routine, list_routines
from sayso.actions.automations.watches import watch_price

ACTIONS = (create_routine, watch_price, list_routines, delete_routine)
