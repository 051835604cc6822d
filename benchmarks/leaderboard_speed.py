"""`tourney.leaderboard` on long logs, intervals included, beside pandas reading the file and one fit by evalica.

Times are CPU seconds in one process, the least of three turns each, with the imports done. pandas reads only the three
columns that it needs. The wide logs also have an id, a judge and a language. Memory is our peak under `tracemalloc`.
"""

import csv
import json
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

import tourney
from benchmarks.race import print_header, print_row
from tests.arena import Arena

COLUMNS = ["model_a", "model_b", "winner"]
MILLION = 1_000_000
LOGS = [
    ("CSV", 100, MILLION // 10),
    ("CSV", 100, MILLION),
    ("CSV", 100, 3 * MILLION),
    ("CSV", 1000, MILLION),
    ("CSV, wide", 100, MILLION),
    ("CSV, wide and quoted", 100, MILLION),
    ("JSON Lines, wide", 100, MILLION),
]


def write(path: Path, kind: str, models: int, votes: int) -> None:
    rng = np.random.default_rng(13)
    arena, header = Arena.drawn(rng, models), COLUMNS
    rows = arena.rows(arena.log(rng, votes))
    if "wide" in kind:
        header = ["id", *COLUMNS, "judge", "language"]
        rows = ((number, *row, f"user-{number % 4999}", "English") for number, row in enumerate(rows))
    with path.open("w", encoding="utf-8", newline="") as file:
        if "JSON" in kind:
            file.writelines(json.dumps(dict(zip(header, row, strict=True))) + "\n" for row in rows)
        else:
            writer = csv.writer(file, lineterminator="\n", quoting=csv.QUOTE_ALL * ("quoted" in kind))
            writer.writerow(header)
            writer.writerows(rows)


def pandas_and_evalica(path: Path, kind: str) -> object:
    import evalica
    import pandas as pd

    table = pd.read_json(path, lines=True) if "JSON" in kind else pd.read_csv(path, usecols=COLUMNS)
    winners = {"model_a": evalica.Winner.X, "tie": evalica.Winner.Draw, "model_b": evalica.Winner.Y}
    return evalica.bradley_terry(table["model_a"], table["model_b"], table["winner"].map(winners))


def seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def main() -> None:
    print_header(
        "Log", "Models", "Rows", "MB", "Ours, s", "pandas and evalica, s", "Ratio", "As evidence, s", "Memory, MB"
    )
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "votes")
        for kind, models, votes in LOGS:
            write(path, kind, models, votes)
            turns = partial(tourney.leaderboard, path), partial(pandas_and_evalica, path, kind)
            ours, theirs = np.min([[*map(seconds, turns)] for _ in range(3)], axis=0)
            as_evidence = seconds(partial(tourney.leaderboard, path, as_evidence=True))
            tracemalloc.start()
            assert tourney.leaderboard(path).games == votes
            peak = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
            times = (f"{figure:.2f}" for figure in (ours, theirs, ours / theirs, as_evidence))
            print_row(
                kind, f"{models:,}", f"{votes:,}", f"{path.stat().st_size / 1e6:.0f}", *times, f"{peak / 1e6:.0f}"
            )


if __name__ == "__main__":
    main()
