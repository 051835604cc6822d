"""Elimination in free order: each player is judged by their own games. docs/proofs/free.md has the proofs."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tourney.domain.settings import Settings
from tourney.domain.wording import percent
from tourney.formats.contest import Assessment, Ending, Results, Suggested
from tourney.formats.guaranteed import GuaranteedContest
from tourney.formats.proving import KEEP_PLAYING, cycle_warning
from tourney.formats.rounds import Code, Counted, Draw, Field, Round
from tourney.formats.tally import Tally
from tourney.stats.arrays import Floats, Ints, Mask
from tourney.stats.duels import Duels, log_factor
from tourney.stats.intervals import score_bounds
from tourney.stats.orderings import MOST_ORDERED, RANKS_SHARE, Orderings
from tourney.stats.ratings import Ratings
from tourney.stats.strength import Strengths

_HELD_BACK = 0.15  # of the capital in any game; less where scores are seldom extreme
_HALF_KNOWN = 2.0  # the variance of a gap at which the usual stake has half the weight
_BOLDNESS = 0.35  # the part of a loss that is made up by a higher stake, rather than rounded up
_CLEARANCE = 0.005  # beyond the threshold, so that the smallest gap is proved too
# The distances behind that are tested. The first is the verdict's, and the second stands for "by something".
_GAPS = np.array([0, 1e-6, 0.002, 0.005, *np.arange(1, 10) / 100, *np.arange(10, 42, 2) / 100])
_MARKS = 0.5 - _GAPS
_LEVELS = {"wins": 3, "scores": 17}


class FreeElimination(GuaranteedContest):
    rule = "elimination/free/2"
    meaning = "Each rival lost more of their own games than luck explains for anyone who holds their own with all."
    draws_ahead = False

    def __init__(self, settings: Settings, field: Field) -> None:
        super().__init__(settings, field)
        players, levels = len(field), _LEVELS["scores" if settings.paired else settings.evidence or "wins"]
        self.ratings = Ratings(players)
        # By seat, book and gap. One book leaves out the games against those struck, and the other does not,
        # so that choosing the field afterwards gains nothing.
        self.from_games, self.from_logs = np.zeros((2, players, 2, len(_GAPS)))
        self.logged = Duels(players, levels)
        self.duels = Duels(players, levels)  # all the evidence
        self.proved_gap = np.zeros(players)
        self.orderings = Orderings(players if players <= MOST_ORDERED else 0)
        # For each side of each open booking: the booking's key, the seat, and the stake that was fixed then.
        self.open_keys, self.open_seats = np.zeros((2, 0), np.int64)
        self.open_stakes = np.zeros(0)

    @property
    def playing(self) -> Mask:
        return ~self.field.withdrawn

    @property
    def log_threshold(self) -> float:
        # With epsilon, half of the verdict's error goes to the claim of being close enough.
        return math.log((1 if self.settings.epsilon is None else 2) / ((1 - RANKS_SHARE) * self.settings.delta))

    def take(self, round_: Round) -> None:
        super().take(round_)
        if round_.booked is not None:
            self._book(*round_.booked)
        if len(round_.a):
            self._settle(round_)
        if (pardoned := self.field.reinstated_after == self.round).any():
            self.from_games[pardoned] = self.from_logs[pardoned] = self.proved_gap[pardoned] = 0
            self.open_stakes[pardoned[self.open_seats]] = 0
            self.logged.clear(pardoned)

    def _book(self, keys: Ints, a: Ints, b: Ints) -> None:
        """Until its result comes, a booked match counts as a win for both, so holding one back gains nothing."""
        player, opponent = np.concatenate([a, b]), np.concatenate([b, a])
        stakes, won = self._stakes(player, opponent), np.ones(len(player))
        self.open_keys = np.concatenate([self.open_keys, keys, keys])
        self.open_seats = np.concatenate([self.open_seats, player])
        self.open_stakes = np.concatenate([self.open_stakes, stakes])
        self._bet(player, opponent, stakes, won)
        self.duels.add(player, opponent, won)

    def _settle(self, round_: Round) -> None:
        player, opponent = np.concatenate([round_.a, round_.b]), np.concatenate([round_.b, round_.a])
        settled, counts = _for_both(round_.settled), _for_both(round_.drawn)
        score = np.where(settled, np.concatenate(round_.scores_by(self.settings.evidence)), 1)
        stakes, booked = self._stakes(player, opponent), np.zeros(len(player), bool)
        if round_.bookings is not None:
            keys = _for_both(round_.bookings)
            booked = (keys > 0) & ~_for_both(round_.swapped)
            stakes[keys > 0] = self._close(keys[keys > 0], player[keys > 0])
            won = np.ones(booked.sum())
            self._bet(player[booked], opponent[booked], stakes[booked], won, times=-1)
            self.duels.add(player[booked], opponent[booked], won, times=-1)
        in_order = counts & (booked | (not round_.unordered))
        self._bet(player[in_order], opponent[in_order], stakes[in_order], score[in_order])
        if (logged := counts & ~in_order).any():
            self.logged.add(player[logged], opponent[logged], score[logged])
            self._weigh_logs()
        self._order_pairs(self.duels.add(player[counts], opponent[counts], score[counts]))
        self._add_up(player, score, settled, counts)
        known = round_.settled
        self.ratings.add(round_.a[known], round_.b[known], score[: len(known)][known])

    def take_counted(self, games: Counted, strengths: Strengths) -> None:
        """A log as evidence, at a cost that depends on its pairs alone. It stands in for `take`, with no event."""
        self.round += 1
        player, opponent = np.concatenate([games.a, games.b]), np.concatenate([games.b, games.a])
        score, times = np.concatenate(games.scores), _for_both(games.times)
        self.logged.add(player, opponent, score, times)
        self._weigh_logs()
        self._order_pairs(np.unique(self.duels.add(player, opponent, score, times)))
        self._add_up(player, score, _for_both(games.outcome != Code.VOID.value), times)
        self.ratings.mean, self.ratings.variance = strengths.mean, strengths.deviation**2

    def _add_up(self, player: Ints, score: Floats, settled: Mask, times: Ints | Mask) -> None:
        np.add.at(self.totals.matches, player, times)
        np.add.at(self.totals.least, player, score * times * settled)
        np.add.at(self.totals.most, player, score * times)
        reached = self._log_capitals() >= self.log_threshold
        self.proved_gap = np.maximum(self.proved_gap, (reached * _GAPS).max(axis=1))

    def _stakes(self, player: Ints, opponent: Ints) -> Floats:
        """Kelly's stake by the ratings, which are slow to find a gap."""
        ratings = self.ratings
        edge, variance = ratings.edge(opponent, player), ratings.variance[player] + ratings.variance[opponent]
        doubt = variance / (variance + _HALF_KNOWN)
        kelly = (1 - doubt) * edge / ratings.noise + doubt * ratings.usual_stake
        if self.settings.evidence != "scores":
            kelly = self._without_overshoot(player, kelly)
        stakes: Floats = np.minimum(kelly, 1 - _HELD_BACK * ratings.noise) * (edge > 0)
        return stakes

    def _without_overshoot(self, player: Ints, stakes: Floats) -> Floats:
        """The nearby stakes at which a run of losses ends on the threshold. Capital beyond it would be wasted."""
        # By the book with every game, since a stake must not depend on who withdraws later.
        owed = self.log_threshold + _CLEARANCE - self.from_games[player, 0, 0] - self.from_logs[player, 0, 0]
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

    def _bet(self, player: Ints, opponent: Ints, stakes: Floats, score: Floats, times: int = 1) -> None:
        gains = times * log_factor(stakes[:, None], score[:, None], _MARKS)
        np.add.at(self.from_games[:, 0], player, gains)
        np.add.at(self.from_games[:, 1], player, gains * ~self.field.struck[opponent, None])

    def _weigh_logs(self) -> None:
        struck = self.field.struck
        for book, opponents in enumerate([np.ones_like(struck), ~struck][: 1 + struck.any()]):
            self.from_logs[:, book:] = self.logged.against_all(opponents, _MARKS)[:, None]

    def _order_pairs(self, rows: Ints) -> None:
        if (players := len(self.orderings.above)) and len(rows):
            lower, upper = self.duels.sides(rows)
            capital, error = self.duels.against_each(rows, 0.5), RANKS_SHARE * self.settings.delta
            if ((capital > -math.log(error)) & ~self.orderings.above[upper, lower]).any():
                by_pair = np.zeros((players, players))
                by_pair[upper, lower] = capital * ~(self.field.struck[upper] | self.field.struck[lower])
                self.orderings.declare(by_pair, error)

    def _log_capitals(self) -> Floats:
        least: Floats = (self.from_games + self.from_logs).min(axis=1)
        return least

    def form(self) -> Floats:
        return self.ratings.mean

    def evidence(self) -> Floats:
        evidence: Floats = (self.from_games[:, :, 0] + self.from_logs[:, :, 0]).min(axis=1) / self.log_threshold
        return evidence

    def behind(self) -> Floats:
        return np.maximum(self.proved_gap, np.finfo(float).tiny)

    def ranks_by_pairs(self, among: Mask) -> Ints | None:
        return self.orderings.ranks(among) if len(self.orderings.above) else None

    def bounds(self) -> tuple[Floats, Floats, Floats]:
        totals, alpha = self.totals, self.settings.delta / max(len(self.field), 1)
        return totals.mean(), *score_bounds(totals.least, totals.most, totals.matches, alpha)

    def close_enough(self) -> int | None:
        rival, player = self.duels.sides()
        rows = self.contenders[rival] & self.contenders[player]
        done = np.bincount(player[rows], self._cleared(rows), len(self.field)) == self.contenders.sum() - 1
        return int(np.where(done, self.form(), -np.inf).argmax()) if done.any() else None

    def _cleared(self, rows: Mask) -> Mask:
        """By row: the player is proved not to lead that opponent by more than epsilon."""
        mark = min(0.5 + (self.settings.epsilon or 0), 0.99)
        return self.duels.against_each(rows, mark) >= self.log_threshold + math.log(max(len(self.field) - 1, 1))

    def ending(self) -> Ending | None:
        ending = super().ending()
        return replace(ending, certified=False) if ending and self._all_refuted else ending

    @property
    def _all_refuted(self) -> bool:
        """The last one left always stays, even where the games refute them too."""
        return bool(self.contenders.sum() == 1 and self.proved_gap[self.contenders].all())

    def rounds_to_separate(self, gaps: Floats, seats: Ints) -> Floats:
        """In games, if each of the others played the best."""
        games: Floats = self._games_to_rule_out(gaps, seats).sum(axis=1)
        return games

    def _games_to_rule_out(self, gaps: Floats, seats: Ints) -> Floats:
        owed = np.maximum(1 - self.evidence()[seats], 0) * self.log_threshold
        return np.where(gaps > 0, owed * self.ratings.noise / np.maximum(2 * gaps**2, 1e-9), 0)

    def assess(self, results: Results) -> Assessment:
        assessment = super().assess(results)
        by_points = self.settings.rank_by == "points"
        order = self._ranked(results.strengths.mean, results.tally.points(self.settings) * by_points)
        return replace(assessment, order=order, rounds_left=None, rounds_left_range=None)

    def order(self, tally: Tally) -> Ints:
        return self._ranked(self.form(), np.zeros(len(self.field)))

    def _ranked(self, strength: Floats, points: Floats) -> Ints:
        return np.lexsort((-strength, -points, ~self.contenders, self.field.struck))

    def _why_out(self, seat: int, score: float) -> str:
        return (
            f"Lost too many games for luck to explain: {self.title} does so in at most "
            f"{percent(round(self.settings.delta, 12))} of events."
        )

    def _head_to_head(self, results: Results) -> list[str]:
        return []

    def caveats(self, results: Results) -> list[str]:
        refuted = (
            "Everyone has lost too often to someone, so there seems to be no strongest player and nothing is "
            "certified. The borda format does not need one."
        )
        return [refuted] * self._all_refuted + cycle_warning(results)

    def draw(self, present: Mask, rng: np.random.Generator) -> Draw:
        return self.draw_one(present, rng)

    def suggest(self, able: Mask, rng: np.random.Generator, seat: int | None = None) -> Iterator[Suggested]:
        """Whoever looks best, against whoever comes top in a sample. Both lean toward the little known."""
        mean, deviation, contenders = self.ratings.mean, np.sqrt(self.ratings.variance), self.contenders
        sample = mean + deviation * rng.normal(0.5, 1, len(able))
        rivals = np.flatnonzero(able & contenders)
        rivals = rivals[np.argsort(-sample[rivals])]
        if seat is not None:
            yield from self._opponents_for(seat, able, rivals, rng)
            return
        top, played = mean[contenders].max(initial=-np.inf), self.tally.played + self.games
        for anchor in rivals[np.argsort(-(mean + deviation)[rivals], kind="stable")].tolist():
            rivals = rivals[rivals != anchor]
            for rival in rivals.tolist():
                reason = _LEADER if top in (mean[anchor], mean[rival]) else _BOTH_IN
                yield _by_lot(anchor, rival, reason if played[anchor] and played[rival] else _NEW, rng)
        if self.settings[KEEP_PLAYING]:
            for out in np.flatnonzero(able & ~contenders).tolist():
                # A pair of them is offered once.
                yield from self._opponents_for(out, able & (contenders | (np.arange(len(able)) > out)), rivals, rng)

    def batch(self, able: Mask, rng: np.random.Generator, size: int) -> list[Suggested]:
        """The leader meets each rival in proportion to the games that would rule that rival out."""
        seats = np.flatnonzero(able & self.contenders)
        if len(seats) < 2:
            return []
        mean, variance = self.ratings.mean, self.ratings.variance
        leader = int(seats[mean[seats].argmax()])
        rivals = seats[seats != leader]
        # A gap is taken to be no smaller than the doubt about it, and no rival may need more than the batch.
        gaps = np.tanh(np.hypot(mean[leader] - mean[rivals], np.sqrt(variance[leader] + variance[rivals])) / 2) / 2
        needed = self._games_to_rule_out(gaps, rivals).clip(1, size)
        rivals, needed = rivals[order := np.argsort(-mean[rivals], kind="stable")], needed[order]
        # Interleaved, so that any first part of the list is a fair batch too.
        turns = np.ceil(needed / needed.sum() * size).astype(np.int64)
        due = np.concatenate([(np.arange(times) + 0.5) / need for times, need in zip(turns, needed, strict=True)])
        chosen = np.repeat(rivals, turns)[np.argsort(due, kind="stable")[:size]]
        return [_by_lot(leader, rival, _LEADER, rng) for rival in chosen.tolist()]

    def _opponents_for(self, seat: int, able: Mask, rivals: Ints, rng: np.random.Generator) -> Iterator[Suggested]:
        """A contender is tested best by the strongest. Someone who is out is offered the closest games."""
        mean, others = self.ratings.mean, np.flatnonzero(able)
        others = others[np.argsort(np.abs(mean[others] - mean[seat]), kind="stable")]
        tests = rivals if self.contenders[seat] else rivals[:0]
        for seats, reason in ((tests, _BOTH_IN), (others[~np.isin(others, tests)], _CLOSE)):
            yield from (_by_lot(seat, other, reason, rng) for other in seats.tolist() if other != seat)


_LEADER = "The leader against someone who could still be the best."
_BOTH_IN = "Each could still be the best."
_NEW = "Someone who has not played yet could be the best."
_CLOSE = "The closest game on offer."


def _for_both(by_match: NDArray[Any]) -> NDArray[Any]:
    return np.concatenate([by_match, by_match])


def _by_lot(one: int, other: int, reason: str, rng: np.random.Generator) -> Suggested:
    return Suggested(one, other, reason) if rng.random() < 0.5 else Suggested(other, one, reason)
