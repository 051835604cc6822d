"""The races in which players go home.

Who is at home follows from the rounds taken alone. In a replay, anyone found at a table was not at
home, whatever the corrected results would have said.
"""

import math
from bisect import bisect_right

import numpy as np

from tourney.domain.arrays import Floats, Ints, Mask
from tourney.domain.kinds import SWITCH, whole_number
from tourney.domain.limits import MAX_PLAYERS
from tourney.domain.rounds import Field, Round
from tourney.domain.settings import Setting, Settings
from tourney.domain.wording import count
from tourney.formats.contest import Results
from tourney.formats.race.plain import Race
from tourney.stats.playout import best

CUT = Setting("cut", SWITCH, "Cut", "Send home those with no real chance.", default=False)
CUT_TO: Setting[int | None] = Setting(
    "cut_to",
    whole_number(2, MAX_PLAYERS),
    "Players in the last round",
    "The field shrinks to this on a fixed schedule.",
    blank="everyone",
    metavar="N",
)
_NEGLIGIBLE = 0.02
_NEGLIGIBLE_SHARE = 0.3  # of an even chance among those still playing; the lower bar in a large field
_ROUNDS_FOR_ALL = 2
_LOG_ODDS_A_WIN = 1.3  # about what a win adds to the chance of being the strongest


class _Shrinking(Race):
    sends_home = True

    def __init__(self, settings: Settings, field: Field) -> None:
        super().__init__(settings, field)
        self.home_in = np.zeros(len(field), np.int64)
        self.arrived = np.zeros(len(field), bool)

    def sent_home_in(self) -> Ints:
        return self.home_in

    def note_seated(self, round_: Round) -> Mask:
        seated = np.zeros(len(self.field), bool)
        seated[round_.a] = seated[round_.b] = seated[round_.byes] = True
        self.home_in[seated] = 0
        self.arrived |= seated | round_.present
        return seated

    def departed(self, round_: Round) -> Mask:
        """Someone who withdrew once they were out still counts in earlier rounds, so that no cut moves."""
        return self.field.left_as_contender | (self.field.withdrawn & ~round_.present)

    def keep_two(self) -> None:
        """After withdrawals, recall the best of those at home so that there is still a match."""
        missing = 2 - np.count_nonzero((self.home_in == 0) & ~self.field.withdrawn)
        if missing > 0:
            order = self.ranking().order
            self.home_in[order[((self.home_in > 0) & ~self.field.withdrawn)[order]][:missing]] = 0


class RaceWithCut(_Shrinking):
    """The cut looks at chances and not at the rounds left, so adding a round recalls nobody."""

    rule = "race/cut/3"
    may_cut_anyone = True

    def take(self, round_: Round) -> None:
        super().take(round_)
        seated = self.note_seated(round_)
        self.home_in[self.protected] = 0
        staying = (self.home_in == 0) & ~self.departed(round_) & self.arrived
        if self.rounds_taken >= _ROUNDS_FOR_ALL and np.count_nonzero(staying) > 2:
            self.home_in[self._negligible(staying, seated)] = self.round
        self.keep_two()

    def _negligible(self, staying: Mask, seated: Mask) -> Ints:
        chances = self.strengths().plain_chances(self.arrived & ~self.field.left_as_contender)
        points, left = self.merit_so_far(), np.count_nonzero(staying)
        bar = min(_NEGLIGIBLE, _NEGLIGIBLE_SHARE / left)
        going = np.flatnonzero(staying & (chances < bar) & (points < points[staying].max()) & ~self.protected)
        # The likeliest stay on where that avoids a bye, whose free point would distort a small field.
        spare = going[seated[going]]
        lot = np.random.default_rng(self.settings.seed).random(len(staying))
        spare = spare[np.lexsort((lot[spare], -chances[spare].round(9)))]
        remaining = left - len(going)
        return np.setdiff1d(going, spare[: max(remaining % 2, 2 - remaining)], assume_unique=True)

    def likely_to_play_on(self, number: int, points: Floats, playing: Mask, rng: np.random.Generator) -> Mask:
        if number - self.field.after < _ROUNDS_FOR_ALL:
            return playing
        wins = (points - points.max(axis=1, keepdims=True)) / self.settings.win_points + rng.random(points.shape)
        odds, left = np.exp(_LOG_ODDS_A_WIN * wins) * playing + 1e-300, np.maximum(playing.sum(axis=1), 1)
        bar = np.minimum(_NEGLIGIBLE, _NEGLIGIBLE_SHARE / left) * odds.sum(axis=1)
        staying = np.maximum((odds >= bar[:, None]).sum(axis=1), 2)
        likeliest: Mask = (-odds).argsort().argsort() < (staying + staying % 2)[:, None]
        return playing & likeliest

    def why_home(self, seat: int) -> str:
        return (
            f"Cut after round {self.home_in[seat]}: the estimated chance of being the strongest "
            f"had fallen below {_NEGLIGIBLE:.0%}{'' if self.prior_ratings is None else ', on the results alone'}."
        )


def league_size(starters: int, finalists: int, rounds: int, number: int) -> int:
    """How many play in that round: all at first, then fewer by a steady ratio, in even numbers."""
    for_all = min(_ROUNDS_FOR_ALL, rounds - 1)
    if number <= for_all or starters <= finalists:
        return starters
    if number >= rounds:
        return finalists
    size = starters * (finalists / starters) ** ((number - for_all) / (rounds - for_all))
    return min(starters, 2 * math.ceil(size / 2 - 1e-9))


class SurvivalLeague(_Shrinking):
    rule = "race/cut-to/3"
    home_ranks_last = True

    def __init__(self, settings: Settings, field: Field) -> None:
        super().__init__(settings, field)
        self.facing_the_cut = np.zeros(0, np.int64)  # those who faced the last cut, best first
        self.recalled = np.zeros(len(field), bool)  # cut in error, and safe until they have played again

    def size_in(self, number: int) -> int:
        starters = np.count_nonzero(self.arrived if self.rounds_taken else ~self.field.withdrawn)
        return league_size(
            int(starters), self.settings[CUT_TO] or 2, self.settings.rounds or 1, number - self.field.after
        )

    def take(self, round_: Round) -> None:
        seated = self.note_seated(round_)
        if round_.present.any():
            self._review_cut(seated | round_.contenders)
        self.recalled &= ~seated
        super().take(round_)
        self.home_in[self.protected] = 0
        facing = (self.home_in == 0) & self.arrived & ~self.recalled & ~self.protected
        order = self.ranking().order
        self.facing_the_cut = order[facing[order]]
        if self.rounds_left:
            active = self.facing_the_cut[~self.departed(round_)[self.facing_the_cut]]
            self.home_in[active[self.size_in(self.round + 1) :]] = self.round
        self.keep_two()

    def likely_to_play_on(self, number: int, points: Floats, playing: Mask, rng: np.random.Generator) -> Mask:
        if number >= (self.last_round or 0):
            return playing
        keys = np.where(playing, points + 1e-7 * rng.random(points.shape), -np.inf)
        return playing & best(keys, self.size_in(number + 1))

    def _review_cut(self, kept: Mask) -> None:
        """Judge the last cut by the places it really had, which a longer schedule cannot change."""
        line_up = self.facing_the_cut[(kept | ~self.field.left_as_contender)[self.facing_the_cut]]
        earned = np.arange(len(line_up)) < np.count_nonzero(kept[line_up])
        self.home_in[line_up] = self.round * (~kept[line_up] & ~earned)
        self.recalled[line_up] = ~kept[line_up] & earned

    def why_home(self, seat: int) -> str:
        return f"Cut after round {self.home_in[seat]}: below the line when the field shrank, as scheduled."

    def outlook(self) -> str | None:
        players = np.count_nonzero(~self.field.withdrawn)
        if self.rounds_taken == 0 and 1 < players <= (self.settings[CUT_TO] or 2):
            return f"With cut-to at {self.settings[CUT_TO]:,} and {players:,} players, nobody will go home."
        return super().outlook()

    def caveats(self, results: Results) -> list[str]:
        """The schedule, so that everyone knows it from the start."""
        rounds, size = self.last_round or 1, int(np.count_nonzero(self.playing))
        cuts = []
        later = range(self.round + 2, rounds + 1)
        while later := later[bisect_right(later, -size, key=lambda number: -self.size_in(number)) :]:
            size = self.size_in(later[0])
            cuts.append(f"{size:,} after round {later[0] - 1:,}")
        if len(cuts) > 8:
            cuts[6:-1] = [count(len(cuts) - 7, "more step")]
        return [*super().caveats(results), *([f"The field shrinks to {', '.join(cuts)}."] if cuts else [])]
