"""Where a server listens, and where any program serves an event, so that a card made anywhere leads there."""

import errno
import os
import re
import socket
from ipaddress import IPv4Address

from tourney.api import Event
from tourney.domain.errors import TourneyError
from tourney.domain.names import printable
from tourney.domain.wording import listing
from tourney.event.phones import Phones
from tourney.store.phones import ServerRow

DEFAULT_PORT = 8642
LOOPBACK = "127.0.0.1"
BACKLOG = 1024
# Adapters of containers, virtual machines and VPNs, which the phones in the room cannot reach. Windows gives a
# description where other systems give a short name.
_VIRTUAL = re.compile(
    "^(docker|br-|bridge|veth|virbr|vbox|vm|u?tun|tap|wg|tail|zt|ppp|ipsec)"
    "|virtual|hyper-v|vpn|tunnel|wireguard|wintun|zerotier|anyconnect|fortinet|juniper|pangp",
    re.IGNORECASE,
)
_WIRELESS = re.compile("^wl|wi-?fi|wireless|wlan|802\\.11", re.IGNORECASE)
_WIRED = re.compile("^(en|eth)|ethernet|gbe", re.IGNORECASE)


class ServingError(TourneyError):
    title = "Cannot serve"


def lan_addresses() -> list[str]:
    """This computer's IPv4 addresses, likeliest first. They are read off its adapters: nothing is sent."""
    import ifaddr

    found = [
        (adapter.nice_name, IPv4Address(entry.ip))
        for adapter in ifaddr.get_adapters()
        for entry in adapter.ips
        if isinstance(entry.ip, str)
    ]
    found.sort(key=lambda each: _doubts(*each))
    return [*dict.fromkeys(str(address) for _, address in found if not address.is_loopback)]


def _doubts(adapter: str, address: IPv4Address) -> tuple[bool, ...]:
    """Why this may not be the hall's network, gravest first. A VPN can have any name, so real ones are known too."""
    virtual, wireless, wired = (bool(kind.search(adapter)) for kind in (_VIRTUAL, _WIRELESS, _WIRED))
    return virtual, address.is_link_local, not (wireless or wired), address.is_global, not wireless


def chosen_lan_address(wanted: str | None) -> str:
    addresses = lan_addresses()
    if not addresses:
        raise ServingError("This computer is on no network. Join the hall's Wi-Fi or start a hotspot, and try again.")
    if wanted is not None and wanted not in addresses:
        choices = listing(addresses, conjunction="or")
        raise ServingError(f"{printable(wanted)[:60]} is not an address of this computer. Choose {choices}.")
    return wanted or addresses[0]


def exposure(address: str) -> str:
    """What the organizer must be told before serving on a network."""
    reach = "on the internet, since this address is public," if IPv4Address(address).is_global else "on this network"
    return (
        f"Anyone {reach} can read the event's name, the players' names, the pairings, the results and the standings "
        f"at {address}. Only a private link can report. The pages are plain HTTP, not encrypted, so whoever can watch "
        "the traffic can copy a link and report as that player. Use a network that you trust."
    )


def url_of(lan_address: str | None, port: int) -> str:
    return f"http://{lan_address or LOOPBACK}:{port}/"


def listen(port: int, lan_address: str | None) -> list[socket.socket]:
    """Only the one network address, so that a VPN or a second adapter is not exposed with it."""
    sockets = [_bound(LOOPBACK, port)]
    try:
        if lan_address is not None:
            sockets.append(_bound(lan_address, sockets[0].getsockname()[1]))
    except ServingError:
        sockets[0].close()
        raise
    return sockets


def _is_taken(port: int) -> bool:
    """Every server listens on loopback too, so nothing need be sent to find out."""
    try:
        _bound(LOOPBACK, port).close()
    except ServingError:
        return True
    return False


def _bound(address: str, port: int) -> socket.socket:
    if not 0 <= port <= 65535:
        raise ServingError(f"There is no port {port}. Choose one from 1024 to 65535.")
    try:
        return socket.create_server((address, port), backlog=BACKLOG)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise ServingError(
                f"Port {port} is in use, perhaps by another tourney. Stop that program, or choose another port."
            ) from None
        cause = os.strerror(error.errno) if error.errno else error
        raise ServingError(f"Port {port} of {address} cannot be used ({cause}). Choose one from 1024 up.") from error


def _running(event: Event) -> list[ServerRow]:
    """Those that phones can reach come first. One that crashed never said that it stopped, but its port is free."""
    live = [server for server in Phones(event).servers() if server.running and _is_taken(server.port)]
    return sorted(live, key=lambda server: server.lan_address is None)


def for_cards(event: Event, port: int | None = None, lan_address: str | None = None) -> ServerRow | None:
    """The running server, or else the last, among those with this port and address if they are given."""
    stopped = [server._replace(running=False) for server in Phones(event).servers()]
    for server in _running(event) + sorted(stopped, key=lambda server: server.lan_address is None):
        if port in (None, server.port) and lan_address in (None, server.lan_address):
            return server
    return None
