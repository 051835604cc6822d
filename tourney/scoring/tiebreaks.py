"""The tie-breaks that are read off the cards.

Chess's follow FIDE's Tie-Break Regulations of March 2026, whose articles are cited. The percentages follow Appendix C
of the Magic Tournament Rules.
"""

from collections import defaultdict
from functools import cached_property

import numpy as np

from tourney.domain.arrays import Floats, Ints, Mask
from tourney.domain.rounds import NOBODY
from tourney.domain.settings import Settings
from tourney.scoring.cards import Earned, Turns

_LEAST_SHARE = 0.33
_GAMES_FOR_A_BYE = 2


class TiebreakFigures:
    """A round counts from its first result on, and a match that is still to be played counts for nothing."""

    def __init__(self, turns: Turns, bonus: Floats, settings: Settings, all_play_all: bool) -> None:
        begun = np.unique(turns.round[(turns.opponent != NOBODY) & (turns.got != Earned.PENDING)])
        self.turns = turns = turns.where(np.isin(turns.round, begun))
        self.rounds, self.number = len(begun), begun.searchsorted(turns.round) + 1
        self.bonus, self.settings, self.all_play_all = bonus, settings, all_play_all
        self.paired: Mask = turns.opponent != NOBODY
        self.pending: Mask = turns.got == Earned.PENDING
        self.forfeited: Mask = np.isin(turns.got, (Earned.FORFEIT_WIN, Earned.FORFEIT_LOSS))
        self.full_bye: Mask = (turns.got == Earned.BYE) | (~self.paired & (turns.points == settings.win_points))
        # 15.2: where the pairings are fixed beforehand, a forfeit is a game like any other.
        self.met: Mask = turns.played | (self.forfeited & all_play_all)
        # 16.1.2: the rounds that a player chose not to play.
        self.missed: Mask = ~(self.met | self.pending | self.full_bye | (turns.got == Earned.FORFEIT_WIN))

    def wins(self) -> Floats:
        return self._total((self.turns.points == self.settings.win_points) | (self.turns.got == Earned.WIN))

    def buchholz(self) -> Floats:
        return self._total(self._opposition) + self._absences * self._stand_in

    def buchholz_cut1(self) -> Floats:
        """16.5: a round that they chose to miss is cut before any opponent."""
        least = np.full((2, len(self.bonus)), np.inf)
        least[1] = np.where(self._absences > 0, self._stand_in, np.inf)
        counted = ~self.pending & (self.paired | (not self.all_play_all))
        rows = (self.missed & (not self.all_play_all)).astype(np.int64)
        np.minimum.at(least, (rows[counted], self.turns.player[counted]), self._opposition[counted])
        cut: Floats = np.nan_to_num(np.where(np.isfinite(least[1]), least[1], least[0]), posinf=0)
        return self.buchholz() - cut

    def sonneborn_berger(self) -> Floats:
        return self._total(self._opposition * self.turns.points)

    def direct(self, level: Ints) -> Floats:
        """Article 6, among those of the same level: how many of them each comes ahead of.

        A forfeit counts, as FIDE allows with DE/P. Otherwise staying away would dodge a loss to a rival.
        """
        turns = self.turns.where((self.met | self.forfeited) & (level[self.turns.player] == level[self.turns.opponent]))
        results: dict[int, dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
        for player, opponent, points in zip(
            *(c.tolist() for c in (turns.player, turns.opponent, turns.points)), strict=True
        ):
            results[player][opponent].append(points)
        ahead_of = np.zeros(len(level))
        ties = [np.flatnonzero(level == each).tolist() for each in np.unique(level[turns.player])]
        while ties:
            if len(parts := self._parted(ties.pop(), results)) > 1:
                below = 0
                for part in reversed(parts):
                    ahead_of[part] += below
                    below += len(part)
                ties += [part for part in parts if len(part) > 1]
        return ahead_of

    def _parted(self, tied: list[int], results: dict[int, dict[int, list[float]]]) -> list[list[int]]:
        """Best first. Unless all have met, a player is parted only from those who could not have caught them."""
        among, score, most = set(tied), {}, {}
        for player in tied:
            averages = [sum(points) / len(points) for other, points in results[player].items() if other in among]
            unmet = 0 if self.all_play_all else len(tied) - 1 - len(averages)
            score[player] = round(sum(averages), 6)
            most[player] = round(sum(averages) + unmet * self.settings.win_points, 6)
        if score == most:
            return [[player for player in tied if score[player] == each] for each in sorted({*score.values()})[::-1]]
        order, clear = sorted(tied, key=lambda player: -score[player]), 0
        while clear + 1 < len(order) and score[order[clear]] > max(most[other] for other in order[clear + 1 :]):
            clear += 1
        return [*([player] for player in order[:clear]), order[clear:]]

    def omw(self) -> Floats:
        won, drawn, _ = records = self._matches
        return self._of_opponents(self._share(won, drawn, records.sum(axis=0)))

    def gw(self) -> Floats:
        """A match without a score is one game, and a bye or a forfeit is two."""
        turns = self.turns
        usual = self._matches * np.where(turns.played, 1, _GAMES_FOR_A_BYE * (self.forfeited | self.full_bye))
        games = np.where(turns.games.any(axis=0), turns.games, usual)
        return self._share(games[0], games[1], games.sum(axis=0))

    def ogw(self) -> Floats:
        return self._of_opponents(self.gw())

    @cached_property
    def _matches(self) -> Ints:
        """Rows of wins, draws and losses. A bye for some of a win's points is a draw."""
        got = self.turns.got
        won = np.isin(got, (Earned.WIN, Earned.FORFEIT_WIN)) | self.full_bye
        drawn = (got == Earned.DRAW) | ((got == Earned.AWARD) & ~won & (self.turns.points > 0))
        return np.array([won, drawn, np.isin(got, (Earned.LOSS, Earned.FORFEIT_LOSS))], np.int64)

    def _share(self, won: Ints, drawn: Ints, contested: Ints) -> Floats:
        """At 3 points for a win and 1 for a draw, whatever the event gives."""
        possible = self._total(3 * contested)
        share: Floats = np.maximum(self._total(3 * won + drawn) / np.maximum(possible, 1), _LEAST_SHARE) * (
            possible > 0
        )
        return share

    def _of_opponents(self, values: Floats) -> Floats:
        faced = self.turns.played | self.forfeited
        return self._total(values[self.turns.opponent] * faced) / np.maximum(self._total(faced), 1)

    @cached_property
    def _own(self) -> Floats:
        return self._total(self.turns.points) + self.bonus

    @cached_property
    def _adjusted(self) -> Floats:
        """16.3: a player's points as their opponents count them. The rounds after they left are draws."""
        turns, last = self.turns, np.zeros(len(self.bonus), np.int64)
        np.maximum.at(last, turns.player, self.number * ~self.missed)
        later = self.number > last[turns.player]
        gone = self.rounds - last - self._total(later & self.paired)
        drawn: Floats = gone * self.settings.draw_points * (not self.all_play_all)
        return self._total(turns.points * (self.paired | ~later)) + drawn

    @cached_property
    def _stand_in(self) -> Floats:
        """16.4.2: the points of the imagined opponent in a round without one."""
        return np.minimum(self._own, self.settings.draw_points * self.rounds)

    @cached_property
    def _absences(self) -> Floats:
        return (self.rounds - self._total(np.ones(len(self.number)))) * (not self.all_play_all)

    @cached_property
    def _opposition(self) -> Floats:
        """By turn: the opponent's points. By 16.4.1, a forfeit brings no more than the player's own."""
        player, theirs = self.turns.player, self._adjusted[self.turns.opponent]
        unplayed = np.where(self.paired, np.minimum(self._own[player], theirs), self._stand_in[player])
        return np.where(self.met, theirs, unplayed * ~(self.pending | self.all_play_all))

    def _total(self, by_turn: Floats | Ints | Mask) -> Floats:
        return np.bincount(self.turns.player, by_turn, len(self.bonus)).astype(np.float64)
