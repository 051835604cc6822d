"""Threads that are used again, since starting one for each match would take as long as a brisk match does."""

from collections.abc import Callable
from queue import SimpleQueue
from threading import Thread, current_thread

_Inbox = SimpleQueue[tuple[str, Callable[[], object]] | None]


class Threads:
    """Unlike an executor's, they are as many as are needed, and one that hangs lets the program end."""

    def __init__(self) -> None:
        self._all: list[_Inbox] = []
        self._idle: list[_Inbox] = []

    def start(self, name: str, work: Callable[[], object]) -> None:
        """Only one thread may hand out work."""
        if self._idle:
            inbox = self._idle.pop()
        else:
            inbox = SimpleQueue()
            Thread(target=self._serve, args=[inbox], daemon=True).start()
            self._all.append(inbox)
        inbox.put((name, work))

    def close(self) -> None:
        """Each thread ends when its work does."""
        for inbox in self._all:
            inbox.put(None)

    def _serve(self, inbox: _Inbox) -> None:
        while (task := inbox.get()) is not None:
            current_thread().name, work = task
            work()
            self._idle.append(inbox)
