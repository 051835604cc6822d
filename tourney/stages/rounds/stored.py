"""Stored rows as the values that formats and callers work with."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import chain, groupby

import numpy as np

from tourney.domain import reported
from tourney.domain.arrays import Floats, Ints, Mask
from tourney.domain.limits import MAX_PLAYERS
from tourney.domain.match import Match, Origin, State
from tourney.domain.names import printable
from tourney.domain.result import Outcome
from tourney.domain.rounds import Code, Draw, Round
from tourney.domain.settings import Settings
from tourney.stages.roster import Roster, ids_in
from tourney.stats.meetings import Meetings
from tourney.store.calls import cases_in
from tourney.store.queries import MatchRow, Queries, RoundRow

_CODES: dict[str | None, int] = {outcome.value: Code[outcome.name].value for outcome in Outcome}
_CODES[None] = Code.UNPLAYED.value
_SWAPPED, _LATE = Origin.SWAPPED.value, Origin.POSTPONED.value
_DRAWN = (Origin.DRAWN.value, _SWAPPED, _LATE)
_ROUNDS_AT_A_TIME = 32


def as_match(row: MatchRow, roster: Roster) -> Match:
    return _named(row, roster.name_of(row.a_id), None if row.b_id is None else roster.name_of(row.b_id))


@lru_cache(MAX_PLAYERS)
def _named(row: MatchRow, a: str, b: str | None) -> Match:
    """Remembered, because the app reads the whole round again after each result."""
    return Match(
        id=row.id,
        round=row.round,
        table=row.table_number,
        a=a,
        b=b,
        a_id=row.a_id,
        b_id=row.b_id,
        state=State(row.state),
        result=None if row.result is None else Outcome(row.result),
        games=None if row.a_games is None or row.b_games is None else (row.a_games, row.b_games),
        origin=Origin(row.origin),
        reason=row.reason and printable(row.reason),
        bye_points=row.bye_points,
        drawn_games=row.drawn_games,
        stage=row.stage or 1,
        group=row.group_name and printable(row.group_name),
        label=row.label and printable(row.label),
        share=row.share,
        note=row.note and printable(row.note),
        cost=row.cost,
        first_game=row.first_game and printable(row.first_game),
        replay=row.replay,
        reported_as=reported.that_fit(row.reported_as, row.result),
        failed_calls=row.failed_calls or 0,
        case=row.case_number,
        earlier_cases=cases_in(row.earlier_cases),
    )


def read_rounds(read: Queries, roster: Roster, first: int, last: int) -> Iterator[Round]:
    for start in range(first, last + 1, _ROUNDS_AT_A_TIME):
        end = min(start + _ROUNDS_AT_A_TIME - 1, last)
        matches = {number: [*rows] for number, rows in groupby(read.matches(start, end), lambda row: row.round)}
        for row in read.rounds(start, end):
            yield as_round(row, matches.get(row.number, ()), roster)


def as_round(row: RoundRow, rows: Sequence[MatchRow], roster: Roster) -> Round:
    seat = roster.seat_of
    matches = [m for m in rows if m.b_id is not None]
    byes = [m for m in rows if m.b_id is None]
    round_ = Round(
        number=row.number,
        a=np.array([seat[m.a_id] for m in matches], np.int64),
        b=np.array([seat[m.b_id] for m in rows if m.b_id is not None], np.int64),
        outcome=np.array([_CODES[m.result] for m in matches], np.int64),
        drawn=np.array([m.origin in _DRAWN for m in matches], bool),
        swapped=np.array([m.origin == _SWAPPED for m in matches], bool),
        late=np.array([m.origin == _LATE for m in matches], bool),
        away=None if row.away is None else roster.from_ranges(row.away),
        byes=np.array([seat[bye.a_id] for bye in byes], np.int64),
        bye_awards=np.array([bye.bye_points for bye in byes], float),
        unseated=np.array([seat[bye.a_id] for bye in byes if bye.origin == _SWAPPED], np.int64),
        drawn_byes=np.flatnonzero(roster.from_ranges(row.byes)),
        present=roster.from_ranges(row.present),
        contenders=roster.from_ranges(row.contenders),
        played_as=row.played_as,
        games=_games(matches),
        shares=_shares([m.share for m in matches]),
        lost_anyway=_lost_anyway(matches),
        drawn_games=np.array([m.drawn_games or 0 for m in matches], np.int64),
        failed_calls=_counts([m.failed_calls or 0 for m in matches]),
    )
    return round_ if row.first_draw is None else replace(round_, escaped=_first_draw(row.first_draw, roster))


def _counts(counts: Sequence[int]) -> Ints | None:
    return np.array(counts, np.int64) if any(counts) else None


def _shares(shares: Sequence[float | None]) -> Floats | None:
    return np.array(shares, float) if any(shares) else None


def _lost_anyway(rows: Sequence[MatchRow]) -> Mask | None:
    if not any(row.reported_as for row in rows):
        return None
    return np.array([reported.lost_anyway(reported.that_fit(row.reported_as, row.result)) for row in rows]).T


def _games(rows: Sequence[MatchRow]) -> Floats | None:
    if all(row.a_games is None for row in rows):
        return None
    counts = np.array([(row.a_games or 0, row.b_games or 0, row.drawn_games or 0) for row in rows]).T
    games: Floats = counts[:2] + counts[2] / 2
    return games


def _first_draw(text: str, roster: Roster) -> Draw:
    """Someone who has been removed since is left out, and their opponent stands opposite themselves."""
    text, _, out = text.partition(";")
    guests = tuple(roster.seat_of[player] for player in ids_in(out) if player in roster.seat_of)
    tables = [[*map(int, table.split("-"))] for table in text.split(",")]
    seats = [[roster.seat_of[player] for player in table if player in roster.seat_of] for table in tables]
    pairs = [(here[0], here[-1]) for table, here in zip(tables, seats, strict=True) if len(table) == 2 and here]
    byes = [here[0] for table, here in zip(tables, seats, strict=True) if len(table) == 1 and here]
    a, b = np.array(pairs, np.int64).reshape(-1, 2).T
    return Draw(a, b, np.array(byes, np.int64), guests=guests)


def meetings_of(roster: Roster, settings: Settings, played: Ints) -> Meetings:
    games = played[:, 4:].T / 2 if settings.evidence == "scores" else None
    return Meetings.of(len(roster), roster.seats(played[:, 1]), roster.seats(played[:, 2]), played[:, 3] / 1e6, games)


def played_between(read: Queries, first: int, last: int) -> Ints:
    return np.fromiter(chain.from_iterable(read.played(first, last)), np.int64).reshape(-1, 6)
