"""The services that a user can connect, and how each connection stands."""

from typing import Literal

from pydantic import BaseModel, Field

from sayso.domain.sync import RemoteKind

ConnectionName = Literal["smtp", "google", "notion", "notify", "sheet", RemoteKind]


class Standing(BaseModel):
    name: ConnectionName
    connected: bool
    detail: str | None = Field(description="What it leads to, or what is wrong with it. Never a secret")
