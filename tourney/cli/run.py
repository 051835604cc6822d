"""The run command: matches played by a program."""

import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import click
from rich.cells import cell_len, set_cell_size

from tourney.cli.options import event_file
from tourney.cli.output import opened
from tourney.domain.errors import TourneyError
from tourney.domain.kinds import shown
from tourney.domain.wording import count
from tourney.event.office import Office
from tourney.runner import RunReport, RunStatus, RunWatcher, StoppedBy, run_command
from tourney.runner.limits import DEFAULT_RETRIES, MAX_CASES, MAX_JOBS, MAX_RETRIES, as_seconds, shown_time

_FIRST_LOG_SECONDS = 5
_LONGEST_LOG_SECONDS = 300
_ACCOUNTS = {
    StoppedBy.FINISH: "{done}",
    StoppedBy.TIME: "Time is up. {done} Run it again to play on.",
    StoppedBy.REQUEST: "Stopped. {done} Run it again to play on.",
    StoppedBy.MATCHES: "The cap on matches is reached. {done} Run it again to play on.",
    StoppedBy.COST: "The cap on cost is reached. {done} Run it again to play on.",
    StoppedBy.CASES: (
        "The cases are used up. {done} To play on, add new cases after the old ones and raise --cases. "
        "To end the event as it stands, use tourney finish."
    ),
}


class RunLog(RunWatcher):
    """Plain lines for a file or a pipe, ever further apart."""

    interval: float = _FIRST_LOG_SECONDS

    def say(self, message: str) -> None:
        self.write(f"{message}\n")

    def status(self, status: RunStatus) -> None:
        self.say(str(status))
        self.interval = min(2 * self.interval, _LONGEST_LOG_SECONDS)

    def write(self, text: str) -> None:
        click.echo(text, err=True, nl=False)

    def clear(self) -> None:
        pass


class StatusLine(RunLog):
    """One line that is written over, below the news."""

    interval = 0.5
    _line = ""

    def say(self, message: str) -> None:
        line = self._line
        self.clear()
        super().say(message)
        self._show(line)

    def status(self, status: RunStatus) -> None:
        self.clear()
        self._show(str(status))

    def clear(self) -> None:
        if self._line:
            self.write(f"\r{' ' * cell_len(self._line)}\r")
            self._line = ""

    def _show(self, line: str) -> None:
        columns = 0
        with suppress(OSError):
            columns = os.get_terminal_size(sys.stderr.fileno()).columns
        # A line that wrapped could not be written over.
        self._line = set_cell_size(line, (columns or 80) - 1).rstrip()
        self.write(self._line)


def _length_of_time(ctx: click.Context, param: click.Parameter, text: str | None) -> float | None:
    try:
        return None if text is None else as_seconds(text)
    except TourneyError as refusal:
        raise click.BadParameter(str(refusal)) from None


@click.command()
@event_file
@click.argument("command", nargs=-1, required=True, metavar="-- COMMAND...")
@click.option("--jobs", "-j", type=click.IntRange(1, MAX_JOBS), default=1, metavar="N", help="Play N matches at once.")
@click.option("--timeout", callback=_length_of_time, metavar="TIME", help="A match that takes longer has failed.")
@click.option(
    "--retries",
    type=click.IntRange(0, MAX_RETRIES),
    metavar="N",
    help=f"Try a failed match N more times.  [default: up to {DEFAULT_RETRIES}]",
)
@click.option("--for", "duration", callback=_length_of_time, metavar="TIME", help="Stop after this long, such as 8h.")
@click.option("--max-matches", type=click.IntRange(1), metavar="N", help="Stop after N matches.")
@click.option("--max-cost", type=float, metavar="COST", help="Start nothing more once this run has cost so much.")
@click.option(
    "--cases",
    type=click.IntRange(1, MAX_CASES),
    metavar="N",
    help="Play on a fixed test set, numbered from 0. No player meets a case twice.",
)
@click.option("--paired", is_flag=True, default=None, help="Play each match as two games, with the sides reversed.")
def run(file: Path, command: tuple[str, ...], **limits: Any) -> None:
    """Have a program play the matches, until the event ends.

    COMMAND runs once a match, without a shell, with {a} and {b} replaced by the players' names, {seed} by
    the match's seed and {case} by its case. Its last line of output is 1-0, 0-1, draw, a share such as 0.7, the
    winner's name, a verdict such as A>B, or JSON such as {"result": "1-0", "note": "mate", "cost": 0.02}. Its
    environment has TOURNEY_A, TOURNEY_B, TOURNEY_MATCH_ID, TOURNEY_SEED, TOURNEY_CASE, TOURNEY_GAME and
    TOURNEY_REPLAY. Stop with Ctrl-C, and run again to resume.

    \b
    tourney run bots.tourney --jobs 2 -- python examples/pig.py {a} {b}
    """
    display = StatusLine() if sys.stderr.isatty() else RunLog()
    with opened(file) as event, _stop_signals() as received:
        if event.round == 0 and (warning := Office(event).outlook()):
            display.say(warning)
        try:
            report = run_command(event, command, watcher=display, stop=lambda: bool(received), **limits)
        finally:
            display.clear()
        standings = event.standings()
        for line in (_account(report), standings.summary, *standings.notes):
            display.say(line)
    if report.stopped_by == StoppedBy.REQUEST:
        sys.exit(128 + received[0])


def _account(report: RunReport) -> str:
    if report.stopped_by == StoppedBy.FINISH and not report.recorded:
        return "The event is finished, so there is nothing to play."
    cost = "" if report.cost is None else f", at a cost of {shown(report.cost)}"
    done = f"Recorded {count(report.recorded, 'match', 'matches')} in {shown_time(report.seconds)}{cost}."
    if report.failures:
        done += (
            f" {count(report.failures, 'call')} failed. Nothing is certified for a winner whose calls fail clearly "
            "more often than the others'."
        )
    return _ACCOUNTS[report.stopped_by].format(done=done)


@contextmanager
def _stop_signals() -> Iterator[list[int]]:
    """Signals are only noted, so that none lands in the middle of a save or of starting a process."""
    received: list[int] = []
    numbers = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]
    # nohup asks for a hangup to be ignored.
    heeded = [number for number in numbers if number.name != "SIGHUP" or signal.getsignal(number) != signal.SIG_IGN]
    before = {number: signal.signal(number, lambda number, _: received.append(number)) for number in heeded}
    try:
        yield received
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
