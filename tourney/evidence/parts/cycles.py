"""Round robins played in any order: the k-th game of each pair belongs to cycle k, whenever it is played."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tourney.domain.arrays import Floats, Ints, Mask, RunningState
from tourney.domain.rounds import Draw, Round
from tourney.domain.values import frozen
from tourney.evidence.parts.sides import typed_sides
from tourney.stats.clusters import as_one, one_for_each_player

MOST_IN_CYCLES = 64  # players. Weighing a cycle takes the cube of this, and one cycle is then 2,016 games.
MOST_OPEN = 32  # A pair that is this many cycles ahead of the slowest adds no evidence by playing on.
_WORTH_WEIGHING = 0.5  # An open cycle with no more than this share of its games could only lose.
_FACTORS_AT_A_TIME = 1 << 18


@frozen
class Cycle:
    """One cycle, or several that closed at once. Entry k, i, j is what i scored against j in the k-th.

    A missing game may have ended either way.
    """

    least: Floats
    most: Floats
    members: Mask  # the field when its first game was played
    closed: bool
    # By seat: what its sides add to the most that uneven sides have given the player, and to the most they have cost.
    given: Floats | float = 0
    cost: Floats | float = 0

    @property
    def repeats(self) -> int:
        return len(self.least)

    @property
    def matches(self) -> Floats:
        matches: Floats = self.members * (self.members.sum() - 1.0) * self.repeats
        return matches

    def totals(self) -> Floats:
        """The least and the most that each has scored on even sides, and in how many matches."""
        least, most = self.least.sum(axis=(0, 2)), self.most.sum(axis=(0, 2))
        return np.array([least - self.given, most + self.cost, self.matches])

    def gains(self, stakes: Floats, allowance: float = 0) -> Floats:
        """Entry i, j, λ is the logarithm of Π (1 + λ (S_i − S_j + allowance)) over their opponents.

        Each meets the other once too, and that one game makes one factor.
        """
        block, each = np.ix_(self.members, self.members), np.arange(self.members.sum())
        gains = np.zeros((*self.least.shape[1:], len(stakes)))
        at_a_time = _FACTORS_AT_A_TIME // max(len(each), 1) ** 3 + 1
        for start in range(0, self.repeats, at_a_time):
            least, most = (table[start : start + at_a_time][:, block[0], block[1]] for table in (self.least, self.most))
            lead = least[:, :, None, :] - most[:, None, :, :] + allowance
            lead[:, :, each, each] = least - most.swapaxes(1, 2) + allowance
            lead[:, each, :, each] = 0
            gains[block] += np.log((1 + lead[..., None] * stakes).prod(axis=3)).sum(axis=0)
        given, cost = np.broadcast_to(self.given, len(gains)), np.broadcast_to(self.cost, len(gains))
        gains -= (given[:, None] + cost)[..., None] * stakes
        return gains


class _Games(NamedTuple):
    """With the lower seat first. `least` and `most` have a row for each of the two."""

    lower: Ints
    higher: Ints
    least: Floats
    most: Floats
    lean: Floats  # 1 where the lower seat was second and −1 where first, if the sides were not by lot

    def only(self, kept: Ints | Mask) -> "_Games":
        return _Games._make(column[..., kept] for column in self)


class Cycles(RunningState):
    """The games of the cycles that are still open."""

    def __init__(self, players: int, seed: int = 0) -> None:
        self.seed = seed
        self.least, self.most, self.lean = np.zeros((3, 0, players, players))  # a table for each open cycle
        self.members = np.zeros((0, players), bool)
        self.next = np.zeros((players, players), np.int64)  # the open cycle that each pair's next game belongs to
        self.surplus = np.zeros((players, players), np.int64)  # games that were too far ahead to count
        self.scored, self.met = np.zeros((2, players, players))  # over all results
        self.rests = np.zeros(players, np.int64)
        self.closed = 0
        self.sides = typed_sides(players)
        self.closed_lean = np.zeros(players)
        self.allowed_for = np.zeros((2, players))  # the sums of the closed cycles' `given` and `cost`

    def take(self, round_: Round, measure: str | None, wanted: Mask) -> list[Cycle]:
        """The cycles that this round closes, then the open ones. A cycle waits for every game of anyone wanted."""
        field = round_.field
        self._enter(round_, measure, _pairs(field, field & wanted))
        self.rests[round_.byes] += 1
        cycles: list[Cycle] = []
        done = start = 0
        while start < len(self.members):
            members = self.members[start]
            reached = self.next[_pairs(members & field, members & field & wanted)]
            closed = done == start and bool((reached > start).all())
            if not closed and (reached > start).sum() <= _WORTH_WEIGHING * len(reached):
                break
            end = start + 1
            if closed and (round_.unordered or round_.typed):  # Nothing between them was ever the state of the event.
                alike = (self.members[start : reached.min(initial=len(self.members))] == members).all(axis=1)
                end = start + int(np.append(alike, False).argmin())
            cycles.append(Cycle(self.least[start:end], self.most[start:end], members, closed))
            done, start = end if closed else done, end
        cycles = self._allowing_for_sides(cycles)
        self.least, self.most, self.lean = self.least[done:], self.most[done:], self.lean[done:]
        self.members, self.next = self.members[done:], np.maximum(self.next - done, 0)
        self.closed += done
        return cycles

    def _allowing_for_sides(self, cycles: Sequence[Cycle]) -> list[Cycle]:
        """Each pays what is still owed, so that a side in one cycle is made up for by the other in the next."""
        if not len(self.sides.keys):
            return [*cycles]
        edge, lean, paid, start, allowing = self.sides.edge(), self.closed_lean, self.allowed_for, 0, []
        for cycle in cycles:
            lean = lean + self.lean[start : start + cycle.repeats].sum(axis=(0, 2))
            owed = np.array([edge.worth(-lean), edge.worth(lean)])
            allowing.append(replace(cycle, given=owed[0] - paid[0], cost=owed[1] - paid[1]))
            start, paid = start + cycle.repeats, owed
            if cycle.closed:
                self.closed_lean, self.allowed_for = lean, owed
        return allowing

    def _enter(self, round_: Round, measure: str | None, needed: Mask) -> None:
        field = round_.field
        for begun in np.flatnonzero((field & ~self.members).any(axis=1)):  # Whoever came later has no part in it.
            self.next += (self.next == begun) & ~_pairs(self.members[begun], self.members[begun])
        games = self._games_of(round_, measure)
        if round_.unordered or round_.typed:
            games = self._shuffled(games, round_.number)
        pair = games.lower * len(field) + games.higher
        in_turn = pair.argsort(kind="stable")
        games, pair = games.only(in_turn), pair[in_turn]
        index = self.next[games.lower, games.higher] + np.arange(len(pair)) - pair.searchsorted(pair)
        cycles = MOST_OPEN
        if (round_.unordered or round_.typed) and needed.any():  # The cycles that it closes make room for more.
            more = np.bincount(pair, minlength=self.next.size).reshape(self.next.shape)
            cycles += int((self.next + more + more.T)[needed].min())
        for counts, counted in ((self.next, index < cycles), (self.surplus, index >= cycles)):
            np.add.at(counts, (games.lower[counted], games.higher[counted]), 1)
            np.add.at(counts, (games.higher[counted], games.lower[counted]), 1)
        self._begin(int(self.next.max()), field)
        (lower, higher, least, most, lean), index = games.only(index < cycles), index[index < cycles]
        for row, slots in enumerate([(index, lower, higher), (index, higher, lower)]):
            self.least[slots], self.most[slots], self.lean[slots] = least[row], most[row], lean * (1 - 2 * row)

    def _games_of(self, round_: Round, measure: str | None) -> _Games:
        """Those that are evidence, which also enter the scores that are shown."""
        field, a, b = round_.field, round_.a, round_.b
        counts = field[a] & field[b] & (round_.drawn | (not round_.unordered))
        scores, known, sided = np.array(round_.scores_by(measure)), round_.settled, round_.sided & counts
        for player, opponent, score in ((a, b, scores[0]), (b, a, scores[1])):
            np.add.at(self.scored, (player, opponent), score * counts)
            np.add.at(self.met, (player, opponent), known & counts)
        if (measured := sided & known).any():
            self.sides.add(a[measured], b[measured], (scores[0] - scores[1])[measured])
        least = np.where(a < b, scores, scores[::-1])
        lean = np.sign(a - b) * (sided & (not self.sides.tell_the_winner)).astype(np.float64)
        games = _Games(np.minimum(a, b), np.maximum(a, b), least, np.where(known, least, 1), lean).only(counts)
        if round_.clusters is None:
            return games
        cluster, values = round_.clusters[counts], np.vstack([games.least, games.most, games.lean])
        entries, _, means = as_one(cluster, games.lower, games.higher, np.ones(len(cluster)), values)
        merged = _Games(games.lower[entries], games.higher[entries], means[:2], means[2:4], means[4])
        lot = np.random.default_rng([self.seed, round_.number, 1])
        return merged.only(one_for_each_player(cluster[entries], merged.lower, merged.higher, lot))

    def _shuffled(self, games: _Games, step: int) -> _Games:
        """By lot, from an order that does not depend on the one in which they came."""
        sorted_ = np.lexsort((games.lean, *games.most, *games.least, games.higher, games.lower))
        return games.only(np.random.default_rng([self.seed, step]).permutation(sorted_))

    def _begin(self, cycles: int, field: Mask) -> None:
        if (new := cycles - len(self.members)) > 0:
            unknown = np.tile(_pairs(field, field), (new, 1, 1))
            self.least, self.most = np.concatenate([self.least, 0.0 * unknown]), np.concatenate([self.most, unknown])
            self.lean = np.concatenate([self.lean, 0.0 * unknown])
            self.members = np.vstack([self.members, np.tile(field, (new, 1))])

    def mean(self) -> Floats:
        """Each player's score with every opponent weighted alike, however often they met. It is 0 before any game."""
        against_each = self.scored / np.maximum(self.met, 1)
        mean: Floats = against_each.sum(axis=1) / np.maximum((self.met > 0).sum(axis=1), 1)
        return mean

    def owed(self, field: Mask, wanted: Mask) -> Ints:
        """How many games each player is short of the cycle that most pairs have reached."""
        needed = _pairs(field, field & wanted)
        usual = np.median(self.next[needed]) if needed.any() else 0
        owed: Ints = (np.maximum(int(usual) - self.next, 0) * needed).sum(axis=1)
        return owed

    def most_needed(self, able: Mask, wanted: Mask, place: Ints) -> Iterator[tuple[int, int]]:
        """Every useful pair, those of the oldest cycle first, with the sides taken in turn.

        `place` numbers the field around a circle, whose order keeps an undisturbed cycle as short as it can be.
        """
        one, other = np.nonzero(_pairs(able, able & wanted) & (place[:, None] < place))
        last, turns = place.max(), self.next[one, other]
        at_the_centre = (place[other] == last) & (last % 2 == 1)
        step = (place[one] + np.where(at_the_centre, place[one], place[other])) % (last | 1)
        order = np.lexsort((step, self.surplus[one, other], turns))
        flip = (place[one] + place[other] + turns + self.closed) % 2 == 1
        return zip(np.where(flip, other, one)[order].tolist(), np.where(flip, one, other)[order].tolist(), strict=True)

    def draw(self, present: Mask, wanted: Mask, place: Ints, away: Mask) -> Draw:
        free = present.copy()
        a, b = self._match(free, wanted, place)
        if not (free & wanted).any():
            return Draw(a, b, a[:0], away)
        # Someone in question is left over. It had better be whoever's turn it is, unless they have games to make up.
        seats, needed = np.flatnonzero(present & wanted), _pairs(present, present & wanted)
        overdue = (np.maximum(self.next.max(where=needed, initial=0) - 1 - self.next, 0) * needed).sum(axis=1)
        games, step = (self.next + self.surplus).sum(axis=1), 2 * place % (place.max() + 1)
        free = present.copy()
        free[bye := seats[np.lexsort((step[seats], -games[seats], (self.rests + overdue)[seats]))[0]]] = False
        return Draw(*self._match(free, wanted, place), np.array([bye]), away)

    def _match(self, free: Mask, wanted: Mask, place: Ints) -> tuple[Ints, Ints]:
        pairs = []
        for a, b in self.most_needed(free, wanted, place):
            if free[a] and free[b]:
                free[a] = free[b] = False
                pairs.append((a, b))
        first, second = np.array(pairs, np.int64).reshape(-1, 2).T
        return first, second


def _pairs(among: Mask, one_of: Mask) -> Mask:
    """Both ways round: the pairs of different players from `among` that include `one_of`."""
    pairs: Mask = among & among[:, None] & (one_of | one_of[:, None])
    np.fill_diagonal(pairs, False)
    return pairs
