"""Tiers: bounds on each player's score against the whole field, and bets on each pair. See docs/proofs/tiers.md.

A pull is one match of an unplaced player, against an opponent drawn by lot from the whole field.
"""

import numpy as np

from tourney.domain.arrays import Floats, Ints, Mask
from tourney.domain.kinds import whole_number
from tourney.domain.rounds import Field, Round
from tourney.domain.settings import Changes, Setting, Settings
from tourney.domain.values import frozen
from tourney.evidence.parts.narrowing import NarrowingBounds
from tourney.evidence.parts.rivalries import FOR_TIERS, Rivalries, rivalry_stakes
from tourney.evidence.parts.round_scores import RoundScores, Totals
from tourney.evidence.parts.whole_field import WholeField
from tourney.evidence.sequential_test import SequentialTest

BUDGET: Setting[int | None] = Setting(
    "budget",
    whole_number(1, 10**9),
    "Budget",
    "The most matches in all, counted once for each player.",
    blank="none",
    metavar="N",
    changes=Changes.UNTIL_START,
)


@frozen
class Pulls:
    """New evidence, by seat: so many matches, with a total score from `least` to `most`."""

    matches: Floats
    least: Floats
    most: Floats
    byes: Mask
    rounds: int = 1

    def add_to(self, totals: Totals) -> None:
        totals.add_rows(self.least, self.most, self.matches)


class TiersTest(SequentialTest):
    not_state = (*SequentialTest.not_state, "latest_pulls")

    def __init__(self, settings: Settings, field: Field) -> None:
        super().__init__(settings, field)
        # On a budget the bars place players, since those who rest are no longer compared with anyone.
        by_pairs = settings.bounds == "tight" and settings[BUDGET] is None
        self.whole_field = WholeField(settings, field, may_cycle=by_pairs)
        self.narrowing = NarrowingBounds(len(field), settings.delta / max(int((~field.withdrawn).sum()), 1))
        stakes = rivalry_stakes(settings.evidence, FOR_TIERS)
        self.rivalries = Rivalries(len(field) if by_pairs else 0, stakes, settings.delta)
        self.spent = 0  # pulls, whether or not they became evidence
        self.weighed_in = 0  # the last round that was evidence
        self.latest_pulls: Pulls | None = None  # if the round just taken had any that were evidence

    @property
    def budget_left(self) -> float:
        return (self.settings[BUDGET] or np.inf) - self.spent

    @property
    def intact(self) -> bool:
        return self.whole_field.intact

    @property
    def games(self) -> Floats:
        return self.whole_field.games(self.totals)

    def score(self) -> Floats:
        return self.whole_field.score(self.totals)

    def evidence(self) -> Floats:
        """Tiers make no case about the best."""
        return np.full(len(self.field), np.nan)

    def ranks(self, among: Mask) -> Ints | None:
        return self.rivalries.ranks(among)

    def bounds(self) -> tuple[Floats, Floats, Floats]:
        # A bound that was proved earlier may have been crossed by the mean since. Showing it wider is safe.
        score = self.score()
        return score, np.fmin(self.narrowing.low, score), np.fmax(self.narrowing.high, score)

    def take(self, round_: Round, contenders: Mask) -> None:
        self.latest_pulls = None
        if round_.away is None:
            self._take_lot(round_)
            return
        if self.whole_field.turn_to_cycles(round_):
            unknown = RoundScores.unknown(round_.contenders)
            self._weigh_lot(Pulls(unknown.most, unknown.least, unknown.most, np.zeros_like(unknown.seated)), round_)
        if self.whole_field.admit(round_):
            cycles = self.whole_field.cycles.take(round_, self.settings.evidence, round_.contenders | contenders)
            self.rivalries.bet_on_cycles(cycles)
            for totals in self.whole_field.totals_through(self.totals, cycles):
                self.narrowing.narrow(*totals)
            self.weighed_in = round_.number

    def _take_lot(self, round_: Round) -> None:
        evidence = RoundScores.of(round_, self.settings.evidence)
        wanted = round_.present & round_.contenders
        pulled, byes = wanted & evidence.seated, np.zeros_like(wanted)
        byes[round_.drawn_byes] = True
        # A round that the budget cut short kept its matches by what they cost, so it is no fair sample.
        cut_short = np.count_nonzero(wanted & ~byes) > self.budget_left
        self.spent += int(np.count_nonzero(pulled))
        if self.whole_field.admit(round_) and not cut_short:
            least, most = evidence.least * pulled, evidence.most * pulled
            self._weigh_lot(Pulls(pulled.astype(np.float64), least, most, byes & wanted), round_)

    def _weigh_lot(self, pulls: Pulls, round_: Round) -> None:
        self.narrow(pulls, round_.number)
        half = pulls.byes / 2
        self.rivalries.bet(RoundScores((pulls.matches > 0) | pulls.byes, pulls.least + half, pulls.most + half))

    def narrow(self, pulls: Pulls, number: int) -> None:
        """By the pulls that ended with this round. They are already paid for."""
        self.weighed_in, self.latest_pulls = number, pulls
        pulls.add_to(self.totals)
        self.narrowing.narrow(self.totals.least, self.totals.most, self.totals.matches)
