"""The judges, their pairs and votes, and the entries' pictures and texts."""

import base64
import hashlib
from typing import NamedTuple, TypeVar

from tourney.store.database import EventFile

_Row = TypeVar("_Row", bound=NamedTuple)
_OPEN = "pairs WHERE NOT EXISTS (SELECT 1 FROM votes WHERE votes.id = pairs.id)"


class JudgeRow(NamedTuple):
    id: int
    name: str
    status: str


class ConflictRow(NamedTuple):
    id: int
    judge_id: int
    entry_id: int


class PairRow(NamedTuple):
    id: int
    judge_id: int
    a_id: int
    b_id: int


class VoteRow(NamedTuple):
    id: int
    judge_id: int
    a_id: int
    b_id: int
    choice: str


class ExhibitRow(NamedTuple):
    id: int
    entry_id: int
    kind: str
    file_name: str
    digest: str


def digest_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


class JudgingRows:
    def __init__(self, file: EventFile) -> None:
        self._file = file

    def judges(self) -> list[JudgeRow]:
        return self._file.rows(JudgeRow, "judges ORDER BY id")

    def conflicts(self) -> list[ConflictRow]:
        return self._file.rows(ConflictRow, "conflicts ORDER BY id")

    def votes(self, judge_id: int | None = None) -> list[VoteRow]:
        return self._of_judge(VoteRow, "votes WHERE 1", judge_id)

    def judge_of(self, pair_id: int) -> int | None:
        sql = "SELECT judge_id FROM votes WHERE id = ?1 UNION ALL SELECT judge_id FROM pairs WHERE id = ?1"
        return self._file.value(sql, [pair_id]) if 0 < pair_id < 2**63 else None

    def vote_count(self) -> int:
        """Skips too."""
        return int(self._file.value("SELECT count(*) FROM votes"))

    def open_pairs(self, judge_id: int | None = None) -> list[PairRow]:
        """Some may have lapsed, as when an entry has left."""
        return self._of_judge(PairRow, _OPEN, judge_id)

    def _of_judge(self, kind: type[_Row], rest: str, judge_id: int | None) -> list[_Row]:
        """Oldest first. Without a judge, everyone's."""
        if judge_id is None:
            return self._file.rows(kind, f"{rest} ORDER BY id")
        return self._file.rows(kind, f"{rest} AND judge_id = ? ORDER BY id", judge_id)

    def hand_out(self, judge_id: int, a_id: int, b_id: int) -> PairRow:
        # An imported event has votes, and none of their pairs.
        sql = """INSERT INTO pairs VALUES (1 + max(
                     ifnull((SELECT max(id) FROM votes), 0),
                     ifnull((SELECT seq FROM sqlite_sequence WHERE name = 'pairs'), 0)
                 ), ?, ?, ?)"""
        return PairRow(self._file.execute(sql, [judge_id, a_id, b_id]).lastrowid or 0, judge_id, a_id, b_id)

    def take_back(self, pair_id: int) -> None:
        self._file.execute("DELETE FROM pairs WHERE id = ?", [pair_id])

    def exhibits(self, entry_id: int | None = None) -> list[ExhibitRow]:
        if entry_id is None:
            return self._file.rows(ExhibitRow, "exhibits ORDER BY id")
        return self._file.rows(ExhibitRow, "exhibits WHERE entry_id = ? ORDER BY kind", entry_id)

    def was_shown(self, judge_id: int, digest: str) -> bool:
        sql = """SELECT 1 FROM exhibits JOIN players ON players.id = entry_id JOIN pairs ON entry_id IN (a_id, b_id)
                 WHERE judge_id = ? AND digest = ? AND kind = 'picture' AND status <> 'withdrawn'"""
        return self._file.value(sql, [judge_id, digest]) is not None

    def content(self, digest: str) -> bytes:
        return self._file.value("SELECT content FROM contents WHERE digest = ?", [digest]) or b""

    def keep(self, content: bytes) -> str:
        # A restore that finds no copy of a file leaves its row empty, and giving the file again fills it.
        sql = "INSERT INTO contents VALUES (?1, ?2) ON CONFLICT DO UPDATE SET content = ?2 WHERE content <> ?2"
        digest = digest_of(content)
        self._file.execute(sql, [digest, content])
        return digest

    def kept_bytes(self) -> int:
        return int(self._file.value("SELECT total(length(content)) FROM contents"))

    def contents_as_text(self) -> list[dict[str, str]]:
        """Those in use."""
        rows = self._file.execute("SELECT * FROM contents WHERE digest IN (SELECT digest FROM exhibits) ORDER BY 1")
        return [{"digest": digest, "content": base64.b64encode(content).decode()} for digest, content in rows]
