"""What plays a match: a Python callable, or a command. Each makes the pool's jobs."""

import inspect
import os
import re
import shutil
import signal
import sys
import time
import traceback
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing, suppress
from functools import partial
from queue import SimpleQueue
from subprocess import DEVNULL
from typing import Any

from tourney.domain.errors import TourneyError
from tourney.domain.names import printable
from tourney.domain.wording import quoted
from tourney.files.allowance import allow_many_open_files
from tourney.runner.awaiting import Loop
from tourney.runner.games import RunMatch
from tourney.runner.limits import Attempt
from tourney.runner.pool import Job
from tourney.runner.threads import Threads

Play = Callable[..., object]

KEPT_BYTES = 64 * 1024
_PLACEHOLDER = re.compile(r"\{(a|b|seed|case)\}")
_NAME = re.compile(r"\{[ab]\}")
_END_OF_OUTPUT = os.urandom(16)


class Function:
    """A callable of two names. It may take the keyword `match`, and may be a coroutine function."""

    def __init__(self, play: Play) -> None:
        if not callable(play):
            raise TourneyError(f"{quoted(play)} cannot be called. Give a function of two names that returns a result.")
        self._play, self._loop, self._takes_match = play, Loop(), _takes_match(play)
        self.is_async = any(map(inspect.iscoroutinefunction, (play, type(play).__call__)))

    def begin(self, match: RunMatch) -> Job:
        if not self.is_async:
            return Job(match, partial(_attempt, match, partial(self._call, match)))
        answer = self._loop.submit(partial(self._start, match))
        return Job(match, partial(_attempt, match, answer.result), answer.cancel)

    def close(self) -> None:
        self._loop.close()

    def _start(self, match: RunMatch) -> Any:
        return self._play(match.a, match.b, **({"match": match} if self._takes_match else {}))

    def _call(self, match: RunMatch) -> object:
        """A lambda may hand back a coroutine."""
        answer = self._start(match)
        return self._loop.submit(lambda: answer).result() if inspect.isawaitable(answer) else answer


def _takes_match(play: Play) -> bool:
    """Only by name, since a wrapper's **keywords may be passed on to a function that has none."""
    try:
        signature = inspect.signature(play)
        signature.bind_partial("a", "b", match=None)
    except (TypeError, ValueError):
        return False
    return "match" in signature.parameters


def _attempt(match: RunMatch, call: Callable[[], object]) -> Attempt:
    try:
        if isinstance(answer := call(), BaseException):
            raise answer
        return Attempt(match, answer)
    except Exception as error:
        fault = f"it raised {printable(traceback.format_exception_only(error)[-1])[:200].rstrip('.')}"
        return Attempt(match, fault=fault, log=traceback.format_exc(), error=error)


class Command(ExitStack):
    def __init__(self, words: Sequence[str], with_cases: bool) -> None:
        from tourney.runner import tree  # with psutil, which a callable does not need

        if isinstance(words, str) or not words or not all(isinstance(word, str) for word in words):
            raise TourneyError('Give the command as a list of words, such as ["python", "play.py", "{a}", "{b}"].')
        if sys.platform != "win32" and signal.getsignal(signal.SIGCHLD) == signal.SIG_IGN:
            raise TourneyError("SIGCHLD is ignored here, which hides whether a command failed. Start from a shell.")
        if not with_cases and any("{case}" in word for word in words):
            raise TourneyError("The command uses {case}. Say how many cases there are, with --cases N.")
        super().__init__()
        self._words, self._inherited = list(words), dict(os.environ)
        self._inherited.pop("TOURNEY_CASE", None)  # It would be that of a run which has started this one.
        # Looked up once, unless each player is a program of their own.
        self._program = None if _PLACEHOLDER.search(words[0]) else self._find(words[0])
        allow_many_open_files()
        self._readers = self.enter_context(closing(Threads()))
        self._start = self.enter_context(tree.starter())

    def begin(self, match: RunMatch) -> Job:
        names = {"a": match.a, "b": match.b or "", "seed": str(match.seed)}
        if match.case is not None:
            names["case"] = str(match.case)
        # Replaced in one pass, so that a player called {b} stays {b}.
        words = [_PLACEHOLDER.sub(lambda found: names[found[1]], word) for word in self._words]
        told = {**names, "match_id": match.id, "replay": match.replay, "game": match.game}
        environment = self._inherited | {f"TOURNEY_{key.upper()}": str(value) for key, value in told.items()}
        try:
            with ExitStack() as on_failure:
                out, err = (on_failure.enter_context(closing(_Tail(self._readers))) for _ in range(2))
                words[0] = self._program or self._find(words[0])
                process = self._start(words, env=environment, stdin=DEVNULL, stdout=out.inlet, stderr=err.inlet)
                on_failure.pop_all()
        except (OSError, ValueError, TourneyError) as error:
            fault = f"it could not be started ({printable(str(error)).rstrip('.')})"
            return Job(match, partial(Attempt, match, fault=fault, error=error))

        def play() -> Attempt:
            with closing(out), closing(err):
                status = process.wait()
            answer = "".join(out.text.get().rstrip().splitlines()[-1:])
            return Attempt(match, answer, _fault(status, answer), err.text.get())

        return Job(match, play, process.end)

    def _find(self, program: str) -> str:
        if found := shutil.which(program):
            is_batch = sys.platform == "win32" and found.rstrip(". ").lower().endswith((".bat", ".cmd"))
            if is_batch and any(map(_NAME.search, self._words)):
                raise TourneyError(
                    f"Windows gives a batch file such as {quoted(program)} to its shell, which would take a name for "
                    "commands. Run the program itself, or have it read the names from TOURNEY_A and TOURNEY_B."
                )
            return found
        if " " in program:
            way_out = "No shell reads the command, so give each word as its own argument."
        elif os.path.isfile(program):  # noqa: PTH113 - never raises
            way_out = "Name its interpreter first, or make it executable and give its path, with ./ if it is here."
        else:
            way_out = "Check its name and the PATH."
        raise TourneyError(f"There is no program “{printable(program)[:200]}” to run. {way_out}")


class _Tail:
    """A pipe, and the end of what it has carried, however much that is. Windows can only read one in a thread."""

    def __init__(self, readers: Threads) -> None:
        outlet, self.inlet = os.pipe()
        self.text: SimpleQueue[str] = SimpleQueue()  # It comes once, after `close`.
        readers.start("output", lambda: self.text.put(self._read(outlet)))

    def close(self) -> None:
        # A daemon that the command started could keep the pipe open for ever, so the end is marked.
        while True:
            with suppress(BlockingIOError):  # The command may have left the pipe full and non-blocking.
                os.write(self.inlet, _END_OF_OUTPUT)
                break
            time.sleep(0.001)
        os.close(self.inlet)

    def _read(self, outlet: int) -> str:
        kept = ended = b""
        while not ended:
            kept, ended, _ = (kept[-2 * KEPT_BYTES :] + os.read(outlet, KEPT_BYTES)).partition(_END_OF_OUTPUT)
        os.close(outlet)
        text = kept[-KEPT_BYTES:].decode(errors="replace")
        # The dots keep the end of a longer line from being read as a result.
        return f"…{text}" if len(kept) > KEPT_BYTES else text


def _fault(status: int, answer: str) -> str | None:
    if status < 0:
        return f"it was ended by signal {-status} ({signal.strsignal(-status)})"
    if status:
        return f"it exited with status {status}"
    return None if answer else "it printed nothing"
