"""The ranking within tiers, and who is placed and who is in doubt, in words that claim no more than is known."""

from abc import abstractmethod
from collections.abc import Callable

import numpy as np

from tourney.domain.arrays import Floats, Ints
from tourney.domain.audience import with_advice
from tourney.domain.player import Status
from tourney.domain.rounds import Draw
from tourney.domain.standing import Standing, Standings
from tourney.domain.wording import count, listing, more_rounds, percent, roughly
from tourney.evidence.tiers import BUDGET
from tourney.formats.contest import Assessment, Results
from tourney.formats.proving import spread_of_rounds
from tourney.formats.tiers.boundaries import cut, typical_strengths
from tourney.formats.tiers.contest import TiersContest
from tourney.formats.whole_field import field_caveats
from tourney.stats.strength import Strengths

_NAMES_LISTED = 5


class RankedTiers(TiersContest):
    """Nothing here draws a round or places a player."""

    @abstractmethod
    def rounds_needed(self, strengths: Strengths) -> Floats:
        """An estimate of the rounds left, for each of many plausible fields."""

    @property
    def rounds_paid_for(self) -> float:
        """An estimate of the rounds that the budget allows."""
        return np.inf

    def rounds_left(self, strengths: Strengths) -> tuple[int, int, int]:
        return spread_of_rounds(self.rounds_needed(strengths), self.rounds_paid_for)

    def outlook(self) -> str | None:
        return None if self.rounds_taken or not self.has_boundary else self.forewarning()

    def forewarning(self) -> str | None:
        """The outlook before the first round."""
        if (cap := self.settings.rounds) is None:
            return None
        needed = self.rounds_needed(typical_strengths(len(self.field)))
        if np.mean(needed <= cap) >= 0.25:
            return None
        return (
            f"Certified tiers are unlikely in {count(cap, 'round')}: a typical field of {self.players:,} needs an "
            f"estimated {roughly(float(np.median(needed)))}. Whoever is still in doubt at the end gets their likeliest "
            "tier, not certified."
        )

    def merit(self, strengths: Strengths) -> Floats:
        """What the players in doubt are ranked by. The model allows for the opponents that each happened to draw."""
        merit: Floats = (
            strengths.scores(self.staying)[0].clip(self.test.narrowing.low, self.test.narrowing.high).round(6)
        )
        return merit

    def likeliest_tiers(self, merit: Floats) -> Ints:
        """By seat: the placed where they are, and the others in the free places by merit."""
        tiers, seats = self.tier.copy(), np.flatnonzero(self.unplaced)
        tiers[seats] = cut(merit[seats], self.room, self.lot[seats])
        return tiers

    def order_within_tiers(self, score: Floats, merit: Floats) -> Floats:
        return np.nan_to_num(score, nan=0.5) if self.test.whole_field.counted == self.rounds_taken else merit

    def assess(self, results: Results) -> Assessment:
        merit = self.merit(results.for_places[1])
        tiers = self.likeliest_tiers(merit)
        score, low, high = self.plotted_bounds(lambda: results)
        in_play = self.rounds_taken > 0 and self.has_boundary and self.ending() is None
        # Some pair across a line nearly always has an upset to show, so only a clear one is worth a warning.
        upsets = self.upsets(results, np.where(self.tier > 0, -self.tier, np.nan), standard_errors=2)
        rounds_left = self.rounds_left(results.strengths) if in_play else None
        return Assessment(
            order=np.lexsort((-self.lot, -merit, -self.order_within_tiers(score, merit), tiers, self.field.withdrawn)),
            score=score,
            low=low,
            high=high,
            reasons=self._reasons() if self.rounds_taken and self.has_boundary else {},
            notes=(
                *self.why_slow(results),
                *field_caveats(self.test.whole_field, self.rounds_taken, "tiers"),
                *self._failure_notes(results),
                *self._size_notes(),
                *upsets,
                *self.warnings(results),
            ),
            rounds_left=rounds_left and rounds_left[1],
            rounds_left_range=rounds_left and rounds_left[::2],
            proved_ranks=self.proved_ranks() if self.intact and self.has_boundary else None,
        )

    def plotted_bounds(self, results: Callable[[], Results]) -> tuple[Floats, Floats, Floats]:
        return self.test.bounds()

    def explain(self, draw: Draw) -> list[str | None]:
        wanted = self.in_question
        helping = "Placed players play on as opponents, to keep the scores fair."
        return [*(None if both else helping for both in wanted[draw.a] & wanted[draw.b]), *[None] * len(draw.byes)]

    def short_of_rounds(self, needed: int) -> str | None:
        """A warning, if the cap comes before the budget can be spent."""
        if (cap := self.settings.rounds) is None or cap >= needed:
            return None
        return (
            f"The budget takes at least {count(needed, 'round')}, and the event stops after {cap:,}. "
            "Whoever is unplaced then gets their likeliest tier."
        )

    def sum_up(self, standings: Standings) -> str | None:
        staying = [player for player in standings if player.status != Status.WITHDRAWN]
        if len(staying) < 2 or not standings.has_results:
            return "The event ended with nobody to place." if standings.finished else None
        if standings.certified:
            who = f"All {len(staying):,} players{' who stayed' if self.leavers.any() else ''}"
            return f"{self.certified(f'{who} are placed')} {self.what_it_means(standings)}"
        in_doubt = [player for player in staying if player.placed_in_round is None]
        placed = self._placed(len(staying) - len(in_doubt), len(staying), standings.finished)
        if standings.finished:
            return f"{placed} {self._at_the_end(in_doubt, len(staying))}"
        doubt = f" In doubt: {_names(in_doubt)}." if 0 < len(in_doubt) < len(staying) else ""
        return f"{placed}{doubt}{self._pace(standings.rounds_left_range)}"

    def _reasons(self) -> dict[int, str]:
        (best, worst), proved, level = self.tier_ranges(), self.proved(), self._level()
        found, in_question = {}, self.in_question
        for seat in np.flatnonzero(self.staying).tolist():
            placed = f"Placed in tier {self.tier[seat]} in round {self.placed_in[seat]}"
            allowed = f"the bounds allow {_tiers(best[seat], worst[seat])}"
            if not self.placed_in[seat]:
                found[seat] = f"Not placed: {allowed}."
                if self.settings[BUDGET] and not in_question[seat]:
                    found[seat] += " They play only as an opponent, to save the budget for closer cases."
            elif not proved[seat]:
                found[seat] = f"{placed}, to save the budget for closer cases. This is not certified: {allowed}."
            elif not self.intact:
                found[seat] = f"{placed}, on evidence that no longer carries a guarantee. This is not certified."
            else:
                found[seat] = f"{placed}: too far from the other tiers for luck to explain, at {level}."
        return found

    def _failure_notes(self, results: Results) -> list[str]:
        objection = self.objection()
        return [] if objection is None else [objection.in_words(results.names)]

    def _size_notes(self) -> list[str]:
        asked, sizes = self.settings.tiers, self.sizes.tolist()
        if not self.rounds_taken:
            return []
        if not self.has_boundary:
            fact = "Everyone who is left fits in tier 1, so there is nothing to decide."
            return [with_advice(fact, "Bring back players, or finish.")]
        if asked is None or list(asked) == sizes:
            return []
        return [
            f"The field has changed, so the tiers now hold {','.join(map(str, sizes))} and not "
            f"{','.join(map(str, asked))}: they fill from the top."
        ]

    def _placed(self, placed: int, players: int, finished: bool) -> str:
        if not placed:
            return f"Nobody was placed in {count(self.rounds_taken, 'round')}." if finished else "Nobody is placed yet."
        who = f"All {players:,} players" if placed == players else f"{placed:,} of {players:,} players"
        proved = int(self.proved().sum()) if self.intact else 0
        if proved == placed:
            how = f"at {self._level()}"
        else:
            how = f"{proved:,} of them at {self._level()}" if proved else "with no guarantee"
        return f"{who} {'is' if placed == 1 else 'are'} placed, {how}."

    def _at_the_end(self, in_doubt: list[Standing], players: int) -> str:
        if not in_doubt:
            return "The tiers are not certified."
        who = "everyone" if len(in_doubt) == players else _names(in_doubt)
        cause = "The budget is spent, and the" if self.budget_is_spent else "The"
        return f"{cause} tiers are not certified: {who} got the tier that their estimated rank gives."

    def _pace(self, left: tuple[int, int] | None) -> str:
        if left is None:
            return ""
        pace = f" At this pace, {more_rounds(left, self.last_round and self.last_round - self.round)}"
        if self.settings[BUDGET] is not None:
            pace += f"; {self.test.spent:,} of the budget of {self.settings[BUDGET]:,} is spent"
        return f"{pace}."

    def _level(self) -> str:
        return f"{percent(self.settings.confidence or 0)} confidence"


def _names(players: list[Standing]) -> str:
    return listing([player.name for player in players], _NAMES_LISTED)


def _tiers(best: int, worst: int) -> str:
    if best == worst:
        return f"only tier {best}"
    return f"tier {best} or {worst}" if worst == best + 1 else f"any tier from {best} to {worst}"
