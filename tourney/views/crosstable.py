"""Who met whom, with opponents named by their rank."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from tourney.domain.match import Match
from tourney.domain.reported import lost_anyway
from tourney.domain.result import Outcome
from tourney.domain.standing import Standing, Standings
from tourney.domain.values import frozen
from tourney.views.sheet import Sheet, data_sheet

# Letters, because a spreadsheet would take +3 or =3 for a formula.
MARKS = {
    "W": "won",
    "D": "drew",
    "L": "lost",
    "FW": "won by forfeit",
    "FL": "lost by forfeit",
    "V": "void",
    "vs": "still to be played",
    "bye": "had a bye",
    "skip": "skipped the round",
}
_FOR_EACH_SIDE = {
    Outcome.A_WON: ("W", "L"),
    Outcome.B_WON: ("L", "W"),
    Outcome.DRAW: ("D", "D"),
    Outcome.A_ABSENT: ("FL", "FW"),
    Outcome.B_ABSENT: ("FW", "FL"),
    Outcome.BOTH_ABSENT: ("FL", "FL"),
    Outcome.VOID: ("V", "V"),
    None: ("vs", "vs"),
}


@frozen(slots=True)
class Cell:
    mark: str
    opponent: int | None = None  # their rank

    def __str__(self) -> str:
        return self.mark if self.opponent is None else f"{self.mark} {self.opponent}"


@frozen
class ByRound:
    rounds: range
    rows: list[tuple[Standing, dict[int, Cell]]]  # a round without a cell is one that they were not in

    @property
    def legend(self) -> dict[str, str]:
        used = {cell.mark for _, cells in self.rows for cell in cells.values()}
        return {mark: meaning for mark, meaning in MARKS.items() if mark in used}

    @property
    def has_points(self) -> bool:
        return any(player.points is not None for player, _ in self.rows)

    def sheet(self, warnings: Sequence[str]) -> Sheet[Any]:
        names = ["rank", "name", "points", *(f"round {number}" for number in self.rounds)]
        rows = [[p.rank, p.name, p.points, *map(cells.get, self.rounds)] for p, cells in self.rows]
        return data_sheet(names, rows, warnings)


def _marks(match: Match) -> tuple[str, str]:
    if match.split_score:
        a_lost, b_lost = lost_anyway(match.reported_as)
        return "L" if a_lost else "D", "L" if b_lost else "D"
    return _FOR_EACH_SIDE[match.result]


def mark_of(match: Match, is_a: bool) -> str:
    return _marks(match)[not is_a]


def by_round(
    standings: Standings, matches: Iterable[Match], skips: Iterable[tuple[int, int]], rounds: range
) -> ByRound:
    rank = {player.id: player.rank for player in standings}
    cells: dict[int, dict[int, Cell]] = {player.id: {} for player in standings}
    for number, player_id in skips:
        if number in rounds:
            cells[player_id][number] = Cell("skip")
    for match in matches:
        if match.round not in rounds:
            continue
        if match.b_id is None:
            cells[match.a_id][match.round] = Cell("bye")
        else:
            for_a, for_b = _marks(match)
            cells[match.a_id][match.round] = Cell(for_a, rank[match.b_id])
            cells[match.b_id][match.round] = Cell(for_b, rank[match.a_id])
    return ByRound(rounds, [(player, cells[player.id]) for player in standings])


def by_opponent(players: Sequence[Standing], matches: Iterable[Match]) -> list[tuple[Standing, list[Counter[str]]]]:
    """For each of these players, how often each mark was earned against each of the others."""
    shown = {player.id for player in players}
    marks: dict[tuple[int, int], Counter[str]] = defaultdict(Counter)
    for match in matches:
        if match.a_id in shown and match.b_id in shown:
            for_a, for_b = _marks(match)
            marks[match.a_id, match.b_id][for_a] += 1
            marks[match.b_id, match.a_id][for_b] += 1
    return [(player, [marks[player.id, other.id] for other in players]) for player in players]
