"""Bets on each player against each other one, which prove who is above whom."""

from collections.abc import Iterator, Sequence

from tourney.domain.arrays import Floats, Ints, Mask, RunningState
from tourney.evidence.parts.betting import Capital, Stakes, log_sum
from tourney.evidence.parts.cycles import Cycle
from tourney.evidence.parts.orderings import MOST_ORDERED, Orderings
from tourney.evidence.parts.round_scores import RoundScores

_FOR_WINS = Stakes((0.012, 0.035, 0.1, 0.26, 0.6), (0.005, 0.01, 0.1, 0.755, 0.13))
_FOR_SCORES = Stakes((0.03, 0.1, 0.26, 0.55, 0.85), (0.005, 0.03, 0.25, 0.565, 0.15))
# Tiers wait for the closest pair across a line, which a smaller stake parts sooner.
FOR_TIERS = Stakes((0.012, 0.035, 0.1, 0.215, 0.55), (0.005, 0.01, 0.055, 0.85, 0.08))


def rivalry_stakes(measure: str | None, for_wins: Stakes = _FOR_WINS) -> Stakes:
    return _FOR_SCORES if measure == "scores" else for_wins


def running(by_stake: Floats, cycles: Sequence[Cycle], stakes: Floats, allowance: float = 0) -> Iterator[Floats]:
    """The capital after each cycle. The closed ones are booked in `by_stake` itself."""
    total = by_stake
    for cycle in cycles:
        total = total + cycle.gains(stakes, allowance)
        if cycle.closed:
            by_stake[...] = total
        yield total


class Rivalries(RunningState):
    """Entry i, j of the capital is bet against j being at least as good as i. A very large field has none."""

    def __init__(self, players: int, stakes: Stakes, error: float) -> None:
        self.players = players if players <= MOST_ORDERED else 0
        self.capital = Capital((self.players, self.players), stakes)
        self.order = Orderings(self.players)
        self.error = error

    def bet(self, evidence: RoundScores) -> None:
        if self.players and evidence.seated.any():  # An imported round seats nobody.
            self.capital.bet((evidence.least[:, None] - evidence.most) * (evidence.seated & evidence.seated[:, None]))
            self.declare(self.capital.by_stake)

    def bet_on_cycles(self, cycles: Sequence[Cycle]) -> None:
        for by_stake in running(self.capital.by_stake, cycles, self.capital.stakes):
            self.declare(by_stake)

    def declare(self, by_stake: Floats) -> None:
        self.order.declare(log_sum(by_stake), self.error)

    def ranks(self, among: Mask) -> Ints | None:
        return self.order.ranks(among) if self.players else None

    def possible_tiers(self, among: Mask, sizes: Ints) -> tuple[Ints, Ints]:
        """For those marked, in the order of their seats: the best and the worst of these tiers that each can have."""
        best, worst = sizes.cumsum().searchsorted(self.order.ranks(among)[among].T) + 1
        return best, worst
