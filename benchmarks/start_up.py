"""How long the commonest commands take, start and all: python -m benchmarks.start_up [ANOTHER CHECKOUT]

Each checkout makes its own event of 16 players, has its bytecode compiled, and takes turns with the other.
"""

import compileall
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).parent.parent
PLAYERS = [f"Player {number}" for number in range(16)]
REPEATS = 7  # fewer than a round has matches
COMMANDS = ("--help", "result", "standings")


def timed(checkout: Path, *arguments: object) -> tuple[float, float]:
    """The seconds on the clock, and those of the processor. Windows does not tell the second."""
    before, started = os.times(), time.perf_counter()
    subprocess.run(
        [sys.executable, "-m", "tourney", *map(str, arguments)], cwd=checkout, check=True, capture_output=True
    )
    seconds, after = time.perf_counter() - started, os.times()
    return seconds, after.children_user + after.children_system - before.children_user - before.children_system


def measure(checkouts: list[Path], folder: Path) -> dict[tuple[str, Path], list[tuple[float, float]]]:
    files = {checkout: folder / f"{number}.tourney" for number, checkout in enumerate(checkouts)}
    for checkout, file in files.items():
        compileall.compile_dir(checkout / "tourney", quiet=1)
        timed(checkout, "new", file, "--seed", 1)
        timed(checkout, "players", "add", file, *PLAYERS)
        timed(checkout, "pair", file)
    timings: dict[tuple[str, Path], list[tuple[float, float]]] = {}
    for match_id in range(1, REPEATS + 1):
        for command in COMMANDS:
            for checkout, file in files.items():
                arguments = {"--help": [], "result": [file, match_id, "1-0"], "standings": [file]}[command]
                timings.setdefault((command, checkout), []).append(timed(checkout, command, *arguments))
    return timings


def main(other: Path | None = None) -> None:
    checkouts = [HERE] if other is None else [HERE, other]
    with tempfile.TemporaryDirectory() as folder:
        timings = measure(checkouts, Path(folder))
    print("| Command | On the clock | Processor time |\n|---|--:|--:|")
    for command in COMMANDS:
        cells = []
        for kind in (0, 1):
            ours, *others = (statistics.median(each[kind] for each in timings[command, c]) for c in checkouts)
            shares = [f"{ours / theirs:.2f} of {theirs * 1000:.0f} ms" for theirs in others if theirs]
            cells.append(", ".join([f"{ours * 1000:.0f} ms", *shares]))
        print(f"| `tourney {command}` | {' | '.join(cells)} |")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
