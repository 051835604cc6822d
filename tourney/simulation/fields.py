"""Simulated players: who they really are, and how their matches go."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from tourney.formats.rounds import Code
from tourney.stats.arrays import Floats, Ints


class Players(Protocol):
    @property
    def merit(self) -> Floats:
        """The truth that an event tries to find: the higher, the better."""

    def odds(self, a: Ints, b: Ints) -> tuple[Floats, Floats]:
        """For each match, a's chance to win and the chance of a draw."""


@dataclass(frozen=True)
class EloPlayers:
    """Draws leave each expected score as Elo has it. `draw_rate` is their share between equals."""

    merit: Floats
    draw_rate: float = 0.0

    def odds(self, a: Ints, b: Ints) -> tuple[Floats, Floats]:
        expected = 1 / (1 + 10 ** ((self.merit[b] - self.merit[a]) / 400))
        draw = 2 * self.draw_rate * np.minimum(expected, 1 - expected)
        return expected - draw / 2, draw


@dataclass(frozen=True)
class TablePlayers:
    """Any odds at all, pair by pair. Merit is the Borda score."""

    win: Floats
    draw: Floats

    @classmethod
    def linear(cls, strengths: Floats) -> "TablePlayers":
        """Lin and Lu's model: a beats b with probability (1 + μ_a − μ_b) / 2."""
        win = (1 + strengths[:, None] - strengths) / 2
        return cls(win, np.zeros_like(win))

    @property
    def merit(self) -> Floats:
        expected = self.win + self.draw / 2
        borda: Floats = (expected.sum(axis=1) - expected.diagonal()) / (len(expected) - 1)
        return borda

    def odds(self, a: Ints, b: Ints) -> tuple[Floats, Floats]:
        return self.win[a, b], self.draw[a, b]


def play_matches(players: Players, a: Ints, b: Ints, rng: np.random.Generator) -> Ints:
    win, draw = players.odds(a, b)
    luck = rng.random(len(a))
    return np.where(
        luck < win, Code.A_WON.value, np.where(luck < win + draw, Code.DRAW.value, Code.B_WON.value)
    )
