"""Games typed within minutes of each other. Their order may be the typist's, so nothing may rest on it."""

import numpy as np

from tourney.domain.arrays import Floats, Ints, Mask, RunningState
from tourney.evidence.parts.duels import Duels, mixed
from tourney.evidence.parts.running_ratings import Ratings
from tourney.evidence.parts.sides import Edge


class Sitting(RunningState):
    """One bet for each player, which is fixed when the sitting opens and depends on the counts alone."""

    def __init__(self, players: int, levels: int, marks: int) -> None:
        self.first_step = 0  # while none is open
        self.earlier_games = np.zeros(players)
        self.duels = Duels(players, levels)
        self.lines = np.zeros((2, players, 2, marks))  # as in `OwnGamesTest`

    def open(self, step: int, earlier_games: Floats) -> None:
        self.first_step, self.earlier_games = step, earlier_games.copy()

    def close(self) -> None:
        self.lines[:, self.duels.pairs()[0]] = 0
        self.first_step, self.duels = 0, Duels(self.duels.players, self.duels.levels)

    def weigh(self, rows: Ints, stakes: Floats, marks: Floats, edge: Edge, book: slice) -> None:
        """Part of a capital is on these stakes, one a row. The rest is bet as on a log, which learns the stakes as the
        games come, and so gets more the less was known of the player."""
        players, as_a_log, pivot = self.duels.against_all(rows, marks, edge)
        starts = self.duels.pairs(rows)[0].searchsorted(players)
        as_rated = np.add.reduceat(self.duels.at_stakes(rows, stakes, marks), starts, axis=1)
        known = np.maximum(self.earlier_games[players], 1e-9)
        shares = np.log([known, np.ones(len(known))]).T - np.log1p(known)[:, None]
        lines = mixed(np.stack([as_rated, as_a_log], axis=-1), shares[:, None], pivot[:, None])
        self.lines[:, players, book] = lines[:, :, None]

    def added_to(self, before: Ratings) -> Ratings:
        """The ratings after its games, which they take as one batch."""
        ratings, (player, opponent) = before.copy(), self.duels.pairs()
        rows, level = np.nonzero(self.duels.counts * (player < opponent)[:, None])
        games = self.duels.counts[rows, level]
        if 0 < games.sum() < 1.5:
            ratings.add(player[rows[:1]], opponent[rows[:1]], np.array([games @ self.duels.scores[level]]))
        elif len(rows):
            ratings.fit(player[rows], opponent[rows], self.duels.scores[level], games)
        return ratings

    def forgive(self, seats: Mask) -> None:
        self.duels.clear(seats)
        self.lines[:, seats] = 0
