import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

import pytest
from click.testing import CliRunner

import tourney
from tests.playing import NAMES
from tests.runner.waiting import all_gone, eventually, needs_signals, python
from tests.systems import WINDOWS, not_on_windows
from tourney.cli.main import tourney as command
from tourney.event.office import Office

PROGRAM = [sys.executable, "-c", "from tourney.cli.run import run; run()"]


@pytest.fixture
def event(path, monkeypatch):
    monkeypatch.chdir(path.parent)
    with tourney.create(path, players=NAMES[:4], rounds=3, seed=1) as event:
        yield event


def run(event, options, script):
    arguments = ["run", str(event.path), *options.split(), "--", *python(script)]
    return CliRunner().invoke(command, arguments, catch_exceptions=False)


def test_a_run_ends_with_the_verdict_and_a_second_has_nothing_to_play(event):
    result = run(event, "--jobs 3", "print('2-1')")
    assert (result.exit_code, result.stdout, event.finished) == (0, "", True)
    assert "Recorded 6 matches" in result.stderr
    assert event.standings().summary in result.stderr
    assert "nothing to play" in run(event, "", "sys.exit(1)").stderr


def test_a_backup_that_fails_is_reported_once_and_the_run_goes_on(event):
    Path("club.tourney.backups").write_text("in the way")
    result = run(event, "", "time.sleep(0.03); print('2-1')")
    assert (result.exit_code, event.finished) == (0, True)
    assert result.stderr.count("The results are saved, but no backup could be made") == 1


def test_a_failure_shows_its_stderr_and_exits_with_1(event):
    result = run(event, "--retries 0", "sys.exit('no such engine')")
    assert result.exit_code == 1
    assert "  | no such engine" in result.stderr
    assert [match.result for match in event.matches(all=True)] == [None, None]


def test_a_run_says_that_the_cases_are_used_up_and_what_failed_calls_mean(event):
    script = "if not os.path.exists('tried'): note('tried'); sys.exit(1)\nprint('draw')"
    result = run(event, "--cases 2", script)
    assert (result.exit_code, event.finished) == (0, False)
    assert "The cases are used up. Recorded 4 matches" in result.stderr and "raise --cases" in result.stderr
    assert "1 call failed. Nothing is certified for a winner whose" in result.stderr


def test_running_out_of_time_is_no_failure_and_a_log_gets_plain_lines(event, monkeypatch):
    monkeypatch.setattr("tourney.cli.run.RunLog.interval", 0)
    result = run(event, "--for 0.3s", "time.sleep(300)")
    assert result.exit_code == 0
    assert "Time is up" in result.stderr
    assert "\r" not in result.stderr


@pytest.mark.parametrize("options", ["--for soon", "--timeout 0", "--jobs 0", "--retries -1"])
def test_wrong_usage(event, options):
    assert (run(event, options, "print('draw')").exit_code, event.round) == (2, 0)


@pytest.mark.parametrize(
    ("number", "status"),
    [
        pytest.param(signal.SIGINT, 130, marks=needs_signals),
        pytest.param(signal.SIGTERM, 143, marks=needs_signals),
        (signal.SIGTERM, 1) if WINDOWS else (signal.SIGKILL, -9),  # On Windows, that one kills outright.
    ],
)
def test_a_signal_leaves_no_orphans_and_the_next_run_repeats_nothing(event, number, status):
    script = "if int(env['TOURNEY_MATCH_ID']) > 2: note('pids', os.getpid(), sleeper()); time.sleep(300)\nprint('1-0')"
    pids = Path("pids")
    pids.touch()
    with subprocess.Popen([*PROGRAM, event.path, "-j2", "--", *python(script)], stderr=subprocess.PIPE) as process:
        try:
            assert eventually(lambda: len(pids.read_text().split()) == 4 and Office(event).current_round() == 2)
        finally:
            process.send_signal(number)
        assert b"Traceback" not in process.stderr.read()
    assert process.returncode == status
    assert all_gone(pids)
    assert run(event, "", "note('played', env['TOURNEY_MATCH_ID']); print('draw')").exit_code == 0
    assert Path("played").read_text().split() == ["3", "4", "5", "6"]
    assert event.check() == []


def test_ctrl_c_stops_the_run_on_every_system(event):
    def press():
        eventually(lambda: Path("pids").exists() and Path("pids").read_text())
        signal.raise_signal(signal.SIGINT)

    threading.Thread(target=press).start()
    result = run(event, "", "note('pids', os.getpid(), sleeper()); time.sleep(300)")
    assert (result.exit_code, "Stopped." in result.stderr) == (130, True)
    assert all_gone(Path("pids"))


@not_on_windows("Python has no pseudo-terminal on Windows")
def test_a_terminal_gets_one_line_that_is_written_over(event):
    ours, theirs = os.openpty()
    script = "while not os.path.exists('seen'): time.sleep(0.02)\nprint('draw')"
    shown = b""
    with subprocess.Popen([*PROGRAM, event.path, "--for", "20", "--", *python(script)], stderr=theirs):
        os.close(theirs)
        with suppress(OSError):  # how Linux says that the other end has closed
            while chunk := os.read(ours, 4096):
                shown += chunk
                if b"4 of 4 left" in shown:
                    Path("seen").touch()
    os.close(ours)
    last_status = shown[shown.rindex(b"4 of 4 left") : shown.index(b"Recorded 6 matches")]
    assert last_status.endswith(b" \r") and b"\n" not in last_status
