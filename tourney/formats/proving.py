"""What every rule with a guarantee shares, whether it finds a winner or tiers: what it claims, and its warnings."""

from typing import ClassVar

import numpy as np

from tourney.domain.kinds import SWITCH
from tourney.domain.settings import Changes, Setting, Settings
from tourney.domain.standing import EndedBy, Standings
from tourney.domain.wording import count, listing, percent
from tourney.formats.contest import Contest, Results
from tourney.formats.evidence import Totals
from tourney.formats.rounds import Code, Field, Round
from tourney.stats.arrays import Floats, Mask
from tourney.stats.cycles import find_cycle
from tourney.stats.meetings import Meetings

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
_LUCK = 0.7  # the deviation of the logarithm of the rounds that a known field takes


class ProvingContest(Contest):
    guaranteed = True
    draws_ahead = True
    meaning: ClassVar[str] = "Each rival scored less than the front-runners against the same opponents, beyond luck."

    def __init__(self, settings: Settings, field: Field) -> None:
        super().__init__(settings, field)
        self.totals = Totals(len(field))
        self.no_shows, self.walkovers = np.zeros((2, len(field)), np.int64)
        self.redrawn = 0
        self.awaited = 0  # postponed matches
        self.spoiled = 0  # matches that were void, or swapped out of a lot

    def take(self, round_: Round) -> None:
        super().take(round_)
        self.redrawn += round_.escaped is not None
        self.awaited += int(np.count_nonzero(round_.outcome == Code.UNPLAYED.value))
        spoiled = (round_.outcome == Code.VOID.value) | (round_.swapped & (round_.away is None))
        self.spoiled += int(np.count_nonzero(spoiled & round_.drawn))
        if (forfeited := round_.drawn & (round_.outcome > Code.B_WON.value) & round_.settled).any():
            for seats, scores in zip((round_.a, round_.b), round_.scores, strict=True):
                self.walkovers[seats] += forfeited & (scores == 1)
                self.no_shows[seats] += forfeited & (scores == 0)

    @property
    def leavers(self) -> Mask:
        """Those who left, and of whom the verdict says nothing."""
        return self.field.withdrawn if self.judges_whole_field else self.field.struck

    @property
    def games(self) -> Floats:
        """By seat: the matches that count as evidence."""
        return self.totals.matches

    @property
    def by_scores(self) -> bool:
        return self.settings.evidence == "scores"

    def score(self) -> Floats:
        return self.totals.mean()

    def hindrance(self, results: Results) -> str | None:
        """What most holds up the verdict, and what would help."""
        many = max(_MANY_UNKNOWN * self.games.sum() / 2, 1)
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
        under_way = self.intact and self.games.max(initial=0) >= _SLOW_AFTER and self.ending() is None
        return [f"Slow going: {reason}"] if under_way and (reason := self.hindrance(results)) else []

    def certified(self, claim: str) -> str:
        no_shows = ", counting no-shows" * bool(self.no_shows.any())
        claim += " by margins of score" * self.by_scores
        return f"{claim}{no_shows}, certified at {percent(self.settings.confidence or 0)} confidence."

    def what_it_means(self, standings: Standings) -> str:
        # The standings are in rank order, and ids are in the order of the seats.
        by_seat = sorted(standings, key=lambda player: player.id)
        left = sorted((by_seat[seat] for seat in np.flatnonzero(self.leavers)), key=lambda player: -(player.wins or 0))
        names = listing([f"{player.name} ({player.record})" for player in left], 4)
        meaning = _WITHIN_EPSILON if standings.ended_by == EndedBy.EPSILON else self.meaning
        return meaning + (f" It says nothing of {names}, who withdrew." if left else "")

    def warnings(self, results: Results) -> list[str]:
        about = [_ABOUT_SCORES] * self.by_scores
        return [*about, *self._forfeit_warning(results), *self._redraw_warning(), *repetition_warning(results.meetings)]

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
        warning = f"Head to head, {listing(records)}. The verdict is about scoring against everyone, not one rival."
        return [warning] * bool(records)

    def _forfeit_warning(self, results: Results) -> list[str]:
        if not self.no_shows.any():
            return []
        warning = f"{count(int(self.no_shows.sum()), 'no-show counts', 'no-shows count')} as lost"
        if (most := int(self.walkovers.max())) > 2:
            warning += f", and {results.names[int(self.walkovers.argmax())]} has won {most:,} matches that way"
        return [f"{warning}."]

    def _redraw_warning(self) -> list[str]:
        redrawn = count(self.redrawn, "round was", "rounds were")
        warning = f"{redrawn} undone and drawn differently. The new pairings give points, but count against nobody."
        return [warning] * bool(self.redrawn)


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


def repetition_warning(meetings: Meetings) -> list[str]:
    repeats = int((meetings.games - 1).sum())
    if repeats < 20 or (meetings.swing - meetings.margin**2 / meetings.games > 1e-6).any():
        return []
    if not meetings.wins.any() and not meetings.losses.any():
        return ["Every match has been drawn, and draws alone can never separate the players."]
    return [
        "No pair's result has ever varied. If a rematch replays the same game, as between deterministic "
        "bots, it is no new evidence and the bounds claim too much."
    ]


def cycle_warning(results: Results) -> list[str]:
    cycle = [results.names[seat] for seat in find_cycle(results.meetings)]
    if not cycle:
        return []
    return [
        f"Results run in a circle, beyond chance: {' beats '.join([*cycle, cycle[0]])}. The guarantee "
        "assumes that someone is strongest against everyone; the borda format does not."
    ]
