"""What every sequential test does: take the rounds in order, and say how strong the case against each player is."""

from abc import ABC, abstractmethod

import numpy as np

from tourney.domain.arrays import Floats, Ints, Mask, RunningState
from tourney.domain.rounds import Field, Round
from tourney.domain.settings import Settings
from tourney.evidence.parts.intervals import score_bounds
from tourney.evidence.parts.round_scores import Totals


class SequentialTest(RunningState, ABC):
    """It may be looked at after every round. It decides nothing: what becomes of a player is the format's affair."""

    def __init__(self, settings: Settings, field: Field) -> None:
        self.settings, self.field = settings, field
        self.totals = Totals(len(field))

    @abstractmethod
    def take(self, round_: Round, contenders: Mask) -> None:
        """Weigh the next round. `contenders` were still in question when it began."""

    @abstractmethod
    def evidence(self) -> Floats:
        """By seat, the case against being the best. At 1 it is made."""

    def behind(self) -> Floats:
        """By seat, how far behind the best they are proved to be, in score a match."""
        return np.zeros(len(self.field))

    def close_enough(self, contenders: Mask) -> int | None:
        """One of these who is proved to be within epsilon of the best."""
        return None

    def ranks(self, among: Mask) -> Ints | None:
        """A row a seat: the best and the worst rank among these that the pairs' own results allow."""
        return None

    @property
    def intact(self) -> bool:
        """Whether its proof still covers the event."""
        return True

    @property
    def provisional_since(self) -> int:
        """The round from which what it has proved may yet be withdrawn, or 0."""
        return 0

    @property
    def games(self) -> Floats:
        """By seat, the matches that count as evidence."""
        return self.totals.matches

    def score(self) -> Floats:
        """By seat, the mean over those matches."""
        return self.totals.mean()

    def bounds(self) -> tuple[Floats, Floats, Floats]:
        """The scores, each with a lower and an upper bound. They all hold at once."""
        return self.score(), *self.bars(*self.totals.as_rows())

    def bars(self, least: Floats, most: Floats, matches: Floats) -> tuple[Floats, Floats]:
        return score_bounds(least, most, matches, self.settings.delta / max(len(self.field), 1))

    def form(self) -> Floats:
        """By seat, the test's own measure of who is doing best. It proves nothing."""
        return np.nan_to_num(self.score())

    def rounds_to_separate(self, gaps: Floats, seats: Ints, decisive: float) -> Floats:
        """An estimate of the rounds left, for each row of these players' true gaps to the best.

        `decisive` is the share of the matches that have a winner.
        """
        return np.full(len(gaps), np.inf)
