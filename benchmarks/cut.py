"""The chance of making a cut, against what then happens.

Events are played by the formats' own code, on true ratings spread by 200 Elo. Where a design says so, equals draw 30%
of their games, and players have ratings that are 80 Elo off. The chances are taken a third of the way, two thirds of
the way, and with half of the last round's results in. Each cell is the share who went on less their average stated
chance, in points, with a standard error over events. The target is 3. A cell of under 200 forecasts is left blank.
"""

import sys
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, field, replace

import numpy as np

from benchmarks.race import print_header, print_row, scale_option, shown
from tourney import formats
from tourney.domain.arrays import Floats
from tourney.domain.rounds import Code, Field, Round
from tourney.formats import prospects as cut
from tourney.formats.contest import Contest
from tourney.simulation.fields import RandomField
from tourney.simulation.play import SimulatedStage
from tourney.simulation.study import Estimate, referee_for
from tourney.simulation.workers import run_trials
from tourney.stats.meetings import Meetings

BANDS = np.array([0.1, 0.35, 0.65, 0.9])
MOMENTS = ("A third", "Two thirds", "In the last round")
FEWEST = 200
SEED = 2027  # nothing was tuned on it


@dataclass(frozen=True)
class Design:
    label: str
    format: str
    players: int
    take: int
    runs: int
    settings: dict[str, object] = field(default_factory=dict)
    draws: float = 0
    rated: bool = False

    def __call__(self, run: int) -> list[float]:
        """For each moment everyone's chance, and then who went on."""
        referee = referee_for(RandomField(self.players, draw_rate=self.draws), SEED, run)
        ratings = 1800 + referee.players.merit + referee.rng.normal(0, 80, self.players)
        entered = replace(Field.of(self.players), cut=self.take, **{"ratings": ratings} if self.rated else {})
        table = SimulatedStage(referee, np.arange(self.players))
        contest = table.start(formats.settings_for(self.format, {**self.settings, "seed": run}), entered)
        last, taken, chances = contest.last_round or 0, [], []
        if contest.decisive:  # The round that settles the cut.
            last -= self.take.bit_length() - 1
        for round_ in table.rounds_of(contest):
            if round_.number in (last // 3 + 1, 2 * last // 3 + 1):
                chances.append(forecast(contest, taken, None))
            if round_.number == last:
                waiting = referee.rng.random(len(round_.a)) < 0.5
                waiting[0] = True
                partly = replace(round_, outcome=np.where(waiting, Code.UNPLAYED.value, round_.outcome))
                chances.append(forecast(contest, taken, partly))
            taken.append(round_)
        went_on = np.isin(np.arange(self.players), cut.going_on(table.order(contest), entered))
        chances += [np.full(self.players, np.nan)] * (len(MOMENTS) - len(chances))  # It ended early.
        return np.concatenate([*chances, went_on]).tolist()


def forecast(contest: Contest, taken: list[Round], open_round: Round | None) -> Floats:
    """As the standings would give it."""
    tally, to_come, rounds = deepcopy(contest.tally), cut.ToCome(), [*taken, *filter(None, [open_round])]
    if open_round is not None:
        tally.add(open_round)
        to_come = cut.ToCome(open_round.a[~open_round.played], open_round.b[~open_round.played], [open_round])
        if contest.decisive:
            (contest := deepcopy(contest)).take(open_round)
    played = [(each.a[each.played], each.b[each.played], each.a_score[each.played]) for each in rounds]
    meetings = Meetings.of(len(contest.field), *map(np.concatenate, zip(*played, strict=True)))
    results = contest.results([""] * len(contest.field), tally, meetings)
    return cut.prospects(contest, results, contest.assess(results).order, to_come).chance


CARDS = {"pairing": "groups", "win_points": 3, "draw_points": 1, "bye_points": 3, "forfeit_points": 3}
DESIGNS = (
    Design("Swiss by groups, 32 × 5, top 8", "swiss", 32, 8, 300, CARDS | {"rounds": 5}),
    Design("Dutch Swiss, 21 × 6, top 6, rated, draws", "swiss", 21, 6, 150, {"rounds": 6}, 0.3, rated=True),
    Design("Swiss by groups, 300 × 8, top 32", "swiss", 300, 32, 30, CARDS | {"rounds": 8}),
    Design("Race, 16 × 7, top 4", "race", 16, 4, 300, {"rounds": 7}),
    Design("Race with a cut, 24 × 7, top 4", "race", 24, 4, 120, {"rounds": 7, "cut": True}),
    Design("Survival league, 24 × 7, top 8", "race", 24, 8, 250, {"rounds": 7, "cut_to": 4}),
    Design("Two cycles, 10, top 4, draws", "round-robin", 10, 4, 250, {"cycles": 2}, 0.3),
    Design("6 groups of 5, top 16, rated, draws", "round-robin", 30, 16, 250, {"groups": 6}, 0.3, rated=True),
    Design("Double elimination, 48, top 8, rated", "knockout", 48, 8, 150, {"losses": 2}, rated=True),
    Design("Elimination, 16 × 30, top 4", "elimination", 16, 4, 200, {"rounds": 30}),
)


@dataclass(frozen=True)
class AfterABye:
    design: Design
    rounds: int  # played before the forecast

    def __call__(self, run: int) -> list[float]:
        """The stated chance and the outcome: of the last round's bye, and on average of the others on their points."""
        design = self.design
        table = SimulatedStage(referee_for(RandomField(design.players), SEED, run), np.arange(design.players))
        entered = replace(Field.of(design.players), cut=design.take)
        contest = table.start(formats.settings_for(design.format, {**design.settings, "seed": run}), entered)
        taken: list[Round] = []
        for round_ in table.rounds_of(contest):
            if len(taken) == self.rounds:
                chance, points = forecast(contest, taken, None), contest.tally.points(contest.settings)
            taken.append(round_)
        went_on = np.isin(np.arange(design.players), cut.going_on(table.order(contest), entered))
        bye = np.isin(np.arange(design.players), taken[self.rounds - 1].byes)
        level = (points == points[bye]) & ~bye
        return [float(values[who].mean()) for who in (bye, level) for values in (chance, went_on)]


WITH_A_BYE = (
    Design("Swiss by groups, 17 × 5, top 8", "swiss", 17, 8, 600, CARDS | {"rounds": 5}),
    Design(
        "Swiss by groups with Buchholz",
        "swiss",
        17,
        8,
        600,
        {"rounds": 5, "pairing": "groups", "tiebreaks": "buchholz"},
    ),
    Design("Race, 17 × 5, top 8", "race", 17, 8, 600, {"rounds": 5}),
)


def byes(scale: float) -> None:
    print_header("Design", "After round", "The bye: stated", "went on", "Level with them: stated", "went on")
    for design in WITH_A_BYE:
        for rounds in (1, 2):
            (found,) = run_trials([(AfterABye(design, rounds), max(2, round(design.runs * scale)))])
            errors = found.std(axis=0) / np.sqrt(len(found))
            print_row(
                design.label,
                str(rounds),
                *(shown(Estimate(*each), 100) for each in zip(found.mean(axis=0), errors, strict=True)),
            )


def gaps(stated: Floats, went_on: Floats) -> list[str]:
    """The arrays have a row an event. Players of one event are not independent, so the error is over events."""
    cells = []
    for band in range(len(BANDS) + 1):
        inside = (BANDS.searchsorted(stated) == band) & (stated > 0) & (stated < 1)
        number, surplus = inside.sum(axis=1), np.where(inside, went_on - stated, 0).sum(axis=1)
        gap = surplus.sum() / max(number.sum(), 1)
        error = np.linalg.norm(surplus - gap * number) / max(number.sum(), 1)
        cells.append(shown(Estimate(gap, float(error)), 100, "+") if number.sum() >= FEWEST else "")
    return cells


def main(arguments: Sequence[str] = ()) -> None:
    parser = scale_option(__doc__)
    parser.add_argument("--only", default="", help="the designs with this in their labels")
    parser.add_argument("--byes", action="store_true", help="the chances of whoever has had a bye, instead")
    options = parser.parse_args(arguments)
    if options.byes:
        byes(options.scale)
        return
    bands = ("Under 10%", "10–35%", "35–65%", "65–90%", "Over 90%")
    print_header("Design", "Events", "Moment", *bands)
    pooled, broken = [], 0
    for design in (design for design in DESIGNS if options.only in design.label):
        runs = max(2, round(design.runs * options.scale))
        (found,) = run_trials([(design, runs)])
        *moments, went_on = np.split(found, len(MOMENTS) + 1, axis=1)
        for index, (moment, stated) in enumerate(zip(MOMENTS, moments, strict=True)):
            print_row(*(("", "") if index else (design.label, f"{runs:,}")), moment, *gaps(stated, went_on))
            broken += np.count_nonzero(np.abs(stated - went_on) == 1)
        widest = max(each.players for each in DESIGNS) - design.players
        pooled.append(np.pad([*moments, went_on], ((0, 0), (0, 0), (0, widest))))
    *moments, went_on = np.concatenate(pooled, axis=1)
    for index, (moment, stated) in enumerate(zip(MOMENTS, moments, strict=True)):
        print_row(*(("", "") if index else ("**All**", f"{len(went_on):,}")), moment, *gaps(stated, went_on))
    print(f"\nSafe was called {np.count_nonzero(np.equal(moments, 1)):,} times. Wrong calls of safe or of 0: {broken}.")


if __name__ == "__main__":
    main(sys.argv[1:])
