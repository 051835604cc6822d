"""Starting a command where Ctrl-C does not reach it, and ending it with all that it started.

Run as a script, this is the guard, which ends the matches in play if the run is killed too abruptly to do so itself.
"""

import os
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from threading import Timer
from typing import Any

import psutil

_GRACE_SECONDS = 1.0  # between asking a command to end and insisting

if sys.platform == "win32":
    import win32api
    import win32con
    import win32job

    class Tree:
        """A job object. Windows ends all that is in it when it is closed, even by the death of the run."""

        def __init__(self, words: list[str], **options: Any) -> None:
            self._job, kind = win32job.CreateJobObject(None, ""), win32job.JobObjectExtendedLimitInformation
            limits = win32job.QueryInformationJobObject(self._job, kind)
            flags = win32job.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | win32job.JOB_OBJECT_LIMIT_BREAKAWAY_OK
            limits["BasicLimitInformation"]["LimitFlags"] = flags
            win32job.SetInformationJobObject(self._job, kind, limits)
            # Suspended, so that it starts nothing before it is in the job.
            flags = win32con.CREATE_NEW_PROCESS_GROUP | win32con.CREATE_SUSPENDED
            self._root = subprocess.Popen(words, creationflags=flags, **options)
            access = win32con.PROCESS_SET_QUOTA | win32con.PROCESS_TERMINATE
            win32job.AssignProcessToJobObject(self._job, win32api.OpenProcess(access, False, self._root.pid))
            psutil.Process(self._root.pid).resume()

        def end(self) -> None:
            self._root.kill()

        def wait(self) -> int:
            status = self._root.wait()
            self._job.Close()
            return status

    @contextmanager
    def starter() -> Iterator[Callable[..., Tree]]:
        yield Tree

else:

    class Tree:
        """A process group, and those that had left it when it was asked to end."""

        def __init__(self, guard: Any, words: list[str], **options: Any) -> None:
            self._guard, self._root = guard, subprocess.Popen(words, start_new_session=True, **options)
            self._members: list[psutil.Process] = []
            self._insist = Timer(_GRACE_SECONDS, self._root.kill)
            self._tell_guard()

        def end(self) -> None:
            if self._root.returncode is None:
                self._members = _descendants(self._root.pid)
                _signal(self._root.pid, signal.SIGTERM, [])
                self._insist.start()

        def wait(self) -> int:
            status = self._root.wait()
            self._insist.cancel()
            _signal(self._root.pid, signal.SIGKILL, self._members)  # Whatever it left running goes with it.
            self._tell_guard()
            return status

        def _tell_guard(self) -> None:
            with suppress(OSError, ValueError):  # The run is sound without it.
                self._guard.write(b"%d\n" % self._root.pid)

    @contextmanager
    def starter() -> Iterator[Callable[..., Tree]]:
        words = [sys.executable, "-P", __file__]
        with subprocess.Popen(
            words, 0, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, start_new_session=True
        ) as guard:
            yield partial(Tree, guard.stdin)

    def _descendants(pid: int) -> list[psutil.Process]:
        with suppress(psutil.Error):
            return psutil.Process(pid).children(recursive=True)
        return []

    def _signal(group: int, number: int, others: list[psutil.Process]) -> None:
        with suppress(ProcessLookupError, PermissionError):  # macOS answers the second for a group of zombies.
            os.killpg(group, number)
        for other in others:
            with suppress(psutil.Error):
                other.send_signal(number)

    if __name__ == "__main__":
        # It reads a command's id when that starts, and again when it is gone, until the run ends in any way.
        playing: set[int] = set()
        for line in sys.stdin.buffer:
            playing ^= {int(line)}
        for pid in playing:
            _signal(pid, signal.SIGKILL, _descendants(pid))
