"""How large and how frequent requests may be. A whole hall may sit behind one address."""

import time
from collections.abc import Callable
from typing import NamedTuple

MAX_HEAD_BYTES = 16 * 1024
MAX_BODY_BYTES = 64 * 1024
MAX_CONNECTIONS = 900
MAX_CONNECTIONS_PER_ADDRESS = 600
CONNECTION_SECONDS = 30.0
_MOST_REMEMBERED = 20_000


class Rate(NamedTuple):
    at_once: int
    per_second: float


VIEWS_PER_ADDRESS = Rate(1000, 200)  # of everything that is asked without a working link
VIEWS_PER_LINK = Rate(60, 5)
SUBMITS_PER_LINK = Rate(20, 0.5)
LINK_LOOKUPS = Rate(20, 2)  # in the file, for links that the server has not seen before


class Allowance:
    """A token bucket for each key."""

    def __init__(self, rate: Rate, clock: Callable[[], float] = time.monotonic) -> None:
        self._rate = rate
        self._clock = clock
        self._buckets: dict[str, tuple[float, float]] = {}  # least recently used first

    def take(self, key: str = "") -> bool:
        now = self._clock()
        left, then = self._buckets.pop(key, (self._rate.at_once, now))
        left = min(self._rate.at_once, left + (now - then) * self._rate.per_second)
        allowed = left >= 1
        self._buckets[key] = left - allowed, now
        if len(self._buckets) > _MOST_REMEMBERED:
            del self._buckets[next(iter(self._buckets))]
        return allowed
