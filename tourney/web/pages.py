"""The hall's pages. Styles and scripts are inside each page, and the content policy admits only those."""

import base64
import hashlib
from collections.abc import Mapping
from functools import cache
from importlib.resources import files

from markupsafe import Markup
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.responses import HTMLResponse, Response

from tourney.domain.errors import TourneyError
from tourney.event.links import UnknownLinkError
from tourney.views import html

PHONE_PATH = "/p/"
_SHARED = "bracket.css"  # with the printouts
_STYLES = ("base.css", "projector.css", "phone.css", "judge.css", "cards.css", _SHARED)
_SCRIPTS = ("live.js", "send.js", "projector.js", "phone.js", "judge.js")
_HTTP_REFUSALS = {404: "There is no such page.", 405: "Without a private link, these pages can only be read."}


def render(template: str, **context: object) -> str:
    return html.render(f"hall/{template}", asset=_asset, **context)


def notice(status: int, message: str, headers: Mapping[str, str] | None = None) -> Response:
    return HTMLResponse(render("notice.html", message=message), status, headers)


def for_refusal(error: Exception) -> Response | None:
    """The page for an error that is nobody's bug."""
    if isinstance(error, UnknownLinkError):
        return notice(404, str(error))
    if isinstance(error, HTTPException):
        return notice(error.status_code, _HTTP_REFUSALS.get(error.status_code, error.detail), error.headers)
    if isinstance(error, ClientDisconnect):
        return notice(400, "That request was cut off.")
    if isinstance(error, TourneyError):  # Its own message may name the organizer's files.
        return notice(503, "The event cannot be reached just now, and nothing was saved. Tell the organizer.")
    return None


@cache
def content_policy() -> str:
    styles, scripts = (" ".join(map(_hash_of, names)) for names in (_STYLES, _SCRIPTS))
    return (
        f"default-src 'none'; style-src {styles}; script-src {scripts}; connect-src 'self'; img-src data: 'self'; "
        "form-action 'self'; base-uri 'none'"
    )


def _hash_of(name: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(_asset(name).encode()).digest()).decode()}'"


@cache
def _asset(name: str) -> Markup:
    return Markup(
        html.source(name) if name == _SHARED else files(__package__).joinpath("assets", name).read_text("utf-8")
    )
