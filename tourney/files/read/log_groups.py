"""Logs of doubles, and of tables of three or more. Read as duels they would rank wrongly, so they are refused."""

import re
from collections.abc import Sequence

from tourney.domain.errors import InputFileError
from tourney.domain.wording import listing
from tourney.files.read.ledger import BYE_NAMES
from tourney.files.read.source import Source, quoted
from tourney.files.read.tables import MOST_COLUMNS, Row, header_key, header_word
from tourney.files.read.values import is_unplayed

_NOT_SUPPORTED = (
    "Doubles and games of three or more are not supported. A log has one row for each game between two sides, "
    "and partners who stay together can go by one name, such as “Ada & Bram”."
)
# What comes after the second side. In "Player 3", it takes the place of the 2.
_FURTHER = {
    "2": r"[3-9]|[1-9]\d",
    "b": "[c-h]",
    "two": "three|four",
    "second": "third|fourth",
    "blue": "green|yellow",
}
_PERSON = "(player|name|p|spieler|joueur|model|bot|agent)"
_SIDE = (
    "((team|side|pair)[12ab]|winn(er|ing)s?|los(er|ing)s?|opponents?|home|away|red|blue|white|black|left|right|[ab])"
)
_POSITION = "(attack(er)?|defen[cs]e|defender|offen[cs]e|front|back|forward|goalie|keeper)"
_PARTNER = re.compile(rf"({_SIDE}|{_PERSON}[12ab]?){{0,2}}s?(partner|teammate)({_PERSON}|[12ab]){{0,2}}")
_OPPONENT = re.compile(rf"opponent{_PERSON}?[12ab]")
_SEAT = re.compile(
    rf"{_SIDE}(team)?{_PERSON}?(\d|[ab]|{_POSITION})(name)?|{_PERSON}(\d[ab]|[ab]\d|\d{_SIDE})?|(seat|place)\d\d?"
    r"|1st|2nd|3rd|[4-9]th|winner|second|third|fourth|gold|silver|bronze|north|east|south|west"
)
_GAME = re.compile(r"(game|race|match|heat|table|hand|round)(id|no|nr|number|name)?")
_ENTRANT = re.compile(r"(player|driver|runner|rider|athlete|competitor|participant|team|model|bot)(name|id)?|name")
_FINISH = re.compile(r"(finish(ing)?|final)?(place(ment)?|placing|pos(ition)?|rank)|finish|score|points")


class FurtherPlayers:
    """The columns that could name more players than the two in `names`. A sheet may have them and leave them empty."""

    def __init__(self, source: Source, header: Row, names: tuple[int, int]) -> None:
        self._source, self._header, self._names = source, header, names
        first, second = (header_key(header.cells[place]) for place in names)
        further = " ".join(f"({_FURTHER.get(word, re.escape(word))})" for word in second.split())
        same_side = re.compile(rf"({re.escape(first)}|{re.escape(second)}) ([2-9]|two)")  # "Winner", "Winner 2"
        are_numbered = not _FURTHER.keys().isdisjoint(second.split())

        def names_a_player(label: str) -> bool:
            key, word = header_key(label), header_word(label)
            if are_numbered and key != second and (re.fullmatch(further, key) or _OPPONENT.fullmatch(word)):
                return True
            return bool(same_side.fullmatch(key) or _PARTNER.fullmatch(word))

        labels = enumerate(header.cells[:MOST_COLUMNS])
        self.places = [place for place, label in labels if place not in names and names_a_player(label)]

    def refuse_in(self, row: Row) -> None:
        """Beside names, a number under "Home 2" is the score of a second half."""
        go_by_number = not any(_has_letters(row.cell(place)) for place in self._names)
        for place in self.places:
            cell = row.cell(place)
            is_nobody = is_unplayed(cell) or cell.casefold() in (*BYE_NAMES, "none", "nan")
            if not is_nobody and cell != self._header.cell(place) and (go_by_number or _has_letters(cell)):
                cause = f"This game has more than two players: {quoted(cell)} is under {self._label(place)}."
                raise self._source.refusal(f"{cause} {_NOT_SUPPORTED}", row.number)

    def refuse_any(self) -> None:
        """Where the header cannot be that of a log of duels anyway."""
        if self.places:
            seats = [self._header.cells[place] for place in sorted((*self._names, *self.places))]
            raise refusal_of_groups(self._source, _seating(seats), self._header.number)

    def _label(self, place: int) -> str:
        return quoted(self._header.cells[place])


def sign_of_groups(labels: Sequence[str]) -> str | None:
    """What shows that a header without two sides is one of larger games."""
    worded = [(label, header_word(label)) for label in labels[:MOST_COLUMNS]]
    seats = [label for label, word in worded if _SEAT.fullmatch(word) or _PARTNER.fullmatch(word)]
    if len(seats) > 2:
        return _seating(seats)
    game, entrant, finish = (
        next((quoted(label) for label, word in worded if role.fullmatch(word)), None)
        for role in (_GAME, _ENTRANT, _FINISH)
    )
    if game and entrant and finish:
        return f"It has a row for each {entrant} of a {game}, with their {finish}."
    return None


def refuse_teams(source: Source, sides: Sequence[object], row: int) -> None:
    """In JSON and from Python, a side may be a list of names."""
    for side in sides:
        if isinstance(side, list | tuple) and len(side) > 1 and all(isinstance(name, str) for name in side):
            raise refusal_of_groups(source, f"One side is {listing([*map(quoted, side)], 4)}.", row)


def refusal_of_groups(source: Source, sign: str, row: int) -> InputFileError:
    return source.refusal(f"{sign} {_NOT_SUPPORTED}", row)


def _seating(labels: Sequence[str]) -> str:
    return f"Its games have more than two players, under {listing([*map(quoted, labels)])}."


def _has_letters(cell: str) -> bool:
    return any(map(str.isalpha, cell))
