"""A table with one match a row."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property, partial

from tourney.domain.archive import Archive
from tourney.domain.names import name_key
from tourney.domain.result import Outcome, Result
from tourney.domain.wording import listing
from tourney.files.cells import SPREADSHEET_ERROR
from tourney.files.read.ledger import BYE_NAMES, ArchiveBuilder, Round, read_round
from tourney.files.read.log_clusters import Clusters
from tourney.files.read.log_columns import LogColumns, header_for, header_score
from tourney.files.read.log_groups import refusal_of_groups, sign_of_groups
from tourney.files.read.log_results import LogResults
from tourney.files.read.source import quoted
from tourney.files.read.tables import HEADER_WINDOW, FileTable, Row
from tourney.files.read.values import (
    SIDE_THAT_WON,
    is_unplayed,
    looks_like_date,
    looks_like_footer,
    number,
    read_rating,
    spelling,
    written_result,
)

_OUR_MATCH_STATES = {"queued", "playing", "postponed", "done"}
_MOST_POINTS = 1000  # far below the number that a spreadsheet keeps for a date
_NOBODY = BYE_NAMES | {"not paired"}
AGAINST_ITSELF = "Left out, as both sides are the same."
_SKIPS = {"skip", "skipped", "absent", "not paired", "z"}


def read_log(table: FileTable, in_rounds: bool = False, cluster: str | None = None) -> Archive:
    source = table.source
    place, header = log_header(table)
    columns = LogColumns(source, header, in_rounds=in_rounds)
    clusters = Clusters.find(source, header.cells, cluster, columns.telling)
    if place is not None and (columns.state is None or columns.points is None):  # with both it is our own export
        table.leave_out(place, [*columns.used, clusters.place if clusters else None])
    rows = partial(iter, table) if place is None else partial(table.below, place)
    log = _Log(ArchiveBuilder(source), columns, clusters, rows)
    for row in table.top[: place or 0]:
        if not log.take_heading(row):
            source.remark("Left out, above the header.", row.number)
    return log.archive()


def is_somebody(name: str) -> bool:
    return bool(name) and name.casefold() not in _NOBODY


def log_header(table: FileTable) -> tuple[int | None, Row]:
    """Its place, which is None where the table has none and it is made up."""
    source = table.source
    if not table.top:
        raise source.refusal("It is empty. A match log has a header such as round,a,b,result and one match a row.")
    place = table.header(header_score)
    if place is not None:
        return place, table.top[place]
    if guessed := header_for(table.top):
        source.remark("There is no header, so each result was read with the first name's score first.")
        return None, guessed
    for row in table.top[:HEADER_WINDOW]:
        if sign := sign_of_groups(row.cells):
            raise refusal_of_groups(source, sign, row.number)
    widest = max(table.top[:10], key=lambda row: len(row.filled))
    raise source.refusal(
        f"The two sides are not among {listing([quoted(cell) for cell in widest.filled[:9]], 9)}. "
        "Call their columns a and b, white and black, home and away, or winner and loser. "
        "A crosstable has the columns Name, Round 1, Round 2 and so on.",
        widest.number,
    )


class _Log:
    def __init__(
        self, ledger: ArchiveBuilder, columns: LogColumns, clusters: Clusters | None, rows: Callable[[], Iterable[Row]]
    ) -> None:
        self._ledger, self._source, self._columns, self._rows = ledger, ledger.source, columns, rows
        self._clusters = clusters
        self._results = LogResults(ledger.source, columns, rows)
        self._sides = [*zip(columns.names, columns.ids, columns.ratings, strict=True)]
        self._round: Round = None
        self._round_text = ""
        # Sheets kept per player list each match from both sides. These wait for their other half.
        self._unmirrored: dict[tuple[Round, int, int], list[tuple[Result | None, int]]] = {}

    @cached_property
    def _paired(self) -> set[str]:
        return {name for names in map(self._columns.names_in, self._rows()) if all(names) for name in names}

    def archive(self) -> Archive:
        for row in self._rows():
            self._take(row)
        if not self._ledger.matches:
            raise self._source.refusal("No row has two players. List one match a row, under the header.")
        if self._columns.is_by_player:
            self._check_not_doubled()
        if self._clusters:
            self._clusters.report()
        archive, place = replace(self._ledger.archive(), winner_first=self._columns.a_is_winner), self._columns.batch
        batches = set() if place is None else {row.cell(place) for row in self._rows()} - {""}
        return replace(archive, batch=batches.pop()[:20]) if len(batches) == 1 else archive

    def take_heading(self, row: Row) -> bool:
        """A row that says only "Round 2" starts that round."""
        filled = row.filled
        round_ = read_round(filled[0]) if len(filled) == 1 else None
        if not isinstance(round_, int):
            return False
        if filled[0] in self._paired or (filled[0].isdecimal() and not row.cell(self._columns.round)):
            return False
        self._round, self._round_text = round_, filled[0]
        return True

    def _take(self, row: Row) -> None:
        if self._columns.further.places:
            self._columns.further.refuse_in(row)
        names = self._columns.names_in(row)
        state = row.cell(self._columns.state).casefold()
        if not all(names) and state not in ("bye", "skip") and self._is_not_an_entry(row):
            return
        self._follow_round(row)
        # In our own export the state tells a bye, and Bye may be somebody's name.
        ours = state in _OUR_MATCH_STATES and self._columns.points is not None
        present = [side for side, name in enumerate(names) if is_somebody(name) or (ours and name)]
        if names[0] and not names[1]:
            present = [0]
        if len(present) == 2 and state not in ("bye", "skip"):
            self._match(row)
        elif len(present) == 1 and not ours:
            self._alone(row, present[0], state)
        else:
            cause = f"The state is {state}, but there are two players" if len(present) == 2 else "A name is missing"
            raise self._source.refusal(f"{cause}. A match has two names, and a bye has one.", row.number)

    def _is_not_an_entry(self, row: Row) -> bool:
        if self.take_heading(row):
            return True
        name = "".join(self._columns.names_in(row))
        alone = len(row.filled) == 1 and name not in self._paired
        unnamed = not name and not any(row.cell(place) for place in self._columns.results)
        if alone or unnamed or (looks_like_footer(row.filled[0]) and row.filled[0] not in self._paired):
            self._source.remark("Left out, as it is not a match.", row.number)
            return True
        return False

    def _follow_round(self, row: Row) -> None:
        """An empty cell continues the round above, as merged cells do."""
        text = row.cell(self._columns.round)
        if text and text != self._round_text:
            if SPREADSHEET_ERROR.fullmatch(text) or not text.strip("#"):
                raise self._source.refusal(
                    f"A spreadsheet has replaced the round with {quoted(text)}. Type the round again.", row.number
                )
            self._round, self._round_text = read_round(text), text
            if isinstance(self._round, str) and looks_like_date(text):
                self._source.remark("The rounds are dates, and were taken in the order of the rows.")

    def _player(self, row: Row, side: int) -> int:
        name, id_, rating = self._sides[side]
        player = self._ledger.player_in_cell(row.cell(name), row.number, row.cell(id_))
        if rating is not None and row.cell(rating):
            self._ledger.rate(player, read_rating(self._source, row.cell(rating), row.number))
        return player

    def _match(self, row: Row) -> None:
        # An arena may set a model against itself. Between people that is a slip, which the ledger refuses.
        if self._columns.of_votes and len({*map(name_key, self._columns.names_in(row))}) == 1:
            self._source.remark(AGAINST_ITSELF, row.number)
            return
        a, b = self._player(row, 0), self._player(row, 1)
        games = self._results.games(row)
        first_result = games[0][0]
        if self._columns.is_by_player and self._is_mirror(row, a, b, first_result):
            return
        if first_result is None and (points := self._results.uneven(row)):
            self._ledger.apart(self._round, a, b, points, row.number)
            return
        cluster = self._clusters.text(row.cell(self._clusters.place)) if self._clusters else None
        for result, times in games:
            self._ledger.match(self._round, a, b, result, row.number, times, cluster)

    def _is_mirror(self, row: Row, a: int, b: int, result: Result | None) -> bool:
        waiting = self._unmirrored.get((self._round, b, a))
        if self._round is None or not waiting:
            self._unmirrored.setdefault((self._round, a, b), []).append((result, row.number))
            return False
        other, other_row = waiting.pop()
        if _winner(result, a, b) != _winner(other, b, a):
            raise self._source.refusal(
                f"Row {other_row} gives this match another result. Correct one of them.", row.number
            )
        self._source.remark("Matches that are listed from both sides were counted once.")
        return True

    def _check_not_doubled(self) -> None:
        listed = Counter(
            (a, b, _winner(result, a, b))
            for (round_, a, b), entries in self._unmirrored.items()
            if round_ is None
            for result, _ in entries
        )
        if listed and all(listed[b, a, winner] == times for (a, b, winner), times in listed.items()):
            raise self._source.refusal(
                "Every match seems to be listed twice, once from each side. Add a round column, or if they "
                "are all different matches, call the sides a and b.",
                next(iter(self._rows())).number,
            )

    def _alone(self, row: Row, side: int, state: str) -> None:
        player = self._player(row, side)
        columns = self._columns
        told = next(filter(None, map(row.cell, columns.results)), "")
        if _SKIPS & {state, told.casefold(), self._columns.names_in(row)[1 - side].casefold()} and not number(told):
            self._ledger.skip(self._round, player, row.number)
            return
        if "bye" not in (state, spelling(told)) and not self._columns.names_in(row)[1 - side]:
            self._source.remark("There is no opponent, so this was read as a bye.", row.number)
        if points := row.cell(columns.points):
            self._ledger.bye(self._round, player, self._points(row, points), row.number)
            return
        worth = self._worth(row, side, told or (row.cell(columns.scores[side]) if columns.scores else ""))
        self._ledger.bye(self._round, player, None if worth == 1 else worth, row.number)

    def _worth(self, row: Row, side: int, told: str) -> float:
        """A whole point is an ordinary bye. Anything less was asked for."""
        if is_unplayed(told) or spelling(told) in ("bye", "w", "win", "+"):
            return 1
        if number(told) is not None:
            return min(1, self._points(row, told))
        result = written_result(told)
        if result and result.outcome is Outcome.DRAW and result.games is None:
            return 0.5
        if result and result.outcome in SIDE_THAT_WON and (result.games is None or all(self._columns.names_in(row))):
            return float(SIDE_THAT_WON[result.outcome] == side)
        raise self._source.refusal(
            f"There is a result, {quoted(told)}, but no opponent. Add the name, or write bye as the result.", row.number
        )

    def _points(self, row: Row, text: str) -> float:
        points = number(text)
        if points is None or not 0 <= points <= _MOST_POINTS:
            raise self._source.refusal(
                f"{quoted(text)} is not a number of points for a bye. Write one such as 0.5.", row.number
            )
        return points


def _winner(result: Result | None, a: int, b: int) -> int | Outcome | None:
    """The same whichever side tells it."""
    if result is None:
        return None
    return (a, b)[SIDE_THAT_WON[result.outcome]] if result.outcome in SIDE_THAT_WON else result.outcome
