"""The round clock at one moment."""

import math
from datetime import UTC, datetime
from enum import StrEnum

from tourney.domain.values import frozen


class Ticking(StrEnum):
    WAITING = "waiting"
    RUNNING = "running"
    PAUSED = "paused"


@frozen(slots=True)
class Clock:
    round: int
    state: Ticking
    allowed: float  # the seconds that were left when it last started or stopped
    since: datetime  # when it last started

    @property
    def overdue(self) -> float:
        """Seconds past the end, and negative before it."""
        return (datetime.now(UTC) - self.since).total_seconds() * (self.state is Ticking.RUNNING) - self.allowed

    @property
    def seconds_left(self) -> int:
        return max(0, math.ceil(-self.overdue))

    @property
    def ends_at(self) -> float | None:
        """In seconds since 1970, while it runs."""
        return self.since.timestamp() + self.allowed if self.state is Ticking.RUNNING else None

    def __str__(self) -> str:
        if not (left := self.seconds_left):
            return "time is up"
        state = {Ticking.WAITING: " not started", Ticking.PAUSED: " paused"}.get(self.state, "")
        return f"{left // 60}:{left % 60:02}{state}"
