"""What proves who a user is. Only a hash of each secret is kept."""

from datetime import datetime, timedelta
from typing import Literal

from pydantic import Field

from sayso.domain.values import Value, new_id, utc_now

Purpose = Literal["api", "agent", "feed", "browser", "sign_in"]
KINDS: dict[Purpose, str] = {
    "api": "API token",
    "agent": "Agent's token",
    "feed": "Calendar feed",
    "browser": "Browser",
    "sign_in": "Sign-in link",
}
LIFETIMES: dict[Purpose, timedelta] = {"browser": timedelta(days=90), "sign_in": timedelta(minutes=15)}


class Token(Value):
    token_id: str = Field(default_factory=new_id)
    purpose: Purpose
    name: str
    created_at: datetime = Field(default_factory=utc_now)
    expires_at: datetime | None = None
