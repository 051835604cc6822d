"""What every rule with a guarantee shares, whether it finds a winner or tiers: what it claims, and its warnings."""

from collections.abc import Sequence
from typing import ClassVar

import numpy as np

from tourney.domain.arrays import Floats, Ints, Mask
from tourney.domain.audience import ForOrganizer
from tourney.domain.kinds import SWITCH
from tourney.domain.rounds import NO_CLUSTER, Code, Field, Round
from tourney.domain.settings import Changes, Setting, Settings
from tourney.domain.standing import EndedBy, Standings
from tourney.domain.wording import count, listing, percent
from tourney.evidence.objections.failed_calls import FailedCalls
from tourney.evidence.parts.sides import Sides, Uneven, most_uneven
from tourney.evidence.sequential_test import SequentialTest
from tourney.formats.contest import Contest, Results
from tourney.stats.clusters import as_one
from tourney.stats.head_to_head import HeadToHead

KEEP_PLAYING = Setting(
    "keep_playing",
    SWITCH,
    "Everyone plays on",
    "Those who are out, or placed, still get a match every round.",
    default=False,
    changes=Changes.ANY_TIME,
)
_ABOUT_SCORES = (
    "The guarantee is about margins of score, not wins: 11-9 counts as 0.6, and 3 to 1 or better as 1. "
    "Someone who often wins narrowly and sometimes loses badly can be ruled out."
)
_SLOW_AFTER = 5  # matches for the busiest player, before which nobody expects a verdict
_WITHIN_EPSILON = "A rival who is not ruled out may be as good, or better by less than that."
_MANY_UNKNOWN = 0.05
_MANY_DRAWS = 0.5
_MOST_RECORDED = 64  # matches in a round. In a larger one, hardly anyone meets the same opponent again.
_MANY_REPEATS, _SOME_REPEATS = 20, 8
_LUCK = 0.7  # the deviation of the logarithm of the rounds that a known field takes


class ProvingContest(Contest):
    test: SequentialTest
    guaranteed = True
    draws_ahead = True
    meaning: ClassVar[str] = "Each rival scored less than the front-runners against the same opponents, beyond luck."

    def __init__(self, settings: Settings, field: Field) -> None:
        super().__init__(settings, field)
        self.no_shows, self.walkovers = np.zeros((2, len(field)), np.int64)
        self.redrawn = 0
        self.awaited = 0  # postponed matches
        self.spoiled = 0  # matches that were void, or swapped out of a lot
        self.head_to_head = HeadToHead(len(field))  # as the evidence scores them, with a no-show as a loss
        self.sides_by_lot = True
        self.failed_calls = FailedCalls(len(field))

    def take(self, round_: Round) -> None:
        super().take(round_)
        self.redrawn += round_.escaped is not None
        self.awaited += int(np.count_nonzero(round_.outcome == Code.UNPLAYED.value))
        spoiled = (round_.outcome == Code.VOID.value) | (round_.swapped & (round_.away is None))
        self.spoiled += int(np.count_nonzero(spoiled & round_.drawn))
        if (forfeited := round_.drawn & (round_.outcome > Code.B_WON.value) & round_.settled).any():
            for seats, scores in zip((round_.a, round_.b), round_.scores, strict=True):
                np.add.at(self.walkovers, seats, forfeited & (scores == 1))
                np.add.at(self.no_shows, seats, forfeited & (scores == 0))
        if round_.failed_calls is not None:
            self.failed_calls.calls += int(round_.failed_calls.sum())
        if 0 < len(round_.a) <= _MOST_RECORDED or round_.unordered or round_.typed:
            self._record(round_)

    def _record(self, round_: Round) -> None:
        settled, (a_score, b_score) = round_.settled, round_.scores_by(self.settings.evidence)
        a, b, margin = round_.a[settled], round_.b[settled], (a_score - b_score)[settled]
        cluster = None if round_.clusters is None else round_.clusters[settled]
        self.sides_by_lot &= bool(round_.drawn.all()) and not (round_.typed or round_.unordered or round_.sided.any())
        self.note_results(a, b, margin, np.ones(len(a)), cluster)
        if round_.failed_calls is not None:
            self.failed_calls.add(a, b, margin, round_.failed_calls[settled])

    def note_results(self, a: Ints, b: Ints, margin: Floats, times: Floats, cluster: Ints | None) -> None:
        if cluster is not None and (cluster != NO_CLUSTER).any():
            entries, times, (margin,) = as_one(cluster, a, b, times, margin[None])
            a, b = a[entries], b[entries]
        self.head_to_head.add(a, b, margin, times)

    @property
    def leavers(self) -> Mask:
        """Those who left, and of whom the verdict says nothing."""
        return self.field.withdrawn if self.judges_whole_field else self.field.left_as_contender

    @property
    def by_scores(self) -> bool:
        return self.settings.evidence == "scores"

    def hindrance(self, results: Results) -> str | None:
        """What most holds up the verdict, and what would help."""
        many = max(_MANY_UNKNOWN * self.test.games.sum() / 2, 1)
        if self.awaited > many:
            return f"{self.awaited:,} postponed matches count against the proof until they are played."
        if self.spoiled > many:
            return (
                f"{self.spoiled:,} void or swapped matches count against the proof for good. Postpone a match "
                "instead, or skip a player before the draw."
            )
        if not self.settings.paired and results.tally.draws.sum() > _MANY_DRAWS * results.tally.played.sum():
            return "most matches are drawn, and draws separate nobody. Play a tie-break game after a draw."
        return None

    def why_slow(self, results: Results) -> list[str]:
        under_way = self.intact and self.test.games.max(initial=0) >= _SLOW_AFTER and self.ending() is None
        return [ForOrganizer(f"Slow going: {reason}")] if under_way and (reason := self.hindrance(results)) else []

    def certified(self, claim: str) -> str:
        if self.by_scores:
            claim += " by margins of score"
        if self.no_shows.any():
            claim += ", counting no-shows"
        sentence = f"{claim}, certified at {percent(self.settings.confidence or 0)} confidence{self.condition()}."
        if calls := self.failed_calls.calls:
            sentence += f" It took {count(calls, 'retry', 'retries')} of calls that failed."
        return sentence

    @property
    def chosen_sides(self) -> list[Sides]:
        """Of the games whose sides were not drawn by lot."""
        return []

    def uneven_sides(self) -> Uneven | None:
        return next(filter(None, (most_uneven(sides, self.contenders) for sides in self.chosen_sides)), None)

    def condition(self) -> str:
        """What a certificate must say in the same breath."""
        uneven = self.uneven_sides()
        if uneven is None:
            return ""
        return f", if neither side wins more than {uneven.allowed:.0%} of games between equals"

    def sides_warning(self, names: Sequence[str]) -> list[str]:
        uneven = self.uneven_sides()
        if uneven is None:
            return []
        return [
            ForOrganizer(
                f"{names[uneven.seat]} is named {uneven.side} in {uneven.share:.0%} of their games. That may be a side "
                f"that wins up to {uneven.allowed:.0%} between equals, and allowing for it slows the guarantee down. "
                "Change sides, or always name the winner first."
            )
        ]

    @property
    def may_be_one_game(self) -> bool:
        """Whether no rematch on the same sides has ended differently, or none of the pair that met most."""
        repeats, varied = self.head_to_head.repeats(self.sides_by_lot)
        if not repeats.any():
            return False
        most = repeats.argmax()
        return not varied.any() or bool(repeats[most] >= _SOME_REPEATS and not varied[most])

    def what_it_means(self, standings: Standings) -> str:
        # The standings are in rank order, and ids are in the order of the seats.
        by_seat = sorted(standings, key=lambda player: player.id)
        left = sorted((by_seat[seat] for seat in np.flatnonzero(self.leavers)), key=lambda player: -(player.wins or 0))
        names = listing([f"{player.name} ({player.record})" for player in left], 4)
        meaning = _WITHIN_EPSILON if standings.ended_by == EndedBy.EPSILON else self.meaning
        return meaning + (f" It says nothing of {names}, who withdrew." if left else "")

    def warnings(self, results: Results) -> list[str]:
        warnings = [_ABOUT_SCORES] if self.by_scores else []
        warnings += self._forfeit_warning(results) + self._redraw_warning()
        return [*self.sides_warning(results.names), *warnings, *self.repetition_warning()]

    def repetition_warning(self) -> list[str]:
        """A certificate comes with it, however few games that took."""
        _, varied = self.head_to_head.repeats(self.sides_by_lot)
        if (self.head_to_head.games - 1).sum() < _MANY_REPEATS or varied.any():
            ending = self.ending() if self.rounds_taken else None
            if not (ending and ending.certified and self.may_be_one_game):
                return []
        if not self.head_to_head.margins().swing.any():
            return ["Every match has been drawn, and draws alone can never separate the players."]
        whose = "The result of the pair that met most has never" if varied.any() else "No pair's result has ever"
        return [
            f"{whose} varied with the same sides. If a rematch replays the same game, as between deterministic "
            "bots, it is no new evidence and the bounds claim too much."
        ]

    def upsets(self, results: Results, standing: Floats | Mask, standard_errors: float) -> list[str]:
        """A warning, if someone whom the verdict puts lower has had the better of someone whom it puts higher."""
        meetings, height = results.meetings, standing.astype(np.float64)
        a_is_higher = height[meetings.a] > height[meetings.b]
        upper, lower = np.where(a_is_higher, (meetings.a, meetings.b), (meetings.b, meetings.a))
        won, lost = np.where(a_is_higher, (meetings.losses, meetings.wins), (meetings.wins, meetings.losses))
        clearness = (won - lost) / np.sqrt(np.maximum(won + lost, 1))
        here = ~self.field.withdrawn
        found = (height[upper] > height[lower]) & here[upper] & here[lower] & (clearness > standard_errors)
        records = [
            f"{results.names[int(lower[pair])]} leads {results.names[int(upper[pair])]} {won[pair]}-{lost[pair]}"
            for pair in sorted(np.flatnonzero(found).tolist(), key=lambda pair: -clearness[pair])[:3]
        ]
        if not records:
            return []
        return [f"Head to head, {listing(records)}. The verdict is about scoring against everyone, not one rival."]

    def _forfeit_warning(self, results: Results) -> list[str]:
        if not self.no_shows.any():
            return []
        warning = f"{count(int(self.no_shows.sum()), 'no-show counts', 'no-shows count')} as lost"
        if (most := int(self.walkovers.max())) > 2:
            warning += f", and {results.names[int(self.walkovers.argmax())]} has won {most:,} matches that way"
        return [f"{warning}."]

    def _redraw_warning(self) -> list[str]:
        if not self.redrawn:
            return []
        redrawn = count(self.redrawn, "round was", "rounds were")
        return [f"{redrawn} undone and drawn differently. The new pairings give points, but count against nobody."]


def spread_of_rounds(needed: Floats, most: float = np.inf) -> tuple[int, int, int]:
    """From the rounds that each imagined field should take: few, the median, and many. Luck adds to the spread."""
    luck = np.exp(np.random.default_rng(0).normal(0, _LUCK, len(needed)))
    few, many = np.quantile(needed * luck, (0.1, 0.9))
    median = float(np.median(needed))
    few, median, many = (max(1, round(min(each, most))) for each in (min(few, median), median, max(many, median)))
    return few, median, many


def uncounted_rounds(counted: int, rounds: int, needed: str) -> list[str]:
    if counted == rounds:
        return []
    return [
        f"{count(rounds - counted, 'round')} of {rounds:,} gave points but no evidence: only rounds {needed} count."
    ]
