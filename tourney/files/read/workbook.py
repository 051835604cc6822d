"""The sheets of an .xlsx, .xls or .ods workbook, each cell as the text that stands for it."""

import io
import re
import struct
import zipfile
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, repeat
from xml.etree import ElementTree

from python_calamine import CalamineSheet, CalamineWorkbook, CellError, PasswordError, SheetVisibleEnum

from tourney.domain.errors import InputFileError
from tourney.domain.limits import MAX_SHEET_CELLS, MAX_UNPACKED_BYTES
from tourney.files.cells import guard, unguard
from tourney.files.read.source import Source

UNSAVED = "\ue000"  # starts the text of a formula that has no saved value
_OUR_SHEETS = frozenset({"Standings", "Players", "Notes"})
_XLSX_CELL = re.compile(
    rb'<(\w+:|)c r="([A-Z]{1,3})([0-9]{1,7})"([^<>]*)(?<!/)>\s*(?:<\1f\b[^<>]*(?:/>|>([^<]*)</\1f>))?'
    rb"\s*(?:<\1v ?/>|<\1v>([^<]*)</\1v>)?(\s*</\1c>)?"
)
_ODS_PART = re.compile(rb"<table:(table|table-row|(?:covered-)?table-cell)(?=[\s/>])([^<>]*)")
_XLS_SIZE = re.compile(rb"\x00\x02\x0e\x00..\x00\x00(..[\x00\x01]\x00).\x00(.[\x00\x01])\x00\x00", re.DOTALL)


def sheets(source: Source, data: bytes) -> Iterator[tuple[str, Callable[[], Iterable[list[str]]]]]:
    """Each visible sheet's name, and a way to its rows from the first, empty ones too."""
    try:
        if data.startswith(b"PK"):
            data = _prepared(source, zipfile.ZipFile(io.BytesIO(data)))
        else:
            for rows, columns in _XLS_SIZE.findall(data):
                _check_size(source, *struct.unpack("<IH", rows + columns))
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        as_text = _own_text if _OUR_SHEETS.issubset(book.sheet_names) else _text
        for sheet in book.sheets_metadata:
            if sheet.visible == SheetVisibleEnum.Visible:
                yield (
                    sheet.name,
                    partial(_records, book.get_sheet_by_name(sheet.name, load_merged_cells=False), as_text),
                )
    except (InputFileError, Warning):  # A library's warning, made an error, is no fault of the file.
        raise
    except PasswordError:
        raise source.refusal("The workbook has a password. Save a copy without one.") from None
    except Exception as error:  # damage surfaces as whatever zipfile, zlib, XML or calamine hit first
        raise source.refusal(
            "This is damaged, or is not an .xlsx, .ods or old .xls workbook. Open it in a spreadsheet and save it "
            "again, or save it as CSV."
        ) from error


def _records(sheet: CalamineSheet, as_text: Callable[[object], str]) -> Iterator[list[str]]:
    if sheet.start is not None:
        for row in sheet.iter_rows(preserve_errors=True):
            yield [*chain(repeat("", sheet.start[1]), map(as_text, row))]


def _text(value: object) -> str:
    if isinstance(value, CellError):
        return value.value
    if isinstance(value, bool):
        return str(value).upper()
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _own_text(value: object) -> str:
    """Our workbooks store a name as it is. It is guarded here, where a reader would take part of it for a guard."""
    text = _text(value)
    return guard(text) if unguard(text) != text or text.startswith('="') else text


def _check_size(source: Source, rows: int, columns: int) -> None:
    """Calamine sets memory aside for every cell up to the farthest, so this comes before it reads."""
    if rows * columns > MAX_SHEET_CELLS:
        raise source.refusal(
            f"A sheet reaches row {rows:,} and column {columns:,}, which makes more than {MAX_SHEET_CELLS:,} cells. "
            "Delete the stray cells that lie far out, or save the table as CSV."
        )


def _prepared(source: Source, archive: zipfile.ZipFile) -> bytes:
    if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise source.refusal(
            f"The workbook unpacks to more than {MAX_UNPACKED_BYTES >> 20} MB. Save the sheet you need as CSV."
        )
    names, copy = dict.fromkeys(archive.namelist()), io.BytesIO()
    padded = _zero_padded(archive.read("xl/styles.xml")) if "xl/styles.xml" in names else {}
    with zipfile.ZipFile(copy, "w") as prepared:
        for name in names:
            part = archive.read(name)
            prepared.writestr(name, _ods(source, part) if name == "content.xml" else _xlsx(source, part, padded))
    return copy.getvalue()


def _zero_padded(styles: bytes) -> dict[bytes, int]:
    """The styles that show 7 as 007, and their widths."""
    root = ElementTree.fromstring(styles)
    codes = {style.get("numFmtId"): style.get("formatCode", "") for style in root.iterfind("{*}numFmts/*")}
    used = (codes.get(style.get("numFmtId"), "") for style in root.iterfind("{*}cellXfs/*"))
    return {b' s="%d"' % number: len(code) for number, code in enumerate(used) if set(code) == {"0"}}


def _xlsx(source: Source, part: bytes, padded: dict[bytes, int]) -> bytes:
    """Calamine gives nothing for an error or an unsaved formula, and 7 for 007. As text they survive."""
    rows, letters = set(), set()

    def as_shown(cell: re.Match[bytes]) -> bytes:
        prefix, column, row, attributes, formula, value, closed = cell.groups()
        if value or formula or not closed:
            rows.add(row)
            letters.add(column)
        if formula and not value and b't="str"' not in attributes:
            value = UNSAVED.encode() + b"=" + formula
        elif padded and value and value.isdigit() and b't="' not in attributes.replace(b't="n"', b""):
            value = value.zfill(next((width for style, width in padded.items() if style in attributes), 0))
            if value == cell[6]:
                return cell[0]
        elif b't="e"' not in attributes:
            return cell[0]
        text = b"<%bv>%b</%bv>" % (prefix, value or b"", prefix)
        return b'<%bc r="%b" t="str">%b%b' % (prefix, column + row, text, closed or b"")

    part = _XLSX_CELL.sub(as_shown, part)
    columns = (sum((letter - 64) * 26**power for power, letter in enumerate(name[::-1])) for name in letters)
    _check_size(source, max(map(int, rows), default=0), max(columns, default=0))
    return part


def _ods(source: Source, part: bytes) -> bytes:
    row = column = widest = 0
    for found in _ODS_PART.finditer(part):
        repeated = re.search(rb'-repeated="([0-9]+)"', found[2])
        step = int(repeated[1]) if repeated else 1
        if found[1] == b"table":
            row = widest = 0
        elif found[1] == b"table-row":
            row, column = row + step, 0
        else:
            column += step
            if b"value" in found[2]:
                _check_size(source, row, widest := max(widest, column))
    return part.replace(b' office:string-value=""', b"")  # which hides an error's text
