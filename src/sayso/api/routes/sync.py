"""/sync"""

from sayso.api import access

router = access.router("sync")
