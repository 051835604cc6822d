"""Matches played by a program: a command, or a Python callable."""

from collections.abc import Sequence
from contextlib import closing
from typing import Any

from tourney.event.open_event import OpenEvent
from tourney.runner.limits import Limits, MatchFailedError
from tourney.runner.loop import Run, RunReport, StoppedBy
from tourney.runner.pool import Pool
from tourney.runner.progress import RunStatus, RunWatcher
from tourney.runner.referees import Command, Function, Play

__all__ = ["MatchFailedError", "RunReport", "RunStatus", "RunWatcher", "StoppedBy", "run_callable", "run_command"]


def run_callable(
    event: OpenEvent, play: Play, *, watcher: RunWatcher | None = None, paired: bool | None = None, **options: Any
) -> RunReport:
    """Record `play(a, b)` for each match until the event ends, a cap is reached or `stop()` is true.

    The options are those of `Limits`. With several jobs or a timeout, a plain function is called in threads.
    """
    limits = Limits(**options)
    with closing(Function(play)) as referee:
        in_turn = limits.jobs == 1 and limits.timeout is None and not referee.is_async
        return Run(event, Pool(referee.begin, limits.timeout, in_turn), limits, watcher or RunWatcher()).play(paired)


def run_command(
    event: OpenEvent,
    command: Sequence[str],
    *,
    watcher: RunWatcher | None = None,
    paired: bool | None = None,
    **options: Any,
) -> RunReport:
    """As `run_callable`, with each match played by a command, given as a list of words."""
    limits = Limits(**options)
    with Command(command, limits.cases is not None) as referee:
        return Run(event, Pool(referee.begin, limits.timeout), limits, watcher or RunWatcher()).play(paired)
