"""The case against each player from their own games, whoever chose them. docs/proofs/free.md has the proofs."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tourney.domain.arrays import Floats, Ints, Mask
from tourney.domain.rounds import NO_CLUSTER, Field, Round
from tourney.domain.settings import Settings
from tourney.evidence.parts.duels import Duels, at_worst, log_factor
from tourney.evidence.parts.orderings import MOST_ORDERED, RANKS_SHARE, Orderings
from tourney.evidence.parts.running_ratings import Ratings
from tourney.evidence.parts.sides import Edge, Sides, logged_sides, typed_sides
from tourney.evidence.parts.sitting import Sitting
from tourney.evidence.sequential_test import SequentialTest
from tourney.stats.clusters import as_one, opponents_in_cluster
from tourney.stats.pair_table import PairTable

_HELD_BACK = 0.15  # of the capital in any game; less where scores are seldom extreme
_HALF_KNOWN = 2.0  # the variance of a gap at which the usual stake has half the weight
_BOLDNESS = 0.35  # the part of a loss that is made up by a higher stake, rather than rounded up
_CLEARANCE = 0.005  # beyond the threshold, so that the smallest gap is proved too
# The distances behind that are tested. The first is the verdict's, and the second stands for "by something".
_GAPS = np.array([0, 1e-6, 0.002, 0.005, *np.arange(1, 10) / 100, *np.arange(10, 42, 2) / 100])
_MARKS = 0.5 - _GAPS
_LEVELS = {"wins": 3, "scores": 17}


class GamesFromBothSides(NamedTuple):
    """Each game twice, once from either side. A void game is a win for both."""

    player: Ints
    opponent: Ints
    score: Floats
    settled: Mask
    lean: Floats  # 1 as second and −1 as first, where the sides were not by lot; otherwise 0
    cluster: Ints
    times: Floats

    @classmethod
    def of(
        cls, a: Ints, b: Ints, scores: tuple[Floats, Floats], settled: Mask, sided: Mask, cluster: Ints, times: Ints
    ) -> "GamesFromBothSides":
        score = np.where(_twice(settled), np.concatenate(scores), 1)
        lean = np.concatenate([-1 * sided, sided]).astype(np.float64)
        player, opponent = np.concatenate([a, b]), np.concatenate([b, a])
        return cls(player, opponent, score, _twice(settled), lean, _twice(cluster), _twice(times).astype(np.float64))

    def only(self, kept: Mask) -> "GamesFromBothSides":
        return GamesFromBothSides._make(column[kept] for column in self)


class OwnGamesTest(SequentialTest):
    """Capitals are lines, as in `evidence/parts/duels.py`, by seat, book and gap.

    One book leaves out the games against those who left as contenders, and the other does not, so that choosing the
    field afterwards gains nothing.
    """

    def __init__(self, settings: Settings, field: Field) -> None:
        super().__init__(settings, field)
        players, levels = len(field), _LEVELS["scores" if settings.paired else settings.evidence or "wins"]
        self.settled_ratings = Ratings(players)  # without the open sitting, like the two that follow
        self._proved_gap = np.zeros(players)
        self._most_against = PairTable(players, 1)  # the highest log capital against each, for the opponent
        self.from_games, self.from_logs = np.zeros((2, 2, players, 2, len(_GAPS)))
        self.sitting = Sitting(players, levels, len(_GAPS))
        self.typed_sides, self.logged_sides = typed_sides(players), logged_sides(players)
        self.logged = Duels(players, levels)
        self.duels = Duels(players, levels)  # all the evidence
        # For each side of each open booking: the booking's key, the seat, and the stake that was fixed then.
        self.open_keys, self.open_seats = np.zeros((2, 0), np.int64)
        self.open_stakes = np.zeros(0)

    @property
    def log_threshold(self) -> float:
        # With epsilon, half of the verdict's error goes to the claim of being close enough.
        return math.log((1 if self.settings.epsilon is None else 2) / ((1 - RANKS_SHARE) * self.settings.delta))

    @property
    def edge(self) -> Edge:
        """What a side is taken to be worth in any of the games."""
        return self.typed_sides.edge().or_more(self.logged_sides.edge())

    @property
    def ratings(self) -> Ratings:
        return self.sitting.added_to(self.settled_ratings) if self.sitting.first_step else self.settled_ratings

    def log_capitals(self, seats: Ints | slice = slice(None), gaps: slice = slice(None)) -> Floats:
        """By seat and gap."""
        games, sitting, logs = (
            lines[:, seats, :, gaps] for lines in (self.from_games, self.sitting.lines, self.from_logs)
        )
        capitals = at_worst(games + sitting, self.typed_sides.edge()) + at_worst(logs, self.logged_sides.edge())
        least: Floats = capitals.min(axis=1)
        return least

    def evidence(self) -> Floats:
        evidence: Floats = self.log_capitals(gaps=slice(1))[:, 0] / self.log_threshold
        return evidence

    def proved_gap(self, seats: Ints | slice = slice(None)) -> Floats:
        now = ((self.log_capitals(seats) >= self.log_threshold) * _GAPS).max(axis=1)
        gap: Floats = np.maximum(self._proved_gap[seats], now)
        return gap

    @property
    def provisional_since(self) -> int:
        return self.sitting.first_step

    def form(self) -> Floats:
        return self.ratings.mean

    def behind(self) -> Floats:
        return np.maximum(self.proved_gap(), np.finfo(float).tiny)

    def ranks(self, among: Mask) -> Ints | None:
        players = len(self.field)
        if players > MOST_ORDERED:
            return None
        capitals, orderings = np.zeros((players, players)), Orderings(players)
        capitals[self._most_against.pairs()] = self._most_against.sums[:, 0]
        if self.sitting.first_step:
            pairs = self.sitting.duels.pairs()
            so_far = self.duels.against_each(self.duels.rows_for(*pairs), 0.5, self.edge)
            capitals[pairs] = np.maximum(capitals[pairs], so_far)
        staying = ~self.field.left_as_contender
        orderings.declare_all(capitals.T * (staying & staying[:, None]), RANKS_SHARE * self.settings.delta)
        return orderings.ranks(among)

    def close_enough(self, contenders: Mask) -> int | None:
        """Someone whom no other contender can be leading by more than epsilon."""
        rival, player = self.duels.pairs()
        rows = contenders[rival] & contenders[player]
        mark = min(0.5 + (self.settings.epsilon or 0), 0.99)
        needed = self.log_threshold + math.log(max(len(self.field) - 1, 1))
        cleared = self.duels.against_each(rows, mark, self.edge) >= needed
        done = np.bincount(player[rows], cleared, len(self.field)) == contenders.sum() - 1
        return int(np.where(done, self.form(), -np.inf).argmax()) if done.any() else None

    def games_to_rule_out(self, gaps: Floats, seats: Ints) -> Floats:
        """An estimate, for these players with these true gaps, of the games that each needs against the best."""
        owed = np.maximum(1 - self.evidence()[seats], 0) * self.log_threshold
        return np.where(gaps > 0, owed * self.settled_ratings.noise / np.maximum(2 * gaps**2, 1e-9), 0)

    def rounds_to_separate(self, gaps: Floats, seats: Ints, decisive: float) -> Floats:
        games: Floats = self.games_to_rule_out(gaps, seats).sum(axis=1)
        return games

    def take(self, step: Round, contenders: Mask) -> None:
        if self.sitting.first_step and not step.joins_sitting:
            self._close_sitting()
        if step.typed and not self.sitting.first_step:
            self.sitting.open(step.number - step.earlier_steps, self.totals.matches)
        if step.booked is not None:
            self._book(*step.booked)
        if len(step.a):
            self._settle(step)
        if (pardoned := self.field.reinstated_after == step.number).any():
            self.from_games[:, pardoned] = self.from_logs[:, pardoned] = self._proved_gap[pardoned] = 0
            self.open_stakes[pardoned[self.open_seats]] = 0
            self.logged.clear(pardoned)
            self.sitting.forgive(pardoned)

    def bet_on_log(self, games: GamesFromBothSides) -> None:
        """At a cost that depends on the pairs and the clusters alone. `logged_sides` has the games already."""
        player, opponent, score, settled, lean, cluster, times = games
        opponents: Ints | int = 1
        if (cluster != NO_CLUSTER).any():
            entries, times, means = as_one(cluster, player, opponent, times, np.array([score, score * settled, lean]))
            player, opponent, (score, least, lean) = player[entries], opponent[entries], means
            opponents = opponents_in_cluster(cluster[entries], player)
        else:
            least = score * settled
        self.logged.add(player, opponent, score, times / opponents, lean)
        self._add_up(player, least, score, times / opponents)
        rows, edge = np.arange(len(self.logged.keys)), self.logged_sides.edge()
        for book, counted in self._books(self.logged, rows):
            players, lines, _ = self.logged.against_all(counted, _MARKS, edge)
            self.from_logs[:, players, book] = lines[:, :, None]
        self._keep_what_is_proved(np.unique(self.duels.add(player, opponent, score, times, lean)))

    def _books(self, duels: Duels, rows: Ints) -> list[tuple[slice, Ints]]:
        """The books that these rows count in, each with its rows."""
        if not self.field.left_as_contender.any():
            return [(slice(2), rows)]
        books = [(slice(1), rows), (slice(1, 2), rows[~self.field.left_as_contender[duels.pairs(rows)[1]]])]
        return [(book, counted) for book, counted in books if len(counted)]

    def _book(self, keys: Ints, a: Ints, b: Ints) -> None:
        """Until its result comes, a booked match counts as a win for both, so holding one back gains nothing."""
        player, opponent = np.concatenate([a, b]), np.concatenate([b, a])
        stakes, won = self._stakes(player, opponent), np.ones(len(player))
        self.open_keys = np.concatenate([self.open_keys, keys, keys])
        self.open_seats = np.concatenate([self.open_seats, player])
        self.open_stakes = np.concatenate([self.open_stakes, stakes])
        self._bet(player, opponent, stakes, won)
        self.duels.add(player, opponent, won)

    def _settle(self, step: Round) -> None:
        nothing = np.zeros(len(step.a), np.int64)
        scores, cluster = step.scores_by(self.settings.evidence), nothing if step.clusters is None else step.clusters
        games = GamesFromBothSides.of(
            step.a, step.b, scores, step.settled, step.sided | (nothing > 0), cluster, nothing + 1
        )
        if step.typed:
            self._add_to_sitting(games)
            return
        counts = _twice(step.drawn)
        stakes, booked = self._take_back_bookings(step, games)
        in_order = counts & (booked | (not step.unordered))
        if in_order.any():
            self._bet_in_order(games.only(in_order), stakes[in_order])
        logged = games.only(counts & ~in_order)
        if len(logged.player):
            _note_sides(self.logged_sides, logged)
            self.bet_on_log(logged)
        self.settled_ratings.add(step.a[step.settled], step.b[step.settled], scores[0][step.settled])

    def _take_back_bookings(self, step: Round, games: GamesFromBothSides) -> tuple[Floats, Mask]:
        """Returns each game's stake, and whether it replaces the win that its booking counted as."""
        stakes = self._stakes(games.player, games.opponent)
        if step.bookings is None:
            return stakes, np.zeros(len(stakes), bool)
        keys = _twice(step.bookings)
        booked = (keys > 0) & ~_twice(step.swapped)
        stakes[keys > 0] = self._close(keys[keys > 0], games.player[keys > 0])
        player, opponent, won = games.player[booked], games.opponent[booked], np.ones(booked.sum())
        self._bet(player, opponent, stakes[booked], won, times=-1)
        self.duels.add(player, opponent, won, times=-1)
        return stakes, booked

    def _bet_in_order(self, games: GamesFromBothSides, stakes: Floats) -> None:
        _note_sides(self.typed_sides, games)
        self._bet(games.player, games.opponent, stakes, games.score, games.lean)
        self._add_up(games.player, games.score * games.settled, games.score, games.times)
        self._keep_what_is_proved(self.duels.add(games.player, games.opponent, games.score, lean=games.lean))

    def _add_to_sitting(self, games: GamesFromBothSides) -> None:
        sitting, edge_before = self.sitting, self.typed_sides.edge()
        _note_sides(self.typed_sides, games)
        for duels in (sitting.duels, self.duels):
            duels.add(games.player, games.opponent, games.score, lean=games.lean)
        self._add_up(games.player, games.score * games.settled, games.score, games.times)
        edge = self.typed_sides.edge()
        changed = games.player if edge == edge_before else sitting.duels.pairs()[0]
        for book, rows in self._books(sitting.duels, sitting.duels.rows_of(np.unique(changed))):
            sitting.weigh(rows, self._stakes(*sitting.duels.pairs(rows)), _MARKS, edge, book)

    def _close_sitting(self) -> None:
        sitting = self.sitting
        player, opponent = sitting.duels.pairs()
        self.settled_ratings = self.ratings
        seats = np.unique(player)
        self.from_games[:, seats] += sitting.lines[:, seats]
        sitting.close()
        self._keep_what_is_proved(self.duels.rows_for(player, opponent))

    def _add_up(self, player: Ints, least: Floats, most: Floats, times: Floats) -> None:
        np.add.at(self.totals.matches, player, times)
        np.add.at(self.totals.least, player, least * times)
        np.add.at(self.totals.most, player, most * times)

    def _keep_what_is_proved(self, rows: Ints) -> None:
        player, opponent = self.duels.pairs(rows)
        seats = np.unique(player)
        self._proved_gap[seats] = self.proved_gap(seats)
        capitals = self.duels.against_each(rows, 0.5, self.edge)
        telling = capitals > -math.log(RANKS_SHARE * self.settings.delta)
        if telling.any():
            kept = self._most_against.rows_for(player[telling], opponent[telling])
            self._most_against.sums[kept, 0] = np.maximum(self._most_against.sums[kept, 0], capitals[telling])

    def _stakes(self, player: Ints, opponent: Ints) -> Floats:
        """Kelly's stake by the ratings, which are slow to find a gap."""
        ratings = self.settled_ratings
        edge, variance = ratings.edge(opponent, player), ratings.variance[player] + ratings.variance[opponent]
        doubt = variance / (variance + _HALF_KNOWN)
        kelly = (1 - doubt) * edge / ratings.noise + doubt * ratings.usual_stake
        if self.settings.evidence != "scores":
            kelly = self._without_overshoot(player, kelly)
        stakes: Floats = np.minimum(kelly, 1 - _HELD_BACK * ratings.noise) * (edge > 1e-12)
        return stakes

    def _without_overshoot(self, player: Ints, stakes: Floats) -> Floats:
        """The nearby stakes at which a run of losses ends on the threshold. Capital beyond it would be wasted."""
        # By the book with every game, since a stake must not depend on who withdraws later.
        owed = self.log_threshold + _CLEARANCE - self.from_games[0, player, 0, 0] - self.from_logs[0, player, 0, 0]
        losses = np.ceil(owed / np.log1p(np.maximum(stakes, 1e-9)) - _BOLDNESS)
        return np.where(owed > _CLEARANCE, np.expm1(owed / np.maximum(losses, 1)), stakes)

    def _close(self, keys: Ints, seats: Ints) -> Floats:
        """Returns the stakes of these sides of open bookings."""
        waiting = self.open_keys * len(self.field) + self.open_seats
        order = waiting.argsort()
        found = order[waiting[order].searchsorted(keys * len(self.field) + seats)]
        stakes: Floats = self.open_stakes[found]
        self.open_keys, self.open_seats = np.delete(self.open_keys, found), np.delete(self.open_seats, found)
        self.open_stakes = np.delete(self.open_stakes, found)
        return stakes

    def _bet(
        self, player: Ints, opponent: Ints, stakes: Floats, score: Floats, lean: Floats | int = 0, times: int = 1
    ) -> None:
        gains = times * log_factor(stakes[:, None], score[:, None], _MARKS)
        lines = np.array([gains, np.outer(stakes * lean, 1 / (1 - _MARKS))])
        in_books = np.array([np.ones(len(player)), ~self.field.left_as_contender[opponent]]).T
        np.add.at(self.from_games.swapaxes(0, 1), player, (lines[:, :, None] * in_books[:, :, None]).swapaxes(0, 1))


def _note_sides(sides: Sides, games: GamesFromBothSides) -> None:
    if (first := games.settled & (games.lean < 0)).any():
        margin = games.score - np.roll(games.score, len(first) // 2)
        sides.add(games.player[first], games.opponent[first], margin[first])


def _twice(by_match: NDArray[Any]) -> NDArray[Any]:
    return np.concatenate([by_match, by_match])
