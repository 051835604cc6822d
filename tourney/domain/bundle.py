"""Peer grading: an entry, and the bundle of them that one entrant ranks."""

from collections.abc import Sequence
from urllib.parse import urlsplit

from tourney.domain.errors import TourneyError
from tourney.domain.values import frozen


@frozen(slots=True)
class Entry:
    id: int  # its entrant's
    name: str
    title: str | None
    link: str | None
    code: str  # stands for the name on anonymous sheets
    description: str | None = None
    location: str | None = None
    members: str | None = None  # of its team. They are never shown, and an anonymous entry must not name them.

    @property
    def url(self) -> str | None:
        """The link, if it may be made clickable."""
        return web_address(self.link)


@frozen(slots=True)
class Bundle:
    """Entries that have withdrawn are left out."""

    grader: str
    grader_id: int
    sheet: str  # stands for the grader on anonymous sheets, and says nothing of their entry's code
    entries: tuple[Entry, ...]  # in an order drawn by lot
    done: bool
    ranking: tuple[Entry, ...] | None  # best first; None until it is handed in
    unjudged: tuple[Entry, ...]  # impossible to judge


@frozen(slots=True)
class HandIn:
    """A ranking as it was given: by names or codes, not yet checked."""

    grader: str
    names: Sequence[str]
    unjudged: Sequence[str] = ()


class HandInError(TourneyError):
    """A ranking was refused. `name` is the entry at fault, as it was given, if one is."""

    def __init__(self, message: str, name: str | None = None, position: int = 0) -> None:
        super().__init__(message)
        self.name = name
        self.position = position  # among the rankings given together


def web_address(link: str | None) -> str | None:
    """Only http and https: any other scheme could run something."""
    if link is None or " " in link:
        return None
    try:
        parts = urlsplit(link)
    except ValueError:
        return None
    return link if parts.scheme in ("http", "https") and parts.hostname else None
