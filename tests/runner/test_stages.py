"""Runs through brackets, and from stage to stage."""

import threading
from collections import Counter
from pathlib import Path

import pytest

from tests.playing import NAMES, in_order, play_round
from tests.runner.test_callable import PATIENCE, Listener, new
from tests.runner.test_command import run_script
from tourney.domain.limits import MAX_REPLAYS
from tourney.runner import MatchFailedError, StoppedBy, run_callable
from tourney.tui.demo import create_demo, play_rounds

DESIGNS = [
    [{"format": "knockout", "third_place": True}],
    [{"format": "knockout", "losses": 2}, {"format": "round-robin"}],
    [{"format": "round-robin", "groups": 2}, {"format": "knockout"}],
    [{"format": "elimination", "confidence": 0.5}, {"format": "knockout", "losses": 2}],
    [{"format": "elimination", "confidence": 0.5, "schedule": "free"}, {"format": "race", "rounds": 3}],
    [{"format": "race", "rounds": 3}, {"format": "elimination", "confidence": 0.5}, {"format": "knockout"}],
]


@pytest.mark.parametrize("jobs", [1, 6])
@pytest.mark.parametrize("design", DESIGNS, ids=lambda design: " > ".join(stage["format"] for stage in design))
def test_a_run_plays_every_stage(design, jobs):
    event, listener = new(7, **design[0]), Listener(0)
    for take, settings in zip((4, 2), design[1:], strict=False):
        event.add_stage(take, **settings)
    report = run_callable(event, in_order, jobs=jobs, watcher=listener)
    assert (report.stopped_by, event.winner, event.check()) == (StoppedBy.FINISH, "Ada", [])
    assert [stage.state for stage in event.stages()] == ["over"] * len(design)
    assert report.recorded == sum(match.result not in (None, "void") for match in event.matches(all=True))
    assert sum("begins, with" in line for line in listener.news) == len(design) - 1
    assert not [line for line in listener.news if "someone else" in line or "Pair to" in line]


def test_a_run_resumes_between_stages_and_heeds_the_next_ones_settings():
    event, listener = new(4, format="race", rounds=1), Listener()
    play_round(event)
    event.add_stage(2, best_of=3, tables=1)
    with pytest.raises(MatchFailedError, match="best of 3"):
        run_callable(event, lambda a, b: "5-0", jobs=2, retries=0, watcher=listener)
    assert any("1 table" in line for line in listener.news)


def test_a_slow_match_holds_up_only_its_own_part_of_the_bracket():
    event, semi_final = new(8, format="knockout"), threading.Event()
    first = event.pair()
    pairs = {(match.a, match.b) for match in first}

    def play(a, b):
        if (a, b) not in pairs:
            semi_final.set()
        assert a != first[0].a or semi_final.wait(PATIENCE)
        return in_order(a, b)

    assert run_callable(event, play, jobs=4, retries=0).recorded == 7


@pytest.mark.parametrize("jobs", [1, 3])
def test_a_draw_stands_before_the_cut_and_is_replayed_in_the_bracket(jobs):
    event, games, listener = new(4, format="round-robin"), Counter(), Listener()
    event.add_stage(4)

    def play(a, b):
        games[pair := frozenset((a, b))] += 1
        return ["draw", "2-2", "void", in_order(a, b)][games[pair] - 1]

    assert run_callable(event, play, jobs=jobs, retries=0, watcher=listener).recorded == 9
    assert [match.result == "draw" for match in event.matches(all=True)] == [True] * 6 + [False] * 3
    assert event.winner == "Ada" and sum("took 2 replays" in line for line in listener.news) == 3


def test_endless_draws_leave_the_match_to_the_organizer():
    event, calls = new(2, format="knockout"), []
    with pytest.raises(MatchFailedError, match=r"after 21 tries: a bracket needs a winner.*FILE 1 1-0"):
        run_callable(event, lambda a, b: calls.append(a) or "draw")
    assert len(calls) == MAX_REPLAYS + 1 and event.matches()[0].is_open


def test_a_replay_has_a_seed_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    script = "note('seeds', env['TOURNEY_SEED']); print('1-0' if env['TOURNEY_REPLAY'] == '2' else 'draw')"
    run_script(event := new(2, format="knockout"), script)
    assert event.winner in NAMES and len(set(Path("seeds").read_text().split())) == 3


def test_the_demos_players_play_through_a_cut_and_a_bracket():
    event = create_demo(seed=3)
    event.set(rounds=3)
    event.add_stage(8, losses=2)
    event.pair(2)
    for _ in range(12):
        if not event.finished:
            play_rounds(event)
    assert event.finished and event.check() == [] and event.standings()[0].stage == 2


@pytest.mark.parametrize("paired", [False, True])
@pytest.mark.parametrize("losses", [1, 2])
def test_a_double_forfeit_puts_both_out_and_is_not_replayed(losses, paired):
    def play(a, b):
        return "both-absent" if "Ada" in (a, b) else in_order(a, b)

    event, listener = new(8, format="knockout", losses=losses, paired=paired), Listener()
    report = run_callable(event, play, jobs=2, watcher=listener)
    assert (report.stopped_by, event.check()) == (StoppedBy.FINISH, []) and event.winner not in (None, "Ada")
    assert [match.result for match in event.matches_of("Ada")] == ["both-absent"]
    assert not [line for line in listener.news if "replay" in line]


def test_a_run_ends_when_nobody_comes():
    event = new(5, format="knockout", losses=2)
    report = run_callable(event, lambda a, b: "both-absent")
    assert (report.stopped_by, event.finished, event.check()) == (StoppedBy.FINISH, True, [])
