"""What a round proves about each player, once the organizer's changes are allowed for."""

import numpy as np

from tourney.domain.arrays import Floats, Mask, RunningState
from tourney.domain.rounds import NOBODY, Round
from tourney.domain.values import frozen


@frozen
class RoundScores:
    """By seat, for those in question. A match that has not been played as drawn may score from 0 to 1."""

    seated: Mask
    least: Floats
    most: Floats

    @classmethod
    def of(cls, round_: Round, measure: str | None) -> "RoundScores":
        a, b, players = round_.a, round_.b, len(round_.present)
        known = round_.drawn & round_.settled & ~round_.swapped
        seated, least = np.zeros(players, bool), np.zeros(players)
        # Who is in the bets must not depend on what the organizer did after seeing the draw.
        if (first := round_.escaped) is None:
            seated[a] = seated[b] = round_.drawn
            seated[round_.unseated] = True
            seated[round_.drawn_byes] = False
            seated &= round_.present
        else:
            opponent = np.full(players, NOBODY)
            opponent[first.a], opponent[first.b] = first.b, first.a
            seated = opponent != NOBODY
            known &= opponent[a] == b
        most = seated.astype(np.float64)
        for seats, scores in zip((a, b), round_.scores_by(measure), strict=True):
            least[seats[known]] = most[seats[known]] = scores[known]
        seated &= round_.in_the_lot
        return cls(seated, least * seated, most * seated)

    @classmethod
    def unknown(cls, seated: Mask) -> "RoundScores":
        return cls(seated, np.zeros(len(seated)), seated.astype(np.float64))

    @property
    def known(self) -> Mask:
        played_as_drawn: Mask = self.seated & (self.least == self.most)
        return played_as_drawn


class Totals(RunningState):
    """Each player's total score over the matches that count as evidence."""

    def __init__(self, players: int) -> None:
        self.matches = np.zeros(players)
        self.least = np.zeros(players)
        self.most = np.zeros(players)

    def add(self, evidence: RoundScores, counted: Mask) -> None:
        self.add_rows(evidence.least * counted, evidence.most * counted, counted.astype(np.float64))

    def add_rows(self, least: Floats, most: Floats, matches: Floats) -> None:
        self.least += least
        self.most += most
        self.matches += matches

    def as_rows(self) -> Floats:
        return np.array([self.least, self.most, self.matches])

    @property
    def known(self) -> Floats:
        """How many of the matches have a known result."""
        known: Floats = (self.matches - (self.most - self.least)).round()
        return known

    def mean(self) -> Floats:
        """Over the matches whose result is known; NaN where there are none."""
        return np.where(self.known > 0, self.least / np.maximum(self.known, 1), np.nan)
