import itertools
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

import tourney
from tests.playing import NAMES, by_ladder, in_order, play_out
from tourney.runner import MatchFailedError, RunStatus, RunWatcher, StoppedBy, run_callable
from tourney.runner.limits import as_seconds, shown_time
from tourney.runner.schedule import AHEAD_PER_JOB

PATIENCE = 20  # only so that a broken run fails instead of hanging


class Listener(RunWatcher):
    def __init__(self, interval=float("inf")):
        self.interval, self.news, self.statuses = interval, [], []

    def say(self, message):
        self.news.append(message)

    def status(self, status):
        self.statuses.append(status)


def new(players=4, path=None, **settings):
    return tourney.create(path, players=NAMES[:players], seed=1, **settings)


def results(event):
    return [match.result for match in event.matches(all=True)]


@pytest.mark.parametrize("jobs", [1, 5])
@pytest.mark.parametrize(
    "settings", [{}, {"format": "borda"}, {"format": "race", "rounds": 4}, {"format": "round-robin"}], ids=str
)
def test_every_format_is_played_to_its_end(settings, jobs):
    event = new(4, **settings)
    report = run_callable(event, in_order, jobs=jobs)
    assert (report.stopped_by, event.winner, event.check()) == (StoppedBy.FINISH, "Ada", [])
    assert report.recorded == sum(result is not None for result in results(event))


@pytest.mark.parametrize("timeout", [None, 60])
def test_one_job_plays_the_same_event_as_a_plain_loop(timeout):
    by_hand, by_run = new(5), new(5)
    play_out(by_hand, by_ladder(NAMES, 400))
    run_callable(by_run, by_ladder(NAMES, 400), timeout=timeout)
    assert by_run.matches(all=True) == by_hand.matches(all=True)


def test_two_players_keep_every_job_busy():
    event, together = new(2, rounds=8), threading.Barrier(4, timeout=PATIENCE)
    run_callable(event, lambda a, b: (together.wait(), "draw")[1], jobs=4, retries=0)
    assert results(event) == ["draw"] * 8


def test_a_slow_match_holds_back_the_verdict_and_bounds_the_waste():
    event, calls, seen = new(2), itertools.count(), []
    others_done, ticks = threading.Event(), itertools.count()

    def play(a, b):
        if threading.current_thread().name == "match 1":
            others_done.wait(PATIENCE)
        next(calls)
        return in_order(a, b)

    def look():
        if results(event).count(None) == 1 and event.round > 4 * AHEAD_PER_JOB and next(ticks) == 2:
            seen.append((event.round, [player.evidence_against for player in event.standings()]))
            others_done.set()
        return False

    run_callable(event, play, jobs=4, stop=look)
    assert seen == [(1 + 4 * AHEAD_PER_JOB, [0, 0])]
    assert (event.winner, event.certified) == ("Ada", True)
    assert next(calls) <= event.standings()[1].out_in_round + 4 * AHEAD_PER_JOB


def test_tables_cap_the_jobs():
    event, listener, playing, crowds = new(8, rounds=2, tables=2), Listener(), [], []
    together = threading.Barrier(2, timeout=PATIENCE)

    def play(a, b):
        playing.append(a)
        together.wait()
        threading.Event().wait(0.01)
        crowds.append(len(playing))
        playing.remove(a)
        return "draw"

    run_callable(event, play, jobs=8, watcher=listener)
    assert max(crowds) == 2
    assert listener.news == ["The event has 2 tables, so 2 jobs will be used."]


@pytest.mark.parametrize("jobs", [1, 3])
def test_a_failed_match_stays_open_while_the_rest_of_its_round_is_played(jobs):
    event, tries = new(6, format="race", rounds=3), []

    def play(a, b):
        if "Ada" in (a, b):
            tries.append(a)
            raise KeyError("no such bot")
        return "draw"

    with pytest.raises(MatchFailedError, match="after 2 tries: it raised KeyError") as failure:
        run_callable(event, play, jobs=jobs, retries=1)
    assert isinstance(failure.value.__cause__, KeyError)
    assert (len(tries), event.round, results(event).count("draw"), results(event).count(None)) == (2, 1, 2, 1)


@pytest.mark.parametrize("answer", [None, "", "Ada won", "3-0"])
def test_what_is_no_result_is_not_recorded(answer):
    event = new(2, best_of=3)
    with pytest.raises(MatchFailedError):
        run_callable(event, lambda a, b: answer, retries=0)
    assert results(event) == [None]


def test_a_retry_can_mend_a_match():
    event, answers = new(2, rounds=1), iter(["busy", "2-1"])
    run_callable(event, lambda a, b: next(answers))
    assert event.matches()[0].games == (2, 1)


def test_a_program_that_always_fails_is_not_tried_on_the_whole_field():
    event, calls = tourney.create(None, players=[f"Bot {n}" for n in range(100)]), []
    with pytest.raises(MatchFailedError):
        run_callable(event, lambda a, b: calls.append(a), retries=0)
    assert len(calls) == 10


def test_an_answer_after_the_timeout_is_ignored():
    event, release = new(2), threading.Event()
    with pytest.raises(MatchFailedError, match="timeout"):
        run_callable(event, lambda a, b: (release.wait(PATIENCE), "1-0")[1], timeout=0.05, retries=0)
    release.set()
    assert results(event) == [None]


@pytest.mark.parametrize("timeout", [None, 60])
def test_an_interrupt_keeps_the_results_so_far(timeout):
    event, calls = new(8), itertools.count()

    def play(a, b):
        if next(calls) == 3:
            raise KeyboardInterrupt
        return "draw"

    with pytest.raises(KeyboardInterrupt):
        run_callable(event, play, timeout=timeout)
    assert results(event) == ["draw", "draw", "draw", None]


def test_an_endless_event_stops_when_the_time_is_up():
    event = new(2)
    assert run_callable(event, lambda a, b: "draw", duration="0.1s").stopped_by == StoppedBy.TIME
    assert not event.finished


def meddling(path, meddle):
    """Plays draws, but during the first match someone else changes the file."""
    calls = []

    def play(a, b):
        if not calls:
            with tourney.open(path) as other:
                meddle(other)
        calls.append({a, b})
        return "draw"

    return play, calls


def test_results_entered_by_someone_else_stand(path):
    play, calls = meddling(path, lambda other: [other.record(1, "0-1"), other.record(3, "1-0")])
    with new(6, path, rounds=1) as event:
        assert run_callable(event, play).recorded == 1
        assert results(event) == ["0-1", "draw", "1-0"]
        assert calls[1] == {event.matches()[1].a, event.matches()[1].b}


def test_a_result_is_not_given_to_players_swapped_in_meanwhile(path):
    play, calls = meddling(path, lambda other: other.swap(*(match.a for match in other.matches())))
    with new(4, path, rounds=1) as event:
        run_callable(event, play)
        assert calls[1:] == [{match.a, match.b} for match in event.matches()]


def test_someone_else_can_finish_the_event(path):
    play, _ = meddling(path, lambda other: other.finish())
    with new(4, path) as event:
        assert run_callable(event, play).stopped_by == StoppedBy.FINISH
        assert results(event) == [None, None]


def test_the_quickest_matches_still_let_others_write(path):
    def finish_once_under_way():
        with tourney.open(path) as other:
            while other.round < 3:
                threading.Event().wait(0.01)
            other.finish()

    with new(2, path) as event, ThreadPoolExecutor() as threads:
        finishing = threads.submit(finish_once_under_way)
        report = run_callable(event, lambda a, b: "draw", jobs=2, duration=PATIENCE)
        finishing.result()
        assert (report.stopped_by, event.check()) == (StoppedBy.FINISH, [])


def test_a_second_run_on_the_file_is_refused(path):
    def run_too(other):
        with pytest.raises(tourney.TourneyError, match="Another run"):
            run_callable(other, in_order)

    with new(2, path, rounds=1) as event:
        run_callable(event, meddling(path, run_too)[0])
        assert results(event) == ["draw"]
    assert not [*path.parent.glob("*-run")]


def test_a_round_that_cannot_be_drawn_does_not_lose_the_one_before():
    event = new(2)
    event.skip("Ada", 2)
    with pytest.raises(tourney.TourneyError, match="needs two players"):
        run_callable(event, lambda a, b: "draw", jobs=3)
    assert results(event) == ["draw"]


def test_progress_names_the_leader_and_who_is_out(monkeypatch):
    monkeypatch.setattr("tourney.runner.progress._COST_SHARE", float("inf"))
    event, listener = new(3), Listener(interval=0)
    run_callable(event, in_order, watcher=listener)
    assert "Chen is out." in listener.news
    assert listener.statuses[0].estimated_seconds_left is None
    assert "2 of 3 left, Ada leads, an estimated" in str(listener.statuses[-1])


def test_progress_counts_the_placed_where_there_are_tiers():
    standings = new(3).standings()
    tiered = replace(standings, tiers=[1, 2], players=[replace(standings[0], placed_in_round=4), *standings[1:]])
    assert str(RunStatus(5, 4, tiered, None, 5400)) == "Round 5, 1 of 3 placed, stops in 1h30m, 4 matches"


@pytest.mark.parametrize(("text", "seconds"), [("8h", 28800), ("1h30m", 5400), ("2d", 172800), ("0.5s", 0.5)])
def test_times_are_read_as_they_are_shown(text, seconds):
    assert (as_seconds(text), as_seconds(str(seconds)), shown_time(seconds)) == (seconds, seconds, text)


@pytest.mark.parametrize(
    "limit",
    [{"jobs": 0}, {"jobs": 1.5}, {"retries": -1}, {"timeout": float("nan")}, {"duration": "soon"}, {"duration": ""}],
)
def test_bad_limits_change_nothing(limit):
    event = new()
    with pytest.raises(tourney.TourneyError):
        run_callable(event, in_order, **limit)
    assert event.round == 0


def test_the_time_to_go_is_a_range_where_the_rounds_left_are(monkeypatch):
    monkeypatch.setattr("tourney.runner.progress._COST_SHARE", float("inf"))
    listener = Listener(interval=0)
    run_callable(tourney.create(None, players=NAMES[:4], seed=1), by_ladder(NAMES, 300), watcher=listener)
    status = next(status for status in listener.statuses if status.seconds_left_range)
    least, most = status.seconds_left_range
    assert least <= status.estimated_seconds_left <= most and least < most
    assert "an estimated 5s to 40s to go" in str(replace(status, seconds_left_range=(5, 40)))
