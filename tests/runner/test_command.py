import os
import sys
from pathlib import Path

import pytest

import tourney
from tests.runner.waiting import all_gone
from tourney.runner import MatchFailedError, StoppedBy, Watcher, run_command
from tourney.runner.command import KEPT_BYTES, Tail
from tourney.runner.seeds import match_seed

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
def duel(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tourney.create(None, players=["Ada", "Bram"], rounds=1, seed=1)


def run_script(event, script, *arguments, retries=0, **options):
    return run_command(event, ["sh", "-c", script, "sh", *arguments], retries=retries, **options)


def test_names_arrive_as_they_are(duel):
    event = tourney.create(None, players=["{b} {a} \\1 陈", "$(touch x); 'y' *"], rounds=1, seed=1)
    script = 'printf "%s\\n" "$@" "$TOURNEY_A" "$TOURNEY_B" "$TOURNEY_MATCH_ID" > seen; echo draw'
    run_script(event, script, "{a}", "--b={b}{b}", "{c}{}")
    (match,) = event.matches()
    assert Path("seen").read_text().splitlines() == [match.a, f"--b={match.b * 2}", "{c}{}", match.a, match.b, "1"]
    assert not Path("x").exists()


def test_a_match_keeps_its_own_seed_through_retries_and_runs(duel):
    duel.set(rounds=2)
    with pytest.raises(MatchFailedError):
        run_script(duel, "echo $TOURNEY_SEED >> seeds", retries=1)
    run_script(duel, "echo $TOURNEY_SEED >> seeds; echo draw")
    *first, second = Path("seeds").read_text().split()
    assert first == [first[0]] * 3
    assert second != first[0]


def test_seeds_never_repeat_within_an_event_and_differ_between_events():
    seeds = {match_seed(1, match_id) for match_id in range(1, 20_001)}
    assert len(seeds) == 20_000
    assert min(seeds) >= 0 and max(seeds) < 2**31
    assert not seeds & {match_seed(2, match_id) for match_id in range(1, 20)}


@pytest.mark.parametrize(
    "script",
    [
        r"printf '1-0\n 0-1 \r\n\n  \n'",
        r"printf '\377\n50%%\r0-1'",
        "cat; echo 0-1; echo 1-0 >&2",
        "head -c 3000000 /dev/zero >&2; head -c 3000000 /dev/zero; echo; echo 0-1",
        "echo 0-1; exec >&- 2>&-; sleep 0.05",
    ],
)
def test_the_last_line_with_anything_on_it_is_the_result(duel, script):
    run_script(duel, script)
    assert duel.matches()[0].result == "0-1"


def test_only_the_end_of_the_output_is_kept_and_a_cut_line_is_no_result():
    tail = Tail()
    tail.add(b"not " + b" " * KEPT_BYTES)
    tail.add(b"1-0")
    assert len(tail.text()) == KEPT_BYTES + 1
    assert tail.last_line().strip() != "1-0"


@pytest.mark.parametrize(
    ("script", "fault"),
    [
        ("echo 1-0; exit 3", "exited with status 3"),
        ("echo 1-0; kill -9 $$", "signal 9"),
        ("true", "printed nothing"),
        ("echo 1-0; echo done", "“done” is not a result"),
    ],
)
def test_a_failure_is_never_a_result(duel, script, fault):
    with pytest.raises(MatchFailedError, match=fault):
        run_script(duel, script)
    assert duel.matches()[0].is_open


def test_stderr_is_shown_short_and_printable(duel):
    watcher, news = Watcher(), []
    watcher.say = news.append
    with pytest.raises(MatchFailedError):
        run_script(duel, r"seq 500 >&2; printf '  \033[2Jboom\007\n' >&2; exit 1", watcher=watcher)
    assert news[0].splitlines()[1:] == [*(f"  | {number}" for number in range(482, 501)), "  |   [2Jboom"]


@pytest.mark.parametrize("trap", ["trap '' TERM", "trap 'echo 1-0; exit 0' TERM"])
def test_a_timeout_ends_the_whole_group(duel, trap):
    with pytest.raises(MatchFailedError, match="timeout"):
        run_script(duel, f"{trap}; sleep 300 & echo $$ $! > pids; wait", timeout=0.4)
    assert duel.matches()[0].is_open
    assert all_gone(Path("pids"))


@pytest.mark.parametrize("announced_exits", [True, False])
def test_what_a_command_leaves_running_is_ended_and_not_waited_for(duel, monkeypatch, announced_exits):
    if not announced_exits:
        monkeypatch.delattr(os, "pidfd_open", raising=False)
    descriptors = len([*Path("/dev/fd").iterdir()])
    run_script(duel, "sleep 300 & echo $! > pids; echo 1-0", timeout=20)
    assert len([*Path("/dev/fd").iterdir()]) <= descriptors
    assert duel.finished
    assert all_gone(Path("pids"))


def test_matches_in_play_when_time_is_up_stay_open(duel):
    assert run_script(duel, "echo $$ > pids; exec sleep 300", duration=0.4).stopped_by == StoppedBy.TIME
    assert duel.matches()[0].is_open
    assert all_gone(Path("pids"))


def test_a_match_settled_by_someone_else_is_ended(duel):
    duel.set(rounds=2)

    def settle_the_first():
        if Path("pids").exists() and Path("pids").read_text():
            duel.record(1, "0-1")
        return False

    script = "[ $TOURNEY_MATCH_ID = 1 ] && echo $$ > pids && sleep 300; echo draw"
    run_script(duel, script, stop=settle_the_first, duration=20)
    assert [match.result for match in duel.matches(all=True)] == ["0-1", "draw"]


@pytest.mark.parametrize("command", [["no-such-program"], ["echo 1-0"], "echo", []])
def test_a_command_that_cannot_run_is_refused_before_any_draw(duel, command):
    with pytest.raises(tourney.TourneyError):
        run_command(duel, command)
    assert duel.round == 0


def test_a_player_whose_program_is_missing_fails_the_match(duel):
    with pytest.raises(MatchFailedError, match="could not be started"):
        run_command(duel, ["./{a}"], retries=0)


def test_the_example_bots_play_by_the_seed():
    def scores(seed):
        event = tourney.create(None, "round-robin", roster=EXAMPLES / "bots.txt", seed=seed)
        event.remove("coin", "timid")
        run_command(event, [sys.executable, "-S", str(EXAMPLES / "pig.py"), "{a}", "{b}"], jobs=2)
        return {(match.a, match.b): match.games for match in event.matches(all=True)}

    first = scores(1)
    assert [sum(games) for games in first.values()] == [5] * 6
    assert scores(1) == first
