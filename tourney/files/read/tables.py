"""Text, CSV, TSV and workbooks as rows of strings."""

import csv
import io
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import islice

from tourney.domain.limits import MAX_FILE_BYTES, MAX_LINE_LENGTH, MAX_TABLE_CELLS, MAX_TABLE_ROWS
from tourney.domain.wording import listing
from tourney.files.read.source import PathLike, Source, content, quoted, tidy, too_large
from tourney.files.read.values import looks_like_footer

HEADER_WINDOW = 30  # a header is among this many rows, below any titles
MOST_COLUMNS = 300  # whose headers are looked at
HeaderScore = Callable[[Sequence[str]], int]

_SAMPLE_ROWS = 200
_SAMPLE_CHARACTERS = 100_000
_ONE_CELL = "\x1f"  # a delimiter that text never holds
_SEPARATOR = re.compile(r"[\t;,|]")
_QUOTED = re.compile(r'(?<![^\t;,|\n ])"[^"]*"')
_TOO_LONG = (
    f"It is far too long for a row of a table, with more than {MAX_LINE_LENGTH:,} characters. "
    "Check that this is the right file, or leave out the column with the long texts."
)
_DECLARED = re.compile(r'"?sep=(.)"?[,;\t ]*\n', re.IGNORECASE)
_MARKUP = re.compile(
    r'\s*(<(\?xml|!doctype|html|table|meta)\b|(\[\s*)?\{\s*"[^"]*"\s*:|\[\s*"[^"]*"\s*[,\]])', re.IGNORECASE
)
_TEXT_FORMULA = re.compile(r'="([^"]*)"')  # how exports keep a spreadsheet's hands off 007 and 2-1
_CODE_FENCE = re.compile(r"^```\w* *$", re.MULTILINE)  # around text copied from a chat
_RULE = re.compile(r"[-=:+|_ ]*[-=_]{3}[-=:+|_ ]*")

# A prompt may be longer than the csv module allows a cell to be. Its limit is one for the whole program.
csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_LENGTH))


@dataclass(slots=True)
class Row:
    number: int  # as a spreadsheet shows it
    cells: tuple[str, ...]  # without surrounding space

    def cell(self, column: int | None) -> str:
        """Empty past the row's end, and for a column that the table lacks."""
        return self.cells[column] if column is not None and column < len(self.cells) else ""

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


class FileTable:
    """Titles and header included, empty rows left out. Each pass parses `rows` anew, and keeps none in memory."""

    def __init__(
        self, source: Source, rows: Callable[[], Iterator[Row]], delimiter: str | None = None, text: str | None = None
    ) -> None:
        self.source, self._rows = source, rows
        self.delimiter = delimiter  # None: a workbook, or text with one cell a line
        self.text = text  # None: a workbook
        self.top = tuple(islice(self, _SAMPLE_ROWS))

    def __iter__(self) -> Iterator[Row]:
        return self._rows()

    @cached_property
    def rows(self) -> tuple[Row, ...]:
        return tuple(self)

    def header(self, score: HeaderScore) -> int | None:
        """The place of the first row that scores best as a header."""
        scores = [score(row.cells) for row in self.top[:HEADER_WINDOW]]
        return scores.index(max(scores)) if any(scores) else None

    def leave_out_above(self, header: int) -> None:
        for row in self.top[:header]:
            self.source.remark("Left out, above the header.", row.number)

    def below(self, header: int) -> Iterator[Row]:
        """The rows under a header, checked against its width."""
        rows = islice(vars(self).get("rows", self), header, None)
        yield from self._under(next(rows).cells, rows)

    def _under(self, labels: Sequence[str], rows: Iterable[Row]) -> Iterator[Row]:
        words = [label for label in labels if label]
        for row in rows:
            if len(words) > 1 and words[0] in row.cells and row.filled == words:
                continue  # repeated on each page
            if self.delimiter in (",", ";") and any(row.cells[len(labels) :]):
                raise self.source.refusal(
                    f"It has {len(row.cells)} cells and the header has {len(labels)}. Put double quotes "
                    f"around any cell that holds a “{self.delimiter}”, or give every column a header.",
                    row.number,
                )
            yield row

    def leave_out(self, header: int, used: Iterable[int | None]) -> None:
        """Report the other columns that have a header or hold something."""
        labels, rows = self.top[header], self.top[header + 1 :]
        others = sorted(set(range(len(labels.cells[:MOST_COLUMNS]))) - set(used))
        filled = [labels.cell(p) or f"Column {p + 1}" for p in others if any(row.cell(p) for row in (labels, *rows))]
        if filled:
            self.source.remark(columns_left_out(filled))

    def continued(self, header: Row, text: str, after: int) -> tuple[Iterator[Row], int]:
        """The rows of more text, which follows record number `after`; and the number of its own last record."""
        records = [*_records(self.source, text, self.delimiter or _ONE_CELL, after)]
        rows = _rows(self.source, records, MAX_TABLE_ROWS, after)
        return self._under(header.cells, rows), after + len(records)

    def as_lines(self) -> "FileTable":
        """The same text with one cell a line, for when its commas belong to names."""
        return self if self.text is None else _split(self.source, self.text, None, MAX_TABLE_ROWS)


class Vocabulary:
    """The headers that a reader knows. A role's pattern is matched against a whole `header_word`."""

    def __init__(self, **patterns: str) -> None:
        self._roles = re.compile("|".join(f"(?P<{role}>{pattern})" for role, pattern in patterns.items()))

    def role(self, label: str) -> str | None:
        known = self._roles.fullmatch(header_word(label))
        return known.lastgroup if known else None

    def columns(self, labels: Sequence[str]) -> defaultdict[str, list[int]]:
        """By role. Any other role has no columns."""
        found = defaultdict(list)
        for place, label in enumerate(labels[:MOST_COLUMNS]):
            if role := self.role(label):
                found[role].append(place)
        return found


def refuse_twins(source: Source, header: Row, places: Iterable[int]) -> None:
    words = [*map(header_word, header.cells[:MOST_COLUMNS])]
    for label in (header.cells[place] for place in places if words.count(words[place]) > 1):
        raise source.refusal(f"Two columns are called {quoted(label)}. Rename or delete one.", header.number)


def without_footer(source: Source, rows: list[Row], is_footer: Callable[[list[Row]], bool]) -> list[Row]:
    """`is_footer` is asked about the last of the rows, where that starts like a total or a note."""
    while rows and looks_like_footer(rows[-1].filled[0]) and is_footer(rows):
        source.remark("Left out as a total or a note.", rows.pop().number)
    return rows


def columns_left_out(labels: Sequence[str]) -> str:
    columns = "Columns" if len(labels) > 1 else "Column"
    return f"{columns} left out: {listing([*map(quoted, labels)], 40)}."


def header_key(label: str) -> str:
    """A header as lower-case words without accents: "Prénom", "player_1" and "homeTeam" become plain."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Za-z])(?=[0-9])", " ", label[:120])
    letters = "".join(c for c in unicodedata.normalize("NFKD", spaced) if not unicodedata.combining(c))
    return " ".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFC", letters).casefold()))


def header_word(label: str) -> str:
    return header_key(label).replace(" ", "")


def read_table(path: PathLike, score: HeaderScore = lambda _: 0, encoding: str | None = None) -> FileTable:
    """`score` counts the headers that the caller knows in a row. It settles the delimiter or the sheet."""
    return as_table(*content(path, encoding), score)


def parse_table(text: str, score: HeaderScore = lambda _: 0, max_rows: int = MAX_TABLE_ROWS) -> FileTable:
    source = Source("The pasted text")
    if len(text) > MAX_FILE_BYTES:
        raise too_large(source)
    return as_table(source, tidy(text), score, max_rows)


def as_table(source: Source, found: str | bytes, score: HeaderScore, max_rows: int = MAX_TABLE_ROWS) -> FileTable:
    if isinstance(found, str):
        return _text_table(source, found, score, max_rows)
    from tourney.files.read.workbook import UNSAVED, sheets

    def plain(row: Row) -> Row:
        if UNSAVED not in "".join(row.cells):
            return row
        source.remark("A formula has no saved value, and was read as its text.", row.number)
        return Row(row.number, tuple(cell.removeprefix(UNSAVED) for cell in row.cells))

    filled = [
        (max(score(row.cells) for row in top), name, records)
        for name, records in sheets(source, found)
        if (top := [*islice(_rows(source, records(), max_rows), HEADER_WINDOW)])
    ]
    _, chosen, records = max(filled, key=lambda sheet: sheet[0], default=(0, "", list))
    if len(filled) > 1:
        source.remark(f"Only the sheet {quoted(chosen)} was read. For another, save that sheet as CSV.")
    return FileTable(source, lambda: map(plain, _rows(source, records(), max_rows)))


def _text_table(source: Source, text: str, score: HeaderScore, max_rows: int) -> FileTable:
    for end in range(MAX_LINE_LENGTH, len(text), MAX_LINE_LENGTH):
        if text.find("\n", end - MAX_LINE_LENGTH, end) < 0:
            raise source.refusal(_TOO_LONG, text.count("\n", 0, end) + 1)
    if text.count("\n") > MAX_TABLE_ROWS:  # known at once, where parsing that far takes seconds
        raise source.refusal(f"There are more than {MAX_TABLE_ROWS:,} lines. Keep only this event's rows.")
    if "```" in text:
        text = _CODE_FENCE.sub("", text)
    if _MARKUP.match(text[:1000]):
        raise source.refusal("This is a web page, XML or JSON, not a table. Save it as CSV or .xlsx.")
    if declared := _DECLARED.match(text):
        return _split(source, "\n" + text[declared.end() :], declared[1], max_rows)
    return _split(source, text, _delimiter(*_sample(text, score)), max_rows)


def _split(source: Source, text: str, delimiter: str | None, max_rows: int) -> FileTable:
    cut = partial(_records, source, text, delimiter or _ONE_CELL)
    return FileTable(source, lambda: _rows(source, cut(), max_rows), delimiter, text)


def _delimiter(sample: str, candidates: str) -> str | None:
    sniffer = csv.Sniffer()
    sniffer.preferred = [*candidates]
    return sniffer.sniff(sample, candidates).delimiter if sample else None


def _sample(text: str, score: HeaderScore) -> tuple[str, str]:
    """The header or a middling row, and another as wide: titles, notes and short rows make the sniffer give up.

    Also the separators that it may find, likeliest first. Names hold commas, and gamer tags hold bars.
    """
    plain = _QUOTED.sub(lambda cell: " ".join(re.split(r"[\t;,|\n]", cell[0])), text[:_SAMPLE_CHARACTERS])
    lines = [*islice(filter(_SEPARATOR.search, re.sub("[\"']", "", plain).split("\n")), _SAMPLE_ROWS)]
    scores = [score(_SEPARATOR.split(line)) for line in lines[:HEADER_WINDOW]]
    if max(scores, default=0) > 1:
        candidates, first = "\t;,|", lines.pop(scores.index(max(scores)))
    else:
        candidates = "\t;,"
        lines = sorted(filter(re.compile("[\t;,]").search, lines), key=lambda line: sum(map(line.count, candidates)))
        first = lines.pop(len(lines) // 2) if lines else ""
    as_wide = (line for line in lines if any(line.count(mark) == first.count(mark) > 0 for mark in candidates))
    return "\n".join([first, *islice(as_wide, 1)]), candidates


def _records(source: Source, text: str, delimiter: str, after: int = 0) -> Iterator[list[str]]:
    lines = io.StringIO(text)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    number, start = after, 0
    while start < len(text):
        number += 1
        try:
            yield next(reader)
        except csv.Error:
            lines.seek(start)
            yield _loosely_quoted(source, lines.readline(), delimiter, number, len(text) - start)
        start = lines.tell()


def _loosely_quoted(source: Source, line: str, delimiter: str, number: int, left: int) -> list[str]:
    """A line that CSV's rules forbid and people still write: "Big" Al, or space after a closing quote.

    `left` is how much text there is from its start.
    """
    if len(line) > MAX_LINE_LENGTH:
        raise source.refusal(_TOO_LONG, number)
    if line.count('"') % 2 and delimiter not in ("\t", _ONE_CELL):
        if left > MAX_LINE_LENGTH:
            raise source.refusal(
                f"A double quote is opened and not closed within {MAX_LINE_LENGTH:,} characters, the most that a cell "
                "can hold. Close it, or shorten the cell.",
                number,
            )
        raise source.refusal("A double quote is opened and never closed. Close it or remove it.", number)
    mark = re.escape(delimiter)
    cells = re.findall(rf'(?:^|{mark})( *"(?:[^"]|"")*" *(?={mark}|$)|[^{mark}]*)', " " + line.rstrip("\n"))
    return [_unquoted(cell.strip()) for cell in cells]


def _unquoted(cell: str) -> str:
    in_quotes = len(cell) > 1 and cell[0] == cell[-1] == '"' and '"' not in cell[1:-1].replace('""', "")
    return cell[1:-1].replace('""', '"') if in_quotes else cell


def _rows(source: Source, records: Iterable[list[str]], max_rows: int, after: int = 0) -> Iterator[Row]:
    row_count = cell_count = 0
    for number, record in enumerate(records, after + 1):
        cell_count += len(record) or 1
        if cell_count > MAX_TABLE_CELLS:
            raise source.refusal(
                f"The table has more than {MAX_TABLE_CELLS:,} cells. Delete the columns you do not need."
            )
        joined = "".join(record).strip()
        is_drawn = len(joined) < 1000 and not joined.strip("-=:+|_ ")
        if is_drawn and all(_RULE.fullmatch(cell) for cell in record if cell.strip()):
            continue  # empty, or a line under a header
        row_count += 1
        if row_count > max_rows:
            raise source.refusal(f"There are more than {max_rows:,} rows. Keep only this event's rows.", number)
        cells = [cell.strip() for cell in record]
        if '="' in joined:
            cells = [match[1] if (match := _TEXT_FORMULA.fullmatch(cell)) else cell for cell in cells]
        yield Row(number, tuple(cells))
