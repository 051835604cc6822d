"""Wins, draws, losses and points."""

import numpy as np

from tourney.domain.settings import Settings
from tourney.formats.rounds import Round
from tourney.stats.arrays import Floats, Ints, Memory

_WIN, _DRAW, _LOSS, _FORFEIT_WIN, _BYE, _NOTHING = range(6)
# What each outcome code earns the two sides.
_FOR_A = np.array([_WIN, _DRAW, _LOSS, _NOTHING, _FORFEIT_WIN, _NOTHING, _NOTHING, _NOTHING])
_FOR_B = np.array([_LOSS, _DRAW, _WIN, _FORFEIT_WIN, _NOTHING, _NOTHING, _NOTHING, _NOTHING])


class Tally(Memory):
    def __init__(self, players: int) -> None:
        self._counts = np.zeros((6, players), np.int64)
        self._awarded = np.zeros(players)

    def add(self, round_: Round) -> None:
        self._counts[_FOR_A[round_.outcome], round_.a] += 1
        self._counts[_FOR_B[round_.outcome], round_.b] += 1
        if len(round_.byes):
            usual = np.isnan(round_.bye_awards)
            self._counts[_BYE, round_.byes[usual]] += 1
            self._awarded[round_.byes[~usual]] += round_.bye_awards[~usual]

    @property
    def wins(self) -> Ints:
        return self._row(_WIN)

    @property
    def draws(self) -> Ints:
        return self._row(_DRAW)

    @property
    def losses(self) -> Ints:
        return self._row(_LOSS)

    @property
    def byes(self) -> Ints:
        return self._row(_BYE)

    @property
    def played(self) -> Ints:
        return self.wins + self.draws + self.losses

    def points(self, settings: Settings) -> Floats:
        worth = np.array(
            [
                settings.win_points,
                settings.draw_points,
                settings.loss_points,
                settings.forfeit_points,
                settings.bye_points,
                0,
            ]
        )
        # Rounded, so that equal totals of tenths compare as equal.
        total: Floats = np.round(worth @ self._counts + self._awarded, 6)
        return total

    def _row(self, kind: int) -> Ints:
        row: Ints = self._counts[kind]
        return row
