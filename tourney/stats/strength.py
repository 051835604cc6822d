"""The strength model: what the results say about how strong each player is."""

from dataclasses import dataclass

import numpy as np

from tourney.stats.arrays import Floats, Mask
from tourney.stats.meetings import Meetings


@dataclass(frozen=True)
class Strengths:
    """Strengths are in log-odds: a's expected score against b is 1 / (1 + exp(b − a))."""

    mean: Floats
    deviation: Floats

    def sample(self, draws: int, rng: np.random.Generator) -> Floats:
        """Plausible strengths, one row a draw."""
        return rng.normal(self.mean, self.deviation, (draws, len(self.mean)))

    def chances(self, among: Mask) -> Floats:
        """Each player's estimated chance of being the strongest of those marked."""
        draws = np.where(among, self.sample(2000, np.random.default_rng(0)), -np.inf)
        return np.bincount(draws.argmax(axis=1), minlength=len(self.mean)) / len(draws)


def fit_strengths(meetings: Meetings) -> Strengths:
    sides = np.concatenate([meetings.a, meetings.b])
    games = np.bincount(sides, np.tile(meetings.games, 2), meetings.players) + 4.0
    margin = (meetings.wins - meetings.losses) / 2
    surplus = np.bincount(sides, np.concatenate([margin, -margin]), meetings.players)
    return Strengths(4 * surplus / games, 2 / np.sqrt(games))
