"""Processor time to pair a Swiss of rated players, summed over nine rounds.

Ours is all of `pair`, with its transaction. gacrux alone is its engine on the same position, from our TRF, without the
time to read that. Each figure takes a round's best of three tries.
"""

import time
from collections.abc import Callable, Generator
from contextlib import closing
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from gacrux.pairingdutch import pairing_dutch  # type: ignore[import-untyped]
from gacrux.trf2json import trf2json  # type: ignore[import-untyped]

import tourney
from tourney.domain.player import Entrant
from tourney.event.office import Office
from tourney.formats.swiss.contest import MOST_FOR_DUTCH

ROUNDS = 9


def seconds(work: Callable[[], object], tries: int = 3) -> float:
    taken = []
    for _ in range(tries):
        start = time.process_time()
        work()
        taken.append(time.process_time() - start)
    return min(taken)


def positions(players: int, format_: str, pairing: str | None) -> Generator[tuple[tourney.Event, float], None, None]:
    """Before each round: the event, and the time that the round before took to pair."""
    rng = np.random.default_rng(1)
    rating = {f"Player {number}": int(each) for number, each in enumerate(rng.normal(1700, 200, players))}
    entrants = [Entrant(*each) for each in rating.items()]
    with tourney.create(None, format_, entrants, rounds=ROUNDS, seed=1, pairing=pairing) as event:
        taken = 0.0
        while not event.finished:
            yield event, taken
            taken = seconds(event.pair, 1)
            with event.batch():
                for match in event.matches():
                    if match.b is not None:
                        luck = 1 / (1 + 10 ** ((rating[match.b] - rating[match.a]) / 400)) - rng.random()
                        event.record(match.id, "draw" if abs(luck) < 0.1 else "1-0" if luck > 0 else "0-1")
        yield event, taken


def ours(event: tourney.Event) -> float:
    taken = []
    for _ in range(3):
        with event.rehearsal():
            Office(event).outlook()  # An open event has its state at hand, and a rehearsal has just dropped it.
            taken.append(seconds(event.pair, 1))
    return min(taken)


def alone(event: tourney.Event) -> float:
    with TemporaryDirectory() as folder:
        event.export(report := Path(folder, "event.trf"))
        (reader := trf2json()).parse_file(report.read_text("latin-1"), 0)
    engine = partial(pairing_dutch, reader.get_tournament(1), event.round + 1, {"experimental": [], "verbose": 0})
    return seconds(lambda: engine().compute_pairing(False))


def odd_groups() -> float:
    event, _ = next(events := positions(MOST_FOR_DUTCH, "swiss", "dutch"))
    with closing(events):
        for match in event.pair():
            event.record(match.id, "draw" if match.id == 1 else "1-0" if match.id % 3 else "0-1")
        return seconds(event.pair, 1)


def main() -> None:
    print("| Pairing | Players | Ours | Against | Its time | Ratio |\n|---|---|---|---|---|---|")
    own, theirs = np.sum([(ours(e), alone(e)) for e, _ in positions(200, "swiss", "dutch") if not e.finished], axis=0)
    print(f"| `dutch` | 200 | {own:.2f} s | gacrux alone | {theirs:.2f} s | {own / theirs:.2f} |")
    own, theirs = (
        sum(ours(event) for event, _ in positions(2000, *way) if not event.finished)
        for way in (("swiss", "groups"), ("race", None))
    )
    print(f"| `groups` | 2,000 | {own:.2f} s | a race | {theirs:.2f} s | {own / theirs:.2f} |")
    rounds = [taken for _, taken in positions(MOST_FOR_DUTCH, "swiss", "dutch")][1:]
    print(
        f"\nAt its limit of {MOST_FOR_DUTCH} players, in one try, a `dutch` round takes a median of "
        f"{np.median(rounds):.1f} s, and the slowest {max(rounds):.0f} s. Large score groups of odd sizes take longer: "
        f"{odd_groups():.0f} s for a second round after one draw."
    )


if __name__ == "__main__":
    main()
