"""Reading an event's tables."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from tourney.domain.match import State
from tourney.store.database import EventFile
from tourney.store.judging import JudgingRows
from tourney.store.schema import CONTENTS, KEYS


class PlayerRow(NamedTuple):
    id: int
    name: str
    rating: int | None
    status: str
    fixed_table: int | None
    struck: int
    reinstated_after: int
    title: str | None
    link: str | None
    attributes: str | None


class RoundRow(NamedTuple):
    number: int
    present: str
    contenders: str
    byes: str
    clock_started: str | None
    decided_by: str | None
    lot: int | None
    first_draw: str | None
    played_as: int | None
    away: str | None
    as_evidence: int | None  # None unless the step is a log
    clock_state: str | None  # None until the organizer has started or paused it
    clock_shift: float | None  # seconds: those added, less those used before a pause
    typed_at: str | None  # in free order, of a game that nobody booked
    drawn_by: str | None  # in a bracket's first round: the rule that laid it out


class MatchRow(NamedTuple):
    id: int
    round: int
    table_number: int | None
    a_id: int
    b_id: int | None
    state: str
    result: str | None
    a_games: int | None
    b_games: int | None
    origin: str
    bye_points: float | None
    reason: str | None
    drawn_games: int | None
    booked_in: int | None
    stage: int | None  # None in the first
    group_name: str | None
    label: str | None
    share: float | None
    note: str | None
    cost: float | None
    first_game: str | None
    replay: int | None
    cluster: str | None
    no_sides: int | None  # 1 where the order of the two names is known to be no side
    case_number: int | None
    earlier_cases: str | None
    failed_calls: int | None
    reported_as: str | None


class StageRow(NamedTuple):
    number: int
    take: int
    settings: str  # JSON: its format, and the settings that it was given
    first_round: int | None  # None until it has begun
    withdrawn: str | None  # who had left by then


class EntrantRow(NamedTuple):
    id: int
    stage: int
    player_id: int
    seed: int
    group_name: str | None


class AdjustmentRow(NamedTuple):
    id: int
    stage: int
    player_id: int
    points: float
    reason: str
    after_round: int | None


class ApartRow(NamedTuple):
    id: int
    stage: int
    players: str | None
    attribute: str | None
    through: int | None
    after_round: int | None


class PrizeRow(NamedTuple):
    id: int
    title: str
    only_for: str | None  # JSON: its conditions
    places: int


class LoadRow(NamedTuple):
    id: int
    log: int
    name: str
    as_evidence: int
    games: str


class SkipRow(NamedTuple):
    id: int
    round: int
    player_id: int
    points: float | None  # of a bye that they asked for


class EndingRow(NamedTuple):
    ended_by: str
    winner_id: int | None
    certified: int
    rule: str


class BundleRow(NamedTuple):
    grader_id: int
    sheet: str
    code: str  # of the grader's own entry
    done: int


class GradingRow(NamedTuple):
    id: int
    grader_id: int
    entry_id: int
    place: int | None  # None in a bundle that is done: impossible to judge


# Spelled as in the partial index, or SQLite would scan every match ever played.
_WAITING = "state <> 'done' AND state <> 'bye' AND state"
# Each free player's first queued match, where it is the first of both: two seeks a player, however long the queue.
_NEXT_FOR_BOTH = f"""
    WITH playing AS (SELECT a_id, b_id FROM matches WHERE {_WAITING} = 'playing')
    SELECT (
        SELECT id FROM (
            SELECT id, round FROM matches INDEXED BY queued_as_a WHERE state = 'queued' AND a_id = players.id
            UNION ALL
            SELECT id, round FROM matches INDEXED BY queued_as_b WHERE state = 'queued' AND b_id = players.id
            ORDER BY round LIMIT 1
        )
    ) AS next
    FROM players WHERE id NOT IN (SELECT a_id FROM playing UNION ALL SELECT b_id FROM playing)
    GROUP BY next HAVING count(*) = 2"""
# Nobody waits for a grader who has withdrawn, or who has nothing left to compare.
_AWAITED = """
SELECT grader_id FROM bundles JOIN players AS grader ON grader.id = grader_id
WHERE done = 0 AND grader.status <> 'withdrawn' AND 1 < (
    SELECT count(*) FROM gradings JOIN players AS entrant ON entrant.id = entry_id
    WHERE gradings.grader_id = bundles.grader_id AND entrant.status <> 'withdrawn'
) ORDER BY grader_id LIMIT ?
"""
_LARGEST_INTEGER = 2**63 - 1


class Queries:
    def __init__(self, file: EventFile) -> None:
        self._file = file
        self.bundles = BundleQueries(file)
        self.judging = JudgingRows(file)

    def settings(self) -> dict[str, str]:
        return dict(self._file.execute("SELECT name, value FROM settings"))

    def players(self) -> list[PlayerRow]:
        return self._file.rows(PlayerRow, "players ORDER BY id")

    def stages(self) -> list[StageRow]:
        """Those after the first."""
        return self._file.rows(StageRow, "stages ORDER BY number")

    def entrants(self, stage: int) -> list[EntrantRow]:
        return self._file.rows(EntrantRow, "entrants WHERE stage = ? ORDER BY seed", stage)

    def adjustments(self, stage: int) -> list[AdjustmentRow]:
        return self._file.rows(AdjustmentRow, "adjustments WHERE stage = ? ORDER BY id", stage)

    def keep_apart(self, stage: int) -> list[ApartRow]:
        return self._file.rows(ApartRow, "keep_apart WHERE stage = ? ORDER BY id", stage)

    def prizes(self) -> list[PrizeRow]:
        return self._file.rows(PrizeRow, "prizes ORDER BY id")

    def last_round(self) -> int:
        return self._file.value("SELECT max(number) FROM rounds") or 0

    def last_decided_round(self) -> int:
        undecided = self._file.value("SELECT min(number) FROM rounds WHERE decided_by IS NULL")
        return self.last_round() if undecided is None else int(undecided) - 1

    def rounds(self, first: int, last: int) -> list[RoundRow]:
        return self._file.rows(RoundRow, "rounds WHERE number BETWEEN ? AND ? ORDER BY number", first, last)

    def last_lot(self, present: str) -> int | None:
        """The last lot drawn for exactly these players. A round that names none used its own number."""
        row = self._file.row(RoundRow, "rounds WHERE present = ? ORDER BY number DESC LIMIT 1", present)
        return None if row is None else row.lot or row.number

    def first_seen_draw(self, round_: int) -> str | None:
        draw: str | None = self._file.value("SELECT draw FROM seen_draws WHERE round = ?", [round_])
        return draw

    def match(self, match_id: int) -> MatchRow | None:
        return self._file.row(MatchRow, "matches WHERE id = ?", match_id) if 0 < match_id <= _LARGEST_INTEGER else None

    def matches(self, first_round: int, last_round: int) -> list[MatchRow]:
        return self._matches("round BETWEEN ? AND ? ORDER BY round, id", first_round, last_round)

    def booked(self, first_round: int, last_round: int) -> list[MatchRow]:
        return self._matches("booked_in BETWEEN ? AND ? ORDER BY booked_in, id", first_round, last_round)

    def latest_results(self, limit: int) -> list[MatchRow]:
        return self._matches("state = 'done' ORDER BY round DESC, id DESC LIMIT ?", limit)[::-1]

    def cost(self) -> float | None:
        total: float | None = self._file.value("SELECT sum(cost) FROM matches WHERE cost NOTNULL")
        return total

    def has_plain_log(self) -> bool:
        """Whether the latest loading of some log was not as evidence."""
        return self._file.value("SELECT 1 FROM loads GROUP BY log HAVING NOT max(as_evidence)") is not None

    def loads(self) -> list[LoadRow]:
        return self._file.rows(LoadRow, "loads ORDER BY id")

    def last_log(self) -> str | None:
        name: str | None = self._file.value("SELECT name FROM loads ORDER BY id DESC LIMIT 1")
        return name

    def matches_of(self, player_id: int) -> list[MatchRow]:
        return self._matches("a_id = ? OR b_id = ? ORDER BY round, id", player_id, player_id)

    def waiting(self, state: State) -> list[MatchRow]:
        """The queued, playing or postponed matches, oldest first."""
        # Were the state a parameter, SQLite would plan the query again each time, since it decides which index fits.
        return self._matches(f"{_WAITING} = '{state}' ORDER BY round, id")

    def ready(self) -> list[MatchRow]:
        """The queued matches whose players are at no table and have no earlier one to play, oldest first."""
        if self._file.value(f"SELECT 1 FROM matches WHERE {_WAITING} = 'queued'") is None:
            return []
        return self._matches(f"id IN ({_NEXT_FOR_BOTH}) ORDER BY round, id")

    def round_is_open(self, number: int) -> bool:
        sql = f"SELECT 1 FROM matches INDEXED BY waiting_matches WHERE {_WAITING} IN (?, ?) AND round = ?"
        return self._file.value(sql, ["playing", "queued", number]) is not None

    def played(self, first_round: int, last_round: int) -> Iterator[tuple[int, ...]]:
        """For each played match: the round, both players, a's result in millionths, and in halves both scores.

        A pair's games in one cluster come as one match, with their mean result.
        """
        result = "ifnull(share, CASE result WHEN '1-0' THEN 1 WHEN 'draw' THEN 0.5 ELSE 0 END)"
        played = "FROM matches WHERE round BETWEEN ?1 AND ?2 AND result IN ('1-0', '0-1', 'draw')"
        sql = f"""SELECT round, a_id, b_id, CAST({result} * 1000000 + 0.5 AS INTEGER),
                  2 * ifnull(a_games, 0) + ifnull(drawn_games, 0), 2 * ifnull(b_games, 0) + ifnull(drawn_games, 0)
                  {played} AND cluster ISNULL
                  UNION ALL SELECT round, min(a_id, b_id), max(a_id, b_id),
                  CAST(avg(iif(a_id < b_id, {result}, 1 - {result})) * 1000000 + 0.5 AS INTEGER),
                  CAST(avg(2 * ifnull(iif(a_id < b_id, a_games, b_games), 0) + ifnull(drawn_games, 0)) AS INTEGER),
                  CAST(avg(2 * ifnull(iif(a_id < b_id, b_games, a_games), 0) + ifnull(drawn_games, 0)) AS INTEGER)
                  {played} AND cluster NOTNULL GROUP BY 1, 2, 3, cluster ORDER BY 1"""
        return self._file.execute(sql, [first_round, last_round])

    def games_in(self, round_: int) -> int:
        return int(self._file.value("SELECT count(*) FROM matches WHERE round = ?", [round_]))

    def in_clusters(self, as_evidence: bool) -> list[tuple[int, str]]:
        """The id and the cluster of each game in one, of the logs that are evidence or of those that are not."""
        sql = "SELECT id, cluster FROM matches JOIN rounds ON number = round WHERE cluster NOTNULL AND as_evidence = ?"
        return [*self._file.execute(sql, [as_evidence])]

    def imported_rounds(self) -> int:
        """They come first, and nobody was present at their draw."""
        drawn = self._file.value("SELECT number FROM rounds WHERE present <> '' ORDER BY number LIMIT 1")
        return self.last_round() if drawn is None else int(drawn) - 1

    def skips(self, first_round: int = 1, last_round: int = _LARGEST_INTEGER) -> list[SkipRow]:
        rest = "skips WHERE round BETWEEN ? AND ? ORDER BY round, player_id"
        return self._file.rows(SkipRow, rest, first_round, last_round)

    def eliminations(self) -> dict[int, int]:
        return dict(self._file.execute("SELECT player_id, round FROM eliminations"))

    def placements(self) -> dict[int, tuple[int, int | None]]:
        """By player: the tier, and the round that settled it or None if the event's end did."""
        rows = self._file.execute("SELECT player_id, tier, round FROM placements")
        return {player_id: (tier, round_) for player_id, tier, round_ in rows}

    def ending(self) -> EndingRow | None:
        return self._file.row(EndingRow, "ending")

    def everything(self) -> dict[str, list[dict[str, Any]]]:
        tables = {table: [*self._file.db.table(table).rows_where(order_by=key)] for table, key in KEYS.items()}
        return tables | {CONTENTS: self.judging.contents_as_text()}

    def _matches(self, where: str, *parameters: object) -> list[MatchRow]:
        return self._file.rows(MatchRow, f"matches WHERE {where}", *parameters)


class BundleQueries:
    def __init__(self, file: EventFile) -> None:
        self._file = file

    def assigned(self) -> bool:
        return self._file.value("SELECT 1 FROM bundles LIMIT 1") is not None

    def all(self) -> list[BundleRow]:
        return self._file.rows(BundleRow, "bundles ORDER BY grader_id")

    def of(self, grader_id: int) -> BundleRow | None:
        return self._file.row(BundleRow, "bundles WHERE grader_id = ?", grader_id)

    def on_sheet(self, sheet: str) -> BundleRow | None:
        return self._file.row(BundleRow, "bundles WHERE sheet = ?", sheet)

    def with_code(self, code: str) -> BundleRow | None:
        return self._file.row(BundleRow, "bundles WHERE code = ?", code)

    def gradings(self) -> list[GradingRow]:
        return self._file.rows(GradingRow, "gradings ORDER BY id")

    def gradings_by(self, grader_id: int) -> list[GradingRow]:
        return self._file.rows(GradingRow, "gradings WHERE grader_id = ? ORDER BY id", grader_id)

    def awaited(self, limit: int = -1) -> list[int]:
        """The graders who have still to hand in."""
        return [grader_id for (grader_id,) in self._file.execute(_AWAITED, [limit])]
