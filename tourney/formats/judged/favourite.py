"""One person's own order, taken at their word: a knockout, and then one among those whom only the winner beat."""

import numpy as np

from tourney.domain.arrays import Ints, Mask
from tourney.formats.judged.choosing import JudgesTurn
from tourney.formats.judged.votes import Votes


class Sorting:
    """Entries take their places from the top, each once nothing without a place has beaten it."""

    def __init__(self, votes: Votes, among: Mask) -> None:
        decisive = (votes.score != 0.5) & among[votes.a] & among[votes.b]
        sides = np.array([votes.a, votes.b])[:, decisive]
        self._winner, self._loser = np.where(votes.score[decisive] == 1, sides, sides[::-1])
        self._losses = np.bincount(self._loser, minlength=len(among))
        self._left = among.copy()
        self.wins = np.bincount(self._winner, minlength=len(among))
        self.placed: list[int] = []

    def front(self) -> Ints:
        """Those who could take the next place. Only a correction can make a circle, in which all have lost."""
        if not self._left.any():
            return np.zeros(0, np.int64)
        return np.flatnonzero(self._left & (self._losses == self._losses[self._left].min()))

    def place(self, entry: int) -> None:
        self.placed.append(entry)
        self._left[entry] = False
        np.subtract.at(self._losses, self._loser[self._winner == entry], 1)

    def settle(self) -> Ints:
        """Give every place that is certain. Returns those who contest the next."""
        while len(front := self.front()) == 1:
            self.place(int(front[0]))
        return front


def choose(votes: Votes, turn: JudgesTurn, lot: Ints) -> tuple[int, int] | None:
    """Those with the fewest wins meet first, which keeps the later knockouts short."""
    sorting = Sorting(votes, turn.allowed)
    while len(front := sorting.settle()):
        front = front[np.lexsort((lot[front], sorting.wins[front]))]
        for entry in front.tolist():
            if len(partners := front[turn.partners(entry)[front]]):
                return entry, int(partners[0])
        sorting.place(int(front[-1]))  # Ties or skips have left them level.
    return None


def in_order(votes: Votes, staying: Ints, by_model: Ints) -> Ints:
    """The model's order, mended so that nothing stands above what has beaten it."""
    sorting, rank = Sorting(votes, np.isin(np.arange(votes.entries), staying)), np.zeros(votes.entries, np.int64)
    rank[staying[by_model]] = np.arange(len(staying))
    while len(front := sorting.front()):
        sorting.place(int(front[rank[front].argmin()]))
    return np.searchsorted(staying, sorting.placed)
