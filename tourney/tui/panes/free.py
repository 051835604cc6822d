"""Free order: the matches that are booked and suggested, and the latest results."""

from dataclasses import replace
from typing import ClassVar

from tourney.domain.errors import TourneyError
from tourney.domain.match import Match
from tourney.domain.offers import Offer
from tourney.domain.wording import count
from tourney.tui.dialogs.find import Found
from tourney.tui.flows import by_name, logs, matches
from tourney.tui.keys import Key, bind
from tourney.tui.panes.matches import DRAW, FORFEIT, LEFT_WINS, MATCHES_OF, MENU, RIGHT_WINS, SCORE, MatchesPane
from tourney.views.sheet import Cell, Sheet

_BOOK = Key("plus", "book", "book", shown="+", help="Book this suggestion: it waits at a table until its result is in")
_GAME = Key("n", "next_step", "new game", "game", help="These two just played: two names, then the result")


class FreePane(MatchesPane):
    TITLE = "Results"
    SHORTCUT = "r"
    NO_MATCHES = "There are no games yet. Press a to add players, then n when two have played."
    NEEDS = Offer.FREE_ORDER
    KEYS = (
        _GAME,
        LEFT_WINS,
        RIGHT_WINS,
        DRAW,
        _BOOK,
        SCORE,
        replace(FORFEIT, label=""),
        MENU,
    )
    BINDINGS = bind([_BOOK])
    KEY_SECTIONS: ClassVar = {"Entering results": KEYS}
    ANYWHERE = (
        Key("n", "next_step"),
        MATCHES_OF,
        Key("i", "import", help="Load a log of games, or add players from a file"),
        Key("m", "menu", help="Menu: settings, export, booking for everyone, finish, theme"),
    )

    async def catch_up(self) -> None:
        games, before, was = self.desk.room.games, self._shown, self.table.selected
        assert games is not None
        suggested, pair = games.suggested, was and {was.a_id, was.b_id}
        news = [match for match in (*games.booked, *games.latest) if match.id not in before]
        taken_up = next((match for match in news if {match.a_id, match.b_id} == pair), None)
        if was and was.suggested and not (self.desk.acting or taken_up or self.desk.room.finished):
            # Another's result brings new suggestions, and the next key is still meant for this one.
            suggested = self._keeping(was, suggested)
        rows = [*games.booked, *suggested, *games.latest]
        self._shown = {match.id: match for match in rows if not match.suggested}
        self._measure_names(rows)
        self.table.show(Sheet(self._columns(), rows, group=_group), identity=_identity)
        if was is None:
            self.table.move_to(0)
        elif was.suggested and taken_up:
            self.table.select(lambda match: match.id == taken_up.id)
        elif self.desk.acting:
            self._follow_own_change(was, before)
        self._show_titles()
        self._arrange()

    async def next_step(self) -> None:
        await by_name.new_game(self.desk)

    async def take_file(self) -> None:
        await logs.players_or_games(self.desk)

    async def look_up(self, found: Found) -> None:
        await by_name.matches_of(self.desk, found.player.name)

    async def action_book(self) -> None:
        if (match := self.table.selected) is None or not match.suggested:
            raise TourneyError("Move to a suggestion to book it. For one player's suggestions, press v.")
        await matches.book(self.desk, match)

    def _progress(self) -> list[str]:
        standings, booked = self.desk.standings, len(self.desk.room.matches)
        played = [count(standings.games, "game")] if standings and standings.games else []
        return played + [f"{booked:,} booked"] * bool(booked)

    def _keeping(self, kept: Match, suggested: list[Match]) -> list[Match]:
        others = [match for match in suggested if {match.a_id, match.b_id} != {kept.a_id, kept.b_id}]
        place = [row for row in self.table.rows if isinstance(row, Match) and row.suggested].index(kept)
        return [*others[:place], kept, *others[place:]][: max(len(suggested), place + 1)]

    def _follow_own_change(self, was: Match, before: dict[int, Match]) -> None:
        """Never onto a suggestion, where a key pressed twice would enter a game that nobody played."""
        changed = {match.id for match in self._shown.values() if _is_news(match, before.get(match.id))}
        if was.is_open and was.id in changed and self.table.select(lambda match: match.is_open and not match.suggested):
            return
        if not self.table.select(lambda match: match.id in changed) and was.id not in self._shown:
            self.table.select(lambda match: not match.suggested)

    def _show_titles(self) -> None:
        room = self.desk.room
        empty = "No games were played." if room.finished else "Press a to add players, or n when two have played."
        if self.table.empty != empty:
            self.table.empty = empty
            self.table.refresh()
        clash = "clash: the phones disagree, see the Hall tab"
        hint = "" if room.finished or not self.table.rows else "any two may play: n enters their game"
        self.table.entitle("Games", clash if room.disputed else self._unscored() or hint)

    def _height_when_stacked(self, needed: int, spare: int) -> int:
        """The earlier results can be scrolled to."""
        return min(needed, max(spare, self.size.height // 2 + 2))

    def _table_cell(self, match: Match) -> Cell:
        return [(str(match.table or "") * match.is_open, "accent")]


def _is_news(match: Match, before: Match | None) -> bool:
    return before is None or before.recorded != match.recorded


def _identity(match: Match) -> object:
    return match.id or (match.a_id, match.b_id)


def _group(match: Match) -> str:
    return "Suggested next" if match.suggested else "Booked" if match.result is None else "Latest results"
