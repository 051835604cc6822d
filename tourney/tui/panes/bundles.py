"""Who grades what, and who has not handed in."""

from pathlib import Path
from typing import ClassVar

from tourney.api import Event
from tourney.domain.bundle import Bundle
from tourney.domain.change import Change
from tourney.domain.errors import TourneyError
from tourney.domain.offers import Offer
from tourney.domain.wording import count
from tourney.event.office import Office
from tourney.files.read.rankings import import_rankings
from tourney.tui.desk import Desk
from tourney.tui.dialogs.choice import Confirm, Option
from tourney.tui.dialogs.find import Found
from tourney.tui.dialogs.form import file_form, typed_path
from tourney.tui.dialogs.rank import RANKING_KEYS, Order, RankBundle
from tourney.tui.keys import Key, bind
from tourney.tui.panes.pane import ResultsPane
from tourney.tui.widgets.table import Table
from tourney.views.bundles import bundles_sheet

_RANK = Key("enter", "rank", "rank", help="Enter the grader's ranking, or correct it")
_REMOVE = Key("delete,backspace", "unrank", shown="del", help="Remove the ranking, as if it had not been handed in")
_FILES = "CSV or a workbook: the exported bundles filled in, or a row for each grader with their entries, best first."
_READING = {
    "Rank  ╌╌╌○╌╌╌": "The dot is where an entry stands, with first place on the left. The bar covers the ranks that a "
    "model is 95% sure hold its true one. It is an estimate, not a guarantee.",
    "Best (est.)": "The model's estimate of the chance that an entry is the best.",
    "At odds": "A grader whose ranking has so little in common with the others that the model sets it aside. Often it "
    "was entered worst first.",
    "Missing rankings": "An entry that could not be judged, or whose grader never hands in, loses nothing by it. Its "
    "rank is only less certain.",
}


class BundlesPane(ResultsPane):
    TITLE = "Bundles"
    SHORTCUT = "b"
    KEYS = (_RANK, _REMOVE, Key("i", "", "import rankings", "import"))
    BINDINGS = bind([_RANK, _REMOVE])
    NEEDS = Offer.BUNDLES
    READING = _READING
    KEY_SECTIONS: ClassVar = {"On a bundle": KEYS, "Ranking it": RANKING_KEYS}
    ANYWHERE = (
        Key("n", "next_step", "next", help="Assign the bundles; after that, enter the next ranking"),
        Key("x", "export", "export", help="Print or export the bundles, or the standings"),
        Key("i", "import", help="From a file: entries, or once the bundles are assigned, rankings"),
        Key("m", "menu", "menu", help="Menu: settings, export, finish, theme"),
    )

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.table: Table[Bundle] = Table(empty="When every entry is in, press n to assign the bundles.")
        self._bundles: list[Bundle] = []
        self._at_odds: set[int] = set()

    async def catch_up(self) -> None:
        was = self.table.selected
        self._bundles = await self.desk.read(Event.assigned_bundles)
        self._show()
        now = self.table.selected
        if was is None or now is None or was.done or not now.done:
            return
        # The row has moved down among those handed in, and the cursor goes on to the next that is awaited.
        if not self.table.select(lambda bundle: not bundle.done and bundle.grader_id > was.grader_id):
            self.select_next()

    def show_standings(self) -> None:
        self._at_odds = {entry.id for entry in self.desk.standings or () if entry.disagrees}
        self._show()

    async def next_step(self) -> None:
        if not self.desk.room.started:
            await self._assign()
        elif self.select_next():
            await self.action_rank()
        else:
            self.desk.tell("Every ranking is in.")

    def menu_options(self) -> list[Option]:
        return [Option("i", "Rankings from a file…", self._ask_for_rankings)]

    def facts(self) -> list[str]:
        standings = self.desk.standings
        facts = [] if standings is None else [count(len(standings.contenders), *self.desk.format.entrant)]
        if standings and standings.awaited:
            facts.append(f"{len(standings.awaited):,} not handed in")
        return facts + ["finished"] * self.desk.room.finished

    async def take_file(self) -> None:
        await (self._ask_for_rankings() if self.desk.room.started else super().take_file())

    async def take_paste(self, text: str) -> None:
        if not self.desk.room.started:
            await super().take_paste(text)
        elif "\n" not in text.strip():  # A file that is dropped on the window arrives as its path.
            await self._import(typed_path(text))
        else:
            raise TourneyError("Rankings come from a file. Save these as CSV, and press i.")

    def select_next(self) -> bool:
        return self.table.select(lambda bundle: not bundle.done, self.table.cursor)

    def go_to(self, found: Found) -> bool:
        return self.table.select(lambda bundle: bundle.grader_id == found.player.id)

    async def action_rank(self) -> None:
        desk, bundle = self.desk, self._selected()

        async def save(order: Order) -> None:
            def action(event: Event) -> Change:
                return event.rank(bundle.grader, order.ranked, unjudged=order.unjudged, correct=bundle.done)

            await (desk.confirm("Correct this ranking?", "correct it", action) if bundle.done else desk.act(action))

        async def reopen() -> None:
            await desk.act(Event.reopen)
            await desk.ask(RankBundle(bundle, save))

        if desk.room.finished and not bundle.done:
            await desk.ask(Confirm("Reopen the event?", "It must be open to take a late ranking.", "reopen", reopen))
        else:
            await desk.ask(RankBundle(bundle, save))

    async def action_unrank(self) -> None:
        grader = self._selected().grader
        await self.desk.confirm("Remove this ranking?", "remove it", lambda event: event.unrank(grader))

    async def _assign(self) -> None:
        async def go_ahead() -> None:
            self.desk.tell(
                f"{await self.desk.act(lambda event: Office(event).assign())} Press x to print or export them."
            )

        bundles = await self.desk.rehearse(Event.bundles)
        text = (
            f"This makes {count(len(bundles), 'bundle')} of {len(bundles[0].entries)} entries each, and no entry can "
            "be added afterwards. For another size, see the settings in the menu."
        )
        await self.desk.ask(Confirm("Assign the bundles?", text, "assign", go_ahead))

    async def _ask_for_rankings(self) -> None:
        await self.desk.ask(file_form("Rankings from a file", "preview", "rankings.csv", _FILES, self._import))

    async def _import(self, path: Path) -> None:
        # The preview names every ranking that would be corrected.
        await self.desk.confirm("Import these rankings?", "import", lambda e: import_rankings(e, path, correct=True))

    def _selected(self) -> Bundle:
        if self.table.selected is None:
            raise TourneyError("There are no bundles yet. Press n to assign them.")
        return self.table.selected

    def _show(self) -> None:
        sheet = bundles_sheet(sorted(self._bundles, key=lambda bundle: bundle.done), self._at_odds)
        self.table.show(sheet, identity=lambda bundle: bundle.grader_id)
        self.table.entitle(count(len(self._bundles), "bundle") if self._bundles else "Bundles")
