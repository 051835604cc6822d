"""The command that serves the projector page and the phone pages."""

import signal
import time
from contextlib import suppress
from pathlib import Path

import click

from tourney import api, web
from tourney.cli.options import ANY_PATH, event_file
from tourney.cli.output import opened, say
from tourney.domain.errors import TourneyError
from tourney.web import network

_LOOK_EVERY_SECONDS = 0.5


@click.command()
@event_file
@click.option("--port", type=click.IntRange(0, 65535), default=web.DEFAULT_PORT, show_default=True, metavar="N")
@click.option("--lan", is_flag=True, help="Let other devices on the network in. Phones need this.")
@click.option("--address", metavar="IP", help="With --lan: which of this computer's addresses to serve on.")
@click.option("--cards", type=ANY_PATH, metavar="OUT", help="Write the players' QR cards to this .html file.")
@click.option("--revoke", multiple=True, metavar="NAME", help="Revoke this player's link, and do not serve.")
@click.option("--anonymous", is_flag=True, help="Peer: do not tell graders whose entries they rank.")
def serve(
    file: Path, port: int, lan: bool, address: str | None, cards: Path | None, revoke: tuple[str, ...], anonymous: bool
) -> None:
    """Serve a projector page, and a page for each player's phone.

    It runs until Ctrl-C. A result counts when both players report the same; disputes are settled in the app.
    With --revoke, --cards writes only those players' new cards.

    \b
    tourney serve club.tourney
    tourney serve club.tourney --lan --cards cards.html
    tourney serve club.tourney --lan --revoke Ada --cards ada.html
    """
    if address is not None and not lan:
        raise click.UsageError("--address goes with --lan.")
    with opened(file) as event:
        if anonymous and event.has_matches:
            raise TourneyError("Only graders can be kept from seeing names. Leave out --anonymous.")
        lan_address = network.chosen_lan_address(address) if lan else None
        if revoke:
            _revoke(event, revoke, cards, network.url_of(lan_address, port))
            return
        with web.start(event, port, lan_address, anonymous) as server, suppress(KeyboardInterrupt):
            signal.signal(signal.SIGTERM, signal.default_int_handler)
            say(web.exposure(lan_address) if lan_address else "Serving to this computer only. For phones, add --lan.")
            if lan and address is None and (others := web.lan_addresses()[1:]):
                say(f"If the phones are on another network, try --address {' or '.join(others)}.")
            say(server.write_cards(cards) if cards else "For the players' cards, add --cards cards.html.")
            say("Open this address on the projector. Ctrl-C stops.")
            click.echo(server.url)
            announced: set[int] = set()
            while server.running:
                announced = _announce_disputes(event, announced)
                time.sleep(_LOOK_EVERY_SECONDS)
            raise TourneyError("The server stopped by itself. Everything reported is saved: start it again.")
    say("Stopped serving.")


def _revoke(event: api.Event, names: tuple[str, ...], out: Path | None, url: str) -> None:
    from tourney.web import cards

    if out is not None:
        cards.check_place(event, out)
    say(event.revoke_link(*names))
    if out is not None:
        say(cards.write(event, out, url, *names))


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
                f"{second.describe()}. Settle it in the app, or with tourney result."
            )
    return {report.match.id for report in disputed}
