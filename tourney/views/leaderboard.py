"""A leaderboard's table, its head-to-head grid, and the geometry of its plot."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from tourney.domain.standing import Standing
from tourney.domain.values import frozen
from tourney.ratings.leaderboard import Leaderboard
from tourney.views.sheet import Basis, Cell, Column, Role, Sheet
from tourney.views.standings import RANK, one_side, standings_sheet

_CRAMPED: dict[Role | None, int] = {Role.ELO: 1, Role.CHANCE: 3, Role.RECORD: 4}
_CLEAR_LEAD = 0.05
_CELL_WIDTH = len("100%")
_MOST_TICKS = 8
_SHORT_NAME = 16  # letters, which fit beside the plot on a phone


def leaderboard_sheet(board: Leaderboard, drawn: Basis = Basis.ESTIMATE, for_page: bool = False) -> Sheet[Standing]:
    sheet = one_side(board, drawn) if for_page else standings_sheet(board, drawn=drawn)
    columns = [column for column in sheet.columns if column.role is not Role.STATUS or board.guaranteed_bounds]
    if drawn is Basis.ESTIMATE:  # The Elo is what a leaderboard is for.
        columns = [replace(c, cramped=_CRAMPED.get(c.role, c.cramped)) for c in columns]
    return replace(sheet, columns=columns, group=None)


def scale_of(board: Leaderboard) -> str:
    anchor = next((player for player in board if player.name == board.anchor), None)
    if anchor is None:
        return "The average Elo is 1500."
    return f"{anchor.name} is fixed at {anchor.elo:g}, and the intervals are of the difference from it."


class Score(NamedTuple):
    """One player's against another."""

    wins: int
    draws: int
    losses: int

    @property
    def games(self) -> int:
        return sum(self)

    @property
    def share(self) -> float:
        return (self.wins + self.draws / 2) / self.games

    @property
    def shown(self) -> str:
        """Only a clean sweep is rounded to all or nothing."""
        return f"{min(max(self.share, 0.01), 0.99) if self.share % 1 else self.share:.0%}"


@frozen
class Grid:
    players: Sequence[Standing]
    scores: dict[tuple[str, str], Score]
    about: str

    @classmethod
    def of(cls, board: Leaderboard, most: int) -> "Grid":
        scores = {}
        for a, b, wins, draws, losses in board.head_to_head(most):
            scores[a, b], scores[b, a] = Score(wins, draws, losses), Score(losses, draws, wins)
        among = f", among the first {most} of {len(board):,}" if len(board) > most else ""
        return cls(board[:most], scores, f"Each row’s score against each column, with a draw as half{among}.")

    def sheet(self) -> Sheet[Standing]:
        columns = [
            Column(str(p.rank), partial(self._cell, p), ">", priority=1, width=_CELL_WIDTH) for p in self.players
        ]
        name = Column[Standing]("Head to head", name="name", cut="middle")
        return Sheet([RANK, name, *columns], self.players, verdict=self.about)

    def _cell(self, opponent: Standing, player: Standing) -> Cell:
        """All are equally wide, so that a narrow terminal drops the last columns and none from between."""
        score = self.scores.get((player.name, opponent.name))
        if score is None:
            text, tone = "·" if player is opponent else "–", "faint"
        elif abs(score.share - 0.5) < _CLEAR_LEAD:
            text, tone = score.shown, ""
        else:
            text, tone = score.shown, "good" if score.share > 0.5 else "bad"
        return [(text.rjust(_CELL_WIDTH), tone)]


@frozen
class Forest:
    """Each player's Elo and interval, along one axis from 0 to 1."""

    rows: list[tuple[Standing, float, float, float]]  # with the low end, the estimate and the high end
    ticks: list[tuple[float, int]]

    @property
    def has_long_names(self) -> bool:
        return any(len(player.name) > _SHORT_NAME for player, *_ in self.rows)

    @classmethod
    def of(cls, players: Sequence[Standing]) -> "Forest":
        elos = [(player.elo_low or 0, player.elo or 0, player.elo_high or 0) for player in players]
        low, high = min(map(min, elos)), max(map(max, elos))
        steps = (size * 10**power for power in range(7) for size in (1, 2, 5))
        step = next(step for step in steps if math.ceil(high / step) - math.floor(low / step) < _MOST_TICKS)
        least = math.floor(low / step) * step
        width = max(math.ceil(high / step) * step - least, step)
        along = [[(elo - least) / width for elo in each] for each in elos]
        rows = [(player, low, dot, high) for player, (low, dot, high) in zip(players, along, strict=True)]
        return cls(rows, [(tick / width, least + tick) for tick in range(0, width + 1, step)])
