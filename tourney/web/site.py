"""The routes, which are the projector page and each person's own, and the forms that a phone sends to them."""

import asyncio
import hashlib
import re
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TypeVar
from urllib.parse import parse_qs

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route, Router
from starlette.types import Receive, Scope, Send

from tourney.api import Event
from tourney.domain.errors import EventFileError, TourneyError
from tourney.domain.judging import PICTURE_TYPE
from tourney.domain.offers import Offer
from tourney.event.links import UnknownLinkError
from tourney.event.office import Office
from tourney.event.phones import Phones
from tourney.event.reports import Claim, OutOfDateError
from tourney.web import guard, pages
from tourney.web.board import Board, Boards

Value = TypeVar("Value")
_LONGEST_GAP_SECONDS = 0.05
_NUMBER = re.compile("[0-9]{1,9}")
_OF_A_RESULT = ("said", "own", "other", "drawn")


class PostedForm:
    def __init__(self, body: bytes) -> None:
        self._fields = parse_qs(body.decode("ascii", "replace"))

    @classmethod
    async def read(cls, request: Request) -> "PostedForm":
        body = b""
        # Counted as it arrives, because a request need not say how long it is.
        async for chunk in request.stream():
            body += chunk
            if len(body) > guard.MAX_BODY_BYTES:
                raise HTTPException(413, "That request is too large.")
        return cls(body)

    def text(self, name: str) -> str:
        return self._fields.get(name, [""])[0].strip()

    def number(self, name: str) -> int:
        if not _NUMBER.fullmatch(self.text(name).removeprefix("-")):
            raise TourneyError("That form could not be read. Try again from this page.")
        return int(self.text(name))

    def typed(self, match_id: int, stamp: str) -> dict[str, str]:
        """What was filled in, if it was for this match as it now stands."""
        if (self.text("match"), self.text("stamp")) != (str(match_id), stamp):
            return {}
        return {name: self.text(name) for name in _OF_A_RESULT}

    def typed_game(self, stamp: str) -> dict[str, str]:
        return {name: self.text(name) for name in ("opponent", *_OF_A_RESULT) if self.text("game") == stamp}

    def ranking(self) -> tuple[list[str], list[str]]:
        """The codes of the ranked entries, best first, and of those that could not be judged."""
        unjudged = dict.fromkeys(self._fields.get("unjudged", ()))
        return [code for code in self._fields.get("entry", ()) if code not in unjudged], [*unjudged]

    def claim(self) -> Claim:
        own, other, drawn = map(self.text, ("own", "other", "drawn"))
        if not (own or other or drawn):
            return Claim(self.text("said"))
        if not all(map(_NUMBER.fullmatch, (own, other, drawn or "0"))):
            raise TourneyError("A score is two whole numbers. Fill in both, or leave both empty.")
        return Claim(self.text("said"), (int(own), int(other)), int(drawn or 0) or None)


class Site:
    def __init__(self, event: Event, lan_address: str | None) -> None:
        self._event = event
        self._boards = Boards(event)
        # One thread reads and one writes: pages are read while a write waits, and the organizer's next key never waits
        # behind a queue of phones.
        self._clerk = ThreadPoolExecutor(1, "phones")
        self._scribe = ThreadPoolExecutor(1, "reports")
        routes = [Route("/", self._projector), Route(pages.PHONE_PATH + "{link}", self._phone, methods=["GET", "POST"])]
        self._judged = Office(event).offers(Offer.VOTES)
        if self._judged:
            routes.append(Route(pages.PHONE_PATH + "{link}/{digest}", self._picture))
        self._router = Router(routes, redirect_slashes=False)
        self.app = guard.Guard(self._route, lan_address, partial(self._ask, Phones(event).working_links), self._judged)

    def close(self) -> None:
        self._clerk.shutdown(cancel_futures=True)
        self._scribe.shutdown(cancel_futures=True)

    async def _route(self, scope: Scope, receive: Receive, send: Send) -> None:
        scope["app"] = self  # With this, the router raises its refusals, and the guard words them.
        await self._router(scope, receive, send)

    async def _ask(self, question: Callable[[], Value]) -> Value:
        return await asyncio.get_running_loop().run_in_executor(self._clerk, question)

    async def _write(self, action: Callable[[], Value]) -> Value:
        return await asyncio.get_running_loop().run_in_executor(self._scribe, action)

    async def _board(self) -> Board:
        return await self._boards.as_of(await self._ask(Phones(self._event).last_action))

    async def _projector(self, request: Request) -> Response:
        board = await self._board()
        return _unless_seen(request, board.page, repr(board.last_action).encode())

    async def _phone(self, request: Request) -> Response:
        link = request.path_params["link"]
        if request.method != "POST":
            page = await self._phone_page(link)
            return _unless_seen(request, page, page)
        form = await PostedForm.read(request)
        try:
            await self._write(partial(self._submit, link, form))
        except (UnknownLinkError, EventFileError):
            raise
        except TourneyError as refusal:
            status = 409 if isinstance(refusal, OutOfDateError) else 400
            # With the version of the page beneath it, so that the refusal stays until there is news, and no longer.
            version = _version_of(await self._phone_page(link))
            return HTMLResponse(await self._phone_page(link, str(refusal), form), status, {"ETag": version})
        return RedirectResponse(pages.PHONE_PATH + link, 303)

    async def _picture(self, request: Request) -> Response:
        picture = await self._ask(partial(Phones(self._event).picture_by_link, **request.path_params))
        if picture is None:
            raise HTTPException(404)
        return Response(picture, media_type=PICTURE_TYPE)

    def _submit(self, link: str, form: PostedForm) -> None:
        started = time.monotonic()
        if self._judged:
            Phones(self._event).vote_by_link(
                link, form.number("pair"), form.text("stamp"), form.text("said"), bool(form.text("correct"))
            )
        elif form.text("take_back"):
            Phones(self._event).take_back_by_link(link, form.number("match"), form.text("take_back"))
        elif form.text("deny"):
            Phones(self._event).take_back_by_link(link, form.number("match"), form.text("deny"), theirs=True)
        elif form.text("game"):
            if not form.text("opponent"):
                raise TourneyError("Choose your opponent.")
            Phones(self._event).report_game_by_link(link, form.number("opponent"), form.claim(), form.text("game"))
        elif Office(self._event).offers(Offer.MATCHES):
            Phones(self._event).report_by_link(link, form.number("match"), form.claim(), form.text("stamp"))
        else:
            Phones(self._event).rank_by_link(link, *form.ranking(), form.text("stamp"))
        # SQLite's lock has no queue: without gaps between the writes, an app in another process would never get it.
        time.sleep(min(time.monotonic() - started, _LONGEST_GAP_SECONDS))

    async def _phone_page(self, link: str, refusal: str = "", refused: PostedForm | None = None) -> bytes:
        if self._judged:
            own = await self._write(partial(Phones(self._event).judge_view, link))  # It may hand out a pair.
            result = await self._board() if own.finished else None
            here = pages.PHONE_PATH + link
            return pages.render("judge.html", view=own, board=result, here=here, refusal=refusal).encode()
        view, last_action = await self._ask(
            lambda: (Phones(self._event).own_view(link), Phones(self._event).last_action())
        )
        board = await self._boards.as_of(last_action)
        return pages.render("phone.html", board=board, view=view, refusal=refusal, refused=refused).encode()


def _version_of(content: bytes) -> str:
    return f'"{hashlib.sha256(content).hexdigest()[:20]}"'


def _unless_seen(request: Request, page: bytes, version: bytes) -> Response:
    """A page asks for itself every few seconds, and is told in a few bytes when nothing is new."""
    headers = {"ETag": _version_of(version)}
    if request.headers.get("if-none-match") == headers["ETag"]:
        return Response(status_code=304, headers=headers)
    return HTMLResponse(page, headers=headers)
