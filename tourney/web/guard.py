"""What every request passes before it reaches a page, and the headers that every answer carries."""

import asyncio
import logging
import time
import traceback
from collections.abc import Awaitable, Callable
from typing import NamedTuple

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tourney.event.links import LINK
from tourney.web import pages
from tourney.web.network import LOOPBACK

_log = logging.getLogger("tourney.web")

# How large and how frequent requests may be. A whole hall may sit behind one address.
MAX_HEAD_BYTES = 16 * 1024
MAX_BODY_BYTES = 64 * 1024
MAX_CONNECTIONS = 900
MAX_CONNECTIONS_PER_ADDRESS = 600
CONNECTION_SECONDS = 30.0
_MOST_REMEMBERED = 20_000


class Rate(NamedTuple):
    at_once: int
    per_second: float


VIEWS_PER_ADDRESS = Rate(1000, 200)  # of everything that is asked without a working link
VIEWS_PER_LINK = Rate(60, 5)
SUBMITS_PER_LINK = Rate(20, 0.5)
VIEWS_PER_JUDGE = Rate(200, 12)  # Each vote brings a page and two pictures.
VOTES_PER_JUDGE = Rate(60, 2)
LINK_LOOKUPS = Rate(20, 2)  # in the file, for links that the server has not seen before


class Allowance:
    """A token bucket for each key."""

    def __init__(self, rate: Rate, clock: Callable[[], float] = time.monotonic) -> None:
        self._rate = rate
        self._clock = clock
        self._buckets: dict[str, tuple[float, float]] = {}  # least recently used first

    def take(self, key: str = "") -> bool:
        now = self._clock()
        left, then = self._buckets.pop(key, (self._rate.at_once, now))
        left = min(self._rate.at_once, left + (now - then) * self._rate.per_second)
        allowed = left >= 1
        self._buckets[key] = left - allowed, now
        if len(self._buckets) > _MOST_REMEMBERED:
            del self._buckets[next(iter(self._buckets))]
        return allowed


class Guard:
    def __init__(
        self,
        app: ASGIApp,
        lan_address: str | None,
        working_links: Callable[[], Awaitable[frozenset[str]]],
        judged: bool = False,
    ) -> None:
        self._app = app
        self._hosts = {"localhost", LOOPBACK, lan_address or LOOPBACK}
        self._working_links = working_links
        self._known: frozenset[str] = frozenset()
        self._looking_up = asyncio.Lock()
        self._lookups = Allowance(LINK_LOOKUPS)
        self._strangers = Allowance(VIEWS_PER_ADDRESS)
        self._views = Allowance(VIEWS_PER_JUDGE if judged else VIEWS_PER_LINK)
        self._submits = Allowance(VOTES_PER_JUDGE if judged else SUBMITS_PER_LINK)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answered = False

        async def send_guarded(message: Message) -> None:
            nonlocal answered
            if message["type"] == "http.response.start":
                answered = True
                MutableHeaders(scope=message).update(_headers())
            await send(message)

        try:
            await (await self._refusal(scope) or self._app)(scope, receive, send_guarded)
        except Exception as error:
            if (response := pages.for_refusal(error)) is None:
                _log.error("A page failed:\n%s", LINK.sub("…", traceback.format_exc()))
                response = pages.notice(500, "Something went wrong here. Try again, or tell the organizer.")
            if not answered:
                await response(scope, receive, send_guarded)

    async def _refusal(self, scope: Scope) -> Response | None:
        # A page from elsewhere can point its own name at this address, but it cannot change the Host it sends.
        if Headers(scope=scope).get("host", "").lower().rsplit(":", 1)[0] not in self._hosts:
            return pages.notice(421, "Open this page by the address that the organizer gave out.")
        head = len(scope["raw_path"]) + len(scope["query_string"]) + sum(len(k) + len(v) for k, v in scope["headers"])
        if head > MAX_HEAD_BYTES:
            return pages.notice(431, "That request is too large.")
        link = scope["path"].removeprefix(pages.PHONE_PATH).partition("/")[0]
        if await self._is_known(link):
            allowed = (self._submits if scope["method"] == "POST" else self._views).take(link)
        else:
            allowed = self._strangers.take((scope["client"] or [""])[0])
        if allowed:
            return None
        return pages.notice(429, "That was too many requests. Wait a moment, then try again.", {"Retry-After": "2"})

    async def _is_known(self, link: str) -> bool:
        """Only chooses the allowance, so that guessing locks nobody out. The event checks each link itself."""
        if link not in self._known and LINK.fullmatch(link):
            async with self._looking_up:
                if link not in self._known and self._lookups.take():
                    self._known = await self._working_links()
        return link in self._known


def _headers() -> dict[str, str]:
    return {
        "Content-Security-Policy": f"{pages.content_policy()}; frame-ancestors 'none'",
        "Referrer-Policy": "no-referrer",
        "Cache-Control": "no-store",
        "X-Content-Type-Options": "nosniff",
        "X-Robots-Tag": "noindex",
        "Cross-Origin-Resource-Policy": "same-origin",
        # Hundreds of idle phones would otherwise each hold a file descriptor.
        "Connection": "close",
        # The round clock must not depend on a phone's own.
        "Server-Clock": str(round(time.time() * 1000)),
    }
