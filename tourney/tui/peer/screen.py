"""An open peer-graded event."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from textual import events

from tourney.api import Event
from tourney.domain.errors import TourneyError
from tourney.domain.standing import Standing, Standings
from tourney.domain.wording import count
from tourney.tui.dialogs.find import Found
from tourney.tui.dialogs.form import typed_path
from tourney.tui.event_screen import FIND, HELP, QUIT, UNDO, EventScreen
from tourney.tui.flows import roster
from tourney.tui.flows.event import export
from tourney.tui.keys import Key
from tourney.tui.panes.history import HistoryPane
from tourney.tui.peer import flows
from tourney.tui.peer.bundles_pane import BundlesPane
from tourney.tui.peer.dialogs import READING, FindEntry
from tourney.tui.peer.entry_panes import ENTRY_KEYS, EntriesPane, RanksPane
from tourney.tui.peer.rank_dialog import RANKING_KEYS
from tourney.tui.peer.ranks_table import RanksTable
from tourney.tui.phones import PhonesPane
from tourney.tui.queueing import in_turn
from tourney.tui.widgets.table import Table


class PeerScreen(EventScreen):
    PANES = (BundlesPane, RanksPane, EntriesPane, HistoryPane, PhonesPane)
    READING = READING
    KEYS = (
        Key("n", "next_round", "next", help="Assign the bundles; after that, enter the next ranking"),
        Key("x", "export", "export", help="Print or export the bundles, or the standings"),
        UNDO,
        Key("U", "redo", help="Redo"),
        replace(FIND, help="Find an entrant"),
        Key("a", "add", help="Add entries. You can also paste a list"),
        Key("i", "import", help="From a file: entries, or once the bundles are assigned, rankings"),
        Key("m", "menu", "menu", help="Menu: settings, export, finish, theme"),
        Key("tab", "turn_tab(1)", help="The next tab. Each also opens with its underlined letter"),
        Key("shift+tab", "turn_tab(-1)"),
        HELP,
        QUIT,
    )

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        # The screen's keys come before a tab's, and some tabs have an x of their own.
        return action != "export" or all(key.first != "x" for key in self.pane.KEYS)

    def first_tab(self) -> int:
        return 0 if self.desk.event.assigned_bundles() else self.PANES.index(EntriesPane)

    def headline_facts(self) -> list[str]:
        facts, standings = ["peer grading"], self.desk.standings
        if standings is not None:
            facts.append(count(len(standings.contenders), "entry", "entries"))
            if standings.awaited:
                facts.append(f"{len(standings.awaited):,} not handed in")
        return facts + ["finished"] * self.desk.floor.finished

    def help_sections(self) -> dict[str, Sequence[Key]]:
        return {
            "On a bundle": BundlesPane.KEYS,
            "Ranking it": RANKING_KEYS,
            "Anywhere": self.KEYS,
            "On an entry": ENTRY_KEYS,
            f"On the {PhonesPane.TITLE} tab": PhonesPane.KEYS,
        }

    def standings_table(self, standings: Standings) -> Table[Standing]:
        table = RanksTable()
        table.show_standings(standings)
        return table

    def on_paste(self, event: events.Paste) -> None:
        event.prevent_default()
        if event.text.strip():
            in_turn(self.app, partial(self._take_paste, event.text))

    async def action_next_round(self) -> None:
        await self.action_open_tab(0)
        assert isinstance(self.pane, BundlesPane)
        if not self.pane.table.rows:
            await flows.assign(self.desk)
        elif self.pane.select_next():
            await self.pane.action_rank()
        else:
            self.tell("Every ranking is in.")

    async def action_import(self) -> None:
        await (flows.import_file if await self._assigned() else roster.import_file)(self.desk)

    async def action_export(self) -> None:
        await export(self.desk)

    async def action_find(self) -> None:
        async def go_to(found: Found) -> None:
            if not self.pane.go_to(found):
                await flows.detail(self.desk, found.player.id)

        await self.desk.ask(FindEntry(await self.desk.read(Event.players), go_to))

    async def action_menu(self) -> None:
        await flows.menu(self.desk, self.app_options())

    async def show_finish(self) -> None:
        await flows.show_finish(self.desk)

    async def _assigned(self) -> bool:
        return bool(await self.desk.read(Event.assigned_bundles))

    async def _take_paste(self, text: str) -> None:
        if not await self._assigned():
            await roster.paste(self.desk, text)
        elif "\n" not in text.strip():  # A file that is dropped on the window arrives as its path.
            await flows.preview_import(self.desk, typed_path(text))
        else:
            raise TourneyError("Rankings come from a file. Save these as CSV, and press i.")
