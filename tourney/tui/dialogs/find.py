"""Finding a player or a table by typing. Before anything is typed it is the pairings by name."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace

from tourney.domain.errors import TourneyError
from tourney.domain.match import Match
from tourney.domain.names import printable, unaccented
from tourney.domain.player import Player
from tourney.domain.values import frozen
from tourney.tui.dialogs.dialog import CANCEL, Dialog
from tourney.tui.dialogs.form import LineInput
from tourney.tui.keys import Key, bind
from tourney.tui.widgets.table import Table
from tourney.views.sheet import Column, Row, Sheet


@frozen
class Found:
    player: Player
    match: Match | None

    @property
    def table(self) -> str:
        return str(self.match.table or self.match.state.value) if self.match else ""

    @property
    def opponent(self) -> str:
        if self.match is None:
            return ""
        return (self.match.b if self.match.a_id == self.player.id else self.match.a) or ""


_NAME = Column[Found]("Player", lambda found: found.player.name, width=100, cut="middle")
_AT_TABLES: list[Column[Found]] = [
    _NAME,
    Column("Table", name="table", align="^", width=9, tone=lambda f: "accent" if f.table.isdigit() else "muted"),
    Column("Opponent", name="opponent", tone="muted", width=100, cut="middle"),
]
_ENTRIES: list[Column[Found]] = [
    replace(_NAME, heading="Entry"),
    Column("Title", lambda found: found.player.title or "", tone="muted", width=100, cut="end"),
]


class Search(Dialog[Row]):
    """A list that narrows as you type."""

    KEYS = (Key("enter", "choose", "choose"), CANCEL)
    BINDINGS = bind(
        [*KEYS, Key("up", "move(-1)"), Key("down", "move(1)"), Key("pageup", "move(-10)"), Key("pagedown", "move(10)")]
    )
    NOTHING: str

    def __init__(self, title: str, prompt: str, then: Callable[[Row], Awaitable[None]]) -> None:
        super().__init__(title, then=then)
        self._input = LineInput(placeholder=prompt)
        self._table: Table[Row] = Table(empty="Nothing matches that.", menu=True)
        self._table.can_focus = False
        self._shown_for: str | None = None
        self.body += [self._input, self._table]
        self.on_input_changed()

    def hits(self, typed: str) -> Sheet[Row]:
        raise NotImplementedError

    def on_input_changed(self) -> None:
        if (typed := unaccented(self._input.value)) != self._shown_for:
            self._shown_for = typed
            self._table.show(self.hits(typed))
            self._table.move_to(0)
            if self.is_mounted:
                self.refuse("")

    def action_move(self, rows: int) -> None:
        self.on_input_changed()
        self._table.action_move(rows)

    async def action_choose(self) -> None:
        self.on_input_changed()
        if self._table.selected is None:
            raise TourneyError(self.NOTHING.format(printable(self._input.value)[:40]))
        await self.answer(self._table.selected)


class Find(Search[Found]):
    NOTHING = "Nobody here is called “{}”. Check the spelling, or press Esc and then a to add them."

    def __init__(
        self,
        title: str,
        players: Sequence[Player],
        matches: Sequence[Match] | None,
        then: Callable[[Found], Awaitable[None]],
        unlikely: Player | None = None,
    ) -> None:
        """`matches` is None where there are none to be had. The `unlikely` player is listed last."""
        match_of = {player_id: match for match in reversed(matches or ()) for player_id in (match.a_id, match.b_id)}
        entries = ((unaccented(player.name), Found(player, match_of.get(player.id))) for player in players)
        self._everyone = sorted(entries, key=lambda entry: (entry[1].player == unlikely, entry[0]))
        self._columns = _ENTRIES if matches is None else _AT_TABLES if matches else [_NAME]
        super().__init__(title, "Type part of a name" + ", or a table's number" * bool(matches), then)

    def hits(self, typed: str) -> Sheet[Found]:
        words = typed.split()
        hits = [
            (found.table != typed, name != typed, not name.startswith(typed), position, found)
            for position, (name, found) in enumerate(self._everyone)
            if found.table == typed or all(word in name for word in words)
        ]
        ranked = sorted(hits, key=lambda hit: hit[:4]) if typed else hits
        return Sheet(self._columns, [hit[-1] for hit in ranked])


class FindMatch(Search[Match]):
    """One player's matches, by the opponent's name."""

    NOTHING = "They have no match against “{}”."

    def __init__(self, player: Player, sheet: Sheet[Match], then: Callable[[Match], Awaitable[None]]) -> None:
        self._sheet = sheet
        self._opponents = [unaccented((m.b if m.a_id == player.id else m.a) or "") for m in sheet.rows]
        super().__init__(f"{player.name}'s matches", "Type part of an opponent's name", then)

    def hits(self, typed: str) -> Sheet[Match]:
        """As in finding a player, "al" means Al if there is one, and else Alma before Val."""
        listed, words = [*zip(self._opponents, self._sheet.rows, strict=True)], typed.split()
        hits = [(name, match) for name, match in listed if all(word in name for word in words)]
        if typed:
            hits.sort(key=lambda hit: (hit[0] != typed, not hit[0].startswith(typed)))
        return replace(self._sheet, rows=[match for _, match in hits])


class FindFixture(Search[Match]):
    NOTHING = "No fixture has “{}” in it."

    def __init__(self, title: str, sheet: Sheet[Match], then: Callable[[Match], Awaitable[None]]) -> None:
        self._sheet = sheet
        self._words = [unaccented(f"{match.a} {match.b or ''}") for match in sheet.rows]
        super().__init__(title, "Type part of a name" + ", or a group" * any(m.group for m in sheet.rows), then)

    def hits(self, typed: str) -> Sheet[Match]:
        rows, group = self._sheet.rows, typed.removeprefix("group ")
        hits = [match for match in rows if match.group and unaccented(match.group) == group] or [
            match for names, match in zip(self._words, rows, strict=True) if all(w in names for w in typed.split())
        ]
        return replace(self._sheet, rows=hits)
