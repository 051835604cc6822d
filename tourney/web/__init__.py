"""The projector page and the players' phone pages. docs/serving.md is the manual."""

from typing import TYPE_CHECKING

from tourney.api import Event
from tourney.web.network import DEFAULT_PORT, exposure, lan_addresses

if TYPE_CHECKING:
    from tourney.web.server import Server

__all__ = ["DEFAULT_PORT", "exposure", "lan_addresses", "start"]


def start(event: Event, port: int = DEFAULT_PORT, lan_address: str | None = None, anonymous: bool = False) -> "Server":
    """Serve in a thread until stopped: on loopback, and on `lan_address` if given. Port 0 takes any free one."""
    from tourney.web.server import Server  # The app starts without waiting for the web stack.

    return Server(event, port, lan_address, anonymous)
