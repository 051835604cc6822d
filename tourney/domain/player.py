"""A player, and an entry on a roster."""

from dataclasses import dataclass
from enum import StrEnum


class Status(StrEnum):
    """Presence alone. Whether a player can still win is a matter for the standings."""

    ACTIVE = "active"
    ABSENT = "absent"
    WITHDRAWN = "withdrawn"


@dataclass(frozen=True, slots=True)
class Player:
    id: int
    name: str
    rating: int | None
    status: Status


@dataclass(frozen=True, slots=True)
class Entrant:
    """Someone about to be added to an event."""

    name: str
    rating: int | None = None
