import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

import tourney
from tests.runner.waiting import all_gone, needs_signals, python
from tests.systems import WINDOWS, not_on_windows
from tourney.runner import MatchFailedError, RunWatcher, StoppedBy, run_command
from tourney.runner.games import match_seed
from tourney.runner.referees import KEPT_BYTES

TIME_TO_START = 4 if WINDOWS else 1
EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
def duel(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tourney.create(None, players=["Ada", "Bram"], rounds=1, seed=1)


def run_script(event, script, *arguments, retries=0, **options):
    return run_command(event, [*python(script), *arguments], retries=retries, **options)


def test_names_arrive_as_they_are(duel):
    event = tourney.create(None, players=["{b} {a} \\1 陈", "$(touch x); 'y' * \"&echo>x %OS% \\"], rounds=1, seed=1)
    script = "note('seen', *sys.argv[1:], env['TOURNEY_A'], env['TOURNEY_B'], env['TOURNEY_MATCH_ID']); print('draw')"
    run_script(event, script, "{a}", "--b={b}{b}", "{c}{}")
    (match,), seen = event.matches(), Path("seen").read_text("utf-8").splitlines()
    assert seen == [match.a, f"--b={match.b * 2}", "{c}{}", match.a, match.b, "1"]
    assert not Path("x").exists()


def test_a_match_keeps_its_own_seed_through_retries_and_runs(duel):
    duel.set(rounds=2)
    with pytest.raises(MatchFailedError):
        run_script(duel, "note('seeds', env['TOURNEY_SEED'])", retries=1)
    run_script(duel, "note('seeds', env['TOURNEY_SEED']); print('draw')")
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
        r"os.write(1, b'1-0\n 0-1 \r\n\n  \n')",
        r"os.write(1, b'\377\n50%\r0-1')",
        "sys.stdin.read(); print('0-1'); print('1-0', file=sys.stderr)",
        "print('x' * 3_000_000, file=sys.stderr); print('x' * 3_000_000); print('0-1')",
        "os.write(1, b'0-1'); os.close(1); os.close(2); time.sleep(0.05)",
    ],
)
def test_the_last_line_with_anything_on_it_is_the_result(duel, script):
    run_script(duel, script)
    assert duel.matches()[0].result == "0-1"


def test_only_the_end_of_the_output_is_kept_and_a_cut_line_is_no_result(duel):
    run_script(duel, f"sys.stdout.write('1-0'.rjust({KEPT_BYTES}))")
    duel.undo()
    with pytest.raises(MatchFailedError, match=r"“….* is not a result"):
        run_script(duel, f"sys.stdout.write('1-0'.rjust({KEPT_BYTES + 1}))")


@pytest.mark.parametrize(
    ("script", "fault"),
    [
        ("print('1-0'); sys.exit(3)", "exited with status 3"),
        pytest.param("print('1-0', flush=True); os.kill(os.getpid(), 9)", "signal 9", marks=needs_signals),
        ("pass", "printed nothing"),
        ("print('1-0'); print('done')", "“done” is not a result"),
    ],
)
def test_a_failure_is_never_a_result(duel, script, fault):
    with pytest.raises(MatchFailedError, match=fault):
        run_script(duel, script)
    assert duel.matches()[0].is_open


def test_stderr_is_shown_short_and_printable(duel):
    watcher, news = RunWatcher(), []
    watcher.say = news.append
    with pytest.raises(MatchFailedError):
        run_script(
            duel, r"print(*range(501), '  \033[2Jboom\007', sep='\n', file=sys.stderr); sys.exit(1)", watcher=watcher
        )
    assert news[0].splitlines()[1:] == [*(f"  | {number}" for number in range(482, 501)), "  |   [2Jboom"]


@pytest.mark.parametrize("trap", ["signal.SIG_IGN", "lambda *_: (print('1-0'), sys.exit(0))"])
def test_a_timeout_ends_the_whole_tree(duel, trap):
    script = f"import signal; signal.signal(signal.SIGTERM, {trap})\n"
    script += "note('pids', os.getpid(), sleeper(), sleeper(start_new_session=True)); time.sleep(300)"
    with pytest.raises(MatchFailedError, match="timeout"):
        run_script(duel, script, timeout=TIME_TO_START)
    assert duel.matches()[0].is_open
    assert all_gone(Path("pids"))


def test_what_a_command_leaves_running_is_ended_and_not_waited_for(duel):
    descriptors = getattr(psutil.Process(), "num_fds", lambda: 0)
    before = descriptors()
    run_script(duel, "note('pids', sleeper()); print('1-0')", timeout=20)
    assert descriptors() <= before
    assert duel.finished
    assert all_gone(Path("pids"))


def test_a_daemon_that_keeps_the_output_open_is_not_waited_for(duel):
    run_script(duel, "note('pids', sleeper(start_new_session=True, stdout=1)); print('1-0')", duration=20)
    with suppress(psutil.NoSuchProcess):
        psutil.Process(int(Path("pids").read_text())).kill()
    assert duel.finished


def test_matches_in_play_when_time_is_up_stay_open(duel):
    report = run_script(duel, "note('pids', os.getpid()); time.sleep(300)", duration=TIME_TO_START)
    assert report.stopped_by == StoppedBy.TIME
    assert duel.matches()[0].is_open
    assert all_gone(Path("pids"))


def test_an_interrupt_leaves_nothing_running(duel):
    def interrupt():
        if Path("pids").exists() and Path("pids").read_text():
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run_script(duel, "note('pids', os.getpid(), sleeper()); time.sleep(300)", stop=interrupt, duration=20)
    assert all_gone(Path("pids"))


@not_on_windows("Windows has no such limit")
def test_a_hundred_jobs_run_where_256_files_may_be_open():
    script = """
import resource, tourney, tourney.runner
resource.setrlimit(resource.RLIMIT_NOFILE, (256, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))
event = tourney.create(None, players=[f"Bot {n}" for n in range(200)], rounds=1)
print(tourney.runner.run_command(event, ["sh", "-c", "sleep 1; echo draw"], jobs=100, retries=0).recorded)
"""
    assert subprocess.check_output([sys.executable, "-c", script]) == b"100\n"


@pytest.mark.skipif(not WINDOWS, reason="only Windows gives a program to a shell unasked")
def test_a_batch_file_is_given_no_names(duel):
    Path("play.BAT").write_text("@echo draw")
    with pytest.raises(tourney.TourneyError, match="batch file"):
        run_command(duel, ["./play.BAT", "{a}"])
    with pytest.raises(MatchFailedError, match="batch file"):
        run_command(tourney.create(None, players=["play.BAT", "./play.BAT"]), ["./{a}"], retries=0)
    assert run_command(duel, ["./play.BAT"]).recorded == 1


def test_a_match_settled_by_someone_else_is_ended(duel):
    duel.set(rounds=2)

    def settle_the_first():
        if Path("pids").exists() and Path("pids").read_text():
            duel.record(1, "0-1")
        return False

    script = "if env['TOURNEY_MATCH_ID'] == '1': note('pids', os.getpid()); time.sleep(300)\nprint('draw')"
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
