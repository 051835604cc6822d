"""Elimination in free order: each player is judged by their own games. docs/proofs/free.md has the proofs."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle, islice

import numpy as np

from tourney.domain.arrays import Floats, Ints, Mask
from tourney.domain.rounds import NOBODY, Code, Counted, Draw
from tourney.domain.standing import EndedBy
from tourney.domain.wording import percent
from tourney.evidence.objections.circles import beaten_by
from tourney.evidence.objections.doubts import Doubt, Objection, no_single_best, untested
from tourney.evidence.own_games import GamesFromBothSides, OwnGamesTest
from tourney.evidence.parts.sides import Sides
from tourney.formats.contest import Assessment, Ending, Results, Suggested
from tourney.formats.elimination.suggestions import Suggester, batch_against_the_leader, in_couples
from tourney.formats.guaranteed import GuaranteedContest
from tourney.formats.proving import KEEP_PLAYING
from tourney.scoring.tally import Tally
from tourney.stats.strength import Strengths


class FreeElimination(GuaranteedContest):
    rule = "elimination/free/3"
    meaning = "Each rival lost too many of their own games for luck to explain."
    draws_ahead = False
    test_type = OwnGamesTest
    test: OwnGamesTest

    @property
    def playing(self) -> Mask:
        return ~self.field.withdrawn

    def note_counted(self, games: Counted, strengths: Strengths, sided: Mask | bool) -> None:
        """With `bet_on_counted`, it stands in for `take` where there is a log and no event."""
        a, b, _, times, _, cluster = known = Counted._make(column[games.outcome != Code.VOID.value] for column in games)
        margin = known.scores[0] - known.scores[1]
        self.note_results(a, b, margin, times.astype(np.float64), cluster)
        self.sides_by_lot = False
        sides = np.full(len(games.a), sided)[games.outcome != Code.VOID.value]
        if sides.any():
            self.test.logged_sides.add(a[sides], b[sides], margin[sides], times[sides])
        ratings = self.test.settled_ratings
        ratings.mean, ratings.variance = strengths.mean, strengths.deviation**2

    def bet_on_counted(self, games: Counted, sided: Mask | bool) -> None:
        self.round += 1
        a, b, outcome, times, _, cluster = games
        settled, sides = outcome != Code.VOID.value, np.full(len(a), sided)
        self.test.bet_on_log(GamesFromBothSides.of(a, b, games.scores, settled, sides, cluster, times))

    def beaten(self) -> Mask:
        """Even the last one left can be, and then there is no single best."""
        return self.refuted()

    def by_the_bets(self) -> Ending | None:
        if not self.contenders.any() and (self.out_in > 0)[~self.field.withdrawn].any():
            return Ending(EndedBy.VERDICT, NOBODY, certified=True)
        return super().by_the_bets()

    def object_to(self, winner: int) -> Objection | None:
        # An earlier version kept the last one left, even where the games refuted them too.
        if not self.contenders.any() or (self.contenders.sum() == 1 and self.test.proved_gap()[winner] > 0):
            return Objection(Doubt.ALL_REFUTED, NOBODY, final=True)
        met, out = self.head_to_head.margins(~self.field.left_as_contender), (self.out_in > 0) & ~self.field.withdrawn
        return (
            no_single_best(met, len(self.field), winner)
            or untested(met, winner, self.contenders, out)
            or super().object_to(winner)
        )

    def can_answer(self, objection: Objection) -> bool:
        return not objection.final  # Those who are out can still be played.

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
        order = np.lexsort((~self.contenders, -merit, self.field.left_as_contender))
        if not self.contenders.any() or self.contenders[order[0]] or self.objection() is not None:
            return order
        if not (self.field.withdrawn | beaten_by(self.head_to_head.margins(), self.contenders))[order[0]]:
            return order
        best = self.contenders[order].argmax()
        return np.concatenate([order[[best]], np.delete(order, best)])

    @property
    def chosen_sides(self) -> list[Sides]:
        return [self.test.typed_sides, self.test.logged_sides]

    def _why_out(self, seat: int, score: float) -> str:
        return (
            f"Lost too many games for luck to explain: {self.title} does so in at most "
            f"{percent(round(self.settings.delta, 12))} of events."
        )

    def _head_to_head(self, results: Results) -> list[str]:
        return []

    def caveats(self, results: Results) -> list[str]:
        return self.cycle_warning(results)

    def draw(self, present: Mask, rng: np.random.Generator) -> Draw:
        return self.draw_one(present, rng)

    def suggest(self, able: Mask, rng: np.random.Generator, seat: int | None = None) -> Iterator[Suggested]:
        contenders = self.contenders
        suggester = Suggester(self.test.ratings, contenders, able, rng)
        if seat is not None:
            yield from suggester.for_one(seat, able)
            return
        objection = self.objection() if np.count_nonzero(contenders) == 1 else None
        if objection is not None and able[objection.winner]:
            unbeaten = np.intersect1d(objection.rivals, np.flatnonzero(able)).astype(np.int64)
            yield from suggester.for_the_last_one(objection.winner, unbeaten)
        yield from suggester.among_contenders(self.tally.played + self.test.games)
        if self.settings[KEEP_PLAYING]:
            for out in np.flatnonzero(able & ~contenders).tolist():
                # A pair of them is offered once.
                yield from suggester.for_one(out, able & (contenders | (np.arange(len(able)) > out)))

    def batch(self, able: Mask, rng: np.random.Generator, size: int) -> list[Suggested]:
        seats = np.flatnonzero(able & self.contenders)
        if len(seats) < 2:
            return in_couples([*islice(cycle(self.suggest(able, rng)), size)], rng)
        return in_couples(batch_against_the_leader(self.test, seats, size), rng)
