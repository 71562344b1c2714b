"""/import, /export and the calendar feed"""

from fastapi import APIRouter

from sayso.api import access

router = access.router("exchange")
feed = APIRouter(tags=["exchange"])
