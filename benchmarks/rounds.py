"""Rounds to a certified winner, and how good the app's estimate of them is.

At 95% confidence, with no draws. The stakes were tuned on other fields and seeds.

| Field | Players |
|---|---|
| gap16 | μ = 0.9, then 15 evenly from 0.7 to 0.1; a beats b with probability (1 + μ_a − μ_b)/2 |
| ladder8 | 8 players, 100 Elo apart |
| star16 | one at +300 Elo, and 15 evenly from 0 to −400 |
| tied16 | as gap16, but with two at μ = 0.9, and 14 from 0.7 to 0.1; played at ε = 0.1 |

The estimate is tried on random fields of 12 with a spread of 200 Elo. Events and estimates are cut off at round 2,000.
Its range is meant to hold four events in five.
"""

from dataclasses import dataclass

import numpy as np

from tourney import formats
from tourney.domain.rounds import Field, Round
from tourney.formats.contest import Results
from tourney.simulation.fields import EloPlayers, Players, TablePlayers
from tourney.simulation.play import play_event
from tourney.simulation.referee import Referee
from tourney.simulation.workers import run_trials
from tourney.stats.strength import fit_strengths

FIELDS: dict[str, Players] = {
    "gap16": TablePlayers.linear(np.r_[0.9, np.linspace(0.7, 0.1, 15)]),
    "ladder8": EloPlayers(-100.0 * np.arange(8)),
    "star16": EloPlayers(np.r_[300, np.linspace(0, -400, 15)]),
    "tied16": TablePlayers.linear(np.r_[np.linspace(0.1, 0.7, 14), 0.9, 0.9]),
}
RULES = [
    ("elimination", "tight", 600),
    ("elimination", "published", 5),
    ("borda", "tight", 200),
    ("borda", "published", 3),
]
_ESTIMATE_RUNS = 100
_ESTIMATE_CAP = 2000


@dataclass(frozen=True)
class ToTheEnd:
    format: str
    bounds: str
    field: str

    def __call__(self, run: int) -> tuple[float, ...]:
        players, epsilon = FIELDS[self.field], 0.1 if self.field == "tied16" else None
        settings = formats.settings_for(self.format, {"bounds": self.bounds, "epsilon": epsilon})
        played = play_event(settings, players, np.random.default_rng([2018, run]))
        return (
            played.contest.round,
            played.matches,
            np.isclose(players.merit[played.ending.winner], players.merit.max()),
        )


@dataclass(frozen=True)
class Estimated:
    """The estimate made after some rounds, and the rounds that really followed, on a random field."""

    format: str
    after: int

    def __call__(self, run: int) -> tuple[float, ...]:
        rng = np.random.default_rng([2019, run])
        referee = Referee(EloPlayers(rng.normal(0, 200, 12)), rng)
        settings = formats.settings_for(self.format, {"rounds": _ESTIMATE_CAP})
        contest, present, estimate = formats.start(settings, Field.of(12)), np.ones(12, bool), (np.nan,) * 3
        while contest.ending() is None:
            if contest.round == self.after:
                meetings = referee.meetings()
                said = contest.assess(Results("?" * 12, contest.tally, meetings, fit_strengths(meetings)))
                estimate = (said.rounds_left, *said.rounds_left_range)
            draw = contest.draw(present, rng)
            outcome = referee.play(draw.a, draw.b)
            contest.take(Round.as_drawn(contest.round + 1, draw, outcome, present, contest.contenders))
            contest.decide()
        return *estimate, contest.round - self.after


def main() -> None:
    to_the_end()
    estimates()


def to_the_end() -> None:
    print("| Field | Format | Bounds | Runs | Median rounds | Quartiles | Median matches | Right winner |")
    print("|---|---|---|--:|--:|--:|--:|--:|")
    for field in FIELDS:
        for format_, bounds, runs in RULES if field != "tied16" else [("elimination", "tight", 400)]:
            rounds, matches, right = run_trials([(ToTheEnd(format_, bounds, field), runs)])[0].T
            low, median, high = np.percentile(rounds, [25, 50, 75])
            print(
                f"| {field} | {format_} | {bounds} | {runs:,} | {median:,.0f} | {low:,.0f}–{high:,.0f} "
                f"| {np.median(matches):,.0f} | {right.mean():.1%} |",
                flush=True,
            )


def estimates() -> None:
    print("\n| Format | Estimate made after | Events | Really needed ÷ estimated: median | Quartiles | In the range |")
    print("|---|--:|--:|--:|--:|--:|")
    for format_ in ("elimination", "borda"):
        for after in (10, 100):
            rows = run_trials([(Estimated(format_, after), _ESTIMATE_RUNS)])[0]
            # Events are stopped at the cap, so the estimate is too.
            estimate, few, many, needed = np.minimum(rows[~np.isnan(rows[:, 0])], _ESTIMATE_CAP - after).T
            low, median, high = np.percentile(needed / estimate, [25, 50, 75])
            within = np.mean((few <= needed) & (needed <= many))
            print(
                f"| {format_} | {after} rounds | {len(needed)} | {median:.2f} | {low:.2f}–{high:.2f} | {within:.0%} |"
            )


if __name__ == "__main__":
    main()
