"""Playing simulated matches, and keeping them."""

import numpy as np

from tourney.domain.arrays import Ints
from tourney.domain.limits import MAX_REPLAYS
from tourney.domain.rounds import Code
from tourney.simulation.fields import Players, play_matches
from tourney.stats.meetings import Meetings


class Referee:
    def __init__(self, players: Players, rng: np.random.Generator) -> None:
        self.players, self.rng = players, rng
        self.matches = 0
        self._rounds: list[tuple[Ints, Ints, Ints]] = []

    @property
    def size(self) -> int:
        return len(self.players.merit)

    @property
    def rounds(self) -> int:
        return len(self._rounds)

    def play(self, a: Ints, b: Ints) -> Ints:
        outcome = play_matches(self.players, a, b, self.rng)
        self._rounds.append((a, b, outcome))
        self.matches += len(a)
        return outcome

    def decide(self, a: Ints, b: Ints, best_of: int) -> tuple[Ints, int]:
        """Outcomes without a draw, and the rounds that they took. Level players play on, and at last draw lots."""
        lead, rounds = np.zeros(len(a)), 0
        for games_left in range(best_of, -MAX_REPLAYS, -1):
            if not (undecided := np.abs(lead) <= max(games_left, 0)).any():
                break
            lead[undecided] += 1 - self.play(a[undecided], b[undecided])
            rounds += games_left > 0
        return np.where(lead + self.rng.random(len(a)) > 0.5, Code.A_WON.value, Code.B_WON.value), rounds

    def meetings(self, among: Ints | None = None, after: int = 0) -> Meetings:
        """Of everyone, or in a later stage those of its players, who are given in order."""
        a, b, outcome = (np.concatenate(column) for column in zip(*self._rounds[after:], strict=True))
        if among is None:
            return Meetings.of(self.size, a, b, 1 - outcome / 2)
        return Meetings.of(len(among), among.searchsorted(a), among.searchsorted(b), 1 - outcome / 2)
