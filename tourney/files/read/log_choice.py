"""The rows of a log that `--where` chooses."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from tourney.domain.errors import TourneyError
from tourney.domain.names import name_key
from tourney.domain.wording import listing
from tourney.files.cells import unguard
from tourney.files.read.records import as_cell
from tourney.files.read.source import Source, quoted
from tourney.files.read.streams import CellCodes
from tourney.files.read.tables import header_word

Where = str | Iterable[str] | Mapping[str, object]
_VALUES_TOLD = 8


class RowCondition(NamedTuple):
    column: str  # If it ends in !, it must not have the value.
    value: str


def conditions_in(where: Where) -> list[RowCondition]:
    conditions = []
    if isinstance(where, Mapping):
        for column, given in where.items():
            values = given if isinstance(given, list | tuple | set) else [given]
            conditions += [RowCondition(str(column), as_cell(value)) for value in values]
        return conditions
    for text in [where] if isinstance(where, str) else map(str, where):
        if "=" not in text[1:] or text.partition("=")[0].rstrip().endswith(("<", ">")):
            raise TourneyError(f"Choose rows as COLUMN=VALUE or COLUMN!=VALUE, such as turn=1, not {quoted(text)}.")
        column, _, value = text.replace("==", "=", 1).partition("=")
        conditions.append(RowCondition(column.rstrip(), value))
    return conditions


class ColumnFilter:
    """Chooses rows by their values in one column."""

    def __init__(self) -> None:
        self.only: dict[str, str] = {}  # as they were given, by their keys
        self.without: dict[str, str] = {}
        self._met: set[str] = set()
        self._seen: list[str] = []  # a few, for whoever has mistyped one
        self.passes = CellCodes(self._passes)

    def _passes(self, cell: str) -> bool:
        key = name_key(unguard(cell.strip()))
        if key in self.only or key in self.without:
            self._met.add(key)
        if key and len(self._seen) < _VALUES_TOLD:
            self._seen.append(cell)
        return (key in self.only or not self.only) and key not in self.without

    def report(self, source: Source) -> None:
        unmet = [quoted(value) for key, value in (self.only | self.without).items() if key not in self._met]
        if unmet:
            source.remark(f"No row has {listing(unmet, 6, 'or')}. Some have {listing([*map(quoted, self._seen)], 9)}.")


def filters_for(source: Source, labels: Sequence[str], conditions: Iterable[RowCondition]) -> dict[int, ColumnFilter]:
    """By the place of the column."""
    words = [*map(header_word, labels)]
    filters: dict[int, ColumnFilter] = {}
    for column, value in conditions:
        word = header_word(column)
        if not word or word not in words:
            known = listing([quoted(label) for label in labels if label], 20)
            raise source.refusal(f"There is no column {quoted(column)} to choose rows by. It has {known}.")
        chosen = filters.setdefault(words.index(word), ColumnFilter())
        values = chosen.without if column.endswith("!") else chosen.only
        values[name_key(value)] = value
    return filters
