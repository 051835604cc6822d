"""Matches above or beside the standings, and one key for each result."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial

from textual import events
from textual.app import ComposeResult

from tourney.domain.errors import TourneyError
from tourney.domain.kinds import shown
from tourney.domain.match import Match, State
from tourney.domain.offers import Offer
from tourney.domain.result import Outcome
from tourney.domain.standing import Standing
from tourney.domain.wording import count
from tourney.tui.desk import Desk
from tourney.tui.dialogs.choice import Option
from tourney.tui.flows import by_name, results, scores
from tourney.tui.flows import matches as flows
from tourney.tui.keys import PLAYER_ACTIONS, SKIP, Key, bind
from tourney.tui.panes.pane import ResultsPane
from tourney.tui.widgets.cells import widest
from tourney.tui.widgets.leads import titles_in_brief
from tourney.tui.widgets.table import Table
from tourney.views.lists import side_headings, tag_column
from tourney.views.sheet import Cell, Column
from tourney.views.standings import standings_sheet

_SIDE_BY_SIDE_FROM = 112
_LEAST_STANDINGS_HEIGHT = 7
_RESULTS = {
    Outcome.A_WON: "1-0",
    Outcome.B_WON: "0-1",
    Outcome.DRAW: "½-½",
    Outcome.A_ABSENT: "F-1",
    Outcome.B_ABSENT: "1-F",
    Outcome.BOTH_ABSENT: "F-F",
    Outcome.VOID: "void",
}
_WAITING = {State.PLAYING: "·", State.QUEUED: "queued", State.POSTPONED: "later", State.BYE: "bye"}
_READING = {
    "Shortlist  ◆": "The fewest players who very likely include the strongest. Like everything under Estimates, it is "
    "a model's good guess, not a guarantee.",
    "Strength  ╌╌╌○╌╌╌": "An estimate in Elo, with its 95% range. Ranks are the places that it could plausibly "
    "deserve, and Best is the chance of being the strongest.",
    "Score  ┣━━●━━┫": "The guarantee's bars, which b shows. The dot is what a player scores a match, from 0 to 1, and "
    "the bar is how far luck could be hiding the truth. Beside it are the ranks not ruled out, and how far behind the "
    "best a player is at least.",
    "Toward out  ■■■■····": "The case that a player is not the best. When it is full they are out, even if their bar "
    "still overlaps the leader's.",
    "Certified": "The guarantee was reached: at 95% confidence, at most 1 event in 20 certifies the wrong player.",
}
LEFT_WINS = Key("1", "digit('1')", "left wins", "left", help="The player on the left won")
RIGHT_WINS = Key("2", "digit('2')", "right wins", "right", help="The player on the right won")
DRAW = Key("equals_sign,d", "record('draw')", "draw", shown="=", help="A draw (d does the same)")
SCORE = Key("t", "score", help="Type a score. Or just type it onto the match, such as 11-7, and press Enter")
FORFEIT = Key("f", "forfeit", "forfeit", help="Not played: a forfeit, a void or a postponed match")
MENU = Key("enter", "menu", help="Why these two meet, and all that can be done with their match")
MATCHES_OF = Key("v", "matches", help="One player's matches: to play, and played. Enter or correct any of them")
_OF_PLAYERS = [key for key in PLAYER_ACTIONS if key is not SKIP]


class MatchesPane(ResultsPane):
    NO_MATCHES: str
    READING = _READING
    BINDINGS = bind([DRAW, FORFEIT, SCORE, MENU, *_OF_PLAYERS, *(Key(d, f"digit('{d}')") for d in "0123456789")])

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.table: Table[Match] = Table(id="matches")
        self.standings: Table[Standing] = Table(empty="Working out the standings…", cursor=False)
        self._shown: dict[int, Match] = {}
        self._name_width = 6
        self._tags: list[Column[Match]] = []
        self._arrangement: object = None

    def compose(self) -> ComposeResult:
        yield self.table
        yield self.standings

    def show_standings(self) -> None:
        if (standings := self.desk.standings) is not None:
            self.standings.empty = "No players yet. Press a to add some."
            sheet = standings_sheet(standings, drawn=self.desk.drawn)
            self.standings.show(sheet)
            self.standings.entitle(*titles_in_brief(sheet))
            self._show_titles()
            self._arrange()

    def menu_options(self) -> list[Option]:
        whose = Option("v", "One player's matches…", partial(by_name.whose_matches, self.desk))
        fixtures = [Option("F", "The fixture list", partial(by_name.fixtures, self.desk))]
        return [whose, *fixtures * self.desk.offers(Offer.FIXTURES), *flows.menu_options(self.desk)]

    def facts(self) -> list[str]:
        room, standings = self.desk.room, self.desk.standings
        facts = [*self._progress(), *["finished"] * room.finished]
        if standings and room.started and not room.finished:
            number, word = len(standings.contenders), "survive" if standings.guaranteed_bounds else "can win"
            if standings.tiers and standings.guaranteed_bounds:
                number, word = sum(player.tier is not None for player in standings), "placed"
            facts.append(
                f"top {standings.cut:,} go on" if standings.cut else f"{number:,} of {len(standings):,} {word}"
            )
        elif standings and not room.started:
            facts.append(count(len(standings), "player"))
        return facts

    def on_resize(self, _: events.Resize) -> None:
        self._arrange()

    def bar_keys(self) -> Sequence[Key]:
        if not self.desk.wants_scores:
            return self.KEYS
        typing = replace(SCORE, label="type the score", short="score", shown="0-9")
        return [typing if key is LEFT_WINS else key for key in self.KEYS if key not in (RIGHT_WINS, SCORE)]

    async def action_digit(self, digit: str) -> None:
        if digit in flows.WINS and not self.desk.wants_scores:
            await results.key_in(self.desk, self._match_to_enter(), flows.WINS[digit])
        else:
            await scores.score(self.desk, self._match_to_enter(), digit)

    async def action_record(self, result: str) -> None:
        await results.record(self.desk, self._match_to_enter(), result)

    async def action_forfeit(self) -> None:
        await flows.forfeit(self.desk, self._match_to_enter())

    async def action_score(self) -> None:
        await scores.score(self.desk, self._match_to_enter())

    async def action_menu(self) -> None:
        if self.table.selected is not None:
            await flows.menu(self.desk, self.table.selected)

    async def action_player(self, flow: str) -> None:
        if self.table.selected is not None:
            await flows.for_one_side(self.desk, self.table.selected, flow)

    def _match_to_enter(self) -> Match:
        match = self.table.selected
        if match is None:
            raise TourneyError(self.NO_MATCHES)
        if match.b is None:
            raise TourneyError(f"{match.a} has the bye, which needs no result.")
        return match

    def _measure_names(self, matches: Collection[Match]) -> None:
        self._tags = tag_column(matches)
        self._name_width = widest((name for match in matches for name in (match.a, match.b or "")), 6, 60)

    def _arrange(self) -> None:
        """The standings get whatever height the matches leave, or a wide screen's other half if that is too little."""
        width, height = self.size
        needed, players = max(len(self.table.rows), 2) + 3, len(self.desk.standings or ())
        # By the size of the whole field, so that the layout stays put as players go out.
        wide = width >= _SIDE_BY_SIDE_FROM and max(needed, players / 2 + 3) + players + 5 > height
        needed = self._height_when_stacked(needed, height - players - 4)
        stacked = not wide and height - needed >= _LEAST_STANDINGS_HEIGHT
        table_width = min(2 * self._name_width + 26 + sum((tag.width or 0) + 7 for tag in self._tags), width // 2 - 4)
        arrangement = (wide and table_width, stacked and needed)
        if width and arrangement != self._arrangement:
            self._arrangement = arrangement
            self.styles.layout = "horizontal" if wide else "vertical"
            self.table.styles.width = max(table_width, 40) if wide else "1fr"
            self.table.styles.height = needed if stacked else "1fr"
            self.standings.display = wide or stacked

    def _height_when_stacked(self, needed: int, spare: int) -> int:
        """`spare` is what the whole standings would leave."""
        return needed

    def _columns(self) -> list[Column[Match]]:
        """Their widths are given, so that a key press never measures every row."""
        result_width = widest((m.shown_result for m in self._shown.values() if m.games or m.share), 6, 13)
        player = partial(Column[Match], width=self._name_width, cut="middle")
        left, right = side_headings(self.desk.room.settings)
        return [
            Column("Table", self._table_cell, ">", width=5),
            *self._tags,
            player(left, lambda match: _name(match, match.a, Outcome.A_WON), ">"),
            Column("Result", self._result_cell, "^", width=result_width),
            player(right, lambda match: _name(match, match.b, Outcome.B_WON)),
            *self._details(),
        ]

    def _details(self) -> list[Column[Match]]:
        """What a program said with its results. They give way to the names, and the match's menu has them in full."""
        cost = Column[Match]("Cost", lambda match: shown(match.cost), ">", tone="muted", width=8, priority=1)
        note = Column[Match]("Note", lambda match: match.note or "", tone="muted", width=24, cut="end", priority=2)
        matches = self._shown.values()
        return [cost] * any(m.cost is not None for m in matches) + [note] * any(m.note for m in matches)

    def _result_cell(self, match: Match) -> Cell:
        room = self.desk.room
        if match.id in room.disputed:
            return [("clash", "bad")]
        return [(room.scores.shown(match), "warning")] if room.scores.lacking(match) else _result(match)

    def _unscored(self) -> str:
        return self.desk.room.scores.legend(self._shown.values())

    def _progress(self) -> list[str]:
        """How much has been played, for the headline."""
        raise NotImplementedError

    def _show_titles(self) -> None:
        raise NotImplementedError

    def _table_cell(self, match: Match) -> Cell:
        raise NotImplementedError


def _name(match: Match, name: str | None, wins_with: Outcome) -> Cell:
    tone = "strong" if match.result == wins_with else "" if match.state == State.PLAYING or match.suggested else "muted"
    return [(name or "", tone)]


def _result(match: Match) -> Cell:
    if match.first_game:
        return [(match.shown_result, "muted")]
    if match.result is None:
        return [("·" if match.suggested else _WAITING[match.state], "muted")]
    text = match.shown_result if match.games or match.share or match.split_score else _RESULTS[match.result]
    return [(text, "good" if match.result.played else "warning")]
