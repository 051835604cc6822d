"""Elimination in free order: how fast the field narrows, and how often a schedule written to cheat wrongs the best.

`office` is 10 players from 1850 to 1100 Elo who choose their own games, some four times as keen as others. `ladder8`
is 8 players 100 Elo apart, and `star16` one at +300 over 15 from 0 to −400. In `gap16`, μ is 0.9 and then 0.7 down to
0.1, and a wins with chance (1 + μ_a − μ_b)/2. In the cheats, rivals are 2 Elo behind the best. The rule allows 5%.
"""

import numpy as np

from benchmarks.race import print_header, print_row, shown
from tests import free_order
from tests.free_order import Bookings, Chosen, JustBeyondEpsilon, Office, Schedule
from tourney.domain.arrays import Floats
from tourney.simulation.study import Estimate
from tourney.simulation.workers import Trial, run_trials

RUNS = 300
GAMES = (150, 300, 600)
OFFICES = {
    "Entered one by one": Office(GAMES),
    "Ten at a sitting": Office(GAMES, sitting=10),
    "All at one sitting, as by a program": Office(GAMES, sitting=GAMES[-1]),
    "As a log": Office(GAMES, as_log=True),
}
CHEATS = [
    ("A rival dodges the strong", Schedule(free_order.dodges_the_strong, 200), RUNS),
    ("A rival copies the best's wins", Schedule(free_order.copies_wins, 200), RUNS),
    ("Rivals stop while they are ahead", Schedule(free_order.stops_while_ahead, 200), RUNS),
    ("A sorted log, loaded as it grows", Schedule(free_order.sorts_the_log, 200), RUNS),
    ("The best's booked wins are entered late", Bookings(False, 100), RUNS),
    ("The best's booked wins are voided", Bookings(True, 100), RUNS),
    ("Two rivals are just beyond ε = 0.1", JustBeyondEpsilon(500), 100),
    ("A sorted log, typed in at one sitting", Schedule(free_order.types_in_the_sorted_log, 60), RUNS),
    ("Not covered: a sorted log, typed in at a game a day", Schedule(free_order.types_a_sorted_game_each_day, 60), 50),
]


def median_of(values: Floats) -> Estimate:
    """Its error is half the distance between the values that lie one deviation of the median's rank from it."""
    low, high = np.quantile(values, 0.5 + np.array([-0.5, 0.5]) / len(values) ** 0.5)
    return Estimate(float(np.median(values)), (high - low) / 2)


def figures(trial: Trial, runs: int) -> Floats:
    return run_trials([(trial, runs)], workers=1)[0].T


def share(values: Floats) -> str:
    return shown(Estimate.share_of(values), 100)


def main() -> None:
    print_header(f"`office`, {RUNS // 3} runs: median (mean) survivors", *(f"{n} games" for n in GAMES), "Best out, %")
    for label, office in OFFICES.items():
        *survivors, wrong = figures(office, RUNS // 3)
        print_row(label, *(f"{np.median(each):g} ({Estimate.mean_of(each):.2f})" for each in survivors), share(wrong))
    print()
    print_header("Playing each suggestion", "Runs", "Median matches", "8 runs in 10", "Wrong winner, %")
    for name, runs in (("gap16", 200), ("ladder8", 400), ("star16", 400)):
        matches, wrong = figures(Chosen(name), runs)
        usual = "{:,.0f} to {:,.0f}".format(*np.quantile(matches, (0.1, 0.9)))
        print_row(f"`{name}`", runs, f"{median_of(matches):,.0f}", usual, share(wrong))
    print()
    print_header("Cheat", "Games", "Runs", "Wrong, %", "A false rank, %")
    for label, trial, runs in CHEATS:
        wrong, *false_rank = figures(trial, runs)
        print_row(label, trial.games, runs, share(wrong), "".join(map(share, false_rank)))


if __name__ == "__main__":
    main()
