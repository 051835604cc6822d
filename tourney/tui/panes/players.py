"""The two lists of players: in order of entry, and in order of rank with the notes."""

from collections.abc import Sequence

from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import Static

from tourney.api import Event
from tourney.domain.offers import Offer
from tourney.domain.only import Only, typed_conditions
from tourney.domain.player import Player, Status
from tourney.domain.standing import Standing, Standings
from tourney.domain.wording import count
from tourney.event.jury import Jury
from tourney.event.office import Office
from tourney.tui.desk import Desk
from tourney.tui.dialogs.only import ChooseSome, Some
from tourney.tui.keys import ATTACH, CHECK, DESCRIBE, DETAIL, EDIT, FILTER, OPTIONS, SWITCH_BARS, WITHDRAW, Key, bind
from tourney.tui.panes.pane import PlayerRowsPane
from tourney.tui.widgets.leads import LeadLines
from tourney.tui.widgets.table import Table
from tourney.views.lists import players_sheet
from tourney.views.stages import heading
from tourney.views.standings import about_the_bars, standings_sheet

_TABLE_FRAME = 4  # lines of border and headings
_LEAST_FOR_LEADS = 10
_NEXT_STEPS = {Offer.BUNDLES: "when every entry is in, n assigns the bundles", Offer.VOTES: "n goes on to the judges"}
_TURN = Key("left", "turn(-1)", "one stage or all", "stages", shown="← →")


class PlayersPane(PlayerRowsPane):
    KEYS = (
        Key("a", "", "add"),
        Key("n", "", "new game", "game", needs=Offer.FREE_ORDER),
        *(Key("i", "", "import"), CHECK, DESCRIBE, ATTACH, WITHDRAW, Key("o", "", "more")),
        Key("n", "", "draw the bracket", "draw", needs=Offer.BRACKET),
        *(Key("n", "", "next round", "next", needs=Offer.SKIPPING), EDIT),
    )

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.TITLE, self.SHORTCUT = desk.format.entrant[1].capitalize(), desk.format.entrant[1][0]
        source = "file or a folder of pictures" if desk.offers(Offer.VOTES) else "file"
        self.table: Table[Player] = Table(empty=f"Press a to type names, i for a {source}, or paste a list.")
        self._players: list[Player] = []

    async def catch_up(self) -> None:
        known = {player.id for player in self._players}
        self._players, files = await self.desk.read(lambda event: (event.players(), Jury(event).file_names()))
        self.table.show(players_sheet(self._players, self.desk.format, files), identity=lambda player: player.id)
        if known and len(self._players) == len(known) + 1:
            self.table.select(lambda player: player.id not in known)
        here = sum(player.status == Status.ACTIVE for player in self._players)
        away = f", {here:,} here" if here < len(self._players) else ""
        title = count(len(self._players), *self.desk.format.entrant) + away
        steps = (step for offer, step in _NEXT_STEPS.items() if self.desk.offers(offer))
        self.table.entitle(title, next(steps, "") if self._players and not self.desk.room.started else "")


class StandingsPane(PlayerRowsPane):
    TITLE = "Standings"
    SHORTCUT = "s"
    KEYS = (SWITCH_BARS, DETAIL, FILTER, OPTIONS)
    BINDINGS = bind([FILTER, _TURN, Key("right", "turn(1)")])

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.table: Table[Standing] = Table(empty="Working out the standings…")
        self._only = Only()
        self._players: list[Player] = []  # while there is a filter
        self._leads = LeadLines()
        self._notes = Static(classes="notes")
        self._stage = 0  # the one shown; 0 for all
        self._of_stage: Standings | None = None

    def compose(self) -> ComposeResult:
        yield self._leads
        yield self.table
        yield self._notes

    async def action_filter(self) -> None:
        async def choose(some: Some) -> None:
            self._only = Only.parse(typed_conditions(some.condition), attributes)
            await self.catch_up()
            self.show_standings()
            self.table.move_to(0)

        players, attributes = await self.desk.read(lambda event: (event.players(), Office(event).attributes()))
        await self.desk.ask(
            ChooseSome(self._of_stage or await self.desk.fresh_standings(), players, attributes, choose)
        )

    def on_resize(self) -> None:
        self.show_standings()

    def bar_keys(self) -> Sequence[Key]:
        return [*[_TURN] * (len(self.desk.room.stages.begun) > 1), *self.KEYS]

    async def action_turn(self, step: int) -> None:
        if (begun := len(self.desk.room.stages.begun)) > 1:
            self._stage = (self._stage + step) % (begun + 1)
            await self.catch_up()
            self.table.move_to(0)

    async def catch_up(self) -> None:
        if not self._stage <= len(self.desk.room.stages.begun) > 1:
            self._stage = 0
        self._players = await self.desk.read(Event.players) if self._only else []
        shown = self._of_stage
        self._of_stage = await self.desk.read(lambda event: event.standings(self._stage)) if self._stage else None
        if shown or self._of_stage:
            self.show_standings()

    def _title(self) -> str:
        begun = self.desk.room.stages.begun
        return heading(begun[self._stage - 1]) if self._of_stage else "Standings" + ", all stages" * (len(begun) > 1)

    def show_standings(self) -> None:
        if (standings := self._of_stage or self.desk.standings) is None:
            return
        standings = self._only.narrow(standings, self._players)
        sheet = standings_sheet(standings, drawn=self.desk.drawn)
        self.table.empty = f"No {self.desk.format.entrant[1]} yet. Press a to add some."
        if self._only:
            self.table.empty = "Press f to choose others."
        self.table.show(sheet, identity=lambda player: player.id)
        self.table.entitle(self._title(), about_the_bars(sheet, standings))
        notes = Content("\n".join(f"! {warning}" for warning in sheet.warnings))
        needed = len(self.table.rows) + _TABLE_FRAME + len(sheet.leads) + 2 * len(sheet.warnings)
        self._leads.show(sheet.leads, spare=max(self.size.height - needed, 0))
        self._leads.display = self.size.height >= _LEAST_FOR_LEADS
        self._notes.update(notes)
        self._notes.display = bool(sheet.warnings)
