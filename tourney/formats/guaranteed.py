"""What the rules with a guarantee share: players go out on evidence until one is left."""

from collections.abc import Callable
from typing import ClassVar

import numpy as np

from tourney.domain.arrays import Floats, Ints, Mask
from tourney.domain.audience import in_a_row, with_advice
from tourney.domain.rounds import Field
from tourney.domain.settings import Settings
from tourney.domain.standing import EndedBy, Standings
from tourney.domain.wording import count, percent, roughly
from tourney.evidence.objections.circles import find_cycle
from tourney.evidence.objections.doubts import Objection, circle_not_below
from tourney.evidence.parts.orderings import narrowed, shared_places
from tourney.formats.contest import Assessment, Ending, Results
from tourney.formats.proving import KEEP_PLAYING, ProvingContest, spread_of_rounds
from tourney.scoring.tally import UNEVEN_NOTE, Tally
from tourney.stats.strength import Z_95, Strengths

GUARANTEE_SETTINGS = (Settings.confidence, Settings.epsilon, Settings.bounds, Settings.evidence, KEEP_PLAYING)

_FIELDS_IMAGINED = 200
_RIVALS_IMAGINED = 64
TYPICAL_SPREAD = 200 * np.log(10) / 400  # 200 Elo, in log-odds
_ALMOST_OUT = 0.999
_LEVEL, _LEVEL_AFTER = 0.17, 40  # 30 Elo, in log-odds; and the matches after which so small a gap is worth a word


class GuaranteedContest(ProvingContest):
    # What a certificate proves. Of two equals, either may get it.
    claim: ClassVar[str] = "no rival{who} is stronger"

    def caveats(self, results: Results) -> list[str]:
        """Anything that the organizer should know before trusting the verdict."""
        return []

    def leader(self) -> int:
        return int(self.order(self.tally)[0])

    def refuted(self) -> Mask:
        """The contenders whose case is made."""
        may_go_out = self.contenders_in(self.round + 1) & (self.field.reinstated_after < self.round)
        return may_go_out & (self.test.evidence() >= 1)

    def beaten(self) -> Mask:
        """Those who go out now. The last one always stays."""
        standing, beaten = self.contenders_in(self.round + 1), self.refuted()
        if beaten.any() and (beaten == standing).all():
            beaten[np.where(standing, self.test.form(), -np.inf).argmax()] = False
        if beaten.any() and self.failed_calls.calls and np.count_nonzero(left := standing & ~beaten) == 1:
            doubt = self.failed_calls.objection(int(left.argmax()), self.head_to_head)
            if doubt is not None and not doubt.final:
                beaten[:] = False  # so that there are further matches to settle it
        return beaten

    def decide(self) -> None:
        """What is provisional is decided afresh each time, so that later results can take it back."""
        since = self.test.provisional_since
        if since:
            self.out_in[self.out_in == since] = 0
        self.out_in[self.beaten()] = since or self.round

    def object_to(self, winner: int) -> Objection | None:
        return self.failed_calls.objection(winner, self.head_to_head)

    def by_the_bets(self) -> Ending | None:
        """The verdict, before any objection is heard."""
        left = np.count_nonzero(self.contenders)
        # Being the only one who has not gone home proves nothing.
        if left == 1 and self.out_in.any():
            return Ending(EndedBy.VERDICT, int(self.contenders.argmax()), self.test.intact)
        if (
            left > 1
            and self.settings.epsilon is not None
            and (winner := self.test.close_enough(self.contenders)) is not None
        ):
            return Ending(EndedBy.EPSILON, winner, self.test.intact)
        return None

    def objection(self) -> Objection | None:
        verdict = self.by_the_bets()
        return self.object_to(verdict.winner) if verdict and verdict.certified else None

    def can_answer(self, objection: Objection) -> bool:
        """Whether the event goes on, to play the matches that would settle it."""
        return not objection.final and bool(self.contenders[[*objection.rivals]].all())

    def ending(self) -> Ending | None:
        if (verdict := self.by_the_bets()) is not None:
            if not verdict.certified or (objection := self.object_to(verdict.winner)) is None:
                return verdict
            if not self.can_answer(objection):
                return Ending(verdict.by, objection.winner)
        if self.contenders.any() and self.last_round is not None and self.round >= self.last_round:
            return Ending(EndedBy.LIMIT, self.leader())
        return None

    @property
    def intact(self) -> bool:
        objection = self.objection() if self.failed_calls.calls else None
        return self.test.intact and not (objection and objection.taints_the_evidence)

    def fits_one_order(self) -> bool:
        """Without that, being out says nothing of a player's rank, gap or chance of being the strongest."""
        if self.objection() is not None:
            return False
        if self.judges_whole_field or not self.out_in.any():
            return True
        return not circle_not_below(self.head_to_head.margins(~self.field.left_as_contender), self.contenders)

    def cycle_warning(self, results: Results) -> list[str]:
        cycle = [results.names[seat] for seat in find_cycle(self.head_to_head.margins(), len(self.field))]
        if not cycle:
            return []
        fact = f"Results run in a circle, beyond chance: {' beats '.join([*cycle, cycle[0]])}."
        if self.fits_one_order():
            return [with_advice(fact, "The proved ranks assume that there is none.")]
        return [with_advice(fact, "So no rank is proved, and someone who is out may be the strongest overall.")]

    @property
    def may_be_strongest(self) -> Mask:
        return super().may_be_strongest if self.fits_one_order() else ~self.field.withdrawn

    def merit(self, results: Results) -> Floats:
        """What the places below the first go by."""
        return results.for_places[1].mean

    def placing(self, results: Results) -> tuple[Ints, Floats]:
        """The seats in order, and by seat what they are compared by.

        Being out only means not being first, so no lower place rests on it.
        """
        by_rule = self.order(results.tally)
        if not self.test.games.any():
            return by_rule, results.tally.merit(self.settings)
        rank, merit = by_rule.argsort(), self.merit(results).round(6)
        first = self.contenders & (merit == merit[by_rule[0]])
        return np.lexsort((rank, -merit, ~first, self.field.left_as_contender)), merit

    def assess(self, results: Results) -> Assessment:
        score, low, high = self.test.bounds()
        out = self.out_in > 0
        proved = self.intact and self.fits_one_order()
        rounds_left = self._rounds_left(results.strengths)
        order, merit = self.placing(results)
        leading = self.contenders & (merit == merit[order[:1]])
        return Assessment(
            order=order,
            places=shared_places(order, merit, leading, self.field.left_as_contender),
            score=score,
            low=low,
            high=high,
            reasons={int(seat): self._why_out(int(seat), score[seat]) for seat in np.flatnonzero(out)},
            notes=(
                *self.why_slow(results),
                *self._about_the_order(results, order),
                *self.caveats(results),
                *self._head_to_head(results),
                *self.warnings(results),
            ),
            rounds_left=rounds_left and rounds_left[1],
            rounds_left_range=rounds_left and rounds_left[::2],
            proved_ranks=self.proved_ranks() if proved else None,
        )

    def _about_the_order(self, results: Results, order: Ints) -> list[str]:
        if not self.test.games.any():
            return [UNEVEN_NOTE] if results.tally.uneven else []
        first, most = order[0], results.tally.played.max()
        if self.contenders.sum() > 1 and 2 * results.tally.played[first] < most and self.settings.schedule != "free":
            played = count(int(results.tally.played[first]), "match", "matches")
            return [f"Places go by strength, not points, and {results.names[first]} is first after only {played}."]
        return []

    def hindrance(self, results: Results) -> str | None:
        if (shared := super().hindrance(results)) or (seats := np.flatnonzero(self.contenders)).size < 2:
            return shared
        strength = results.strengths.mean
        first, second = seats[np.argsort(-strength[seats], kind="stable")[:2]].tolist()
        level = strength[first] - strength[second] < _LEVEL and self.test.games[[first, second]].min() >= _LEVEL_AFTER
        doubt = Z_95 * np.hypot(*results.strengths.deviation[[first, second]])
        if not level or strength[first] - strength[second] > doubt or self.settings.epsilon is not None:
            return None
        return (
            f"{results.names[first]} and {results.names[second]} are nearly level, and may never be told apart. "
            "Finish with the leader, or give the next event an epsilon, which accepts a near-tie."
        )

    def sum_up(self, standings: Standings) -> str | None:
        if standings.certified:
            who = " who stayed" if self.leavers.any() else ""
            claim = self.claim.format(who=f"{who} in this stage" if self.field.after else who)
            if standings.ended_by == EndedBy.EPSILON:
                claim += f", to within {standings.epsilon:g} a match"
            return f"{standings.winner} wins: {self.certified(claim)} {self.what_it_means(standings)}"
        if (objection := self.objection()) is None:
            return None
        names = [player.name for player in sorted(standings, key=lambda player: player.id)]  # by seat
        if standings.winner is not None or len(standings.leaders) != 1:
            return objection.in_words(names)
        return in_a_row(f"{standings.leaders[0]} leads.", objection.in_words(names))

    def plotted_bounds(self, results: Callable[[], Results]) -> tuple[Floats, Floats, Floats]:
        return self.test.bounds()

    def outlook(self) -> str | None:
        if (cap := self.settings.rounds) is None or self.rounds_taken:
            return None
        # Before anyone has entered, speak for a club night.
        players = int(self.contenders.sum())
        players = players if players > 1 else 16
        fresh = type(self)(self.settings, Field.of(players))
        imagined = np.random.default_rng(0).normal(0, TYPICAL_SPREAD, (_FIELDS_IMAGINED, players))
        needed = fresh._rounds_needed(imagined, np.arange(players))
        if np.mean(needed <= cap) >= 0.25:
            return None
        return (
            f"A certified winner is unlikely in {count(cap, 'round')}: a typical field of "
            f"{players:,} needs an estimated {roughly(float(np.median(needed)))}. The event will name its "
            "leader, not certified. For the best chance of the right winner in few rounds, choose race."
        )

    def order(self, tally: Tally) -> Ints:
        # One imaginary win and loss keep a late entry's first win from topping the table.
        won, settled = tally.taken + self.walkovers, tally.played + self.walkovers + self.no_shows
        record = (won + 1) / (settled + 2)
        if not self.test.games.any():
            record = tally.merit(self.settings)  # An imported event stands as its own table had it.
        return np.lexsort((-self.test.form(), -record, -self.out_in, ~self.contenders, self.field.left_as_contender))

    def _why_out(self, seat: int, score: float) -> str:
        record = "" if np.isnan(score) else f", scoring {score:.0%} a match,"
        when = "" if self.settings.schedule == "free" else f" in round {self.out_in[seat]}"
        out = f"Out{when}{record} too far behind the front-runners"
        if not self.intact:
            return f"{out}, on evidence that no longer carries a guarantee."
        return (
            f"{out} for luck to explain: {self.title} falls that far behind in at most "
            f"{percent(round(self.settings.delta, 12))} of events."
        )

    def _head_to_head(self, results: Results) -> list[str]:
        ending = self.ending() if self.rounds_taken else None
        if ending is None or not ending.certified:
            return []
        return self.upsets(results, np.arange(len(self.field)) == ending.winner, standard_errors=0)

    def case_against(self) -> Floats:
        """As it is shown: 1 only for those who are out."""
        return np.where(
            self.out_in > 0, 1, np.clip(self.test.evidence().round(9), 0, _ALMOST_OUT) * ~self.field.left_as_contender
        )

    def behind(self) -> Floats | None:
        return super().behind() if self.fits_one_order() else None

    def proved_ranks(self) -> Ints:
        staying, out = ~self.field.withdrawn, self.out_in > 0
        alone = self.contenders & (self.contenders.sum() == 1) & out.any()
        ranks = np.column_stack([1 + out, np.where(alone, 1, np.maximum(staying.sum(), 1 + out))]) * staying[:, None]
        by_pairs = self.test.ranks(staying)
        return ranks if by_pairs is None else narrowed(ranks, by_pairs)

    def _rounds_left(self, strengths: Strengths) -> tuple[int, int, int] | None:
        seats = np.flatnonzero(self.contenders)
        if len(seats) < 2 or not self.test.games.any() or not self.intact:
            return None
        imagined = strengths.sample(_FIELDS_IMAGINED, np.random.default_rng(0))
        return spread_of_rounds(self._rounds_needed(imagined, seats))

    def _rounds_needed(self, strengths: Floats, seats: Ints) -> Floats:
        """For each row of imagined strengths, an estimate of the rounds that these contenders would take."""
        seats = seats[np.argsort(-strengths[:, seats].mean(axis=0))]
        opposition = strengths[:, ~self.field.withdrawn if self.judges_whole_field else seats]
        contenders = strengths[:, seats]
        best = contenders.max(axis=1, keepdims=True)
        if self.judges_whole_field:
            sample = opposition[:, None, :: -(-opposition.shape[1] // _RIVALS_IMAGINED)]
            slope = (0.25 / np.cosh((best[:, :, None] - sample) / 2) ** 2).mean(axis=2)
            gaps = np.minimum((best - contenders) * slope, 0.5)
        else:
            gaps = np.tanh((best - contenders) / 2) / 2
        decisive = (self.tally.swing + 8) / (self.tally.played.sum() + 8)
        return self.test.rounds_to_separate(gaps, seats, decisive)
