"""Uvicorn in a thread of its own, so that the app and the command share one way to serve."""

import asyncio
import threading
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

import uvicorn
from uvicorn.protocols.http.h11_impl import H11Protocol

from tourney.api import Event
from tourney.domain.change import Change
from tourney.domain.errors import TourneyError
from tourney.event.phones import Phones
from tourney.files.allowance import allow_many_open_files
from tourney.store.phones import ServerRow
from tourney.web import cards, guard, network
from tourney.web.site import Site


class Server:
    """Listening from the moment it is made."""

    def __init__(self, event: Event, port: int, lan_address: str | None) -> None:
        self._event = event
        self._site = Site(event, lan_address)
        config = uvicorn.Config(
            self._site.app,
            http=_bounded_connection(),
            ws="none",
            lifespan="off",
            interface="asgi3",
            # A link is part of the path, so no request may be logged.
            access_log=False,
            log_config=None,
            log_level="critical",
            proxy_headers=False,
            server_header=False,
            backlog=network.BACKLOG,
            h11_max_incomplete_event_size=guard.MAX_HEAD_BYTES,
            timeout_graceful_shutdown=2,
        )
        self._uvicorn = uvicorn.Server(config)
        allow_many_open_files()
        sockets = network.listen(port, lan_address)
        self.port: int = sockets[0].getsockname()[1]
        self.lan_address = lan_address
        self.url = network.url_of(lan_address, self.port)
        self._thread = threading.Thread(target=lambda: asyncio.run(self._uvicorn.serve(sockets)), daemon=True)
        self._thread.start()
        self._note(running=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    @property
    def running(self) -> bool:
        return self._thread.is_alive()

    def write_cards(self, out: Path, *names: str) -> Change:
        return cards.write(self._event, out, self.url, *names)

    def stop(self) -> None:
        """When this returns, the port is free and the event is no longer touched."""
        if self._uvicorn.should_exit:
            return
        while self.running and not self._uvicorn.started:  # Uvicorn skips its clean-up if told to exit too early.
            self._thread.join(0.01)
        self._uvicorn.should_exit = True
        self._thread.join()
        self._site.close()
        self._note(running=False)

    def _note(self, running: bool) -> None:
        """So that another program's cards lead here. A file that cannot be written can still be shown."""
        with suppress(TourneyError):
            Phones(self._event).note_server(ServerRow(self.port, self.lan_address, running))


def _bounded_connection() -> type[H11Protocol]:
    open_from: Counter[str] = Counter()

    class BoundedConnection(H11Protocol):
        """Uvicorn alone would let a client hold any number of silent connections for ever."""

        def connection_made(self, transport: Any) -> None:
            super().connection_made(transport)
            self._address = self.client[0] if self.client else ""
            open_from[self._address] += 1
            crowded = len(self.connections) > guard.MAX_CONNECTIONS
            greedy = open_from[self._address] > guard.MAX_CONNECTIONS_PER_ADDRESS
            self._deadline = self.loop.call_later(0 if crowded or greedy else guard.CONNECTION_SECONDS, transport.abort)

        def connection_lost(self, exc: Exception | None) -> None:
            self._deadline.cancel()
            open_from[self._address] -= 1
            if not open_from[self._address]:
                del open_from[self._address]
            super().connection_lost(exc)

    return BoundedConnection
