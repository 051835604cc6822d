"""How soon a key press shows, against a bare DataTable, and whether very fast typing is all recorded."""

import asyncio
import random
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from textual import events
from textual.app import App, ComposeResult
from textual.coordinate import Coordinate
from textual.widgets import DataTable

import tourney
from tests.organizer import organizing
from tests.playing import play_round

PLAYERS = [f"Player {number:04}" for number in range(1000)]
SIZE = (120, 40)
PRESSES = 60
KEYS = {"1": "1-0", "2": "0-1", "=": "draw"}


class BareTable(App[None]):
    """The least that a Textual app can do for a key: change one cell."""

    def compose(self) -> ComposeResult:
        yield DataTable()

    def on_mount(self) -> None:
        self.table, self.entered = self.query_one(DataTable), 0
        self.table.add_columns("Table", "Player", "Result", "Player")
        self.table.add_rows((row, PLAYERS[2 * row], "", PLAYERS[2 * row + 1]) for row in range(500))

    def key_1(self) -> None:
        self.table.update_cell_at(Coordinate(self.entered % 30, 2), f"{self.entered}-0")
        self.entered += 1


async def key_to_paint(app: App[Any], entered: Callable[[], int]) -> list[float]:
    """Seconds from each key's arrival until a frame that holds its result has been rendered for the terminal."""
    painted, wanted, display = asyncio.Event(), 0, app._display

    def spy(screen: Any, update: Any) -> None:
        display(screen, update)
        if update is not None:
            update.render_segments(app.console)  # A headless app would skip this.
            if entered() >= wanted:
                painted.set()

    app._display = spy  # type: ignore[method-assign]
    times = []
    for press in range(PRESSES):
        # A quick typist's pace, with the last key's statistics often still running.
        await asyncio.sleep(0.1 + press % 5 / 20)
        wanted = entered() + 1
        painted.clear()
        started = time.perf_counter()
        app.post_message(events.Key("1", "1"))
        await painted.wait()
        times.append(time.perf_counter() - started)
    return times


def event_under_way(path: Path) -> tourney.Event:
    event, luck = tourney.create(path, players=PLAYERS, seed=1), random.Random(1)
    with event.batch():
        for _ in range(5):
            play_round(event, lambda a, b: luck.choice(["1-0", "0-1"]))
    event.pair()
    return event


async def measure(folder: Path) -> None:
    async with (bare := BareTable()).run_test(size=SIZE) as pilot:
        await pilot.pause(0.5)
        baseline = await key_to_paint(bare, lambda: bare.entered)
    async with organizing(event_under_way(folder / "timed.tourney"), SIZE) as organizer:
        table = organizer.app.event_screen.pane.table
        ours = await key_to_paint(organizer.app, lambda: sum(match.result is not None for match in table.rows))
    print("| A key press at 1,000 players | Median | 9 in 10 within |\n|---|--:|--:|")
    for label, times in (("A bare DataTable's cell update", baseline), ("tourney: saved to disk, then shown", ours)):
        median, slow = statistics.median(times), statistics.quantiles(times, n=10)[-1]
        print(f"| {label} | {median * 1e3:.0f} ms | {slow * 1e3:.0f} ms |")
    print(f"| Ratio | {statistics.median(ours) / statistics.median(baseline):.2f} | |")

    typed = random.Random(2).choices(list(KEYS), k=700)
    async with organizing(event := event_under_way(folder / "burst.tourney"), SIZE) as organizer:
        started = time.perf_counter()
        await organizer.press(*typed[:500], "n", *typed[500:])
        seconds = time.perf_counter() - started
        recorded = [match.result for match in event.matches(6) + event.matches(7) if match.result]
    right = sum(KEYS[key] == result for key, result in zip(typed, recorded, strict=False))
    print(
        f"\n{right} of {len(typed)} keys typed at once, over two rounds, were on the right matches in {seconds:.0f} s."
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(measure(Path(folder)))


if __name__ == "__main__":
    main()
