"""Plots of the bounds, and of the shrinking field, over the rounds."""

import math
from collections.abc import Sequence

from textual.app import ComposeResult
from textual.color import Color
from textual.containers import Vertical
from textual.content import Content
from textual_plotext import PlotextPlot

from tourney.domain.errors import TourneyError
from tourney.domain.standing import Standing
from tourney.event.progress import Progress
from tourney.tui.desk import Desk
from tourney.tui.keys import Key
from tourney.tui.panes.player_keys import DETAIL, PlayerRowsPane
from tourney.tui.widgets.cells import Cell, shortened
from tourney.tui.widgets.table import Column, Table, spare

_TOO_EARLY = "The plots begin when round 1 is complete"


class ProgressPane(PlayerRowsPane):
    TITLE = "Progress"
    SHORTCUT = "g"
    KEYS = (Key("down", "", "compare with the leader", "compare", shown="↑↓"), DETAIL)

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.table: Table[Standing] = Table(self._columns, header=False, empty="No players yet.")
        self._bounds = PlotextPlot(id="bounds")
        self._field = PlotextPlot(id="field")
        self._progress = Progress([], [])
        self._tracing = False

    def compose(self) -> ComposeResult:
        self.table.border_title = Content("Compare")
        yield self.table
        yield Vertical(self._bounds, self._field)

    def on_mount(self) -> None:
        self.app.theme_changed_signal.subscribe(self, lambda _: self._plot())

    def show_standings(self) -> None:
        if (standings := self.desk.standings) is None:
            return
        first_look = not self.table.rows
        self.table.show(standings.players)
        if first_look:
            self.table.move_to(1)
        if not self._tracing:
            self._tracing = True
            self.run_worker(self._trace())

    def on_table_moved(self) -> None:
        self._plot()

    async def _trace(self) -> None:
        traced = None
        try:
            while traced != self.desk.standings_revision and self.display:
                traced = self.desk.standings_revision
                self._progress = await self.desk.read(lambda event: event.progress())
                self._plot()
        except TourneyError as refusal:
            self.desk.tell(str(refusal), "refusal")
        finally:
            self._tracing = False

    def _plot(self) -> None:
        standings, moments = self.desk.standings, self._progress.moments
        for plot in (self._bounds, self._field):
            plot.plt.clear_figure()
            plot.plt.frame(False)
            plot.refresh()
        if not standings or not moments:
            self._bounds.border_title, self._field.border_title = Content(_TOO_EARLY), Content("")
            return
        rounds = [0, *(moment.round for moment in moments)]
        leader, rival = standings[0], self.table.selected
        legend = Content("Score and bounds  " if standings.guaranteed_bounds else "Score and range (est.)  ")
        for player, colour, mark in ((rival, "warning", "•"), (leader, "primary", "━")):
            if player is not None and player.id in self._progress.player_ids and (player is leader) == (mark == "━"):
                self._plot_player(self._progress.player_ids.index(player.id), rounds, colour, mark)
        for player, colour, mark in ((leader, "primary", "━"), (rival, "warning", "•")):
            if player is not None and (player is leader) == (mark == "━"):
                legend += Content.styled(
                    f"{mark} {shortened(player.name, max(8, self.size.width // 7))}  ", f"${colour}"
                )
        self._bounds.border_title = legend.rstrip()
        self._bounds.plt.ylim(0, 1)
        self._bounds.plt.yticks([0, 0.5, 1], ["0", "0.5", "1"])

        counts = [len(self._progress.player_ids), *(moment.contenders for moment in moments)]
        self._field.border_title = Content(f"Players who can still win: {counts[-1]:,}")
        self._field.border_subtitle = Content("round")
        self._field.plt.plot(rounds, counts, marker="hd", color=self._rgb("success"), fillx=True)
        self._field.plt.ylim(0, counts[0])
        self._field.plt.yticks([0, counts[0]], [f"{number:>3}" for number in (0, counts[0])])
        for plot in (self._bounds, self._field):
            plot.plt.xlim(0, rounds[-1])
            ticks = _ticks(rounds[-1])
            plot.plt.xticks([*map(float, ticks)], [*map(str, ticks)])

    def _plot_player(self, column: int, rounds: Sequence[int], colour: str, mark: str) -> None:
        moments, plt = self._progress.moments, self._bounds.plt
        lines = [
            ([0.0, *(moment.low[column] for moment in moments)], "braille"),
            ([1.0, *(moment.high[column] for moment in moments)], "braille"),
            ([math.nan, *(moment.score[column] for moment in moments)], mark),
        ]
        for values, marker in lines:
            points = [(number, float(value)) for number, value in zip(rounds, values, strict=True) if value >= 0]
            if points:
                plt.plot(*map(list, zip(*points, strict=True)), marker=marker, color=self._rgb(colour))

    def _rgb(self, colour: str) -> tuple[int, int, int]:
        return Color.parse(self.app.theme_variables[colour]).rgb

    def _columns(self, width: int) -> list[Column[Standing]]:
        rank_width = len(str(len(self.table.rows)))
        return [
            Column("", rank_width, lambda player: [(str(player.rank), "muted")], ">"),
            Column("", spare(width, rank_width), _name),
        ]


def _name(player: Standing) -> Cell:
    return [(player.name, "primary" if player.rank == 1 else "" if player.contender else "muted")]


def _ticks(last: int) -> list[int]:
    """Up to about six round numbers."""
    steps = (step * 10**power for power in range(7) for step in (1, 2, 5))
    return [*range(0, last + 1, next(step for step in steps if last <= step * 6))]
