"""The sheets of an .xlsx workbook, each cell as the text that stands for it."""

import datetime
import io
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cached_property
from typing import Any

from tourney.domain.errors import InputFileError
from tourney.domain.limits import MAX_UNPACKED_BYTES
from tourney.files.source import Source


def is_workbook(data: bytes) -> bool:
    return data.startswith(b"PK\x03\x04")


class Workbook:
    def __init__(self, source: Source, data: bytes) -> None:
        self._source = source
        self._data = data
        self._formulas = self._load(data_only=False)

    @property
    def sheets(self) -> list[str]:
        return [sheet.title for sheet in self._formulas.worksheets if sheet.sheet_state == "visible"]

    def records(self, sheet: str, quietly: bool = False) -> Iterator[list[str]]:
        """Every row from the first, empty ones too."""
        saved: Iterator[tuple[int, Any]] | None = None
        for number, cells in _numbered_rows(self._formulas[sheet]):
            record = [_text(cell) for cell in cells]
            formulas = [place for place, cell in enumerate(cells) if cell.data_type == "f"]
            if formulas:
                saved = saved or _numbered_rows(self._values[sheet])
                values = next(row for saved_number, row in saved if saved_number == number)
                for place in formulas:
                    if values[place].value is not None or values[place].data_type == "str":
                        record[place] = _text(values[place])
                    elif not quietly:
                        self._source.remark("A formula has no saved value, and was read as its text.", number)
            yield record

    @cached_property
    def _values(self) -> Any:
        """openpyxl gives formulas or their values, never both, so this second pass waits until needed."""
        return self._load(data_only=True)

    def _load(self, data_only: bool) -> Any:
        import openpyxl

        return openpyxl.load_workbook(io.BytesIO(self._data), read_only=True, data_only=data_only, keep_links=False)

    def close(self) -> None:
        self._formulas.close()


@contextmanager
def open_workbook(source: Source, data: bytes) -> Iterator[Workbook]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            parts = archive.infolist()
        if sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
            raise source.refusal(
                f"The workbook unpacks to more than {MAX_UNPACKED_BYTES >> 20} MB. Save the sheet you need as CSV."
            )
        if not any(part.filename.endswith("workbook.xml") for part in parts):
            raise source.refusal("This is not an .xlsx workbook. Save it as CSV or .xlsx and try again.")
        # openpyxl warns about styles and extensions that have no bearing on the cells.
        with warnings.catch_warnings(action="ignore"), closing(Workbook(source, data)) as workbook:
            yield workbook
    except InputFileError:
        raise
    except Exception as error:  # damage surfaces as whatever zipfile, zlib, XML or openpyxl hit first
        raise source.refusal(
            "The workbook is damaged. Open it in a spreadsheet and save it again, or save it as CSV."
        ) from error


def _numbered_rows(sheet: Any) -> Iterator[tuple[int, Any]]:
    sheet.reset_dimensions()  # some programs state a wrong size, and rows past it would be lost
    return enumerate(sheet.iter_rows(), 1)


def _text(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    if isinstance(value, int | float) and value % 1 == 0:
        pattern = cell.number_format or ""
        return str(int(value)).zfill(len(pattern) if set(pattern) == {"0"} else 0)  # 7 shown as 007
    return str(value)
