"""Borda's bets once lots have given way to cycles."""

import numpy as np

from tourney.evidence.parts.cycles import Cycle
from tourney.evidence.parts.rivalries import rivalry_stakes
from tourney.evidence.tight import Book
from tourney.domain.arrays import Floats, Mask
from tourney.evidence.parts.betting import log_sum


class CycleBook(Book):
    """Each player's capital is shared out among their rivals once and for all, so no schedule can steer a bet."""

    def __init__(self, players: int, measure: str | None, in_cycles: int) -> None:
        super().__init__(players, measure)
        self.stakes = np.array(rivalry_stakes(measure).sizes)
        self.shares = np.zeros((in_cycles, in_cycles, 1))  # rival, player; in logarithms
        self.by_rival = np.zeros((in_cycles, in_cycles, len(self.stakes)))
        self.excused = np.zeros(in_cycles, np.int64)  # open cycles that began before a player was reinstated
        self.shared_out = False
        self.furthest = np.zeros((2, *self.staked.shape))  # the position after whichever cycle gives the most

    def share_out(self, field: Mask) -> None:
        form = np.where(field, self.form.edge() / self.form.error(np.arange(len(field))), -np.inf)
        rivals = np.where(np.eye(len(field), dtype=bool), -np.inf, form[:, None])
        self.shares = (rivals - np.nan_to_num(log_sum(rivals, axis=0), neginf=0))[..., None].clip(min=-1e3)
        self.by_rival = self.shares + self.capital.by_stake
        self.furthest, self.shared_out = np.array(super().position()), True

    def bet_on_cycles(self, cycles: list[Cycle]) -> None:
        by_rival, staked = self.by_rival, self.staked
        self.furthest = np.array([log_sum(by_rival, axis=0), staked])
        done = 0
        for cycle in cycles:
            counted = (self.excused <= done)[:, None]
            by_rival = by_rival + cycle.gains(self.stakes) * counted
            staked = staked + cycle.matches[:, None] * self.stakes * counted
            position = np.array([log_sum(by_rival, axis=0), staked])
            further = log_sum(position[0]) > log_sum(self.furthest[0])
            self.furthest[:, further | cycle.closed] = position[:, further | cycle.closed]
            if cycle.closed:
                self.by_rival, self.staked = by_rival, staked
            done += cycle.repeats
        self.excused = np.maximum(self.excused - sum(cycle.repeats for cycle in cycles if cycle.closed), 0)

    def forgive(self, seats: Mask) -> None:
        super().forgive(seats)
        if self.shared_out:
            self.by_rival[:, seats] = (self.shares + self.capital.by_stake)[:, seats]
            self.furthest[:, seats] = np.array(super().position())[:, seats]

    def position(self) -> tuple[Floats, Floats]:
        return (self.furthest[0], self.furthest[1]) if self.shared_out else super().position()
