"""Logs added up by pair. Rows that tell their result in the same words are read once, whoever played them."""

import filecmp
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from itertools import combinations, compress
from pathlib import Path
from typing import Any

import numpy as np

from tourney.domain.arrays import Ints, Mask
from tourney.domain.errors import InputFileError, TourneyError
from tourney.domain.limits import MAX_PLAYERS
from tourney.domain.look_alikes import spelt_twice
from tourney.domain.names import name_key, printable
from tourney.domain.result import Result
from tourney.domain.rounds import NO_CLUSTER, Code, Counted
from tourney.domain.wording import count, listing
from tourney.files.cells import unguard
from tourney.files.read.ledger import ArchiveBuilder
from tourney.files.read.log_choice import RowCondition, Where, conditions_in, filters_for
from tourney.files.read.log_clusters import Clusters, column_of_clusters, names_a_column
from tourney.files.read.log_results import ZERO_BESIDE_TWO, LogResults, winners_in
from tourney.files.read.log_tally import LogTally, reseated
from tourney.files.read.match_log import AGAINST_ITSELF, is_somebody
from tourney.files.read.results import stream_results
from tourney.files.read.source import PathLike, Source, SourceError
from tourney.files.read.streams import Block, CellCodes, Stream, of_python_rows
from tourney.files.read.tables import Row, columns_left_out
from tourney.ratings.leaderboard import LogTotals
from tourney.stats.meetings import fraction_sums

Logs = PathLike | Iterable[Any]

_NO_PLAYER = -1
_MOST_UNREADABLE = 0.1  # of the rows. Beyond, the log is in a layout that is being misread.
_FEW = 3
_CAUSES_TOLD = 5


def read_totals(
    logs: Logs, where: Where = (), *, strict: bool = False, encoding: str | None = None, cluster: str | None = None
) -> LogTotals:
    """A row whose result cannot be read is left out and reported, or if `strict` refused."""
    conditions, files = conditions_in(where), _files(logs)
    sums, readers = _Sums(), []
    for source, stream in _streams(logs, files, encoding, cluster):
        sums.ledger.source = source
        reader = _Reader(sums, stream, conditions, strict, cluster)
        reader.read()
        readers.append(reader)
    if any(reader.has_clusters for reader in readers):
        for reader in readers:
            if not reader.has_clusters:
                reader.source.remark("No column says which rows share a prompt, so each counts as evidence by itself.")
    games, sided = sums.tally.total()
    names = [player.name for player in sums.ledger.players]
    remarks = [
        f"{reader.source.name}: {remark}" if len(readers) > 1 else remark
        for reader in readers
        for remark in reader.source.remarks
    ]
    if not len(games.played.a):
        cause = "No row has a game that was played between two players."
        raise InputFileError(" ".join([f"{listing([r.source.name for r in readers])}: {cause}", *remarks[:_FEW]]))
    # Whoever is only in rows that were left out has no place. The rest go by name, so the rows' order is of no account.
    kept = sorted(np.union1d(games.a, games.b).tolist(), key=lambda player: name_key(names[player]))
    seat = np.zeros(len(names), np.int64)
    seat[kept] = np.arange(len(kept))
    games, sided = reseated(games, sided, seat)
    names = [names[player] for player in kept]
    title = printable(Path(files[0]).stem) if files else "Leaderboard"
    return LogTotals(
        ", ".join([title, *(printable(f"{column}={value}") for column, value in conditions)]),
        names,
        games,
        sided,
        sum(reader.left_out for reader in readers),
        [*_spelt_twice(names, games), *remarks],
    )


def _spelt_twice(names: Sequence[str], games: Counted) -> list[str]:
    played = np.bincount(games.a, games.times, len(names)) + np.bincount(games.b, games.times, len(names))
    met = cache(lambda: {*np.unique(games.a * len(names) + games.b).tolist()})
    return spelt_twice(
        names, played.tolist(), lambda a, b: not met().isdisjoint((a * len(names) + b, b * len(names) + a))
    )


def _files(logs: Logs) -> list[PathLike]:
    if isinstance(logs, str | os.PathLike):
        return [logs]
    if not isinstance(logs, Iterable) or hasattr(logs, "columns"):
        raise TourneyError("Give a file's path, or rows of (a, b, result). A data frame has itertuples(index=False).")
    if not isinstance(logs, list | tuple) or not all(isinstance(log, str | os.PathLike) for log in logs):
        return []
    if len({*map(os.path.realpath, logs)}) < len(logs):
        raise TourneyError("A log is named twice, and its games would count twice. Name each once.")
    for first, second in combinations(filter(os.path.isfile, logs), 2):
        with suppress(OSError):  # Reading it says what is wrong.
            if filecmp.cmp(first, second, shallow=False):
                copy, original = (printable(os.fspath(log)) for log in (second, first))
                raise TourneyError(f"{copy} is a copy of {original}, and its games would count twice. Leave it out.")
    return [*logs]


def _streams(
    logs: Logs, files: Sequence[PathLike], encoding: str | None, cluster: str | None
) -> Iterator[tuple[Source, Stream]]:
    if not files and isinstance(logs, Iterable):
        source = Source("The rows")
        yield source, of_python_rows(source, logs, cluster)
    for file in files:
        source = Source(os.fspath(file))
        yield source, stream_results(source, file, encoding, cluster)


class _Sums:
    """What all the logs share."""

    def __init__(self) -> None:
        self.ledger = ArchiveBuilder(Source(""))
        self.keys = CellCodes[str](lambda _: len(self.keys))  # of names, which namesakes share
        self.key_of: list[int] = []  # by player
        self.tally = LogTally()


class _Reader:
    """Of one log. The rules for a row are an import's, but a row that breaks them is left out and reported."""

    def __init__(
        self, sums: _Sums, stream: Stream, conditions: Sequence[RowCondition], strict: bool, cluster: str | None
    ) -> None:
        self._sums, self._stream, self._strict = sums, stream, strict
        self.source = source = sums.ledger.source
        self.columns = columns = stream.columns
        self._results = LogResults(source, columns, rows=tuple)  # A stream has no rows to look ahead in.
        if columns.batch is not None and conditions:
            source.remark("These are the answers to a batch, so every row counts, whatever was chosen of the log.")
            conditions = ()
        self._filters = filters_for(source, [*columns.header.cells, *stream.others], conditions)
        self._named = [place for place in (*columns.names, *columns.ids) if place is not None]
        self._places = [*dict.fromkeys([*self._named, *columns.telling, *columns.further.places, *self._filters])]
        self._clusters = self._find_clusters(cluster)
        self.has_clusters = False
        self._players = CellCodes[Any](self._player)
        self._first_row: Callable[[Any], int] = lambda _: 0
        self._zeros_and_twos: dict[tuple[int, str], int] = {}  # the first row with each, by column
        self._refusals: list[SourceError] = []  # the first few
        self.rows = self.left_out = self._unreadable = self._not_played = 0

    def _find_clusters(self, asked: str | None) -> Clusters | None:
        stream, labels = self._stream, self.columns.header.cells
        if stream.clusters_at is not None:
            return Clusters(self.source, stream.clusters_at, "")
        if names_a_column(asked):
            labels = (*labels, *stream.others)
        if self.columns.batch is not None and column_of_clusters(labels, asked) is None:
            return None  # The form for a batch's answers has only its own columns.
        return Clusters.find(self.source, labels, asked, self.columns.telling)

    def read(self) -> None:
        seen, clusters = 0, self._clusters
        for block in self._stream.blocks([*self._places, clusters.place] if clusters else self._places):
            seen += len(block.numbers)
            chosen = self._chosen(block)
            if chosen.numbers:
                self._take(chosen)
        self._refuse_if_misread()
        self._report(seen)

    def _refuse_if_misread(self) -> None:
        if self._unreadable > max(_FEW, _MOST_UNREADABLE * self.rows) or 0 < self._unreadable == self.rows:
            first = self._refusals[0]
            if self._unreadable == 1:
                raise first
            raise InputFileError(f"{first} In all, {self._unreadable:,} of {self.rows:,} rows cannot be read.")
        for place, text in self._zeros_and_twos:
            if text == "2" and (place, "0") in self._zeros_and_twos:
                raise self.source.refusal(ZERO_BESIDE_TWO, self._zeros_and_twos[place, "0"])

    def _report(self, seen: int) -> None:
        source, clusters = self.source, self._clusters
        for column_filter in self._filters.values():
            column_filter.report(source)
        if self._filters:
            source.remark(f"{self.rows:,} of {count(seen, source.unit)} were chosen.")
        if self._not_played:
            source.remark(f"Forfeited or void, and so left out of the ratings: {count(self._not_played, 'game')}.")
        if clusters and self._stream.clusters_at is None:
            clusters.report()
        used = {*self.columns.used, *self._filters, clusters.place if clusters else None}
        unused = [label for place, label in enumerate(self.columns.header.cells) if label and place not in used]
        if unused:
            source.remark(columns_left_out(unused))

    def _chosen(self, block: Block) -> Block:
        if not self._filters:
            return block
        tests = [each.passes.of(block.cells[self._places.index(place)]) for place, each in self._filters.items()]
        kept = np.all(tests, axis=0).tolist()
        return Block([*compress(block.numbers, kept)], [[*compress(column, kept)] for column in block.cells])

    def _take(self, block: Block) -> None:
        numbers, cells = block.numbers, dict(zip(self._places, block.cells, strict=False))
        self._refuse_further_players(numbers, cells)
        a, b = self._sides(numbers, cells)
        is_game = (a != _NO_PLAYER) & (b != _NO_PLAYER) & (a != b)
        kinds = self._kinds(cells, a, b, is_game)
        _, firsts, kind_of, sizes = np.unique(kinds, return_index=True, return_inverse=True, return_counts=True)
        times, shares = np.zeros((len(firsts), Code.UNPLAYED), np.int64), np.zeros(len(firsts))
        for kind in firsts.argsort().tolist():
            first, self.source.alike = int(firsts[kind]), int(sizes[kind])
            row = self._row(numbers[first], {place: column[first] for place, column in cells.items()})
            for result, how_often in self._games(row, bool(is_game[first])):
                times[kind, Code[result.outcome.name]] += how_often
                shares[kind] = result.share or 0
        self.source.alike = 0
        marks = self._marks(block, times.sum(axis=1)[kind_of] > 0)
        for code in np.flatnonzero(times.any(axis=0)):
            by_row = times[kind_of, code]
            rows = np.flatnonzero(by_row)
            fractions = fraction_sums(shares)[kind_of[rows]] * by_row[rows, None]
            games = Counted(a[rows], b[rows], np.full(len(rows), code), by_row[rows], fractions, marks[rows])
            self._sums.tally.add(games, sided=not self.columns.a_is_winner)

    def _refuse_further_players(self, numbers: Sequence[int], cells: Mapping[int, Sequence[str]]) -> None:
        for column in (cells[place] for place in self.columns.further.places):
            for cell in dict.fromkeys(column):
                at = column.index(cell)
                self.columns.further.refuse_in(self._row(numbers[at], {place: cells[place][at] for place in cells}))

    def _marks(self, block: Block, has_games: Mask) -> Ints:
        """Of the rows' clusters, which are the block's last column."""
        marks = np.full(len(has_games), NO_CLUSTER)
        if self._clusters:
            marks[has_games] = self._clusters.marks([*compress(block.cells[-1], has_games.tolist())])
            self.has_clusters |= bool(marks.any())
        return marks

    def _sides(self, numbers: Sequence[int], cells: Mapping[int, Sequence[str]]) -> Ints:
        """In the order of reading, which decides the spelling that is kept, and the numbers of namesakes."""
        both: list[Any] = [None] * (2 * len(numbers))
        for side, (name, id_) in enumerate(zip(self.columns.names, self.columns.ids, strict=True)):
            both[side::2] = cells[name] if id_ is None else zip(cells[name], cells[id_], strict=True)
        self._first_row = lambda cell: numbers[both.index(cell) // 2]
        return self._players.of(both).reshape(-1, 2).T

    def _player(self, cell: str | tuple[str, str]) -> int:
        name, id_ = map(str.strip, (cell, "") if isinstance(cell, str) else cell)
        if not is_somebody(name):
            return _NO_PLAYER
        sums = self._sums
        try:
            player = sums.ledger.player_in_cell(name, self._first_row(cell), id_)
        except SourceError:
            if len(sums.key_of) >= MAX_PLAYERS or id_:  # These faults are the whole log's.
                raise
            return _NO_PLAYER  # Its rows say why.
        if player == len(sums.key_of):
            sums.key_of.append(sums.keys[name_key(unguard(name))])
        return player

    def _kinds(self, cells: Mapping[int, Sequence[str]], a: Ints, b: Ints, is_game: Mask) -> Ints:
        """Equal for rows that must read alike: the same words for the result, which name the same sides."""
        telling = [cells[place] for place in self.columns.telling] or [[""] * len(a)]
        wordings = CellCodes[Any](lambda _: len(wordings))
        kinds = wordings.of(telling[0] if len(telling) == 1 else zip(*telling, strict=True))
        known, key_of = self._sums.keys, np.array([*self._sums.key_of, _NO_PLAYER])
        worded = ([each] if isinstance(each, str) else each for each in wordings)
        named = [[known[key] for cell in each for key in winners_in(cell) if key in known] for each in worded]
        alone = ~is_game
        if any(named):
            key = np.array([keys[0] if keys else _NO_PLAYER for keys in named])[kinds]
            alone |= np.array([len({*keys}) > 1 for keys in named])[kinds] | (key_of[a] == key_of[b])
            kinds = 3 * kinds + (key == key_of[a]) + 2 * (key == key_of[b])
        # Games against oneself are all alike, and any other odd row is read by itself.
        return np.where((a == b) & (a != _NO_PLAYER), -1, np.where(alone, -2 - np.arange(len(a)), kinds))

    def _row(self, number: int, cells: Mapping[int, str]) -> Row:
        return Row(number, tuple(cells.get(place, "").strip() for place in range(max(self._places) + 1)))

    def _games(self, row: Row, is_game: bool) -> Iterator[tuple[Result, int]]:
        source, labels = self.source, self.columns.header
        if not row.filled or all(row.cell(place) == labels.cell(place) for place in self._named + self.columns.telling):
            return  # The header comes again where files were joined.
        self.rows += source.alike
        try:
            if not is_game:
                return self._leave_out(self._why_no_game(row), row)
            games = self._results.games(row)
        except SourceError as refusal:
            return self._cannot_read(refusal, row)
        for place in self.columns.results:
            if row.cell(place) in ("0", "2") and place not in self.columns.games and not self.columns.a_is_winner:
                self._zeros_and_twos.setdefault((place, row.cell(place)), row.number)
        for result, times in games:
            if result is None:
                self._leave_out("Left out, as there is no result.", row)
                continue
            if not result.outcome.played:
                self._not_played += times * source.alike
            yield result, times

    def _why_no_game(self, row: Row) -> str:
        names = self.columns.names_in(row)
        if not all(map(is_somebody, names)):
            return "Left out, as it does not name two players."
        for name in names:
            self._sums.ledger.player_in_cell(name, row.number)  # A bad name is refused.
        return AGAINST_ITSELF

    def _cannot_read(self, refusal: SourceError, row: Row) -> None:
        if self._strict:
            raise InputFileError(f"{refusal} As evidence, a log may not leave a game out.") from None
        self._unreadable += self.source.alike
        if len(self._refusals) < _CAUSES_TOLD:
            self._refusals.append(refusal)
            self._leave_out(f"Left out. {refusal.cause}", row)
        else:
            self._leave_out("Left out. It cannot be read.", row)

    def _leave_out(self, remark: str, row: Row) -> None:
        self.left_out += self.source.alike
        self.source.remark(remark, row.number)
