"""Each player's card: whom they had in each round, on which side, and what came of it."""

from enum import IntEnum

import numpy as np

from tourney.domain.arrays import Floats, Ints, Mask, RunningState
from tourney.domain.rounds import NOBODY, Round
from tourney.domain.settings import Settings
from tourney.domain.values import frozen


class Earned(IntEnum):
    """A player's side of an outcome. The played ones come first."""

    WIN = 0
    DRAW = 1
    LOSS = 2
    FORFEIT_WIN = 3
    BYE = 4  # from the pairing
    FORFEIT_LOSS = 5
    VOID = 6
    PENDING = 7
    AWARD = 8  # a bye with points of its own, such as one that was asked for


# By outcome code.
FOR_A = np.array(
    [
        Earned.WIN,
        Earned.DRAW,
        Earned.LOSS,
        Earned.FORFEIT_LOSS,
        Earned.FORFEIT_WIN,
        Earned.FORFEIT_LOSS,
        Earned.VOID,
        Earned.PENDING,
    ]
)
FOR_B = np.array(
    [
        Earned.LOSS,
        Earned.DRAW,
        Earned.WIN,
        Earned.FORFEIT_WIN,
        Earned.FORFEIT_LOSS,
        Earned.FORFEIT_LOSS,
        Earned.VOID,
        Earned.PENDING,
    ]
)


def got_by_side(round_: Round) -> tuple[Ints, Ints]:
    """What a and b each got from each match."""
    for_a, for_b = FOR_A[round_.outcome], FOR_B[round_.outcome]
    if round_.lost_anyway is not None:
        for_a[round_.lost_anyway[0]] = for_b[round_.lost_anyway[1]] = Earned.LOSS
    return for_a, for_b


def worth(settings: Settings) -> Floats:
    """The points for each `Earned`."""
    earned = (settings.win_points, settings.draw_points, settings.loss_points, settings.forfeit_points)
    return np.array([*earned, settings.bye_points, 0, 0, 0, 0], float)


def toward_a_draw(settings: Settings) -> Floats:
    """For each `Earned`, what a draw would add to it. A fractional result goes part of that way."""
    return settings.draw_points - worth(settings)


@frozen
class Turns:
    """An entry for each side of each match, and for each bye."""

    round: Ints
    player: Ints
    opponent: Ints  # NOBODY for a bye
    as_a: Mask
    got: Ints
    games: Ints  # rows of those won, drawn and lost; all 0 where no score was entered
    points: Floats

    @property
    def played(self) -> Mask:
        return self.got <= Earned.LOSS.value

    def where(self, wanted: Mask) -> "Turns":
        return Turns(*(column[..., wanted] for column in vars(self).values()))


class Cards(RunningState):
    """They grow with every match, so they are kept only where something reads them."""

    def __init__(self, kept: bool) -> None:
        self.kept = kept
        self._columns = np.zeros((8, 0), np.int64)
        self._awards, self._softness = np.zeros((2, 0))

    def add(self, round_: Round, byes_wait: bool = False) -> None:
        if not self.kept:
            return
        matches, asked = len(round_.a), ~np.isnan(round_.bye_awards)
        new = np.zeros((8, 2 * matches + len(round_.byes)), np.int64)
        new[0], new[1] = round_.number, np.concatenate([round_.a, round_.b, round_.byes])
        new[2], new[3, :matches] = np.concatenate([round_.b, round_.a, np.full(len(asked), NOBODY)]), True
        new[4] = np.concatenate([*got_by_side(round_), np.where(asked, Earned.AWARD, Earned.BYE)])
        if byes_wait:
            new[4, 2 * matches :] = Earned.PENDING
        if round_.games is not None:
            won, drawn = round_.games - round_.drawn_games / 2, np.broadcast_to(round_.drawn_games, (2, matches))
            new[5:, : 2 * matches] = won.ravel(), drawn.ravel(), won[::-1].ravel()
        self._columns = np.hstack([self._columns, new])
        awards = np.zeros(len(asked)) if byes_wait else np.nan_to_num(round_.bye_awards)
        self._awards = np.concatenate([self._awards, np.zeros(2 * matches), awards])
        self._softness = np.concatenate([self._softness, np.tile(round_.softness, 2), np.zeros(len(asked))])

    def turns(self, settings: Settings) -> Turns:
        number, player, opponent, as_a, got = self._columns[:5]
        points = worth(settings)[got] + self._awards + self._softness * toward_a_draw(settings)[got]
        return Turns(number, player, opponent, as_a == 1, got, self._columns[5:], points)
