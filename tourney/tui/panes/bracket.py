"""A bracket: its desk, which has the matches of several rounds at once, and its drawing."""

from dataclasses import replace
from typing import ClassVar

from tourney.domain.bracket import Tie
from tourney.domain.match import Match
from tourney.domain.offers import Offer
from tourney.domain.wording import count
from tourney.event.office import Office
from tourney.tui.desk import Desk
from tourney.tui.dialogs.find import Found
from tourney.tui.flows import matches as flows
from tourney.tui.keys import Key
from tourney.tui.panes.matches import DRAW, SCORE
from tourney.tui.panes.pane import Pane
from tourney.tui.panes.round import RoundPane
from tourney.tui.widgets.bracket import Drawing, draw
from tourney.tui.widgets.table import MARGIN, Table
from tourney.views.sheet import Column, Piece, Sheet

_SEE = Key("b", "", "bracket", help="The bracket, drawn")


class BracketDesk(RoundPane):
    TITLE = "Results"
    NEEDS = Offer.BRACKET
    NO_MATCHES = "There are no matches yet. Press n to draw the bracket."
    KEYS = (*(replace(key, label="score") if key is SCORE else key for key in RoundPane.KEYS if key is not DRAW), _SEE)
    KEY_SECTIONS: ClassVar = {"Entering results": KEYS}
    ANYWHERE = (Key("n", "next_step", help="Draw the bracket, or start the next stage"), *RoundPane.ANYWHERE[1:])

    async def next_step(self) -> None:
        await flows.draw_bracket(self.desk)

    def _listed(self) -> list[Match]:
        """Byes can outnumber the matches, and the drawing shows them."""
        return [match for match in super()._listed() if match.b is not None or match.label is None]

    def _progress(self) -> list[str]:
        waiting = sum(match.result is None for match in self._listed())
        following = self.desk.room.shown_round == self.desk.room.current_round
        return [count(waiting, "match", "matches") + " to play"] * (following and bool(self.desk.room.open_matches))

    def _show_titles(self) -> None:
        room = self.desk.room
        if room.shown_round < room.current_round or room.disputed or room.stages.between:
            super()._show_titles()
            return
        self.table.empty = "Press n to draw the bracket. Until then, b shows it as it would be."
        hint = "each match appears once its players are known" * bool(room.open_matches)
        self.table.entitle("Matches", " · ".join(filter(None, (hint, "← earlier" * (room.shown_round > 1)))))


class _Scrolled(Table[list[Piece]]):
    """Lines with no cursor, which the same keys scroll."""

    def action_move(self, rows: int) -> None:
        self.scroll_to(y=self.scroll_offset.y + rows, animate=False, immediate=True, force=True)


class BracketPane(Pane):
    TITLE = "Bracket"
    SHORTCUT = "b"
    NEEDS = Offer.BRACKET
    KEYS = (Key("down", "", "scroll", shown="↑↓"), Key("r", "", "enter results", "results"))

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.table: _Scrolled = _Scrolled(header=False, cursor=False, empty="A bracket needs two players.")
        self.table.can_focus = True
        self._ties: list[Tie] = []
        self._drawing = Drawing([], [])
        self._drawn_for = 0  # the width

    async def catch_up(self) -> None:
        if (ties := await self.desk.read(lambda event: Office(event).bracket())) != self._ties:
            self._ties, self._drawn_for = ties, 0
        self.on_resize()

    def on_resize(self) -> None:
        width = self.app.size.width - MARGIN - 4  # less the frame and the scroll bar
        if width != self._drawn_for:
            self._drawn_for, self._drawing = width, draw(self._ties, width)
            self.table.show(Sheet([Column("Bracket", lambda line: line, width=width)], self._drawing.lines))
            places = self._drawing.places
            live = [place for place in places if place[2].is_open or place[2].crowns]
            if live:
                self.call_after_refresh(self._bring_into_view, *live[0][:2])
        more = len(self._drawing.lines) > self.size.height - 2 > 0
        before = "as it would be drawn now: n draws it" * (not self.desk.room.started)
        self.table.entitle("Bracket", before or "↑↓ shows more, and / finds a player" * more)

    def go_to(self, found: Found) -> bool:
        own = [p for p in self._drawing.places if found.player.name in (p[2].tie.a.name, p[2].tie.b.name)]
        if own:
            self._bring_into_view(*max(own, key=lambda place: place[2].tie.number)[:2])
        return bool(own)

    def _bring_into_view(self, start: int, line: int) -> None:
        """With the headings of its part, if both fit."""
        height = self.table.size.height
        top = start if line + 2 - start <= height else line - height // 2
        self.table.action_move(top - self.table.scroll_offset.y)
