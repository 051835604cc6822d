"""Recording a game and showing the standings in a free event of 100 players, as the games grow tenfold.

Times are processor time, and the commands include starting Python. A correction is of the middle game. A withdrawal is
of someone who is still in, which weighs every game again, and so does undoing it. Games entered at one sitting are
weighed together, and those of separate days one by one.
"""

import random
import statistics
import tempfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import tourney
from benchmarks.scale import Cost, in_a_new_process, timed
from tests.temptations import evenings

NAMES = [f"Player {number}" for number in range(100)]
SIZES = (10_000, 100_000)
_TIMED = 33  # more than lie between two checkpoints


def games() -> Iterator[tuple[str, str, str]]:
    """Each is 4 Elo behind the one before."""
    rng = random.Random(1)
    while True:
        a, b = rng.sample(range(len(NAMES)), 2)
        yield NAMES[a], NAMES[b], "1-0" if rng.random() < 1 / (1 + 10 ** ((a - b) / 100)) else "0-1"


def one_by_one(folder: Path) -> Iterator[Path]:
    """In processes of their own, because a child's peak memory starts from its parent's."""
    tourney.create(path := folder / "typed.tourney", players=NAMES, schedule="free").close()
    for first, last in zip((0, *SIZES), SIZES, strict=False):
        in_a_new_process("-c", f"from benchmarks.free_scale import enter; enter({str(path)!r}, {first}, {last})")
        yield path


def enter(path: str, first: int, last: int) -> None:
    with tourney.open(path) as event, event.batch():
        for game in islice(games(), first, last):
            event.played(*game)


def twenty_a_day(folder: Path) -> Iterator[Path]:
    with evenings() as next_day, tourney.create(folder / "days.tourney", players=NAMES, schedule="free") as event:
        with event.batch():
            for number, game in enumerate(islice(games(), SIZES[0])):
                event.played(*game)
                if number % 20 == 19:
                    next_day()
        path = event.path
    yield path


def roster_changes(path: Path) -> str:
    costs: list[Cost] = []
    with tourney.open(path) as event:
        leaver = event.standings().contenders[-1].name
        for change in (lambda: event.add("Newcomer"), lambda: event.withdraw(leaver), event.undo):
            with timed(costs):
                change()
    return " | ".join(f"{cost.cpu:.2f}" for cost in costs)


def as_a_log(folder: Path) -> Iterator[Path]:
    for size in SIZES:
        (log := folder / "log.csv").write_text("\n".join(["a,b,result", *map(",".join, islice(games(), size))]))
        path = folder / f"{size}.tourney"
        cost = in_a_new_process("-m", "tourney", "import", path, log, "--schedule", "free", "--as-evidence")
        IMPORTS.append(f"{size:,} rows in {cost.cpu:.1f} s and {cost.megabytes:.0f} MB")
        yield path


IMPORTS: list[str] = []


def measure(path: Path) -> str:
    commands = [
        [in_a_new_process("-m", "tourney", *words) for words in (("played", path, *game), ("standings", path))]
        for game in islice(games(), 5)
    ]
    shown: list[Cost] = []
    with tourney.open(path) as event:
        for game in islice(games(), _TIMED):
            with timed(shown):
                event.played(*game)
                total = event.standings().games or 0
    correction = in_a_new_process("-m", "tourney", "result", path, total // 2, "draw", "--correct")
    both = statistics.median(played.cpu + standings.cpu for played, standings in commands)
    memory = max(cost.megabytes for costs in commands for cost in costs)
    in_python = statistics.median(cost.cpu for cost in shown)
    return f"{in_python * 1000:.0f} | {both * 1000:,.0f} | {memory:.0f} | {correction.cpu:.1f}"


def main() -> None:
    changes = "A correction, s | Adding a player, s | A withdrawal, s | Undoing it, s"
    print(f"| Entered | Games | In an open event, ms | `played` and `standings`, ms | Their MB | {changes} |")
    print("|---" + "|--:" * 8 + "|")
    ways = (("As a log", as_a_log), ("One by one, at one sitting", one_by_one), ("Twenty a day", twenty_a_day))
    with tempfile.TemporaryDirectory() as folder:
        for label, events in ways:
            for size, path in zip(SIZES, events(Path(folder)), strict=False):
                print(f"| {label} | {size:,} | {measure(path)} | {roster_changes(path)} |", flush=True)
    print(f"\nImporting the log: {'; '.join(IMPORTS)}.")


if __name__ == "__main__":
    main()
