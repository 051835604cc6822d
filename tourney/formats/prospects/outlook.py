"""What a forecast of the cut starts from, and what it gives."""

from collections.abc import Collection, Sequence
from dataclasses import field

import numpy as np

from tourney.domain.arrays import Floats, Ints, Mask
from tourney.domain.rounds import Round
from tourney.domain.values import frozen
from tourney.formats.contest import Results


def _nobody() -> Ints:
    return np.zeros(0, np.int64)


@frozen
class ToCome:
    """What the contest has not taken."""

    a: Ints = field(default_factory=_nobody)  # and `b`: the matches that await a result, open or postponed
    b: Ints = field(default_factory=_nobody)
    open_rounds: Sequence[Round] = ()
    postponed: bool = False  # A late result may change verdicts that were announced.
    stopped: bool = False  # No further round will be drawn.
    away: Ints = field(default_factory=_nobody)  # those who are checked out
    skips: Sequence[tuple[int, int, float]] = ()  # a round, who will miss it, and their points for it
    without_byes: Collection[int] = ()  # the open rounds whose byes will never count

    @property
    def begun(self) -> bool:
        return bool(self.open_rounds)

    def matches(self, players: int) -> Ints:
        return np.bincount(np.append(self.a, self.b), minlength=players)


@frozen
class Outlook:
    results: Results
    order: Ints
    to_come: ToCome
    rng: np.random.Generator

    @property
    def rank(self) -> Ints:
        """By seat, from 0."""
        return self.order.argsort()

    def fields(self, trials: int) -> Floats:
        """Plausible strengths, a row a trial."""
        return self.results.estimated.sample(trials, self.rng)


@frozen
class Prospects:
    """By seat."""

    chance: Floats  # an estimate
    safe: Mask  # They go on, whatever the results still to come.
    lost: Mask  # They do not, whatever the results.
