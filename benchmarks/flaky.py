"""What failing calls cost a run, with the default retries. Eight players play an `elimination` event, by an `async`
function that waits and then answers or raises. A failure takes as long as an answer, so with a quarter failing no run
could be less than 1.33 times slower. Times are by the clock, and the results are compared with the steady run's."""

import asyncio
import random
import time

import tourney
from tests.playing import NAMES, by_ladder

CASES = [(0.2, 8, 400), (0.05, 8, 800), (0.05, 1, 200), (0, 1, 2000)]  # seconds a call, jobs, matches


def timed(seconds, jobs, matches, failing):
    luck, event = random.Random(0), tourney.create(None, players=NAMES, seed=1)

    async def play(a, b, match):
        await asyncio.sleep(seconds)
        if luck.random() < failing:
            raise ConnectionError("Too many requests")
        return by_ladder(NAMES, 0, match.seed)(a, b)

    report = event.run(play, jobs=jobs, max_matches=matches)
    return report, {(match.id, match.a, match.b): match.result for match in event.matches(all=True) if match.result}


def main() -> None:
    print("| A call | Jobs | Matches | Steady | A quarter failing | Slower by | Failed calls | Results that differ |")
    print("|--:|--:|--:|--:|--:|--:|--:|--:|")
    for seconds, jobs, matches in CASES:
        (steady, expected), (flaky, results) = (timed(seconds, jobs, matches, failing) for failing in (0, 0.25))
        differ = sum(results.get(match) != result for match, result in expected.items())
        print(
            f"| {seconds * 1000:.0f} ms | {jobs} | {flaky.recorded:,} | {steady.seconds:.1f} s | "
            f"{flaky.seconds:.1f} s | {flaky.seconds / steady.seconds:.2f} | {flaky.failures:,} | {differ} |"
        )
    began = time.monotonic()
    try:
        timed(0.05, 8, 100, failing=1)
    except tourney.TourneyError:
        print(f"\nWhen every call of 50 ms fails, the run stops after {time.monotonic() - began:.1f} s.")


if __name__ == "__main__":
    main()
