"""200 players report at once on loopback while the organizer types: nothing may be lost or counted twice.

Each phone submits twice and loads its page, while 40 other results are keyed into the app. The phones run on the same
cores. Then come four stray reports, which must change nothing: a repeated submit, a revoked link, a report for a closed
match, and another player's link.
"""

import asyncio
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import tourney
from tests.organizer import organizing
from tests.web.hall import Phone, Rush
from tourney import web
from tourney.event.office import Office

REPORTED, TYPED, LEFT_OPEN = 100, 40, 4  # matches
PLAYERS = [f"Player {number:03}" for number in range(2 * (REPORTED + TYPED + LEFT_OPEN))]


@contextmanager
def in_the_app(event: tourney.Event) -> Iterator[int]:
    with web.start(event, 0) as server:
        yield server.port


@contextmanager
def as_a_command(event: tourney.Event) -> Iterator[int]:
    words = [sys.executable, "-m", "tourney", "serve", str(event.path), "--port", "0"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            assert server.stdout is not None
            yield int(server.stdout.readline().strip("/\n").rpartition(":")[2])
        finally:
            server.terminate()


async def rush_hour(event: tourney.Event, port: int) -> bool:
    matches, links = event.matches(), event.links()
    rush = Rush(port, links, matches[TYPED : TYPED + REPORTED])
    async with organizing(event) as organizer:
        started = time.perf_counter()
        rush.start()
        answered = asyncio.create_task(asyncio.to_thread(lambda: (rush.statuses(), time.perf_counter() - started)))
        waits = []
        for _ in range(TYPED):
            pressed = time.perf_counter()
            organizer.send("1")
            await organizer.keys_taken()
            waits.append(time.perf_counter() - pressed)
        statuses, seconds = await answered

        wanted = ["1-0"] * TYPED + ["1-2"] * REPORTED + ["playing"] * LEFT_OPEN
        lost = sum(match.shown_result != result for match, result in zip(event.matches(), wanted, strict=True))
        results = [action for action in event.history() if action.summary.startswith("Round 1:")]
        twice = sum(times - 1 for times in Counter(action.summary for action in results).values())
        refused = sum(answers != (303, 303, 200) for answers in statuses)
        by_phone = [place for place, action in enumerate(results) if "(phones)" in action.who]
        among = by_phone[-1] - by_phone[0] + 1 - len(by_phone)
        keys = f"{sorted(waits)[TYPED // 2] * 1000:.0f} ms, {max(waits) * 1000:.0f} ms"
        print(f"| {lost} | {twice} | {refused} | {len(event.check())} | {seconds:.1f} s | {among} | {keys} ", end="")
        harmless = stray_reports(event, port, links)
        # Otherwise the app may still be reading those changes when the harness closes its event.
        await organizer.app.event_screen.desk.reload()
        await organizer.settle()
        return harmless and not (lost or twice or refused or event.check())


def stray_reports(event: tourney.Event, port: int, links: dict[str, str]) -> bool:
    first, second, third, fourth = event.matches()[-LEFT_OPEN:]
    phones = {match: Phone(port, links[match.a]) for match in (first, second, third, fourth)}
    forms = {match: phone.form(said="won") for match, phone in phones.items()}
    phones[first].send(forms[first])
    event.revoke_link(second.a)
    event.record(third.id, "draw")
    before, harmless = (Office(event).dump(), event.history(), event.reports()), True
    answers = []
    for label, sender, match in (
        ("a repeated submit", first, first),
        ("a revoked link", second, second),
        ("a report for a closed match", third, third),
        ("another player's link", first, fourth),
    ):
        status = phones[sender].send(forms[match]).status
        same = (Office(event).dump(), event.history(), event.reports()) == before
        answers.append(str(status) if same else f"**{label} changed the event**")
        harmless &= same
    print(f"| {', '.join(answers)} |")
    return harmless


def main() -> None:
    sound = True
    print("| Served by | Lost | Counted twice | Refused | Faults in the file | All answered in ", end="")
    print("| Keys amid the reports | A key, median and slowest | HTTP status of the strays |\n" + "|---" * 9 + "|")
    for title, serving in (("The app", in_the_app), ("`tourney serve`", as_a_command)):
        print(f"| {title} ", end="")
        with tempfile.TemporaryDirectory() as folder:
            event = tourney.create(Path(folder) / "hall.tourney", players=PLAYERS, seed=1)
            event.pair()
            with event, serving(event) as port:
                sound &= asyncio.run(rush_hour(event, port))
    if not sound:
        raise SystemExit("A result was lost, refused or counted twice.")


if __name__ == "__main__":
    main()
