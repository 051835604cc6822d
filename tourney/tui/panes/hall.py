"""The hall's tab: serving the event, the players' cards, and the reports that wait."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import Static

from tourney.api import Event
from tourney.domain.anonymity import Hidden
from tourney.domain.change import Change
from tourney.domain.errors import TourneyError
from tourney.domain.offers import Offer
from tourney.event.jury import Jury
from tourney.event.office import Office
from tourney.event.phones import Phones
from tourney.event.reports import Report
from tourney.formats.format import ANONYMOUS
from tourney.tui.desk import Desk
from tourney.tui.dialogs.choice import Choice, Confirm, Option
from tourney.tui.dialogs.find import Find, Found
from tourney.tui.dialogs.form import Form, FormField, Values
from tourney.tui.dialogs.sheet import RowOption, SheetDialog
from tourney.tui.flows.saving import save_as
from tourney.tui.hosting import Hosting, RunningServer, hosting_of
from tourney.tui.keys import Key, bind
from tourney.tui.panes.pane import Pane
from tourney.tui.widgets.table import Table
from tourney.views.hidden import hidden_sheet
from tourney.views.reports import reports_sheet

_MOST_ADDRESSES = 6
_LOOK_EVERY_SECONDS = 0.5
# A key that comes this soon after the row under the cursor has changed was meant for what was there before.
REACTION_SECONDS = 0.6


class HallPane(Pane):
    TITLE = "Hall"
    SHORTCUT = "l"
    KEYS = (
        Key("o", "switch", "on/off", help="Start or stop serving the projector page and the phone pages"),
        Key("c", "cards", "cards", help="Write the players' QR cards, to print"),
        Key("k", "revoke", "revoke", help="Revoke a player's link, as when a card is lost"),
        Key("y", "accept", "accept", help="Accept this report as the result"),
        Key("x", "dismiss", "dismiss", help="Dismiss this report, as when it names the wrong opponent"),
        Key("v", "anonymity", "hidden names", "names", help="See what anonymity hides", needs=Offer.ENTRIES),
    )
    BINDINGS = bind([*KEYS, Key("enter", "show_in_full")])

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.table: Table[Report] = Table()
        self.server: RunningServer | None = None
        self._hosting = hosting_of(self.app)
        self._port = self._hosting.DEFAULT_PORT if self._hosting else 0
        self._address = Static()
        self._reports: list[Report] = []
        self._shifted_at = float("-inf")
        self._settling = False
        self._catching_up = asyncio.Lock()

    @property
    def _holder(self) -> str:
        return "judge" if self.desk.offers(Offer.VOTES) else "player"

    def compose(self) -> ComposeResult:
        yield self._address
        yield self.table

    def on_mount(self) -> None:
        self._address.border_title = Content("Projector and phones")
        self._show_address()
        self.run_worker(self._watch_reports())

    async def on_unmount(self) -> None:
        await self._stop()

    async def catch_up(self) -> None:
        async with self._catching_up:  # A slower, older answer must not replace a newer one.
            reports = await self.desk.read(Event.reports)
            before = self.table.selected
            if reports != self._reports or not reports:
                self._show_reports(reports)
            if before is not None and self.table.selected != before and not self._settling:
                self._shifted_at = time.monotonic()

    def go_to(self, found: Found) -> bool:
        return self.table.select(lambda report: found.player.id in (report.match.a_id, report.match.b_id))

    async def action_switch(self) -> None:
        if self.server is None:
            await self._choose_where()
            return
        text = "The projector and the phones lose their pages. The cards work again when you serve at the same address."
        await self.desk.ask(Confirm("Stop serving?", text, "stop", self._stop_and_tell))

    async def action_cards(self) -> None:
        if not await self._has_an_address():
            raise TourneyError("A card carries the server's address. Press o to start serving first.")
        options = [
            Option("1", "A card for everyone…", self._save_cards),
            Option("2", f"One {self._holder}'s card…", partial(self._choose_player, "Whose card?", self._save_cards)),
        ]
        await self.desk.ask(Choice("QR cards", options))

    async def action_revoke(self) -> None:
        await self._choose_player("Revoke whose link?", self._confirm_revoking)

    async def action_anonymity(self) -> None:
        hidden = await self.desk.read(Event.hidden_names)
        anonymous = await self.desk.read(lambda event: bool(event.settings[ANONYMOUS]))

        async def switch(_: object) -> None:
            await self.desk.act(lambda event: event.set(anonymous=not anonymous))

        options: list[RowOption[Hidden]] = [RowOption("a", "show the names" if anonymous else "hide the names", switch)]
        await self.desk.ask(
            SheetDialog("Anonymous entries", hidden_sheet(hidden, anonymous), options, "Nothing to hide.")
        )

    async def action_accept(self) -> None:
        await self._settle(Event.accept_report)

    async def action_dismiss(self) -> None:
        await self._settle(Event.dismiss_report)

    def action_show_in_full(self) -> None:
        report = self.table.selected
        if report is not None:
            heading = f"Round {report.match.round}: " if self.desk.offers(Offer.ROUNDS) else ""
            self.desk.tell(f"{heading}{report.by} says that {report.describe()}.")

    async def _settle(self, settle: Callable[[Event, Report], Change]) -> None:
        report = self.table.selected
        if report is None:
            raise TourneyError("No report is waiting.")
        if time.monotonic() - self._shifted_at < REACTION_SECONDS:
            raise TourneyError("The list has just changed under the cursor. Look at it, then press the key again.")
        self._settling = True
        try:
            await self.desk.act(lambda event: settle(event, report))
        finally:
            self._settling = False

    async def _watch_reports(self) -> None:
        """A pending report is no change to the event, so nothing else would notice it."""
        while True:
            await asyncio.sleep(_LOOK_EVERY_SECONDS)
            if self.display:
                with suppress(TourneyError):  # The event screen reports trouble with the file.
                    await self.catch_up()

    def _show_reports(self, reports: list[Report]) -> None:
        self._reports = reports
        if self.desk.offers(Offer.MATCHES):
            self.table.empty = "Nothing waits for you. A result counts when both players report it."
        else:
            sent = "vote" if self.desk.offers(Offer.VOTES) else "ranking"
            self.table.empty = f"Nothing waits for you. A {sent} from a phone counts at once."
        self.table.entitle("Reports")
        sheet = reports_sheet(reports, self.desk.offers(Offer.ROUNDS))
        self.table.show(sheet, identity=lambda report: (report.match.id, report.by_id))

    async def _stop(self) -> None:
        server, self.server = self.server, None
        if server is not None:
            await asyncio.to_thread(server.stop)

    async def _has_an_address(self) -> bool:
        """The server may be another program's."""
        return self._hosting is not None and bool(await self.desk.read(lambda event: Phones(event).servers()))

    async def _choose_where(self) -> None:
        hosting = self._hosting
        if hosting is None:
            raise TourneyError("This app was started without a web server. Use tourney serve.")
        addresses = (await asyncio.to_thread(hosting.lan_addresses))[:_MOST_ADDRESSES]
        options = [Option("1", "This computer only: for a projector on a cable", partial(self._start, hosting, None))]
        options += [
            Option(str(key), f"The network, at {address}: for phones too…", partial(self._warn, hosting, address))
            for key, address in enumerate(addresses, 2)
        ]
        options.append(Option("p", f"Another port than {self._port}…", self._choose_port))
        if ANONYMOUS in self.desk.format.own_settings:
            hidden = await self.desk.read(lambda event: bool(event.settings[ANONYMOUS]))
            who = "judges" if self.desk.offers(Offer.VOTES) else "graders"
            label = f"Show {who} the names (now hidden)" if hidden else f"Hide the names from {who}"
            options.append(Option("a", label, partial(self._set_anonymous, not hidden)))
        text = "" if addresses else "This computer is on no network, so phones cannot reach it."
        if self.desk.offers(Offer.ENTRIES):
            text = f"{text} {await self.desk.read(lambda event: Office(event).outlook()) or ''}".strip()
        await self.desk.ask(Choice("Serve to whom?", options, text))

    async def _choose_port(self) -> None:
        async def save(values: Values) -> None:
            if not (values["port"].isdecimal() and len(values["port"]) <= 5 and 0 < int(values["port"]) <= 65535):
                raise TourneyError("A port is a number up to 65535. Choose one from 1024 up.")
            self._port = int(values["port"])
            await self._choose_where()

        hint = "Cards that are already printed work only on the port they were made for."
        await self.desk.ask(Form("Port", [FormField("port", "Port", self._port, hint=hint)], save))

    async def _set_anonymous(self, anonymous: bool) -> None:
        await self.desk.act(lambda event: event.set(anonymous=anonymous))
        await self._choose_where()

    async def _warn(self, hosting: Hosting, address: str) -> None:
        start = partial(self._start, hosting, address)
        await self.desk.ask(Confirm("Serve on the network?", hosting.exposure(address), "serve", start))

    async def _start(self, hosting: Hosting, address: str | None) -> None:
        self.server = await self.desk.read(lambda event: hosting.start(event, self._port, address))
        self._show_address()
        self.desk.tell(f"Serving. Open {self.server.url} on the projector.")

    async def _stop_and_tell(self) -> None:
        await self._stop()
        self._show_address()
        self.desk.tell("Stopped serving.")

    async def _choose_player(self, title: str, then: Callable[[str], Awaitable[None]]) -> None:
        async def chosen(found: Found) -> None:
            await then(found.player.name)

        if self.desk.offers(Offer.VOTES):
            options = [
                Option("", judge.name, partial(then, judge.name))
                for judge in await self.desk.read(lambda event: Jury(event).panel())
            ]
            if not options:
                raise TourneyError("There are no judges yet. Add them on the Judges tab.")
            await self.desk.ask(Choice(title, options))
            return
        await self.desk.ask(Find(title, await self.desk.read(Event.players), self.desk.room.matches, chosen))

    async def _confirm_revoking(self, name: str) -> None:
        async def revoke() -> None:
            await self.desk.act(lambda event: event.revoke_link(name))
            if await self._has_an_address():
                await self._save_cards(name)

        text = (
            f"{name}'s card stops working for good, and their pending reports are dropped. A new card has a new link."
        )
        await self.desk.ask(Confirm("Revoke this link?", text, "revoke", revoke))

    async def _save_cards(self, *names: str) -> None:
        hosting = self._hosting
        if hosting is not None:
            title, ending = (f"A card for {names[0]}", "card.html") if names else ("A card for everyone", "cards.html")
            await save_as(self.desk, title, ending, lambda event, out: hosting.write_cards(event, out, *names))

    def _show_address(self) -> None:
        server = self.server
        if server is None:
            lines = [
                ("Not serving from this app.", "bold"),
                ("\nPress o to put the event on a projector and on phones.", "$muted"),
            ]
        else:
            reach = "Anyone on this network can read it, unencrypted." if server.lan_address else "This computer only."
            tone = "$warning" if server.lan_address else "$muted"
            lines = [("Serving at ", "bold"), (server.url, "bold $accent"), (f"\n{reach}", tone)]
        self._address.update(Content.assemble(*lines))
