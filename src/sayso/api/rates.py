"""How often each user may call. The counts are in this process's memory, so each node keeps its own."""

import math
import threading
import time
from collections.abc import Hashable

from sayso.domain.errors import TooManyRequests

MINUTE = 60


class RateLimit:
    """A minute's allowance may be spent at once, and comes back evenly."""

    def __init__(self, per_minute: int) -> None:
        self._per_minute = per_minute
        self._refilled_at: dict[Hashable, float] = {}
        self._lock = threading.Lock()

    def spend(self, spender: Hashable) -> None:
        """Count one request, or refuse it. A refused one costs nothing."""
        if not self._per_minute:
            return
        with self._lock:
            now = time.monotonic()
            owed = max(self._refilled_at.get(spender, now) - now, 0) + MINUTE / self._per_minute
            if owed > MINUTE:
                wait = math.ceil(owed - MINUTE)
                raise TooManyRequests(
                    f"That is more than {self._per_minute} requests a minute (SAYSO_RATE_LIMIT). "
                    f"Try again in {wait} s.",
                    wait,
                )
            self._refilled_at[spender] = now + owed
