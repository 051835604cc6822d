"""The projector page and the players' phone pages. docs/hall.md is the manual."""

from pathlib import Path
from typing import TYPE_CHECKING

from tourney.api import Event
from tourney.domain.change import Change
from tourney.domain.offers import Offer
from tourney.event.office import Office
from tourney.formats.format import ANONYMOUS
from tourney.web.network import DEFAULT_PORT, ServingError, exposure, for_cards, lan_addresses

if TYPE_CHECKING:
    from tourney.web.server import Server

__all__ = ["DEFAULT_PORT", "exposure", "lan_addresses", "own_page", "start", "write_cards"]


def start(event: Event, port: int = DEFAULT_PORT, lan_address: str | None = None, anonymous: bool = False) -> "Server":
    """Serve in a thread until stopped: on loopback, and on `lan_address` if given. Port 0 takes any free one.

    `anonymous` turns on the setting of that name in an event of entries, where it stays on.
    """
    from tourney.web.server import Server  # The app starts without waiting for the web stack.

    if anonymous and Office(event).offers(Offer.ENTRIES) and not event.settings[ANONYMOUS]:
        event.set(anonymous=True)
    return Server(event, port, lan_address)


def write_cards(event: Event, out: Path, *names: str) -> Change:
    """Cards that lead to wherever any program is serving the event, or else to where it was last served."""
    from tourney.web import cards

    if (server := for_cards(event)) is None:
        raise ServingError("A card carries the server's address, and this event has not been served. Serve it first.")
    return cards.write_for(event, out, server, *names)


def own_page(event: Event, url: str, name: str) -> str:
    """Its address, on the server at `url`."""
    from tourney.web.pages import PHONE_PATH

    return url.rstrip("/") + PHONE_PATH + event.links(name)[name]
