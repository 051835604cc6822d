"""One event loop for a run's coroutines, in a thread of its own, since the caller's may be running a loop already."""

import asyncio
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from contextlib import suppress
from threading import Lock, Thread

_GRACE_SECONDS = 1  # for cancelled calls to tidy up


class Loop:
    """It starts when first needed."""

    def __init__(self) -> None:
        self._lock, self._closing = Lock(), asyncio.Event()
        self._thread = Thread(target=lambda: asyncio.run(self._serve()), name="async matches", daemon=True)
        self._running: Future[asyncio.AbstractEventLoop] = Future()

    def submit(self, call: Callable[[], Awaitable[object]]) -> "Future[object]":
        """Its result is the answer, or whatever the call raised. Cancelling it cancels the call."""
        with self._lock:
            if self._thread.ident is None:
                self._thread.start()
        return asyncio.run_coroutine_threadsafe(_outcome(call), self._running.result())

    def close(self) -> None:
        if self._thread.ident is not None:
            with suppress(RuntimeError):  # A call has stopped the loop.
                self._running.result().call_soon_threadsafe(self._closing.set)
            self._thread.join(_GRACE_SECONDS)

    async def _serve(self) -> None:
        self._running.set_result(asyncio.get_running_loop())
        await self._closing.wait()
        # They were cancelled once, and a second time would cut their tidying short.
        if ending := [task for task in asyncio.all_tasks() if task.cancelling()]:
            await asyncio.wait(ending, timeout=_GRACE_SECONDS)


async def _outcome(call: Callable[[], Awaitable[object]]) -> object:
    try:
        return await call()
    except (KeyboardInterrupt, SystemExit) as exit_:  # Raised here, these would end the loop and not the run.
        return exit_
