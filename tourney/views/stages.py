"""Where an event stands among its stages."""

from collections.abc import Sequence

from tourney.domain.stage import Course, StageInfo
from tourney.domain.values import frozen


@frozen
class Stages:
    all: Sequence[StageInfo]

    @property
    def begun(self) -> Sequence[StageInfo]:
        """The first counts, even before its draw."""
        return [stage for stage in self.all if stage.number == 1 or stage.state is not Course.PLANNED]

    @property
    def current(self) -> StageInfo:
        return self.begun[-1]

    @property
    def following(self) -> StageInfo | None:
        return next(iter(self.all[len(self.begun) :]), None)

    @property
    def between(self) -> bool:
        return self.following is not None and self.current.state is Course.OVER

    @property
    def after(self) -> int:
        """The rounds of the stages before the current one."""
        return (self.current.first_round or 1) - 1

    @property
    def limit(self) -> int | None:
        """The round that the current stage is set to end with, as the event counts them."""
        rounds = self.current.settings.rounds
        return rounds and self.after + rounds

    @property
    def place(self) -> str:
        return f"stage {self.current.number} of {len(self.all)}" if len(self.all) > 1 else ""

    def round_of(self, number: int) -> str:
        stage = self.current
        last = stage.last_round if stage.state is Course.UNDER_WAY else self.limit
        return f"round {number}" + (f" of {last}" if last else "")


def heading(stage: StageInfo) -> str:
    return f"Stage {stage.number}: {stage.title}"
