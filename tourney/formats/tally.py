"""Wins, draws, losses and points."""

import numpy as np

from tourney.domain.settings import Settings
from tourney.formats.cards import Cards, Got, got_by_side, toward_a_draw, worth
from tourney.formats.rounds import Code, Round
from tourney.stats.arrays import Floats, Ints, Memory
from tourney.stats.meetings import Meetings

_MANY_MORE_GAMES = 3

UNEVEN_NOTE = (
    "Players have played very different numbers of games, so points do not rank them. Their share of wins does, "
    "with a draw as half and one win and one loss added for everyone."
)


class Tally(Memory):
    def __init__(self, players: int, bonus: Floats | float = 0, keeps_cards: bool = False) -> None:
        self.cards = Cards(keeps_cards)
        self._counts = np.zeros((len(Got), players), np.int64)
        self._softened = np.zeros((len(Got), players))  # the part of those counts that fractions make a draw
        self._awarded = np.zeros(players) + bonus
        self._turns = np.zeros((2, players), np.int64)  # matches and byes: in all, and in imported rounds
        self.scored, self.conceded = np.zeros((2, players), np.int64)  # over the matches entered with a score
        self.highest_score = 0.0  # of one side in one match
        self.walkovers = np.zeros((2, 0), np.int64)  # a row of those who won by forfeit, and one of their opponents

    def add(self, round_: Round, byes_wait: bool = False) -> None:
        """With `byes_wait` they bring nothing yet, like the matches that have no result."""
        a, b, byes = round_.a, round_.b, round_.byes
        for_a, for_b = got_by_side(round_)
        self.cards.add(round_, byes_wait)
        # Indexing with += would count a player once, however many matches they had.
        np.add.at(self._counts, (for_a, a), 1)
        np.add.at(self._counts, (for_b, b), 1)
        if round_.shares is not None:
            np.add.at(self._softened, (for_a, a), round_.softness)
            np.add.at(self._softened, (for_b, b), round_.softness)
        turns = np.bincount(np.concatenate([a, b, byes]), minlength=len(self._awarded))
        self._turns[: 1 if round_.present.any() else 2] += turns
        if round_.games is not None:
            won = (round_.games - round_.drawn_games / 2).astype(np.int64)
            np.add.at(self.scored, np.append(a, b), won.ravel())
            np.add.at(self.conceded, np.append(b, a), won.ravel())
            self.highest_score = max(self.highest_score, float(won.max(initial=0)))
        a_came, b_came = round_.outcome == Code.B_ABSENT.value, round_.outcome == Code.A_ABSENT.value
        if a_came.any() or b_came.any():
            walkovers = np.hstack([self.walkovers, [a[a_came], b[a_came]], [b[b_came], a[b_came]]])
            self.walkovers = walkovers[:, np.lexsort(walkovers)]
        if len(byes) and not byes_wait:
            usual = np.isnan(round_.bye_awards)
            np.add.at(self._counts[Got.BYE], byes[usual], 1)
            np.add.at(self._awarded, byes[~usual], round_.bye_awards[~usual])

    @property
    def wins(self) -> Ints:
        return self._row(Got.WIN)

    @property
    def draws(self) -> Ints:
        return self._row(Got.DRAW)

    @property
    def losses(self) -> Ints:
        return self._row(Got.LOSS)

    @property
    def byes(self) -> Ints:
        return self._row(Got.BYE)

    @property
    def forfeits(self) -> Ints:
        """The matches that each did not turn up for."""
        return self._row(Got.FORFEIT_LOSS)

    def with_walkovers(self, played: Meetings) -> Meetings:
        """What a place may rest on, lest staying away beat losing. Where scores are evidence, they are won to nil."""
        winners, losers = self.walkovers
        if not len(winners):
            return played
        games = None if played.scores is None else np.outer([self.highest_score, 0], np.ones(len(winners)))
        return played.plus(Meetings.of(played.players, winners, losers, np.ones(len(winners)), games))

    @property
    def score_difference(self) -> Ints:
        return self.scored - self.conceded

    @property
    def played(self) -> Ints:
        return self.wins + self.draws + self.losses

    @property
    def taken(self) -> Floats:
        """The sum of their scores, each from 0 to 1."""
        taken: Floats = self.wins + (self.draws + self._softened[Got.LOSS] - self._softened[Got.WIN]) / 2
        return taken

    @property
    def swing(self) -> float:
        """About the sum of (2S − 1)² over everyone's matches. Without fractions, the matches that had a winner."""
        won, softened = float(self.wins.sum()), float(self._softened[Got.WIN].sum())
        return 2 * (won - softened) ** 2 / max(won, 1)

    @property
    def share_won(self) -> Floats:
        """One imaginary win and loss keep a first win from topping the table. A forfeit is a match like any other."""
        walkovers = self._row(Got.FORFEIT_WIN)
        share: Floats = (self.taken + walkovers + 1) / (self.played + walkovers + self.forfeits + 2)
        return share

    @property
    def has_imports(self) -> bool:
        return bool(self._turns[1].any())

    @property
    def uneven(self) -> bool:
        """Whether imported results gave some far more games than others. A few who left early do not count."""
        return all(self._lopsided())

    @property
    def may_be_uneven(self) -> bool:
        """Now, or after further rounds."""
        return self._lopsided()[1]

    def _lopsided(self) -> list[bool]:
        if not self.has_imports:
            return [False, False]
        turns = np.sort(self._turns[:, self._turns[1] > 0])
        few, most = turns[:, (turns.shape[1] - 1) // 4], turns[:, -1]
        return [*map(bool, most >= np.maximum(2 * few, few + _MANY_MORE_GAMES))]

    def merit(self, settings: Settings) -> Floats:
        """What a table ranks by."""
        return self.share_won if self.uneven else self.points(settings)

    def points(self, settings: Settings) -> Floats:
        # Rounded, so that equal totals of tenths compare as equal.
        earned = worth(settings) @ self._counts + toward_a_draw(settings) @ self._softened
        total: Floats = np.round(earned + self._awarded, 6)
        return total

    def _row(self, kind: int) -> Ints:
        row: Ints = self._counts[kind]
        return row
