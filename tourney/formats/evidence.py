"""What a round proves about each player, once the organizer's changes are allowed for."""

from dataclasses import dataclass

import numpy as np

from tourney.formats.rounds import Code, Round
from tourney.stats.arrays import Floats, Mask, Memory


@dataclass(frozen=True)
class Evidence:
    """By seat. A drawn match that was not played as drawn may have ended either way: from 0 to 1."""

    seated: Mask
    least: Floats
    most: Floats

    @classmethod
    def of(cls, round_: Round, skip_forfeits: bool) -> "Evidence":
        a, b, counts = round_.a, round_.b, round_.drawn
        known = round_.played & ~round_.disturbed
        if skip_forfeits and not known.all():
            forfeited = (round_.outcome >= Code.A_ABSENT) & (round_.outcome <= Code.BOTH_ABSENT)
            counts = counts & (~forfeited | round_.disturbed)
        known &= counts
        players = len(round_.present)
        seated, least, most = np.zeros(players, bool), np.zeros(players), np.zeros(players)
        seated[a] = seated[b] = counts
        seated[round_.unseated] = True
        # Who is in the bets must not depend on what the organizer did after seeing the draw.
        seated[round_.drawn_byes] = False
        seated &= round_.present
        most[seated] = 1
        a, b, a_score = a[known], b[known], round_.a_score[known]
        least[a] = most[a] = a_score
        least[b] = most[b] = 1 - a_score
        return cls(seated, least, most)

    @property
    def known(self) -> Mask:
        played_as_drawn: Mask = self.seated & (self.least == self.most)
        return played_as_drawn


class Totals(Memory):
    """Each player's total score over the matches that count as evidence."""

    def __init__(self, players: int) -> None:
        self.matches = np.zeros(players)
        self.least = np.zeros(players)
        self.most = np.zeros(players)

    def add(self, evidence: Evidence, counted: Mask) -> None:
        self.matches += counted
        self.least += evidence.least * counted
        self.most += evidence.most * counted

    def mean(self) -> Floats:
        """Over the matches whose result is known; NaN where there are none."""
        known = self.matches - (self.most - self.least)
        mean: Floats = np.divide(self.least, known, out=np.full(len(known), np.nan), where=known > 0)
        return mean
