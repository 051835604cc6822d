"""What backups cost a judged event with 140 MB of pictures. Three judges cast 150 votes, each timed by the clock, with
its backup. The event is then finished and reopened until ten backups are kept, deleted, and restored."""

import io
import random
import statistics
import tempfile
import time
from pathlib import Path

from PIL import Image

import tourney

MEGABYTES, VOTES, JUDGES = 140, 150, ("Ada", "Bram", "Chen")


def a_show(folder: Path) -> tourney.Event:
    """Noise, which does not shrink. The pictures differ in one corner."""
    noise, pictures = Image.frombytes("RGB", (1600, 1600), random.Random(0).randbytes(3 * 1600**2)), folder / "entries"
    noise.save(encoded := io.BytesIO(), "WEBP", quality=82, method=1)
    pictures.mkdir()
    for number in range(MEGABYTES * 10**6 // encoded.tell() + 1):
        noise.paste((number, 0, 3 * number), (0, 0, 32, 32))
        noise.save(pictures / f"Entry {number}.bmp")
    event = tourney.create(folder / "show.tourney", "judged", roster=pictures, seed=1)
    event.add_judges(JUDGES)
    return event


def measure(event: tourney.Event) -> str:
    path, seconds = event.path, []
    for number in range(VOTES):
        pair = event.next_pair(JUDGES[number % len(JUDGES)])
        began = time.perf_counter()
        event.vote(pair.id, min(pair.a, pair.b))
        seconds.append(time.perf_counter() - began)
    folder = Path(f"{path}.backups")
    during_votes = len([*folder.glob("*.tourney")])
    while len([*folder.glob("*.tourney")]) < 10:
        event.finish()
        event.reopen()
    event.close()
    size, backups = path.stat().st_size, sum(file.stat().st_size for file in folder.iterdir())
    path.unlink()
    began = time.perf_counter()
    tourney.restore(path)
    restoring = time.perf_counter() - began
    with tourney.open(path) as restored:
        faults = len(restored.check())
    return (
        f"| {size / 10**6:.0f} MB | {backups / 10**6:,.0f} MB | {during_votes} | "
        f"{1000 * statistics.median(seconds):.0f} ms | {1000 * max(seconds):.0f} ms | {restoring:.1f} s | {faults} |"
    )


def main() -> None:
    print(
        "| The event | Ten backups | Kept from the voting | Median vote | Slowest vote | A restore | Faults after it |"
    )
    print("|--:|--:|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        print(measure(a_show(Path(folder))))


if __name__ == "__main__":
    main()
