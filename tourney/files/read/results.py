"""A past event from another program's file."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from tourney.domain.archive import Archive, PastMatch
from tourney.domain.look_alikes import spelt_twice
from tourney.files.cells import unguard
from tourney.files.read import log_columns
from tourney.files.read.chess import is_trf, pgn_records, read_chess
from tourney.files.read.ledger import NO_GAME, REEXPORT, CardEntry, PlayerCard, from_cards, read_round
from tourney.files.read.log_clusters import Clusters, names_a_column
from tourney.files.read.match_log import read_log
from tourney.files.read.records import is_records, records_table
from tourney.files.read.roster_columns import HEADERS
from tourney.files.read.source import PathLike, Source, content, quoted
from tourney.files.read.tables import MOST_COLUMNS, FileTable, Row, as_table, header_key
from tourney.files.read.values import check_room, read_name, read_rating

_NUMBER_HEADERS = ("no", "nr", "sno", "snr", "rk", "rg", "rank", "pos", "place", "number", "pair", "")
_MARKS = {"1": "1", "0": "0", "½": "=", "=": "=", "0.5": "=", "0,5": "=", "+": "+", "-": "-", "": " "}
_LETTERS = {"w": "1", "l": "0", "d": "=", "fw": "+", "x": "+", "fl": "-", "f": "-", "v": "V", "vs": " "}
_ALONE = {"": " ", "-1": "U", "bye": "U", "b": "U", "-½": "H", "-0.5": "H", "-0,5": "H", "h": "H"}
_ALONE |= dict.fromkeys(("-0", "0", "-", "u", "skip"), "Z")
_OPPONENT_FIRST = re.compile(r"([0-9]{1,5})([wbs])(.*)")  # 3w1, where s is German for Black
_LETTER_FIRST = re.compile(r"([a-z]{1,2})([0-9]{1,5})")  # W 3, as in our own export


def read_results(
    path: PathLike,
    encoding: str | None = None,
    contacts: bool = False,
    in_rounds: bool = False,
    cluster: str | None = None,
) -> Archive:
    """A match log or a crosstable, JSON records, TRF-16 or PGN."""
    archive = as_archive(*content(path, encoding), Path(path).suffix.lower(), contacts, in_rounds, cluster)
    return replace(archive, remarks=(*_spelt_twice(archive), *archive.remarks))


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


def as_archive(
    source: Source,
    found: str | bytes,
    extension: str,
    contacts: bool = False,
    in_rounds: bool = False,
    cluster: str | None = None,
) -> Archive:
    if isinstance(found, str) and is_records(found, extension):
        return read_log(records_table(source, found, cluster), cluster=cluster)
    if archive := read_chess(source, found, extension, contacts):
        if not names_a_column(cluster):
            return archive
        text = str(found)
        games = {} if is_trf(text, extension) else dict(pgn_records(source, text, 1))
        return _clustered_by_tag(source, archive, games, cluster)
    table = results_table(source, found)
    header = chart_header(table)
    if header is None:
        return read_log(table, in_rounds, cluster)
    Clusters.find(source, (), cluster)  # It refuses a column that was asked for.
    return _read_chart(table, header)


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


def results_table(source: Source, found: str | bytes) -> FileTable:
    return as_table(source, found, _header_score)


def chart_header(table: FileTable) -> int | None:
    """None unless the table is a crosstable."""
    header = table.header(_header_score)
    return None if header is None or log_columns.header_score(table.top[header].cells) else header


def _header_score(cells: Sequence[str]) -> int:
    return log_columns.header_score(cells) or 2 * bool(_name_column(cells) is not None and _game_columns(cells))


def _name_column(cells: Sequence[str]) -> int | None:
    columns = HEADERS.columns(cells)
    return next(iter(columns["name"] + columns["team"]), None)


def _game_columns(cells: Sequence[str]) -> list[int]:
    """Those that are headed 1, 2, 3 and so on, as rounds or as plain numbers."""
    numbered = {place: number for place, cell in enumerate(cells) if isinstance(number := read_round(cell), int)}
    whole = sorted(numbered.values()) == list(range(1, len(numbered) + 1))
    return sorted(numbered, key=numbered.__getitem__) if whole else []


def _read_chart(table: FileTable, header: int) -> Archive:
    """A crosstable has one player a row, and a column for each round or for each opponent."""
    source, labels = table.source, table.top[header].cells
    name, columns = _name_column(labels), _game_columns(labels)
    rating = next(iter(HEADERS.columns(labels)["rating"]), None)
    table.leave_out_above(header)
    rows: list[Row] = []
    for row in table.below(header):
        if row.cell(name) and (len(row.filled) > 1):
            check_room(source, len(rows), row.number)
            rows.append(row)
        else:
            source.remark("Left out, as it is not a player.", row.number)
    is_grid = len(columns) == len(rows) and all(
        not row.cell(place).strip("*xX×-– ") for row, place in zip(rows, columns, strict=True)
    )
    is_grid = is_grid and all(labels[place].isdecimal() for place in columns)
    cards = [
        PlayerCard(
            row.number,
            read_name(source, unguard(row.cell(name)), row.number, guarded=row.cell(name).startswith("'")),
            read_rating(source, row.cell(rating), row.number),
            _against_each(source, row, seat, columns) if is_grid else [_game(source, row, p) for p in columns],
        )
        for seat, row in enumerate(rows)
    ]
    if not any(game.opponent for card in cards for game in card.games):
        raise source.refusal("No cell of the crosstable names an opponent, as 3w1 or W 3 would.")
    numbers = [place for place, label in enumerate(labels[:MOST_COLUMNS]) if header_key(label) in _NUMBER_HEADERS]
    table.leave_out(header, [name, rating, *numbers, *columns])
    by_number = dict(enumerate(cards, 1)) if is_grid else _numbered(cards, rows, numbers)
    return from_cards(source, by_number, has_rounds=not is_grid).archive()


def _game(source: Source, row: Row, place: int) -> CardEntry:
    text = "".join(unguard(row.cell(place)).casefold().split())
    if text in _ALONE:
        return CardEntry(mark=_ALONE[text])
    if (found := _OPPONENT_FIRST.fullmatch(text)) and found[3] in _MARKS:
        return CardEntry(int(found[1]), "W" if found[2] == "w" else "B", _MARKS[found[3]])
    if (found := _LETTER_FIRST.fullmatch(text)) and found[1] in _LETTERS:
        return CardEntry(int(found[2]), mark=_LETTERS[found[1]])
    raise source.refusal(
        f"{quoted(row.cell(place))} is not a game in a crosstable. Write the opponent's number, the colour and the "
        "result, as in 3w1 or 2b½, or W 3, D 2 or bye.",
        row.number,
    )


def _against_each(source: Source, row: Row, seat: int, columns: Sequence[int]) -> list[CardEntry]:
    """A grid has no rounds, so a game takes a place that is the same on both cards. "1 ½" is two games."""
    size = len(columns)
    games: list[CardEntry] = []
    for other, place in enumerate(columns):
        for cycle, text in enumerate(unguard(row.cell(place)).split() if other != seat else ()):
            if text not in _MARKS or cycle > 9:
                raise source.refusal(f"{quoted(row.cell(place))} is not 1, ½, 0, + or -. {REEXPORT}", row.number)
            games += [NO_GAME] * ((cycle + 1) * size - len(games))
            games[cycle * size + (seat + other) % size] = CardEntry(other + 1, mark=_MARKS[text])
    return games


def _numbered(cards: Sequence[PlayerCard], rows: Sequence[Row], columns: Sequence[int]) -> dict[int, PlayerCard]:
    """Opponents go by starting number, by rank or by row: whichever makes the most games mutual."""
    listed = ([row.cell(place).rstrip(".") for row in rows] for place in columns)
    ways = [
        dict(zip(map(int, numbers), cards, strict=True))
        for numbers in listed
        if all(number.isdecimal() and len(number) < 7 for number in numbers)
    ]

    def mutual(way: dict[int, PlayerCard]) -> int:
        return sum(
            game.opponent in way and way[game.opponent].game(round_).opponent == player
            for player, card in way.items()
            for round_, game in enumerate(card.games, 1)
        )

    return max([*(way for way in ways if len(way) == len(cards)), dict(enumerate(cards, 1))], key=mutual)
