"""Judges: milliseconds of processor time for what a phone asks of the event, and for the standings.

Each event is in memory, and already holds so many votes on random pairs. The figures are medians of five.
"""

import statistics
import time

import numpy as np

import tourney
from tourney.event.open_event import session_of
from tourney.event.phones import Phones

SIZES = ((30, 5, 150), (250, 40, 1500), (1000, 100, 5000), (10_000, 1000, 90_000))


def measure(entries: int, judges: int, votes: int) -> list[float]:
    rng, times = np.random.default_rng(1), []
    with tourney.create(None, "judged", [f"Entry {number}" for number in range(entries)], seed=1) as event:
        event.add_judges(f"Judge {number}" for number in range(judges))
        with session_of(event).writing() as ledger:
            rows: set[tuple[int, int, int]] = set()
            while len(rows) < votes:
                a, b = sorted((rng.choice(entries, 2, replace=False) + 1).tolist())
                rows.add((int(rng.integers(judges)) + 1, a, b))
            for judge, a, b in rng.permutation(sorted(rows)).tolist():
                choice = "a" if rng.normal(b - a, entries / 3) > 0 else "b"
                ledger.write.insert("votes", judge_id=judge, a_id=a, b_id=b, choice=choice)
        link = event.links("Judge 0")["Judge 0"]
        for _ in range(5):
            marks = [time.process_time()]
            Phones(event).judge_view(link)
            marks.append(time.process_time())
            pair = Phones(event).judge_view(link).pair
            marks.append(time.process_time())
            assert pair is not None
            Phones(event).vote_by_link(link, pair.id, pair.stamp, "a", False)
            marks.append(time.process_time())
            event.standings()
            times.append(np.diff([*marks, time.process_time()]))
    return [1000 * statistics.median(column) for column in np.transpose(times)]


def main() -> None:
    print("| Entries | Judges | Votes | A new pair | Looking again | A vote | Standings |\n|" + "--:|" * 7)
    for size in SIZES:
        print(f"| {' | '.join(f'{figure:,.0f}' for figure in (*size, *measure(*size)))} |", flush=True)


if __name__ == "__main__":
    main()
