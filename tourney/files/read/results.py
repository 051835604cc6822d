"""Results from another program's file: a log, a crosstable, JSON records, TRF-16 or PGN.

An import reads the file whole, into an archive. A leaderboard streams it, so that its length does not matter.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

from tourney.domain.archive import Archive, PastMatch
from tourney.domain.look_alikes import spelt_twice
from tourney.files.read import streams
from tourney.files.read.chess import pgn_records, read_chess
from tourney.files.read.crosstable import is_crosstable_header, read_crosstable
from tourney.files.read.file_types import FileType, file_type
from tourney.files.read.log_clusters import Clusters, names_a_column
from tourney.files.read.log_columns import LogColumns, header_score
from tourney.files.read.match_log import log_header, read_log
from tourney.files.read.records import records_table
from tourney.files.read.source import PathLike, Source, content, in_pieces
from tourney.files.read.tables import FileTable, as_table


def read_results(
    path: PathLike,
    encoding: str | None = None,
    contacts: bool = False,
    in_rounds: bool = False,
    cluster: str | None = None,
) -> Archive:
    source, found = content(path, encoding)
    archive = _read_whole(source, found, file_type(found, Path(path).suffix.lower()), cluster, contacts, in_rounds)
    return replace(archive, remarks=(*_spelt_twice(archive), *archive.remarks))


def stream_results(source: Source, path: PathLike, encoding: str | None, cluster: str | None) -> streams.Stream:
    """Where a row cannot be understood without later ones, the file is read whole after all."""
    pieces = in_pieces(source, path, encoding)
    start = next(pieces)
    kind = file_type(start, Path(path).suffix.lower())
    texts: Iterator[str] = map(str, chain([start], pieces))
    if kind is FileType.RECORDS:
        return streams.of_json(source, texts, cluster)
    if kind is FileType.PGN:
        return streams.of_pgn(source, texts)
    if kind is FileType.TRF:
        return streams.of_archive(source, _read_whole(source, streams.joined(source, texts), kind, cluster))
    rest: Iterator[str] = iter(())
    if isinstance(start, str):
        rest = streams.whole_rows(texts)
        start = next(rest, "")
    table = as_table(source, start, _header_score)
    if _crosstable_header(table) is None:
        place, header = log_header(table)
        columns = LogColumns(source, header, totals=True)
        if not columns.is_by_player:
            return streams.of_table(table, place, columns, rest)
    found = start if isinstance(start, bytes) else streams.joined(source, chain([start], rest))
    return streams.of_archive(source, _read_whole(source, found, kind, cluster))


def _read_whole(
    source: Source,
    found: str | bytes,
    kind: FileType,
    cluster: str | None,
    contacts: bool = False,
    in_rounds: bool = False,
) -> Archive:
    if kind is FileType.RECORDS:
        return read_log(records_table(source, str(found), cluster), cluster=cluster)
    if archive := read_chess(source, found, kind, contacts):
        if not names_a_column(cluster):
            return archive
        games = dict(pgn_records(source, str(found), 1)) if kind is FileType.PGN else {}
        return _clustered_by_tag(source, archive, games, cluster)
    table = as_table(source, found, _header_score)
    header = _crosstable_header(table)
    if header is None:
        return read_log(table, in_rounds, cluster)
    Clusters.find(source, (), cluster)  # It refuses a column that was asked for.
    return read_crosstable(table, header)


def _header_score(cells: Sequence[str]) -> int:
    """A crosstable's header scores as the barest log's does."""
    return header_score(cells) or (2 if is_crosstable_header(cells) else 0)


def _crosstable_header(table: FileTable) -> int | None:
    header = table.header(_header_score)
    return None if header is None or header_score(table.top[header].cells) else header


def _clustered_by_tag(
    source: Source, archive: Archive, games: Mapping[int, Mapping[str, str]], cluster: str | None
) -> Archive:
    """`games` are the tags of each game, by its line."""
    tags = [*dict.fromkeys(tag for game in games.values() for tag in game)]
    clusters = Clusters.find(source, tags, cluster)
    if clusters is None:
        return archive
    tag = tags[clusters.place]
    matches = tuple(replace(match, cluster=clusters.text(games[match.row].get(tag, ""))) for match in archive.matches)
    clusters.report()
    return replace(archive, matches=matches, remarks=source.remarks)


def _spelt_twice(archive: Archive) -> list[str]:
    matches: list[list[PastMatch]] = [[] for _ in archive.players]
    for match in archive.matches:
        matches[match.a].append(match)
        matches[match.b].append(match)

    def are_two(a: int, b: int) -> bool:
        """They met, or played in the same round."""
        rounds = {match.round for match in matches[a] if match.in_round}
        return any(match.round in rounds or a in (match.a, match.b) for match in matches[b])

    return spelt_twice([player.name for player in archive.players], [*map(len, matches)], are_two)
