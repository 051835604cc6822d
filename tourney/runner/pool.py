"""The matches in play, each in a thread, whatever plays them."""

import math
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from functools import partial
from queue import Empty, SimpleQueue
from time import monotonic

from tourney.runner.games import RunMatch
from tourney.runner.limits import Attempt, shown_time
from tourney.runner.threads import Threads

TICK_SECONDS = 0.1  # how soon a timeout, a request to stop, or someone else's write is noticed


@dataclass(eq=False)
class Job:
    """One try at a match. A way of playing matches is a function that makes these."""

    match: RunMatch
    play: Callable[[], Attempt]  # returns when the try is over
    end: Callable[[], object] | None = None  # makes `play` return soon, if anything can
    deadline: float = math.inf
    ending: bool = False
    cancelled: bool = False

    def hurry(self) -> None:
        if self.end is not None and not self.ending:
            self.ending = True
            self.end()


class Pool:
    def __init__(self, begin: Callable[[RunMatch], Job], timeout: float | None, in_turn: bool = False) -> None:
        # In turn is in the caller's thread, where Ctrl-C, debuggers and thread-bound objects work as usual.
        self._begin, self._timeout, self.in_turn = begin, timeout or math.inf, in_turn
        self.jobs: list[Job] = []  # with those that are cancelled and not yet gone
        self._returned: SimpleQueue[tuple[Job, Attempt | BaseException]] = SimpleQueue()
        self._threads = Threads()

    def start(self, match: RunMatch) -> None:
        job = self._begin(match)
        job.deadline = monotonic() + self._timeout
        if not self.in_turn:
            self._threads.start(f"match {match.id}", partial(self._work, job))
        self.jobs.append(job)

    def cancel(self, match_id: int) -> None:
        """Nothing more is reported of this match's attempt, if it has one."""
        for job in self.jobs:
            if job.match.id == match_id and not job.cancelled:
                job.cancelled = True
                job.hurry()

    def wait(self, seconds: float) -> Iterator[Attempt]:
        """The attempts that have ended, as soon as there is one."""
        if self.in_turn and self.jobs:
            self._work(self.jobs[0])
        with suppress(Empty):
            while True:
                job, attempt = self._returned.get(timeout=seconds)
                seconds = 0
                yield from self._finish(job, attempt)
        for job in [job for job in self.jobs if job.deadline <= monotonic()]:
            job.hurry()
            if job.end is None:  # It is left to itself, and its answer ignored.
                yield from self._finish(job, self._overdue(Attempt(job.match)))

    def wind_down(self) -> Iterator[Attempt]:
        """End the attempts in play, or wait for those that cannot be ended. Yields any that got to their end."""
        yield from self.wait(0)
        for job in self.jobs:
            if job.end is not None:
                self.cancel(job.match.id)
        while self.jobs:
            yield from self.wait(TICK_SECONDS)

    def close(self) -> None:
        """End what can be ended, and let go of the rest."""
        self.jobs = [job for job in self.jobs if job.end is not None]
        with closing(self._threads):
            list(self.wind_down())

    def _finish(self, job: Job, attempt: Attempt | BaseException) -> Iterator[Attempt]:
        if job in self.jobs:
            self.jobs.remove(job)
            if isinstance(attempt, BaseException):
                raise attempt
            if not job.cancelled:
                yield attempt

    def _work(self, job: Job) -> None:
        try:
            started = monotonic()
            attempt = replace(job.play(), seconds=monotonic() - started)
            self._returned.put((job, attempt if monotonic() < job.deadline else self._overdue(attempt)))
        except BaseException as exit_:  # such as SystemExit, which is meant for the caller's thread
            self._returned.put((job, exit_))

    def _overdue(self, attempt: Attempt) -> Attempt:
        return replace(attempt, fault=f"it ran past the timeout of {shown_time(self._timeout)}")
