"""Where input comes from: its bytes and text, and the refusals and remarks that point into it."""

import codecs
import json
import os
import re
import stat
from contextlib import suppress
from pathlib import Path

from tourney.domain.errors import InputFileError
from tourney.domain.limits import MAX_FILE_BYTES
from tourney.domain.names import printable
from tourney.domain.wording import listing

PathLike = str | os.PathLike[str]

_SAVE_AS = "Save it as CSV or .xlsx and try again."
_OTHER_KINDS = {
    b"\xd0\xcf\x11\xe0": f"This is an old .xls workbook, or one with a password. {_SAVE_AS}",
    b"SQLite format 3": "This is a database or an event file. Export what you need from it as CSV.",
    b"%PDF-": "This is a PDF. Copy its table into a spreadsheet and save that as CSV or .xlsx.",
    b"{\\rtf": "This is rich text. Save it as plain text and try again.",
}
_CODE_PAGES = ["cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "mac_roman"]
_CODE_PAGES += ["cp932", "gb18030", "cp949", "big5"]
# Statistics fail on a few accented names, so they are asked only about what Western text never holds:
# a long run of accented letters, or a symbol inside a word.
_NOT_WESTERN = re.compile(
    rb"[\x81\x8d\x8f\x90\x9d]|[\xa1-\xbc\xbe-\xff]{4}|[\x82-\x89\x9f\xa3\xa5\xaf\xb3\xb9\xbe\xbf][a-z]"
)
_COLOUR_CODE = re.compile("\x1b\\[[0-9;]{0,20}m")


class Source:
    """A file or pasted text that is being read. It collects what to tell the organizer."""

    def __init__(self, name: str, unit: str = "row") -> None:
        self.name = printable(name)
        self.unit = unit
        self._remarks: dict[str, set[int]] = {}

    def refusal(self, cause: str, row: int | None = None) -> InputFileError:
        place = self.name if row is None else f"{self.name}, {self.unit} {row}"
        return InputFileError(f"{place}: {cause}")

    def remark(self, text: str, row: int | None = None) -> None:
        """Equal remarks become one that lists its rows."""
        rows = self._remarks.setdefault(text, set())
        if row is not None:
            rows.add(row)

    @property
    def remarks(self) -> tuple[str, ...]:
        return tuple(self._place(rows) + text for text, rows in self._remarks.items())

    def _place(self, rows: set[int]) -> str:
        if not rows:
            return ""
        unit = self.unit.capitalize() + ("s" if len(rows) > 1 else "")
        return f"{unit} {listing([str(row) for row in sorted(rows)])}: "


def quoted(text: str) -> str:
    """Something from a file, short and safe enough for a message."""
    shown = printable(text[:200])
    return f"“{shown[:60]}…”" if len(shown) > 60 else f"“{shown}”"


def too_large(source: Source) -> InputFileError:
    return source.refusal(f"It is larger than {MAX_FILE_BYTES >> 20} MB. Keep only this event's part of it.")


def load(path: PathLike) -> tuple[Source, bytes]:
    source = Source(os.fspath(path))
    try:
        status = Path(path).stat()
        if stat.S_ISDIR(status.st_mode):
            raise source.refusal("This is a folder. Name a file inside it.")
        if status.st_size > MAX_FILE_BYTES:
            raise too_large(source)
        with Path(path).open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)  # a pipe has no size to ask for
    except (FileNotFoundError, NotADirectoryError, ValueError):
        raise source.refusal("There is no such file. Check its name and its folder.") from None
    except OSError as error:
        raise source.refusal(
            f"It cannot be opened ({error.strerror}). Close other programs that use it, or try a copy."
        ) from None
    if len(data) > MAX_FILE_BYTES:
        raise too_large(source)
    for signature, cause in _OTHER_KINDS.items():
        if data.startswith(signature):
            raise source.refusal(cause)
    return source, data


def decode(source: Source, data: bytes) -> str:
    text = _as_text(source, data)
    sample = (text or "")[:4096].rstrip("\x00")
    controls = sum(character < " " and character not in "\t\n\v\f\r\x1a" for character in sample)
    if text is None or controls > max(2, len(sample) // 50):
        raise source.refusal("This is not text or a workbook. Save it as CSV UTF-8 or .xlsx and try again.")
    return tidy(text)


def tidy(text: str) -> str:
    """Text with one kind of line end, and without the marks that editors and terminals leave."""
    text = text.lstrip("\ufeff").rstrip("\x00\x1a").replace("\r\r\n", "\n").replace("\r\n", "\n")
    for line_end in "\r\u2028\u2029":
        text = text.replace(line_end, "\n")
    return _COLOUR_CODE.sub("", text.replace("\n\ufeff", "\n"))  # a mark mid-file: two files were joined


def _as_text(source: Source, data: bytes) -> str | None:
    with suppress(UnicodeDecodeError):
        return data.decode(json.detect_encoding(data))  # UTF-8, -16 or -32, with or without a byte-order mark
    encoding = "cp1252"
    if _NOT_WESTERN.search(data):
        from charset_normalizer import from_bytes  # slow to import, and seldom needed

        matches = from_bytes(data, cp_isolation=_CODE_PAGES, preemptive_behaviour=False)
        if (best := matches.best()) is None:
            return None
        if not any(encoding in match.could_be_from_charset and match.chaos <= best.chaos for match in matches):
            encoding = best.encoding
    name = encoding.replace("cp125", "Windows-125")
    source.remark(f"The file is not UTF-8 and was read as {name}. If accents look wrong, save it as CSV UTF-8.")
    return data.removeprefix(codecs.BOM_UTF8).decode(encoding, errors="replace")
