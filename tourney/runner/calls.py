"""Matches played by a Python callable."""

import math
import traceback
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from queue import Empty, SimpleQueue
from threading import Thread
from time import monotonic, sleep

from tourney.domain.errors import TourneyError
from tourney.domain.match import Match
from tourney.domain.names import printable
from tourney.domain.wording import quoted
from tourney.runner.limits import shown_time
from tourney.runner.pool import Attempt

Play = Callable[[str, str], object]


class CallInTurn:
    """One at a time in the caller's thread, where Ctrl-C, debuggers and thread-bound objects work as usual."""

    waits_are_bounded = False

    def __init__(self, play: Play) -> None:
        self._play = _checked(play)
        self._next: list[Match] = []

    def __len__(self) -> int:
        return len(self._next)

    def start(self, match: Match) -> None:
        self._next.append(match)

    def cancel(self, match_id: int) -> None:
        self._next = [match for match in self._next if match.id != match_id]

    def wait(self, seconds: float) -> list[Attempt]:
        if self._next:
            return [_call(self._play, self._next.pop())]
        sleep(seconds)
        return []

    def wind_down(self) -> list[Attempt]:
        return []

    def close(self) -> None:
        pass


@dataclass(eq=False)
class _Call:
    match: Match
    deadline: float
    cancelled: bool = False


class CallsInThreads:
    """A thread cannot be ended. One that runs past the timeout is left to itself, and its answer is ignored."""

    waits_are_bounded = True

    def __init__(self, play: Play, timeout: float | None) -> None:
        self._play, self._timeout = _checked(play), timeout
        self._calls: list[_Call] = []
        self._returned: SimpleQueue[tuple[_Call, Attempt | BaseException]] = SimpleQueue()

    def __len__(self) -> int:
        return len(self._calls)

    def start(self, match: Match) -> None:
        call = _Call(match, monotonic() + (self._timeout or math.inf))
        self._calls.append(call)
        Thread(target=self._work, args=[call], name=f"match {match.id}", daemon=True).start()

    def cancel(self, match_id: int) -> None:
        for call in self._calls:
            call.cancelled |= call.match.id == match_id

    def wait(self, seconds: float) -> list[Attempt]:
        patience = min([seconds, *(call.deadline - monotonic() for call in self._calls)])
        returned: dict[_Call, Attempt | BaseException] = {}
        with suppress(Empty):
            while True:
                returned.update([self._returned.get(timeout=0 if returned else max(patience, 0))])
        attempts = []
        for call in [call for call in self._calls if call in returned or call.deadline <= monotonic()]:
            self._calls.remove(call)
            attempt = returned.get(call) or self._overdue(call)
            if isinstance(attempt, BaseException):
                raise attempt
            if not call.cancelled:
                attempts.append(attempt)
        return attempts

    def wind_down(self) -> list[Attempt]:
        attempts = []
        while self._calls:
            attempts += self.wait(1)
        return attempts

    def close(self) -> None:
        self._calls = []

    def _work(self, call: _Call) -> None:
        try:
            attempt = _call(self._play, call.match)
            self._returned.put((call, attempt if monotonic() < call.deadline else self._overdue(call)))
        except BaseException as exit_:  # such as SystemExit, which is meant for the caller's thread
            self._returned.put((call, exit_))

    def _overdue(self, call: _Call) -> Attempt:
        timeout = self._timeout or 0
        return Attempt(call.match, timeout, fault=f"it ran past the timeout of {shown_time(timeout)}")


def _checked(play: Play) -> Play:
    if not callable(play):
        raise TourneyError(f"{quoted(play)} cannot be called. Give a function of two names that returns a result.")
    return play


def _call(play: Play, match: Match) -> Attempt:
    started = monotonic()
    try:
        answer = str(play(match.a, match.b or ""))
    except Exception as error:
        fault = f"it raised {printable(traceback.format_exception_only(error)[-1])[:200].rstrip('.')}"
        return Attempt(match, monotonic() - started, fault=fault, log=traceback.format_exc(), error=error)
    return Attempt(match, monotonic() - started, answer)
