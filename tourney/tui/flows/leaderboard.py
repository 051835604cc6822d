"""A leaderboard from a log, with no event."""

import asyncio
from pathlib import Path
from typing import Any

from textual.app import App
from textual.content import Content

from tourney import api
from tourney.domain.wording import count
from tourney.files.write.leaderboard import write_leaderboard
from tourney.ratings.leaderboard import Leaderboard
from tourney.tui.dialogs.dialog import CLOSE, Dialog, ask, prose
from tourney.tui.dialogs.form import Form, FormField, Values, named_path
from tourney.tui.flows import logs
from tourney.tui.flows.saving import ask_where
from tourney.tui.keys import Key
from tourney.tui.widgets.leads import LeadLines
from tourney.tui.widgets.table import Table
from tourney.views.leaderboard import Grid, leaderboard_sheet, scale_of
from tourney.views.sheet import Basis

_IN_THE_GRID = 30
_REMARKS_SHOWN = 2


async def begin(app: App[Any]) -> None:
    async def rank(values: Values) -> None:
        log, where = named_path(values["path"]), [*filter(None, map(str.strip, values["where"].split(";")))]
        anchor, vouched = values["anchor"] or None, values["evidence"] == "yes"
        board = await asyncio.to_thread(
            api.leaderboard, log, anchor=anchor, where=where, as_evidence=vouched, cluster=values["cluster"] or None
        )
        await ask(app, LeaderboardScreen(board, log))

    fields = [
        FormField("path", "Log", blank="votes.csv", hint="CSV, a workbook, JSON Lines, PGN or TRF.", is_path=True),
        FormField("where", "Only rows with", blank="all rows", hint="Such as language=German. Put ; between several."),
        FormField("anchor", "Anchor", blank="the average is 1500", hint="Fixes one player's Elo, as in Ada=1200."),
        logs.EVIDENCE,
        logs.CLUSTER,
    ]
    await ask(app, Form("A leaderboard from a log", fields, rank, "rank"))


class LeaderboardScreen(Dialog[None]):
    def __init__(self, board: Leaderboard, log: Path) -> None:
        self._board, self._log = board, log
        self._sheets = {basis: leaderboard_sheet(board, basis) for basis in (Basis.ESTIMATE, Basis.GUARANTEE)}
        self._drawn, self._in_grid = Basis.ESTIMATE, False
        self._table: Table[Any] = Table()
        self._table.show(sheet := self._sheets[self._drawn])
        self._told = prose(sheet.verdict, "emphasis")
        left_out = f", and why {count(board.rows_left_out, 'row was', 'rows were')} left out" * bool(
            board.rows_left_out
        )
        notes = [f"i shows {count(len(board.notes) + len(board.remarks), 'note')} in full{left_out}.", *sheet.warnings]
        notes += board.remarks[:_REMARKS_SHOWN]
        warnings = [prose("\n".join(notes), "note")] if sheet.warnings or board.remarks else []
        title = f"{board.name}: {count(len(board), 'player')}, {count(board.games or 0, 'game')}"
        super().__init__(title, self._told, LeadLines(sheet.leads, spare=0), self._table, *warnings)
        self.own_keys = [
            Key("h", "grid", "head to head", "grid"),
            *[Key("b", "switch_bars", "switch bars", "bars")] * board.guaranteed_bounds,
            Key("i", "notes", "notes"),
            Key("n", "batch", "next comparisons", "next"),
            Key("x", "export", "export"),
        ]
        self.keys = (*self.own_keys, CLOSE)

    def action_grid(self) -> None:
        self._in_grid = not self._in_grid
        sheet = Grid.of(self._board, _IN_THE_GRID).sheet() if self._in_grid else self._sheets[self._drawn]
        self._table.show(sheet)
        self._tell(sheet.verdict)

    def action_switch_bars(self) -> None:
        self._drawn, self._in_grid = Basis.GUARANTEE if self._drawn is Basis.ESTIMATE else Basis.ESTIMATE, True
        self.action_grid()

    async def action_notes(self) -> None:
        board = self._board
        await ask(self.app, logs.Notes("Notes", [*board.notes, *board.remarks, scale_of(board)]))

    async def action_batch(self) -> None:
        async def suggest(size: int) -> logs.Batch:
            return await asyncio.to_thread(self._board.suggest, size, batch=True), self._board.games or 0

        await logs.save_batch(self.app, self._log, suggest, self._tell)

    async def action_export(self) -> None:
        async def save(out: Path) -> None:
            self._tell(str(await asyncio.to_thread(write_leaderboard, self._board, out, [self._log])))

        hint = "End it in .html for a page with a plot, or in .csv, .xlsx or .json."
        await ask_where(self.app, "Export the leaderboard", self._log.with_suffix(".html"), save, hint)

    def _tell(self, text: str) -> None:
        self._told.update(Content(text))
