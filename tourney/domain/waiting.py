"""Slow work that a front end can show the progress of and call off, and that holds up nobody else."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from time import monotonic
from typing import Any, TypeVar, cast

Value = TypeVar("Value")
Report = Callable[[str], None]  # It is told how far the work has got, and raises to stop it.

CALLED_OFF = "Cancelled. Nothing has changed."
_QUIET_SECONDS, _EVERY_SECONDS = 0.5, 0.1
_watch: ContextVar["_Watch | None"] = ContextVar("watch", default=None)
_answers: ContextVar[dict[str, Any] | None] = ContextVar("answers", default=None)
_SWITCH_SECONDS = 0.00005
_USUAL_SWITCH_SECONDS = sys.getswitchinterval()


class _Watch:
    def __init__(self, watcher: Report) -> None:
        self.watcher, self.started = watcher, monotonic()
        self.due = self.started + _QUIET_SECONDS


@contextmanager
def watching(watcher: Report) -> Iterator[None]:
    token = _watch.set(_Watch(watcher))
    try:
        yield
    finally:
        _watch.reset(token)


def report_progress(progress: str) -> None:
    """Tell whoever is watching, if they have waited a while. They may raise, so the work must be safe to give up."""
    watch = _watch.get()
    if watch is not None and (now := monotonic()) >= watch.due:
        watch.due = now + _EVERY_SECONDS
        watch.watcher(f"{progress}, {now - watch.started:.0f} s.")


def watched(work: Callable[[Report], Value]) -> Value:
    """The work must change nothing: it gets a thread, so that it can be given up in the middle of a long step."""
    if _watch.get() is None:
        return work(lambda progress: None)
    from concurrent.futures import Future, wait  # with logging, which a quick command should not pay for

    outcome: Future[Value] = Future()
    latest = "Working"

    def report(progress: str) -> None:
        nonlocal latest
        latest = progress
        if outcome.cancelled():
            raise InterruptedError

    def run() -> None:
        try:
            outcome.set_result(work(report))
        except Exception as error:
            if not outcome.cancelled():
                outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    try:
        while not wait([outcome], _EVERY_SECONDS).done:
            report_progress(latest)
        return outcome.result()
    finally:
        outcome.cancel()


class _UnansweredError(Exception):
    """It unwinds the attempt, and with it the transaction and the locks."""

    def __init__(self, question: str, work: Callable[[Report], Any]) -> None:
        self.question, self.work = question, work


def set_aside(question: str, work: Callable[[Report], Value]) -> Value:
    """As `watched`, but under `without_blocking` it is done outside the attempt that needs it.

    The `question` must spell out everything that the work depends on.
    """
    if (answers := _answers.get()) is None:
        return watched(work)
    if question not in answers:
        raise _UnansweredError(question, work)
    return cast(Value, answers[question])


def without_blocking(attempt: Callable[[], Value], answers: dict[str, Any]) -> Value:
    """Give the attempt up where it meets slow work, do that work with no lock held, and make the attempt again.

    An answer is used only for the very same question, so whatever has changed meanwhile is heeded. `answers` keeps the
    latest, so that what was previewed need not be worked out twice. An attempt asks one question at most.
    """
    token = _answers.set(answers)
    try:
        while True:
            try:
                return attempt()
            except _UnansweredError as unanswered:
                question, work = unanswered.question, unanswered.work
            with _giving_way():
                answer = watched(work)
            answers.clear()
            answers[question] = answer
    finally:
        _answers.reset(token)


@contextmanager
def _giving_way() -> Iterator[None]:
    """A thread lets go of the interpreter at each row that SQLite reads, and would wait 5 ms to get it back."""
    sys.setswitchinterval(_SWITCH_SECONDS)
    try:
        yield
    finally:
        sys.setswitchinterval(_USUAL_SWITCH_SECONDS)
