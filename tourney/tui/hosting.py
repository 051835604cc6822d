"""What the app needs of the web server. One front end may not import another, so the command hands it in."""

from pathlib import Path
from typing import Any, Protocol

from textual.app import App

from tourney.api import Event
from tourney.domain.change import Change


class RunningServer(Protocol):
    url: str
    lan_address: str | None

    def stop(self) -> None: ...


class Hosting(Protocol):
    DEFAULT_PORT: int

    def lan_addresses(self) -> list[str]: ...
    def exposure(self, address: str) -> str: ...
    def start(self, event: Event, port: int, lan_address: str | None) -> RunningServer: ...
    def write_cards(self, event: Event, out: Path, *names: str) -> Change: ...
    def own_page(self, event: Event, url: str, name: str) -> str: ...


class HostingApp(App[None]):
    hosting: Hosting | None = None


def hosting_of(app: App[Any]) -> Hosting | None:
    return app.hosting if isinstance(app, HostingApp) else None
