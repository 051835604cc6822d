"""Plots of the shrinking field, and of two players against each other."""

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content

from tourney.domain.errors import TourneyError
from tourney.domain.offers import Offer
from tourney.domain.standing import Standing
from tourney.event.office import Office
from tourney.stages.rounds.progress import Progress
from tourney.tui.desk import Desk
from tourney.tui.keys import DETAIL, SWITCH_BARS, Key
from tourney.tui.panes.pane import PlayerRowsPane
from tourney.tui.widgets.cells import shortened
from tourney.tui.widgets.plots import Pen, Plot
from tourney.tui.widgets.table import Table
from tourney.views.progress import Curve, ProgressPlot, scale
from tourney.views.sheet import Basis, Column, Sheet
from tourney.views.short_names import told_apart
from tourney.views.standings import RANK

_TITLES = {Basis.ESTIMATE: "Estimate: strength in Elo", Basis.GUARANTEE: "Guarantee: score a match, and its bounds"}


class ProgressPane(PlayerRowsPane):
    TITLE = "Progress"
    SHORTCUT = "g"
    NEEDS = Offer.MATCHES
    KEYS = (Key("down", "", "compare with the leader", "compare", shown="↑↓"), SWITCH_BARS, DETAIL)

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.table: Table[Standing] = Table(header=False, empty="No players yet.")
        self._bounds = Plot("bounds")
        self._field = Plot("field")
        self._progress = Progress([], [])
        self._traced: object = None  # the revision that the progress is of
        self._tracing = False

    def compose(self) -> ComposeResult:
        self.table.border_title = Content("Compare")
        yield self.table
        yield Vertical(self._field, self._bounds)

    def show_standings(self) -> None:
        if (standings := self.desk.standings) is None:
            return
        first_look = not self.table.rows
        self.table.show(Sheet([RANK, Column("Player", name="name", tone=_tone, cut="middle")], standings.players))
        if first_look:
            self.table.move_to(1)
        self._plot()
        if not self._tracing:
            self._tracing = True
            self.run_worker(self._trace())

    def on_table_moved(self) -> None:
        self._plot()

    async def _trace(self) -> None:
        try:
            while self._traced != (revision := self.desk.standings_revision) and self.display:
                self._progress, self._traced = await self.desk.read(lambda event: Office(event).progress()), revision
                self._plot()
        except TourneyError as refusal:
            self.desk.tell(str(refusal), "refusal")
        finally:
            self._tracing = False

    def _plot(self) -> None:
        standings = self.desk.standings
        if not standings or not (course := ProgressPlot(standings, self._progress)).moments:
            first = "round 1 is complete" if self.desk.offers(Offer.ROUNDS) else "the first game is in"
            up_to_date = self._traced == self.desk.standings_revision
            why = f"The plots begin when {first}" if up_to_date else "Going through the results for the plots…"
            for plot, title in ((self._field, why), (self._bounds, "")):
                plot.show("", (), (), (0, 1))
                plot.border_title, plot.border_subtitle = Content(title), Content()
            return
        field = [*zip(course.field(), (Pen("accent", dotted=True), Pen("primary")), strict=True)]
        self._show(self._field, course, "The field", field, (0, len(self._progress.player_ids)))
        drawn = self.desk.drawn if standings.guaranteed_bounds else Basis.ESTIMATE
        leader, rival = standings[0], self.table.selected or standings[0]
        compared = [(leader, Pen("primary")), (rival, Pen("rival", dotted=True))][: 1 + (rival.id != leader.id)]
        curves = [(curve, pen) for player, pen in compared if (curve := course.of(player, drawn))]
        self._show(self._bounds, course, _TITLES[drawn], curves, scale(curve for curve, _ in curves))

    def _show(
        self, plot: Plot, course: ProgressPlot, title: str, curves: list[tuple[Curve, Pen]], ends: tuple[int, int]
    ) -> None:
        room = max(20, self.size.width // 5)
        plot.show(course.unit, course.times, curves, ends)
        plot.border_title = Content(title)
        instead = told_apart((curve.label for curve, _ in curves), room, shortened)
        legends = (pen.legend(instead.get(curve.label) or shortened(curve.label, room)) for curve, pen in curves)
        plot.border_subtitle = Content("  ").join(legends)


def _tone(player: Standing) -> str:
    return "primary" if player.rank == 1 else "" if player.contender else "muted"
