"""Matches played by a command, each in a process group of its own."""

import math
import os
import selectors
import signal
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from time import monotonic

from tourney.domain.errors import TourneyError
from tourney.domain.match import Match
from tourney.domain.names import printable
from tourney.runner import guard
from tourney.runner.command import KEPT_BYTES, Command, Tail
from tourney.runner.limits import shown_time
from tourney.runner.pool import Attempt

_GRACE_SECONDS = 1.0  # between SIGTERM and SIGKILL
_POLL_SECONDS = 0.002  # where the system cannot announce an exit
_LAST_READS = 32  # More than a pipe holds, and still a bound if a process that left the group keeps writing.


class _Job:
    def __init__(self, match: Match, timeout: float | None) -> None:
        self.match = match
        self.started = monotonic()
        self.deadline = self.started + (timeout or math.inf)
        self.stdout, self.stderr = Tail(), Tail()
        self.pipes: dict[int, Tail] = {}
        self.exit_notice: int | None = None
        self.told_to_end = False
        self.cancelled = False
        self.pid: int  # also its process group's
        self.status: int | None = None

    def has_exited(self, wait: bool = False) -> bool:
        if self.status is None:
            pid, status = os.waitpid(self.pid, 0 if wait else os.WNOHANG)
            self.status = os.waitstatus_to_exitcode(status) if pid else None
        return self.status is not None

    def end(self) -> None:
        """Ask the first time, and insist the second."""
        guard.signal_group(self.pid, signal.SIGKILL if self.told_to_end else signal.SIGTERM)
        self.told_to_end, self.deadline = True, monotonic() + _GRACE_SECONDS


class Processes:
    waits_are_bounded = True

    def __init__(self, words: Sequence[str], event_seed: int, timeout: float | None) -> None:
        if os.name != "posix":
            raise TourneyError("Commands need Linux, macOS or WSL. Here, play the matches with Event.run in Python.")
        if signal.getsignal(signal.SIGCHLD) == signal.SIG_IGN:
            raise TourneyError("SIGCHLD is ignored here, which hides whether a command failed. Start from a shell.")
        self._command, self._timeout = Command(words, event_seed), timeout
        self._jobs: list[_Job] = []
        self._stillborn: list[Attempt] = []
        self._selector = selectors.PollSelector()
        self._guard: subprocess.Popen[bytes] | None = None

    def __len__(self) -> int:
        return len(self._jobs) + len(self._stillborn)

    def start(self, match: Match) -> None:
        job = _Job(match, self._timeout)
        try:
            self._spawn(job)
        except (OSError, ValueError) as error:
            self._release(job)
            cause = f"{error.strerror}: {error.filename}" if isinstance(error, OSError) and error.filename else error
            fault = f"it could not be started ({printable(str(cause))})"
            self._stillborn.append(Attempt(match, 0, fault=fault, error=error))
            return
        self._jobs.append(job)
        self._tell_guard(job.pid)
        with suppress(AttributeError, OSError):  # Only Linux has it, from 5.3.
            job.exit_notice = os.pidfd_open(job.pid)
            self._selector.register(job.exit_notice, selectors.EVENT_READ, job)

    def cancel(self, match_id: int) -> None:
        self._stillborn = [attempt for attempt in self._stillborn if attempt.match.id != match_id]
        for job in self._jobs:
            if job.match.id == match_id and not job.cancelled:
                job.cancelled = True
                job.end()

    def wait(self, seconds: float) -> list[Attempt]:
        if self._stillborn:
            attempts, self._stillborn = self._stillborn, []
            return attempts
        until = monotonic() + seconds
        while not (exited := self._listen(until)) and monotonic() < until:
            pass
        attempts = [self._collect(job) for job in exited]
        return [attempt for attempt, job in zip(attempts, exited, strict=True) if not job.cancelled]

    def wind_down(self) -> list[Attempt]:
        self._stillborn = []
        ended = self.wait(0)
        for job in self._jobs:
            self.cancel(job.match.id)
        while self._jobs:
            self.wait(_GRACE_SECONDS)
        return ended

    def close(self) -> None:
        for job in [*self._jobs]:
            self._collect(job)
        if self._guard is not None:
            self._guard.kill()
            self._guard.communicate()

    def _spawn(self, job: _Job) -> None:
        self._guard = self._guard or subprocess.Popen(
            [sys.executable, "-I", "-S", guard.__file__],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            bufsize=0,
            start_new_session=True,
        )
        their_ends = []
        try:
            for tail in (job.stdout, job.stderr):
                ours, theirs = os.pipe()
                their_ends.append(theirs)
                os.set_blocking(ours, False)
                job.pipes[ours] = tail
                self._selector.register(ours, selectors.EVENT_READ, job)
            words = self._command.words(job.match)
            # Popen would encode the whole environment in Python for each match.
            job.pid = os.posix_spawnp(
                self._command.program or words[0],
                words,
                self._command.environment(job.match),
                file_actions=[
                    (os.POSIX_SPAWN_DUP2, their_ends[0], 1),
                    (os.POSIX_SPAWN_DUP2, their_ends[1], 2),
                    (os.POSIX_SPAWN_OPEN, 0, os.devnull, os.O_RDONLY, 0),
                ],
                setsid=True,
                setsigdef=[signal.SIGPIPE, signal.SIGXFSZ],  # Python ignores these, and a child would too.
            )
        finally:
            for theirs in their_ends:
                os.close(theirs)

    def _listen(self, until: float) -> list[_Job]:
        """Take in output until something happens, and return the jobs whose command has exited."""
        suspects = [job for job in self._jobs if job.exit_notice is None]
        patience = min([until, *(job.deadline for job in self._jobs)]) - monotonic()
        for key, _ in self._selector.select(min(patience, _POLL_SECONDS) if suspects else patience):
            if key.fd == key.data.exit_notice:
                suspects.append(key.data)
            else:
                self._read(key.data, key.fd)
        exited = [job for job in suspects if job.has_exited()]
        for job in self._jobs:
            if job.deadline <= monotonic() and not job.has_exited():
                job.end()
        return exited

    def _read(self, job: _Job, pipe: int) -> bool:
        """Whether there may be more."""
        try:
            chunk = os.read(pipe, KEPT_BYTES)
        except BlockingIOError:
            return False
        if chunk:
            job.pipes[pipe].add(chunk)
        else:
            del job.pipes[pipe]
            self._forget(pipe)
        return bool(chunk)

    def _collect(self, job: _Job) -> Attempt:
        # Whatever the command left running goes with it.
        guard.signal_group(job.pid, signal.SIGKILL)
        job.has_exited(wait=True)
        self._jobs.remove(job)
        self._tell_guard(-job.pid)
        for pipe in [*job.pipes]:
            for _ in range(_LAST_READS):
                if not self._read(job, pipe):
                    break
        self._release(job)
        status, answer, fault = job.status or 0, job.stdout.last_line(), None
        if job.told_to_end:
            fault = f"it ran past the timeout of {shown_time(self._timeout or 0)}"
        elif status < 0:
            fault = f"it was ended by signal {-status} ({signal.strsignal(-status)})"
        elif status:
            fault = f"it exited with status {status}"
        elif not answer:
            fault = "it printed nothing"
        return Attempt(job.match, monotonic() - job.started, answer, fault, job.stderr.text())

    def _release(self, job: _Job) -> None:
        for descriptor in (*job.pipes, job.exit_notice):
            if descriptor is not None:
                self._forget(descriptor)

    def _forget(self, descriptor: int) -> None:
        self._selector.unregister(descriptor)
        os.close(descriptor)

    def _tell_guard(self, group: int) -> None:
        if self._guard is not None and self._guard.stdin is not None:
            with suppress(BrokenPipeError):  # The run is sound without it.
                self._guard.stdin.write(b"%d\n" % group)
