"""Simulated players: who they really are, and how their matches go."""

from dataclasses import dataclass
from numbers import Integral
from typing import Protocol

import numpy as np

from tourney.domain.errors import SettingError
from tourney.domain.limits import MAX_PLAYERS
from tourney.formats.rounds import Code
from tourney.stats.arrays import Floats, Ints

_MAX_SPREAD = 2_000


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


@dataclass(frozen=True)
class RandomField:
    """New players for every run, with normal ratings. With `spread_up_to`, the spread is log-uniform."""

    size: int
    spread: float = 200.0
    draw_rate: float = 0.0
    spread_up_to: float | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.size, Integral) or not 2 <= self.size <= MAX_PLAYERS:
            raise SettingError(f"The number of players must be from 2 to {MAX_PLAYERS:,}, not {self.size!r}.")
        if not 0 < self.spread <= _MAX_SPREAD:
            raise SettingError(
                f"The spread must be above 0 and at most {_MAX_SPREAD:,} Elo, not {self.spread:g}. "
                "A club's is about 200."
            )
        if not 0 <= self.draw_rate <= 1:
            raise SettingError(f"The draw rate must be from 0 to 1, such as 0.3, not {self.draw_rate:g}.")

    @property
    def is_plain(self) -> bool:
        return not self.draw_rate and self.spread_up_to is None

    def players(self, rng: np.random.Generator) -> Players:
        spread = self.spread
        if self.spread_up_to is not None:
            spread *= (self.spread_up_to / spread) ** rng.random()
        return EloPlayers(rng.normal(0, spread, self.size), self.draw_rate)


@dataclass(frozen=True)
class RecordedField:
    """The same players in every run, seated by lot so that the order of entry gives nothing away."""

    names: tuple[str, ...]
    table: TablePlayers

    @property
    def size(self) -> int:
        return len(self.names)

    def players(self, rng: np.random.Generator) -> Players:
        order = rng.permutation(self.size)
        return TablePlayers(self.table.win[order][:, order], self.table.draw[order][:, order])


FieldSource = RandomField | RecordedField


def play_matches(players: Players, a: Ints, b: Ints, rng: np.random.Generator) -> Ints:
    win, draw = players.odds(a, b)
    luck = rng.random(len(a))
    return np.where(luck < win, Code.A_WON.value, np.where(luck < win + draw, Code.DRAW.value, Code.B_WON.value))
