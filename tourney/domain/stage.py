"""A stage of an event, as it is planned or played."""

from enum import StrEnum

from tourney.domain.settings import Settings
from tourney.domain.values import frozen


class Course(StrEnum):
    PLANNED = "planned"
    UNDER_WAY = "under way"
    OVER = "over"


@frozen(slots=True)
class StageInfo:
    number: int
    settings: Settings
    take: int | None  # how many come from the stage before
    state: Course
    first_round: int | None  # None until it has begun
    last_round: int | None  # as things stand, where its format can tell

    @property
    def format(self) -> str:
        return self.settings.format

    @property
    def title(self) -> str:
        """Such as "top 8, knockout"."""
        return self.format if self.take is None else f"top {self.take:,}, {self.format}"
