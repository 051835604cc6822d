"""A page of cards to print and cut, each with one player's private link."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import segno

from tourney.api import Event
from tourney.domain.change import Change
from tourney.domain.errors import TourneyError
from tourney.domain.names import name_key, printable
from tourney.domain.offers import Offer
from tourney.domain.wording import count
from tourney.event.office import Office
from tourney.files.write import destination
from tourney.store.phones import ServerRow
from tourney.web import pages
from tourney.web.network import LOOPBACK, url_of

_PURPOSES = {
    Offer.MATCHES: "find your table and report your results",
    Offer.BUNDLES: "see and rank your bundle",
    Offer.VOTES: "get your next pair and vote on it",
}


class LinkCard(NamedTuple):
    name: str
    link: str
    code: str  # an SVG image, as a data URI


def check_place(event: Event, out: Path) -> bool:
    """Returns whether a file is there already."""
    if out.suffix.lower() not in (".html", ".htm"):
        raise TourneyError("The cards are a web page. Give the file a name that ends in .html.")
    return destination.check_place(out, event.path)


def write(event: Event, out: Path, url: str, *names: str) -> Change:
    """`url` is the server's. By default there is a card for everyone who has not withdrawn."""
    replaced = check_place(event, out)
    links, holder = event.links(*names), "judge" if Office(event).offers(Offer.VOTES) else "player"
    if not links:
        raise TourneyError(f"There are no {holder}s to make cards for. Add {holder}s first.")
    prefix = url.rstrip("/") + pages.PHONE_PATH
    cards = [LinkCard(name, links[name], _code(prefix + links[name])) for name in sorted(links, key=name_key)]
    local = f"//{LOOPBACK}:" in url
    page = pages.render(
        "cards.html",
        cards=cards,
        prefix=prefix,
        title=event.settings.name,
        holder=holder,
        purpose=next(words for offer, words in _PURPOSES.items() if Office(event).offers(offer)),
        local=local,
    )
    destination.write_whole(out, page.encode())
    with suppress(OSError):  # A memory stick has no permissions.
        out.chmod(0o600)
    summary = f"Wrote {count(len(cards), 'card')} to {printable(str(out))}"
    remarks = ["Print it from a browser, and keep it private."]
    if local:
        remarks.append("These cards work on this computer only: for phones, serve on the network first.")
    return Change.of(f"{summary}, replacing the file that was there" if replaced else summary, *remarks)


def write_for(event: Event, out: Path, server: ServerRow, *names: str) -> Change:
    """For a server in another program, or one that is yet to start."""
    url = url_of(server.lan_address, server.port)
    where = f"The event is served at {url}" if server.running else f"Nothing is serving now. Serve at {url}"
    return write(event, out, url, *names).with_remarks(f"{where}, where the cards lead.")


def _code(url: str) -> str:
    # A fixed mask is several times faster than trying all eight, and a random link has no pattern to hide.
    code = segno.make_qr(url, error="m", mask=2)
    return str(code.svg_data_uri(border=4, light="#fff", omitsize=True))
