"""Elimination in free order: each player is judged by their own games. docs/proofs/free.md has the proofs."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle, islice

import numpy as np

from tourney.domain.arrays import Floats, Ints, Mask
from tourney.domain.rounds import NOBODY, Code, Counted, Draw
from tourney.domain.wording import percent
from tourney.evidence.objections.circles import beaten_by
from tourney.evidence.objections.doubts import Doubt, Objection, no_single_best, untested
from tourney.evidence.own_games import GamesFromBothSides, OwnGamesTest
from tourney.evidence.parts.running_ratings import Ratings
from tourney.formats.contest import Assessment, Ending, Results, Suggested
from tourney.formats.guaranteed import GuaranteedContest
from tourney.formats.proving import KEEP_PLAYING, uneven_sides
from tourney.scoring.tally import Tally
from tourney.stats.strength import Strengths


class FreeElimination(GuaranteedContest):
    rule = "elimination/free/3"
    meaning = "Each rival lost more of their own games than luck explains for anyone who holds their own with all."
    draws_ahead = False
    test_type = OwnGamesTest
    test: OwnGamesTest

    @property
    def playing(self) -> Mask:
        return ~self.field.withdrawn

    @property
    def ratings(self) -> Ratings:
        return self.test.ratings

    def note_counted(self, games: Counted, strengths: Strengths, sided: Mask | bool) -> None:
        """With `bet_on_counted`, it stands in for `take` where there is a log and no event."""
        a, b, _, times, _, cluster = known = Counted._make(column[games.outcome != Code.VOID.value] for column in games)
        margin = known.scores[0] - known.scores[1]
        self.note_results(a, b, margin, times.astype(np.float64), cluster)
        self.sides_by_lot = False
        sides = np.full(len(games.a), sided)[games.outcome != Code.VOID.value]
        if sides.any():
            self.test.logged_sides.add(a[sides], b[sides], margin[sides], times[sides])
        self.ratings.mean, self.ratings.variance = strengths.mean, strengths.deviation**2

    def bet_on_counted(self, games: Counted, sided: Mask | bool) -> None:
        self.round += 1
        a, b, outcome, times, _, cluster = games
        settled, sides = outcome != Code.VOID.value, np.full(len(a), sided)
        self.test.bet_on_log(GamesFromBothSides.of(a, b, games.scores, settled, sides, cluster, times))

    def object_to(self, winner: int) -> Objection | None:
        # The last one left always stays, even where the games refute them too.
        if self.contenders.sum() == 1 and self.test.proved_gap()[winner] > 0:
            return Objection(Doubt.ALL_REFUTED, winner, final=True)
        met, out = self.head_to_head.margins(~self.field.struck), (self.out_in > 0) & ~self.field.withdrawn
        return (
            no_single_best(met, len(self.field), winner)
            or untested(met, winner, self.contenders, out)
            or super().object_to(winner)
        )

    def can_answer(self, objection: Objection) -> bool:
        return not objection.final  # Those who are out can still be played.

    def ending(self) -> Ending | None:
        ending = super().ending()
        if ending and not ending.certified and (objection := self.objection()) and objection.doubt is Doubt.ALL_REFUTED:
            return replace(ending, winner=NOBODY)
        return ending

    def assess(self, results: Results) -> Assessment:
        return replace(super().assess(results), rounds_left=None, rounds_left_range=None)

    def placing(self, results: Results) -> tuple[Ints, Floats]:
        merit = self.merit(results).round(6)
        if self.settings.rank_by == "points":
            both = np.column_stack([results.tally.points(self.settings), merit])
            merit = np.unique(both, axis=0, return_inverse=True)[1].ravel().astype(np.float64)
        return self._ranked(merit), merit

    def order(self, tally: Tally) -> Ints:
        return self._ranked(self.test.form())

    def _ranked(self, merit: Floats) -> Ints:
        """First place goes to the best who is not out, if their wins explain why those above them are."""
        order = np.lexsort((~self.contenders, -merit, self.field.struck))
        if not self.contenders.any() or self.contenders[order[0]] or self.objection() is not None:
            return order
        if not (self.field.withdrawn | beaten_by(self.head_to_head.margins(), self.contenders))[order[0]]:
            return order
        best = self.contenders[order].argmax()
        return np.concatenate([order[[best]], np.delete(order, best)])

    def _uneven_sides(self, results: Results) -> list[str]:
        found = (
            uneven_sides(sides, self.contenders, results.names)
            for sides in (self.test.typed_sides, self.test.logged_sides)
        )
        return [*filter(None, found)][:1]

    def _why_out(self, seat: int, score: float) -> str:
        return (
            f"Lost too many games for luck to explain: {self.title} does so in at most "
            f"{percent(round(self.settings.delta, 12))} of events."
        )

    def _head_to_head(self, results: Results) -> list[str]:
        return []

    def caveats(self, results: Results) -> list[str]:
        return [*self._uneven_sides(results), *self.cycle_warning(results)]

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
        if len(rivals) == 1 and (objection := self.objection()) is not None:
            tests = np.intersect1d(objection.rivals, np.flatnonzero(able)).astype(np.int64)
            for rival in tests[np.argsort(-sample[tests])].tolist():
                yield _by_lot(objection.winner, rival, _LAST, rng)
        top, played = mean[contenders].max(initial=-np.inf), self.tally.played + self.test.games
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
            return _in_couples([*islice(cycle(self.suggest(able, rng)), size)], rng)
        mean, variance = self.ratings.mean, self.ratings.variance
        leader = int(seats[mean[seats].argmax()])
        rivals = seats[seats != leader]
        # A gap is taken to be no smaller than the doubt about it, and no rival may need more than the batch.
        gaps = np.tanh(np.hypot(mean[leader] - mean[rivals], np.sqrt(variance[leader] + variance[rivals])) / 2) / 2
        needed = self.test.games_to_rule_out(gaps, rivals).clip(1, size)
        rivals, needed = rivals[order := np.argsort(-mean[rivals], kind="stable")], needed[order]
        # Interleaved, so that any first part of the list is a fair batch too.
        turns = np.ceil(needed / needed.sum() * size).astype(np.int64)
        due = np.concatenate([(np.arange(times) + 0.5) / need for times, need in zip(turns, needed, strict=True)])
        chosen = np.repeat(rivals, turns)[np.argsort(due, kind="stable")[:size]]
        return _in_couples([Suggested(leader, rival, _LEADER) for rival in chosen.tolist()], rng)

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
_LAST = "The last one left, against someone whom they have yet to get the better of."
_CLOSE = "The closest game on offer."


def _by_lot(one: int, other: int, reason: str, rng: np.random.Generator) -> Suggested:
    return Suggested(one, other, reason).by_lot(rng)


def _in_couples(matches: list[Suggested], rng: np.random.Generator) -> list[Suggested]:
    """Every other game of a pair has its sides by lot, and the next changes them, so that the answers favour nobody."""
    waiting: dict[frozenset[int], Suggested] = {}
    coupled = []
    for match in matches:
        pair = frozenset((match.a, match.b))
        if (first := waiting.pop(pair, None)) is None:
            waiting[pair] = match.by_lot(rng)
        coupled.append(waiting[pair] if first is None else Suggested(first.b, first.a, first.reason))
    return coupled
