"""Reading and writing the players' links and reports."""

from typing import NamedTuple

from tourney.store.database import EventFile
from tourney.store.queries import MatchRow

_LINKS = """phone_links WHERE (
    EXISTS (SELECT 1 FROM players WHERE id = player_id) OR EXISTS (SELECT 1 FROM judges WHERE id = -player_id)
)"""


class LinkHolder(NamedTuple):
    """A player or a judge. They share the column `player_id`, where a judge's id is negated."""

    id: int
    is_judge: bool = False

    @property
    def stored_id(self) -> int:
        return -self.id if self.is_judge else self.id


class LinkRow(NamedTuple):
    player_id: int  # the holder's `stored_id`
    link: str
    sent: int  # rankings, or games that nobody booked, sent through it

    @property
    def holder(self) -> LinkHolder:
        return LinkHolder(abs(self.player_id), is_judge=self.player_id < 0)


class ReportRow(NamedTuple):
    match_id: int  # of a match, or of a `GameRow`
    player_id: int
    result: str
    a_games: int | None
    b_games: int | None
    state: str
    sent: int  # how often this player has reported this match
    drawn_games: int | None
    denied: int | None = None  # It was the opponent who dismissed it.


class GameRow(NamedTuple):
    """A game that nobody booked, which only the phones know of."""

    id: int
    a_id: int
    b_id: int

    @property
    def match_id(self) -> int:
        """What its reports go under. It is negative, so that no match has it."""
        return -self.id


class ServerRow(NamedTuple):
    port: int
    lan_address: str | None
    running: int  # still 1 after a crash


class PhoneRows:
    def __init__(self, file: EventFile) -> None:
        self._file = file

    def links(self) -> list[LinkRow]:
        """The link of a player whose entry was undone lies dormant, for a redo."""
        return self._file.rows(LinkRow, _LINKS)

    def link(self, link: str) -> LinkRow | None:
        return self._file.row(LinkRow, f"{_LINKS} AND link = ?", link)

    def put_link(self, row: LinkRow) -> None:
        self._file.execute("REPLACE INTO phone_links VALUES (?, ?, ?)", row)

    def drop_link(self, player_id: int) -> None:
        self._file.execute("DELETE FROM phone_links WHERE player_id = ?", [player_id])
        self._file.execute("UPDATE phone_reports SET state = 'void' WHERE player_id = ?", [player_id])

    def drop_everything(self) -> None:
        self._file.execute("DELETE FROM phone_links")
        self._file.execute("UPDATE phone_reports SET state = 'void'")

    def servers(self) -> list[ServerRow]:
        """Newest first."""
        return self._file.rows(ServerRow, "phone_servers ORDER BY id DESC")

    def put_server(self, row: ServerRow) -> None:
        self._file.execute("REPLACE INTO phone_servers (port, lan_address, running) VALUES (?, ?, ?)", row)

    def reports_on(self, match_id: int) -> dict[int, ReportRow]:
        """By player, whether pending or not."""
        return {row.player_id: row for row in self._file.rows(ReportRow, "phone_reports WHERE match_id = ?", match_id)}

    def pending(self) -> list[ReportRow]:
        return self._file.rows(ReportRow, "phone_reports WHERE state = 'pending'")

    def pending_counts(self) -> tuple[int, int]:
        """How many matches have one report, and how many have two, which then disagree."""
        sql = """SELECT total(reports = 1), total(reports = 2)
                 FROM (SELECT count(*) AS reports FROM phone_reports WHERE state = 'pending' GROUP BY match_id)"""
        single, disputed = self._file.execute(sql).fetchone()
        return int(single), int(disputed)

    def put_report(self, row: ReportRow) -> None:
        columns, marks = ", ".join(row._fields), ", ".join("?" for _ in row)
        self._file.execute(f"REPLACE INTO phone_reports ({columns}) VALUES ({marks})", row)

    def unbooked_game(self, match_id: int) -> GameRow | None:
        return self._file.row(GameRow, "phone_games WHERE id = ?", -match_id) if match_id < 0 else None

    def drop_game(self, game_id: int) -> None:
        self._file.execute("DELETE FROM phone_games WHERE id = ?", [game_id])

    def has_games(self) -> bool:
        return self._file.value("SELECT 1 FROM phone_games LIMIT 1") is not None

    def games_of(self, player_id: int) -> list[GameRow]:
        """Those with a report that waits, or one of this player's that was dismissed."""
        sql = """phone_games WHERE ?1 IN (a_id, b_id) AND EXISTS (
                     SELECT 1 FROM phone_reports WHERE match_id = -phone_games.id
                     AND (state = 'pending' OR state = 'dismissed' AND player_id = ?1)
                 ) ORDER BY id DESC"""
        return self._file.rows(GameRow, sql, player_id)

    def game_between(self, sender_id: int, opponent_id: int) -> GameRow:
        """The one that waits, or else a new one. The sender has seen which of theirs were dismissed, so those go."""
        self._file.execute(
            """DELETE FROM phone_games WHERE ?1 IN (a_id, b_id)
               AND NOT EXISTS (
                   SELECT 1 FROM phone_reports WHERE match_id = -phone_games.id
                   AND (state = 'pending' OR state = 'dismissed' AND player_id <> ?1)
               )""",
            [sender_id],
        )
        pair = sorted((sender_id, opponent_id))
        self._file.execute("INSERT OR IGNORE INTO phone_games (a_id, b_id) VALUES (?, ?)", pair)
        return self._file.rows(GameRow, "phone_games WHERE a_id = ? AND b_id = ?", *pair)[0]

    def waiting_for(self, player_id: int, most: int) -> list[MatchRow]:
        """Their matches without a result: the one at a table first, and the postponed last."""
        sql = """matches INDEXED BY waiting_matches
                  WHERE state <> 'done' AND state <> 'bye' AND ? IN (a_id, b_id)
                  ORDER BY state <> 'playing', state = 'postponed', round LIMIT ?"""
        return self._file.rows(MatchRow, sql, player_id, most)

    def settled_for(self, player_id: int, first_round: int, last_round: int, most: int = 1) -> list[MatchRow]:
        """Their results and byes, newest first."""
        sql = """matches WHERE ? IN (a_id, b_id) AND round BETWEEN ? AND ? AND state IN ('done', 'bye')
                  ORDER BY round DESC, id DESC LIMIT ?"""
        return self._file.rows(MatchRow, sql, player_id, first_round, last_round, most)
