"""The round: who plays whom."""

from collections.abc import Sequence
from dataclasses import replace
from typing import ClassVar

from tourney.domain.match import Match, State
from tourney.domain.offers import Offer
from tourney.tui.dialogs.find import Found
from tourney.tui.flows import matches as flows
from tourney.tui.keys import SKIP, Key, bind
from tourney.tui.panes.matches import DRAW, FORFEIT, LEFT_WINS, MATCHES_OF, MENU, RIGHT_WINS, SCORE, MatchesPane
from tourney.views.sheet import Cell, Sheet


class RoundPane(MatchesPane):
    TITLE = "Round"
    SHORTCUT = "r"
    NEEDS = Offer.ROUNDS
    NO_MATCHES = "There are no matches yet. Press n to draw the first round."
    KEYS: ClassVar[Sequence[Key]] = (
        LEFT_WINS,
        RIGHT_WINS,
        DRAW,
        FORFEIT,
        SCORE,
        replace(MENU, help="Why these two meet, and everything else, such as a swap"),
        Key("left,left_square_bracket", "turn(-1)", shown="← →", help="Earlier and later rounds, to look or correct"),
        Key("right,right_square_bracket", "turn(1)"),
    )
    BINDINGS = bind([*KEYS, SKIP])
    KEY_SECTIONS: ClassVar = {"Entering results": KEYS}
    ANYWHERE = (
        Key("n", "next_step", "next round", "next", help="Draw the next round"),
        MATCHES_OF,
        Key("i", "import", help="Add players from a file"),
        Key("m", "menu", help="Menu: settings, export and print, check-in, finish, theme"),
    )

    async def catch_up(self) -> None:
        room, before = self.desk.room, self._shown
        self._shown = {match.id: match for match in self._listed()}
        if self._shown.keys() != before.keys() or len(before) < 100:
            self._measure_names(self._shown.values())
        was = self.table.selected
        late = (lambda m: "Postponed from earlier rounds" * (m.round < room.shown_round)) if room.postponed else None
        self.table.show(Sheet(self._columns(), [*self._shown.values()], group=late), identity=lambda match: match.id)
        if was is None or was.id not in self._shown:
            self.table.move_to(0)
            self._to_open_match(start=0)
        elif self.desk.acting:
            self._follow_own_change(was, before)
        self._show_titles()
        self._arrange()

    async def next_step(self) -> None:
        await flows.next_round(self.desk)

    def _listed(self) -> list[Match]:
        return [*self.desk.room.matches, *self.desk.room.postponed]

    def _progress(self) -> list[str]:
        room = self.desk.room
        facts = [room.stages.round_of(room.current_round)] * bool(room.last_round)
        games = [match for match in room.matches if match.state != State.BYE]
        if games and room.shown_round == room.current_round and not (room.finished or room.stages.between):
            facts.append(f"{sum(match.result is not None for match in games)} of {len(games)} results in")
        return facts

    def go_to(self, found: Found) -> bool:
        wanted = found.match
        return wanted is not None and self.table.select(lambda match: match.id == wanted.id)

    async def action_turn(self, step: int) -> None:
        if 1 <= (number := self.desk.room.shown_round + step) <= self.desk.room.last_round:
            await self.desk.browse(number)
            self.desk.tell("")

    def _follow_own_change(self, was: Match, before: dict[int, Match]) -> None:
        """After a result, on to the next open match; after an undo, back to the match that is open again."""
        reopened = {m.id for m in self.desk.room.open_matches if m.id in before and not before[m.id].is_open}
        if reopened:
            self.table.select(lambda match: match.id in reopened)
        elif was.is_open and not self._shown[was.id].is_open:
            self._to_open_match(start=self.table.cursor)

    def _to_open_match(self, start: int) -> None:
        if not self.table.select(lambda match: match.state == State.PLAYING, start):
            self.table.select(lambda match: match.is_open, start)

    def _show_titles(self) -> None:
        room, standings = self.desk.room, self.desk.standings
        title, subtitle = f"Round {room.shown_round}" if room.shown_round else "Round", ""
        if room.shown_round < room.current_round:
            title, subtitle = f"{title} (past)", "→ later rounds"
        elif room.shown_round > room.current_round:
            title, subtitle = f"{title} (drawn ahead)", "← earlier rounds"
        elif room.stages.between:
            subtitle = f"complete: n starts stage {room.stages.current.number + 1}"
        elif room.matches and not room.open_matches and not room.finished:
            subtitle = f"complete: n draws round {room.last_round + 1}"
        elif room.disputed:
            subtitle = "clash: the phones disagree, see the Hall tab"
        elif any(match.by_hand for match in room.matches):
            subtitle = "* made by hand"
        elif room.shown_round > 1:
            subtitle = "← earlier rounds"
        ready = standings is not None and len(standings) > 1
        if not self.table.rows:
            self.table.empty = "Press n to draw the first round." if ready else "Press a to add players."
            self.table.refresh()
        self.table.entitle(title, " · ".join(filter(None, (subtitle, self._unscored()))))

    def _table_cell(self, match: Match) -> Cell:
        label = str(match.table or "") if match.round >= self.desk.room.shown_round else f"R{match.round}"
        return [("* " * match.by_hand, "warning"), (label, "accent" if match.state == State.PLAYING else "muted")]
