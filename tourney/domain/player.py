"""A player, and an entry on a roster."""

from collections.abc import Mapping
from dataclasses import field
from enum import StrEnum

from tourney.domain.values import frozen
from tourney.domain.wording import listing


class Status(StrEnum):
    """Presence alone. Whether a player can still win is a matter for the standings."""

    ACTIVE = "active"
    ABSENT = "absent"
    WITHDRAWN = "withdrawn"


@frozen(slots=True)
class Player:
    id: int
    name: str
    rating: int | None
    status: Status
    fixed_table: int | None = None
    skips: tuple[int, ...] = ()  # the rounds still to come that they sit out
    title: str | None = None  # of their entry, in peer grading
    link: str | None = None
    attributes: Mapping[str, object] = field(default_factory=dict, hash=False)  # any others, by name

    @property
    def presence(self) -> str:
        """The status, with any skipped rounds and fixed table."""
        parts = [self.status.value]
        if self.skips and self.status != Status.WITHDRAWN:
            first, last = self.skips[0], self.skips[-1]
            is_holiday = len(self.skips) == last - first + 1 > 2
            each = listing([str(number) for number in self.skips], 4)
            parts.append(f"skips rounds {first} to {last}" if is_holiday else f"skips round {each}")
        if self.fixed_table is not None:
            parts.append(f"table {self.fixed_table}")
        return ", ".join(parts)


@frozen(slots=True)
class Entrant:
    """Someone about to be added to an event."""

    name: str
    rating: int | None = None
    title: str | None = None  # of their entry, in peer grading
    link: str | None = None
    attributes: Mapping[str, object] = field(default_factory=dict, hash=False)  # any others, by name
