"""The organizer's question, with what each way of playing would buy in the time there is."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Any

from textual.content import Content

from tourney import formats
from tourney.domain.errors import TourneyError
from tourney.domain.values import frozen
from tourney.domain.wording import odds
from tourney.formats.format import Format, Preset
from tourney.simulation.planner import Plan, PlanRow
from tourney.tui.dialogs.dialog import CANCEL, Dialog, prose
from tourney.tui.keys import Key, bind
from tourney.tui.widgets.table import Table
from tourney.views.sheet import Cell, Column, Sheet, meter


@frozen
class Way:
    format: Format
    preset: Preset
    then: Mapping[str, Any] | None = None  # a second stage, as keywords of `add_stage`

    @property
    def question(self) -> str:
        return f"{self.format.question} {self.preset.remark}".strip()

    def estimate(self, plan: Plan | None) -> PlanRow | None:
        return next((row for row in (plan.rows if plan else ()) if row.label == self.preset.label), None)


class _AbandonedError(Exception):
    """Stops the planner when nobody is waiting for it any more."""


class ChooseFormat(Dialog[Way | None]):
    KEYS = (Key("enter", "choose", "choose"), Key("left", "back", "back", shown="←"), CANCEL)
    BINDINGS = bind(KEYS)

    def __init__(
        self,
        make_plan: Callable[[Callable[[float], None]], Plan] | None,
        likeliest: str,
        then: Callable[[Way], Awaitable[None]],
        back: Callable[[], Awaitable[None]],
    ) -> None:
        """`likeliest` is the format to offer until the plan has its own recommendation."""
        title = "New event, 2 of 3: what do you want to find out?"
        super().__init__(title, then=lambda way: then(way) if way else back())
        self._make_plan = make_plan
        self._plan: Plan | None = None
        self._done = 0.0
        self._abandoned = False
        self._ways = [Way(*each) for each in formats.presets()]
        self._likeliest = next(way for way in self._ways if way.format.name == likeliest)
        self._table: Table[Way] = Table()
        self._question = prose("", "emphasis")
        self._advice = prose("Give the number of players and the rounds or time to see what each format buys.")
        self.body += [self._table, self._question, self._advice]
        self._table.show(Sheet(self._columns(), self._ways))
        self._table.select(lambda way: way is self._likeliest)
        self.on_table_moved()

    def on_mount(self) -> None:
        if self._make_plan is not None:
            self._ticker = self.set_interval(0.2, self._show_progress)
            self._show_progress()
            self.run_worker(self._await_plan(self._make_plan))

    def on_unmount(self) -> None:
        self._abandoned = True

    def on_table_moved(self) -> None:
        if self._table.selected is not None:
            self._question.update(Content(self._table.selected.question))
            self._advice.display = self._table.selected.preset.crowns

    async def action_choose(self) -> None:
        if self._table.selected is not None:
            await self.answer(self._table.selected)

    async def action_back(self) -> None:
        await self.answer(None)

    async def _await_plan(self, make_plan: Callable[[Callable[[float], None]], Plan]) -> None:
        try:
            plan = self._plan = await asyncio.to_thread(make_plan, self._note_progress)
        except _AbandonedError:
            return
        except TourneyError as refusal:
            self._advice.update(Content(str(refusal)))
            return
        finally:
            self._ticker.stop()
        self._advice.update(Content.assemble(plan.advice, "\n\n", (" ".join(plan.notes), "$muted")))
        self._ways += [
            Way(
                formats.FORMATS[row.format],
                Preset(row.label, f"In two stages. {row.label}.", row.settings),
                *row.stages,
            )
            for row in plan.rows
            if row.stages
        ]
        self._table.show(Sheet(self._columns(), self._ways))
        if self._table.selected is self._likeliest:
            self._table.select(lambda way: way.estimate(plan) is plan.recommended)

    def _note_progress(self, share: float) -> None:
        if self._abandoned:
            raise _AbandonedError
        self._done = share

    def _show_progress(self) -> None:
        done = int(20 * self._done)
        self._advice.update(Content(f"Simulating events like yours {'■' * done}{'·' * (20 - done)} You need not wait."))

    def _columns(self) -> Sequence[Column[Way]]:
        def figure(of: Callable[[PlanRow], int]) -> Callable[[Way], Cell]:
            return lambda way: (
                [(f"{of(row):,}", "" if row.fits else "bad")] if (row := way.estimate(self._plan)) else ""
            )

        label = Column("Format", self._label, width=23)
        if self._plan is None:
            return [label, Column("Your question", lambda way: way.preset.short or way.format.question, cut="end")]
        return [
            label,
            Column("Crowns the strongest (est.)", self._bar, cut="end"),
            Column("Rounds", figure(lambda row: row.rounds), ">"),
            Column("Matches", figure(lambda row: row.matches), ">"),
        ]

    def _label(self, way: Way) -> Cell:
        recommended = self._plan is not None and way.estimate(self._plan) is self._plan.recommended
        return [(way.preset.label, "strong"), (" ★", "accent")] if recommended else way.preset.label

    def _bar(self, way: Way) -> Cell:
        if (row := way.estimate(self._plan)) is None:
            return [(way.preset.short or way.format.question, "muted")]
        if not row.fits:
            return [(f"needs {row.rounds:,} rounds, then {odds(row.crowned.value)}", "muted")]
        figure = f" {odds(row.crowned.value):>4} ±{max(1, round(row.crowned.standard_error * 100)):<2}"
        best = self._plan and self._plan.recommended
        verdict = f" {row.compared_to(best)}" if best and best is not row else ""
        return [*meter(row.crowned.value, 12, "primary"), (figure, ""), (verdict, "muted")]
