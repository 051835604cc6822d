"""The command that serves the projector page and the phone pages."""

import signal
import time
from contextlib import suppress
from pathlib import Path

import click

from tourney import api, web
from tourney.cli.options import ANY_PATH, command
from tourney.cli.output import opened, say
from tourney.domain.errors import TourneyError
from tourney.domain.offers import Offer
from tourney.event.office import Office
from tourney.store.phones import ServerRow
from tourney.web import network

_LOOK_EVERY_SECONDS = 0.5


@command(
    "serve",
    "club.tourney",
    "club.tourney --lan --cards cards.html",
    "club.tourney --only Ivy --cards ivy.html",
    "club.tourney --revoke Ada --cards ada.html",
)
@click.option("--port", type=click.IntRange(0, 65535), metavar="N", help=f"{web.DEFAULT_PORT} by default.")
@click.option("--lan", is_flag=True, help="Let other devices on the network in. Phones need this.")
@click.option("--address", metavar="IP", help="With --lan: which of this computer's addresses to serve on.")
@click.option("--cards", type=ANY_PATH, metavar="OUT", help="Write the players' QR cards to this .html file.")
@click.option("--only", multiple=True, metavar="NAME", help="With --cards: write this player's card, and do not serve.")
@click.option("--revoke", multiple=True, metavar="NAME", help="Revoke this player's link, and do not serve.")
@click.option("--anonymous", is_flag=True, help="Do not tell graders or judges whose entries they see, from now on.")
def serve(
    file: Path,
    port: int | None,
    lan: bool,
    address: str | None,
    cards: Path | None,
    only: tuple[str, ...],
    revoke: tuple[str, ...],
    anonymous: bool,
) -> None:
    """Serve a projector page, and a page for each player's or judge's phone.

    It runs until Ctrl-C. A result counts when both players report the same.
    Disputes are settled in the app, or with tourney reports.
    With --only or --revoke, --cards writes those players' cards, for wherever the event is being served.
    """
    if address is not None and not lan:
        raise click.UsageError("--address goes with --lan.")
    if only and cards is None:
        raise click.UsageError("--only goes with --cards.")
    with opened(file) as event:
        if anonymous and not Office(event).offers(Offer.ENTRIES):
            raise TourneyError("Only graders can be kept from seeing names. Leave out --anonymous.")
        lan_address = network.chosen_lan_address(address) if lan else None
        if anonymous and not event.settings.anonymous:
            say(event.set(anonymous=True))
        elif Office(event).offers(Offer.ENTRIES) and (hidden := Office(event).outlook()):
            say(hidden)
        wanted = ServerRow(web.DEFAULT_PORT if port is None else port, lan_address, running=False)
        if only or revoke:
            _hand_out(event, only, revoke, cards, _for_cards(event, wanted, port, address))
            return
        there = network.for_cards(event, wanted.port, lan_address)
        if cards and there and there.running:
            _hand_out(event, (), (), cards, there)
            return
        holders = "judges" if Office(event).offers(Offer.VOTES) else "players"
        with web.start(event, wanted.port, lan_address) as server, suppress(KeyboardInterrupt):
            signal.signal(signal.SIGTERM, signal.default_int_handler)
            say(web.exposure(lan_address) if lan_address else "Serving to this computer only. For phones, add --lan.")
            if lan and address is None and (others := web.lan_addresses()[1:]):
                say(f"If the phones are on another network, try --address {' or '.join(others)}.")
            say(server.write_cards(cards) if cards else f"For the {holders}' cards, add --cards cards.html.")
            say("Open this address on the projector. Ctrl-C stops.")
            click.echo(server.url)
            announced: set[int] = set()
            while server.running:
                announced = _announce_disputes(event, announced)
                time.sleep(_LOOK_EVERY_SECONDS)
            raise TourneyError("The server stopped by itself. Everything reported is saved: start it again.")
    say("Stopped serving.")


def _for_cards(event: api.Event, wanted: ServerRow, port: int | None, address: str | None) -> ServerRow:
    """A server that has stopped gives way to --lan, since this computer may have moved to another network."""
    known = network.for_cards(event, port, address)
    if known is None:
        return wanted
    return known if known.running else known._replace(lan_address=wanted.lan_address or known.lan_address)


def _hand_out(
    event: api.Event, only: tuple[str, ...], revoke: tuple[str, ...], out: Path | None, to: ServerRow
) -> None:
    from tourney.web import cards

    if out is not None:
        cards.check_place(event, out)
    if only:
        event.links(*only)  # A wrong name is refused before anything is revoked.
    if revoke:
        say(event.revoke_link(*revoke))
    if out is not None:
        say(cards.write_for(event, out, to, *only, *revoke))


def _announce_disputes(event: api.Event, announced: set[int]) -> set[int]:
    try:
        disputed = [report for report in event.reports() if report.disputed]
    except TourneyError as trouble:  # A file that is locked for a while must not end the serving.
        say(trouble)
        return announced
    for first, second in zip(disputed[::2], disputed[1::2], strict=True):
        if first.match.id not in announced:
            say(
                f"Match {first.match.id} is disputed: {first.by} says {first.describe()}, and {second.by} says "
                f"{second.describe()}. Settle it in the app, or with tourney reports."
            )
    return {report.match.id for report in disputed}
