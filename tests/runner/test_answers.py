"""What a program is told and may answer, coroutines, caps, and backing off."""

import asyncio
import functools
import itertools
import random
from dataclasses import replace
from decimal import Decimal

import pytest

import tourney
from tests.playing import NAMES, by_ladder
from tests.runner.waiting import python
from tourney.event.office import Office
from tourney.runner import MatchFailedError, limits, run_command

PATIENCE = 20  # only so that a broken run fails instead of hanging


def new(players=2, **settings):
    return tourney.create(None, players=NAMES[:players] if isinstance(players, int) else players, seed=1, **settings)


def done(event):
    return [match for match in event.matches(all=True) if match.result]


@pytest.fixture
def pauses(monkeypatch):
    """Each pause that was asked for. None is taken."""
    asked = []

    class Noted:
        def __rmul__(self, pause):
            asked.append(pause)
            return 0

    monkeypatch.setattr(limits, "_jitter", lambda *_: Noted())
    return asked


@pytest.mark.parametrize("answer", ["Bram", " bram\n", {"winner": "Bram"}, {"result": "Bram"}, '{"winner": "Bram"}'])
def test_the_winner_may_be_named(answer):
    event = new(rounds=4)
    event.run(lambda a, b: answer)
    assert [(player.name, player.wins) for player in event.standings()] == [("Bram", 4), ("Ada", 0)]


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ("Chen", "The winner's name will do too"),
        ({"winner": "Chen"}, "neither"),
        ({"result": "1-0", "costs": 1}, "the key 'costs'"),
        ({"result": "1-0", "winner": "Ada"}, "either a result or a winner"),
        ({"result": "1-0", "cost": -1}, "Its cost must be"),
        ('{"result": "1-0", "cost": NaN}', "Its cost must be"),
        ("{'result': '1-0'}", "not JSON"),
        (1, "share from 0.0 to 1.0"),
    ],
)
def test_a_bad_answer_is_named_and_not_recorded(answer, cause):
    event = new()
    with pytest.raises(MatchFailedError, match=cause):
        event.run(lambda a, b: answer, retries=0)
    assert done(event) == []


@pytest.mark.parametrize(
    ("answer", "result"),
    [
        *(("tie", "draw"), ("A=B", "draw"), ("[[C]]", "draw"), ("both bad", "draw"), ({"winner": "tie"}, "draw")),
        *(("A>B", "1-0"), ("A", "1-0"), ('{"winner": "model_a"}', "1-0")),
        *(("B>>A", "0-1"), ("The second is clearer. [[B]]", "0-1")),
    ],
)
def test_a_verdict_is_read_as_a_log_reads_it(answer, result):
    event = new(rounds=1)
    event.run(lambda a, b: answer, retries=0)
    assert [match.result for match in done(event)] == [result]


@pytest.mark.parametrize(("names", "answer"), [(["A", "B"], "A>B"), (["Model A", "Model B"], "[[A]]")])
def test_a_verdict_is_refused_where_its_letter_could_be_the_other_sides_name(names, answer):
    event = new(names)
    with pytest.raises(MatchFailedError, match="could mean a side or the player"):
        event.run(lambda a, b: answer, retries=0)
    assert all(match.a == names[0] for match in done(event))


def test_names_that_read_as_results_are_never_misread_in_silence():
    event = new(["0.2", "0.7"], rounds=2)
    with pytest.raises(MatchFailedError, match="both a name and a share"):
        event.run(lambda a, b: "0.2", retries=0)
    event.run(lambda a, b: 0.7, max_matches=1)
    event.run(lambda a, b: {"winner": "0.2"})
    assert [done(event)[0].share, done(event)[1].describe()] == [0.7, "0.2 beat 0.7"]


@pytest.mark.parametrize("name", ["draw", "3-5", "0.2"])
def test_an_answer_that_is_a_name_and_a_result_is_neither_guessed_at_nor_retried_until_that_player_loses(name):
    event, answers = new([name, "Ada"], rounds=1), [name, "Ada"]
    with pytest.raises(MatchFailedError, match=r"after 1 try: .* is both a name and"):
        event.run(lambda a, b: answers.pop(0))
    assert done(event) == []
    event.run(lambda a, b: {"winner": name})
    assert done(event)[0].describe() == f"{name} beat Ada"


def test_a_callable_and_a_command_get_the_same_seeds_and_store_the_same():
    by_call, by_command = new(rounds=3), new(rounds=3)
    report = by_call.run(lambda a, b, *, match: {"result": 0.7, "note": match.seed, "cost": Decimal("0.1")})
    script = """print('{"result": 0.7, "note": "%s", "cost": 0.1}' % sys.argv[1])"""
    assert run_command(by_command, [*python(script), "{seed}"]).cost == report.cost == 0.3
    assert done(by_call) == done(by_command)
    assert [(m.share, m.cost) for m in done(by_call)] == [(0.7, 0.1)] * 3 and len({m.note for m in done(by_call)}) == 3
    assert "The matches on record have cost 0.3." in by_call.standings().notes


def test_only_a_function_that_names_the_keyword_is_given_the_match():
    def plain(a, b):
        return "draw"

    for play in (lambda *args, **keywords: plain(*args, **keywords), lambda match, other: "draw"):
        assert new(rounds=1).run(play, retries=0).recorded == 1


class Together:
    """Four calls end only once all four are under way."""

    def __init__(self):
        self.barrier, self.loops = asyncio.Barrier(4), set()

    async def __call__(self, a, b, match):
        self.loops.add(asyncio.get_running_loop())
        await self.barrier.wait()
        return match.a


@pytest.mark.parametrize("wrap", [lambda play: play, functools.partial, lambda p: lambda a, b, match: p(a, b, match)])
def test_coroutines_run_together_even_where_a_loop_is_running(wrap):
    event, play = new(rounds=8), Together()

    async def notebook_cell():
        return event.run(wrap(play), jobs=4, retries=0, timeout=PATIENCE)

    assert asyncio.run(notebook_cell()).recorded == 8
    assert len(play.loops) == 1 and play.loops.pop().is_closed()


@pytest.mark.parametrize("limit", ["timeout", "duration"])
def test_a_coroutine_is_cancelled_and_may_tidy_up(limit):
    event, tidied = new(), []

    async def play(a, b):
        try:
            await asyncio.sleep(300)
        finally:
            await asyncio.sleep(0.01)
            tidied.append(a)

    if limit == "timeout":
        with pytest.raises(MatchFailedError, match="timeout"):
            event.run(play, retries=0, timeout=0.2)
    else:
        assert event.run(play, duration=0.2).stopped_by == "time"
    assert (len(tidied), done(event)) == (1, [])


@pytest.mark.parametrize(
    ("raised", "seen"),
    [(KeyError, MatchFailedError), (asyncio.CancelledError, MatchFailedError), (SystemExit, SystemExit)],
)
def test_what_a_coroutine_raises_reaches_the_caller(raised, seen):
    async def play(a, b):
        raise raised

    with pytest.raises(seen):
        new().run(play, retries=0)


@pytest.mark.parametrize("jobs", [1, 7])
@pytest.mark.parametrize(
    "settings", [{}, {"schedule": "free"}, {"format": "knockout"}, {"format": "race", "rounds": 9}, {"paired": True}]
)
def test_the_cap_on_matches_is_exact(settings, jobs):
    event, calls = new(8, **settings), []
    for total in (3, 6):
        report = event.run(lambda a, b: (calls.append(a), min(a, b))[1], jobs=jobs, max_matches=3)
        assert (report.stopped_by, report.recorded, len(done(event))) == ("matches", 3, total)
        assert len(calls) == total * (1 + ("paired" in settings))
    assert "schedule" not in settings or Office(event).unplayed() == []


def test_an_event_that_ends_on_the_cap_has_finished():
    assert new(rounds=2).run(lambda a, b: a, max_matches=2).stopped_by == "finish"


@pytest.mark.parametrize("paired", [False, True])
@pytest.mark.parametrize("jobs", [1, 6])
def test_the_cap_on_cost_is_passed_by_less_than_a_call_a_job(jobs, paired):
    event, calls = new(8, paired=paired), []
    report = event.run(lambda a, b: (calls.append(a), {"result": "draw", "cost": 0.1})[1], jobs=jobs, max_cost=1.5)
    assert report.stopped_by == "cost" and 15 <= len(calls) < 15 + jobs
    assert report.cost == pytest.approx(len(calls) / 10) == sum(m.cost or 0 for m in event.matches(all=True))


def test_failures_count_toward_the_cost_and_results_without_one_are_warned_of(pauses):
    event = new(rounds=1)
    report = event.run(lambda a, b: {"result": "I cannot say", "cost": 2}, max_cost=5)
    assert (report.stopped_by, report.cost, report.failures, done(event)) == ("cost", 6, 3, [])
    assert "no cost" in event.run(lambda a, b: "draw", max_cost=5).warnings[0]
    assert done(event)[0].cost == 6


@pytest.mark.parametrize("cap", [{"max_matches": 0}, {"max_matches": 1.5}, {"max_cost": 0}, {"max_cost": float("nan")}])
def test_a_bad_cap_changes_nothing(cap):
    event = new()
    with pytest.raises(tourney.TourneyError, match="The cap on"):
        event.run(lambda a, b: a, paired=True, **cap)
    assert (event.round, event.settings.paired) == (0, None)


def test_a_quarter_of_calls_failing_changes_no_result(pauses):
    def play(a, b, match, failing):
        if luck.random() < failing:
            raise ConnectionError("429")
        return by_ladder(NAMES, 60, match.seed)(a, b)

    luck, steady, flaky = random.Random(0), new(8, rounds=100), new(8, rounds=100)
    steady.run(functools.partial(play, failing=0))
    report = flaky.run(functools.partial(play, failing=0.25))
    assert [replace(match, failed_calls=0) for match in done(flaky)] == done(steady)
    assert report.failures == len(pauses) > report.recorded / 4
    assert max(pauses) >= 0.04  # Some match failed three times running.


def test_a_referee_that_never_works_stops_the_run_soon(pauses):
    with pytest.raises(MatchFailedError, match="after 8 tries: it raised ZeroDivisionError"):
        new([f"Bot {n}" for n in range(100)]).run(lambda a, b: 1 / 0)
    assert len(pauses) + 3 == 30 and sum(pauses) < 5  # Three matches were given up.


def test_a_referee_that_stops_working_gets_longer_pauses(pauses):
    event, calls = new(), itertools.count()
    with pytest.raises(MatchFailedError, match="after 12 tries"):
        event.run(lambda a, b: "draw" if next(calls) < 3 else 1 / 0)
    assert len(done(event)) == 3 and pauses == sorted(pauses) and 20 < sum(pauses) < 21


def test_a_winner_within_epsilon_is_not_said_to_have_scored_more():
    event = tourney.create(None, players=["Ada", "Bram"], paired=True, epsilon=0.1, seed=1)
    event.run(lambda a, b: "draw")
    standings = event.standings()
    assert standings.certified and "may be as good" in standings.summary and "scored less" not in standings.summary
