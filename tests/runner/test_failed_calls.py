"""Each match keeps the number of its calls that failed."""

import asyncio
import threading

import pytest

import tourney
from tests.playing import NAMES
from tests.runner.test_answers import PATIENCE, new
from tourney.runner import MatchFailedError


def scripted(*answers):
    left = [*answers]

    async def play(a, b):
        answer = left.pop(0)
        if answer == "hang":
            await asyncio.sleep(PATIENCE)
        if answer == "crash":
            raise RuntimeError("crashed")
        return answer

    return play


def counts(event):
    return [match.failed_calls for match in event.matches(all=True)]


@pytest.mark.parametrize("schedule", ["rounds", "free"])
def test_crashes_timeouts_and_unreadable_answers_all_count(schedule):
    event = new(schedule=schedule)
    play = scripted("crash", "hang", "perhaps", "1-0", "1-0", "crash", "0-1")
    assert event.run(play, timeout=0.3, max_matches=3).failures == 4
    assert counts(event) == [3, 0, 1]


def test_they_add_up_over_paired_games_and_replays():
    event = new(format="knockout", paired=True)
    event.run(scripted("crash", "1-0", "crash", "1-0", "crash", "1-0", "crash", "0-1"))
    assert counts(event) == [4] and event.finished


def test_they_outlast_a_run_that_gives_up_an_undo_and_a_result_by_hand(path):
    with tourney.create(path, players=NAMES[:2], seed=1) as event, pytest.raises(MatchFailedError):
        event.run(scripted("crash", "crash"), retries=1)
    with tourney.open(path) as event:
        assert counts(event) == [2]
        event.run(scripted("crash", "1-0"), max_matches=1)
        event.undo()
        event.record(1, "0-1")
        assert counts(event) == [3] and event.check() == []


def test_a_call_that_fails_while_the_run_is_stopping_counts():
    event, begun, stopping = new(), threading.Event(), threading.Event()

    def play(a, b):
        begun.set()
        stopping.wait(PATIENCE)
        raise RuntimeError("crashed")

    def stop():
        if begun.is_set():
            stopping.set()
        return stopping.is_set()

    report = event.run(play, timeout=PATIENCE, retries=0, stop=stop)
    assert (report.stopped_by, report.failures, counts(event)) == ("request", 1, [1])


def test_they_outlast_ctrl_c():
    event, errors = new(), [RuntimeError(), RuntimeError(), KeyboardInterrupt()]

    def play(a, b):
        raise errors.pop(0)

    with pytest.raises(KeyboardInterrupt):
        event.run(play)
    assert counts(event) == [2]
