"""What the progress plots show, in the app and on the page: the field shrinking, and each player's band."""

import math
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tourney.domain.arrays import Floats
from tourney.domain.player import Status
from tourney.domain.standing import Standing, Standings
from tourney.domain.values import frozen
from tourney.stages.rounds.progress import Moment, Progress
from tourney.views.sheet import Basis


class Curve(NamedTuple):
    """A value at each of `Course.times`, or NaN."""

    label: str
    basis: Basis
    line: Floats
    band: tuple[Floats, Floats] | None = None


def elo_scale(values: Iterable[float]) -> tuple[int, int]:
    """Round hundreds that take them all in."""
    known = [value for value in values if not math.isnan(value)] or [1500]
    least = math.floor(min(known) / 100) * 100
    return least, max(math.ceil(max(known) / 100) * 100, least + 100)


def scale(players: Iterable[Curve]) -> tuple[int, int]:
    """One for all, so that they can be compared."""
    ends = [end for curve in players if curve.basis is Basis.ESTIMATE for end in np.ravel(curve.band or ())]
    return elo_scale(ends) if ends else (0, 1)


@frozen
class ProgressPlot:
    standings: Standings
    progress: Progress

    @property
    def unit(self) -> str:
        return "game" if self.standings.in_free_order else "round"

    @cached_property
    def moments(self) -> list[Moment]:
        """Free order is stored in steps, some of which hold no game."""
        return [*{self._time(moment): moment for moment in self.progress.moments if self._time(moment)}.values()]

    @cached_property
    def times(self) -> list[int]:
        return [0, *map(self._time, self.moments)]

    def field(self) -> list[Curve]:
        standings = self.standings
        staying = sum(player.status != Status.WITHDRAWN for player in standings)
        left = [max(staying, self.moments[0].contenders), *(moment.contenders for moment in self.moments)]
        # Ratings make a shortlist before anyone has played.
        listed = [np.nan if standings.from_ratings else left[0], *(moment.shortlisted for moment in self.moments)]
        if standings.guaranteed_bounds:
            label, basis = "In doubt" if standings.tiers else "Not ruled out", Basis.GUARANTEE
        else:
            label, basis = "Can make the cut" if standings.cut else "Can still win", Basis.FACT
        return [
            Curve(f"Shortlist (est.): {listed[-1]:,}", Basis.ESTIMATE, np.array(listed, float)),
            Curve(f"{label}: {left[-1]:,}", basis, np.array(left, float)),
        ]

    def of(self, player: Standing, drawn: Basis) -> Curve | None:
        """Their score within its guaranteed bounds, or their estimated strength."""
        if player.id not in self.progress.player_ids:
            return None
        seat = self.progress.player_ids.index(player.id)
        if drawn is Basis.GUARANTEE:
            line, low, high = np.array(
                [(np.nan, 0, 1), *((m.score[seat], m.low[seat], m.high[seat]) for m in self.moments)]
            ).T
            return Curve(player.name, drawn, line, (np.nan_to_num(low, nan=0), np.nan_to_num(high, nan=1)))
        line, low, high = np.array([(np.nan,) * 3, *(moment.elo[seat] for moment in self.moments)]).T
        return Curve(player.name, drawn, line, (low, high))

    def out_at(self, player: Standing) -> int | None:
        step = player.out_in_round
        if step is None or not self.standings.in_free_order:
            return step
        return next((moment.games for moment in self.moments if moment.round >= step), None)

    def _time(self, moment: Moment) -> int:
        return moment.games if self.standings.in_free_order else moment.round
