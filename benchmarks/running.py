"""What `tourney run` costs, what its jobs gain, and the bots example: python -m benchmarks.running"""

import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import tourney
from tourney.runner import run_command

EXAMPLES = Path(__file__).parent.parent / "examples"
NOTHING = [shutil.which("echo") or "echo", "draw"]
IDLE_MATCHES = 2000
REPEATS = 3
SEEDS = 5
# The whole command, with Python's start and the closing standings.
RUN = [sys.executable, "-m", "tourney", "run"]


@contextmanager
def new_event(players: int = 0, **settings: Any) -> Iterator[tourney.Event]:
    names = [f"Bot {number}" for number in range(players)]
    with (
        tempfile.TemporaryDirectory() as folder,
        tourney.create(Path(folder, "bots.tourney"), players=names, **{"seed": 1, **settings}) as event,
    ):
        yield event


def timed_run(event: tourney.Event, command: Sequence[str], jobs: int = 1) -> float:
    started = time.perf_counter()
    ran = subprocess.run([*RUN, str(event.path), "--jobs", str(jobs), "--", *command], capture_output=True, text=True)
    seconds = time.perf_counter() - started
    assert ran.returncode == 0 and event.finished, ran.stderr
    return seconds


def played(event: tourney.Event) -> int:
    return sum(match.result is not None for match in event.matches(all=True))


def bare_loop(times: int) -> float:
    started = time.perf_counter()
    for _ in range(times):
        subprocess.run(NOTHING, check=True, capture_output=True)
    return time.perf_counter() - started


def overhead(players: int) -> str:
    timings = []
    for _ in range(REPEATS):
        with new_event(players, rounds=IDLE_MATCHES // (players // 2)) as event:
            timings.append((timed_run(event, NOTHING), bare_loop(played(event))))
    ours, bare = sorted(timings, key=lambda pair: pair[0] / pair[1])[REPEATS // 2]
    return f"{ours / bare:.2f} times a bare loop ({ours:.2f} s against {bare:.2f} s)"


def speed_up(players: int, rounds: int, sleep: float) -> str:
    def seconds(jobs: int) -> float:
        with new_event(players, rounds=rounds) as event:
            return timed_run(event, ["sh", "-c", f"sleep {sleep}; echo draw"], jobs)

    one, eight = seconds(1), seconds(8)
    return f"{one / eight:.1f} times faster ({eight:.2f} s against {one:.2f} s)"


def example() -> str:
    seconds, matches, winners = [], [], set()
    for seed in range(SEEDS):
        with new_event(roster=EXAMPLES / "bots.txt", seed=seed) as event:
            seconds.append(timed_run(event, [sys.executable, str(EXAMPLES / "pig.py"), "{a}", "{b}"], jobs=2))
            matches.append(played(event))
            winners.add(event.winner if event.certified else "nobody")
    return (
        f"median {statistics.median(seconds):.1f} s, longest {max(seconds):.1f} s; "
        f"{min(matches)} to {max(matches)} matches; certified {' or '.join(sorted(map(str, winners)))}"
    )


def matches_spent(jobs: int) -> float:
    """Matches started, on average, when the same player always wins and each match takes 10 ms."""
    script = 'echo >> "$0"; sleep 0.01; if [ "${1#Bot }" -lt "${2#Bot }" ]; then echo 1-0; else echo 0-1; fi'
    started = 0
    for seed in range(SEEDS):
        with new_event(16, seed=seed) as event:
            tally = Path(f"{event.path}.tally")
            run_command(event, ["sh", "-c", script, str(tally), "{a}", "{b}"], jobs=jobs)
            started += len(tally.read_bytes())
    return started / SEEDS


def rows() -> Iterator[tuple[str, str, str]]:
    for players in (16, 2):
        yield f"{IDLE_MATCHES:,} matches of `echo`, {players} players, 1 job", overhead(players), "at most 2"
    yield "One round of 2 s matches, 16 players, 8 jobs against 1", speed_up(16, 1, 2), "at least 6"
    yield "32 rounds of 0.25 s matches, 2 players, 8 jobs against 1", speed_up(2, 32, 0.25), ""
    yield (
        "Matches to a verdict, 16 players",
        f"{matches_spent(8):.0f} (8 jobs), {matches_spent(1):.0f} (1)",
        "",
    )
    yield f"The Pig example, 2 jobs, {SEEDS} seeds", example(), "under 60 s"


def main() -> None:
    print("| Run | Measured | Target |\n|---|---|---|")
    for row in rows():
        print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
