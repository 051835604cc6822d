"""A table with one player a row, and a column for each round or for each opponent."""

import re
from collections.abc import Sequence

from tourney.domain.archive import Archive
from tourney.files.cells import unguard
from tourney.files.read.ledger import NO_GAME, REEXPORT, CardEntry, PlayerCard, from_cards, read_round
from tourney.files.read.roster_columns import HEADERS
from tourney.files.read.source import Source, quoted
from tourney.files.read.tables import MOST_COLUMNS, FileTable, Row, header_key
from tourney.files.read.values import check_room, read_name, read_rating

_NUMBER_HEADERS = ("no", "nr", "sno", "snr", "rk", "rg", "rank", "pos", "place", "number", "pair", "")
_MARKS = {"1": "1", "0": "0", "½": "=", "=": "=", "0.5": "=", "0,5": "=", "+": "+", "-": "-", "": " "}
_LETTERS = {"w": "1", "l": "0", "d": "=", "fw": "+", "x": "+", "fl": "-", "f": "-", "v": "V", "vs": " "}
_ALONE = {"": " ", "-1": "U", "bye": "U", "b": "U", "-½": "H", "-0.5": "H", "-0,5": "H", "h": "H"}
_ALONE |= dict.fromkeys(("-0", "0", "-", "u", "skip"), "Z")
_OPPONENT_FIRST = re.compile(r"([0-9]{1,5})([wbs])(.*)")  # 3w1, where s is German for Black
_LETTER_FIRST = re.compile(r"([a-z]{1,2})([0-9]{1,5})")  # W 3, as in our own export


def is_crosstable_header(cells: Sequence[str]) -> bool:
    return _name_column(cells) is not None and bool(_game_columns(cells))


def _name_column(cells: Sequence[str]) -> int | None:
    columns = HEADERS.columns(cells)
    return next(iter(columns["name"] + columns["team"]), None)


def _game_columns(cells: Sequence[str]) -> list[int]:
    """Those that are headed 1, 2, 3 and so on, as rounds or as plain numbers."""
    numbered = {place: number for place, number in enumerate(map(read_round, cells)) if isinstance(number, int)}
    whole = sorted(numbered.values()) == list(range(1, len(numbered) + 1))
    return sorted(numbered, key=numbered.__getitem__) if whole else []


def read_crosstable(table: FileTable, header: int) -> Archive:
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
