"""How long the projector and the phones wait while the app pairs a slow Dutch round of 300.

Round 1 had one draw, and ten of its matches are postponed. Its last result is keyed in, and round 2 is paired at once.
Until that is drawn, another process loads the projector and a phone's page in turn, and reports each postponed match.
"""

import asyncio
import multiprocessing
import statistics
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from threading import Event as Signal

import tourney
from benchmarks.phones import as_a_command, in_the_app
from tests.organizer import organizing
from tests.web.hall import Answer, Phone, ask

PLAYERS = [f"Player {number:03}" for number in range(300)]
POSTPONED = 10
REST_SECONDS = 0.2


def one_result_to_go(path: Path) -> tourney.Event:
    event = tourney.create(path, "swiss", PLAYERS, rounds=9, seed=1)
    matches = event.pair()
    with event.batch():
        for match in matches[:POSTPONED]:
            event.postpone(match.id)
        for place, match in enumerate(matches[POSTPONED:-1]):
            event.record(match.id, "draw" if place == 0 else "1-0" if place % 3 else "0-1")
    return event


def hall(port: int, links: list[str], ready: Signal, paired: Signal) -> tuple[list[float], int, int]:
    """The seconds that each answer took, how many were failures, and how many reports were sent."""
    phones = [Phone(port, link) for link in links]
    reports = [partial(phone.send, phone.form(said="won")) for phone in phones]
    waits, failures = [], 0
    ready.set()
    while not paired.wait(REST_SECONDS):
        requests: list[Callable[[], Answer]] = [partial(ask, port), phones[len(waits) % len(phones)].look]
        for request in [*requests, reports.pop()] if reports else requests:
            started = time.perf_counter()
            try:
                failures += request().status not in (200, 303)
            except OSError:
                failures += 1
            waits.append(time.perf_counter() - started)
    return waits, failures, len(phones) - len(reports)


async def measure(event: tourney.Event, port: int) -> str:
    links = [*event.links(*(match.a for match in event.postponed())).values()]
    context = multiprocessing.get_context("spawn")
    with context.Manager() as manager, ProcessPoolExecutor(1, context) as pool:
        ready, paired = manager.Event(), manager.Event()
        async with organizing(event) as organizer:
            answers = pool.submit(hall, port, links, ready, paired)
            await asyncio.to_thread(ready.wait)
            started = time.perf_counter()
            await organizer.press("1", "n")
            seconds = time.perf_counter() - started
            paired.set()
            waits, failures, sent = await asyncio.wrap_future(answers)
            lost = sent - len(event.reports())
    return (
        f"{seconds:.0f} s | {len(waits)} | {statistics.median(waits):.2f} s | {max(waits):.2f} s | {failures} | "
        f"{lost} of {sent}"
    )


def main() -> None:
    print("| Served by | Pairing | Requests | Median wait | Longest | Failed | Reports lost |\n|---|" + "--:|" * 6)
    for label, serving in (("The app", in_the_app), ("`tourney serve`", as_a_command)):
        with tempfile.TemporaryDirectory() as folder:
            event = one_result_to_go(Path(folder, "open.tourney"))
            with event, serving(event) as port:
                print(f"| {label} | {asyncio.run(measure(event, port))} |")


if __name__ == "__main__":
    main()
