"""Where input comes from: its bytes and text, and the refusals and remarks that point into it."""

import os
import re
import stat
from pathlib import Path

from tourney.domain.errors import InputFileError
from tourney.domain.limits import MAX_FILE_BYTES
from tourney.domain.names import printable
from tourney.domain.wording import listing

PathLike = str | os.PathLike[str]

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_OTHER_KINDS = {
    b"SQLite format 3": "This is a database or an event file. Export what you need from it as CSV.",
    b"%PDF-": "This is a PDF. Copy its table into a spreadsheet and save that as CSV or .xlsx.",
    b"{\\rtf": "This is rich text. Save it as plain text and try again.",
}
# Mac Roman is left out: with it, one in 20 Western lists that have a single accented name is misread.
_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"]
_ENCODINGS += ["cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256"]
_ENCODINGS += ["cp932", "cp949", "gb18030", "big5"]
_NAME_IT = "save it as CSV UTF-8, or name its encoding: --encoding cp1252 (Western), cp1250 (Central Europe), mac-roman"
_COLOUR_CODE = re.compile("\x1b\\[[0-9;]{0,20}m")
_BEYOND_ASCII = re.compile(r"[^\x00-\x7f][^\s,;]{0,20}")
_CONTROL = re.compile("[\x00-\x08\x0e-\x19\x1b-\x1f]")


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
        return tuple(self._place(rows) + text if rows else text for text, rows in self._remarks.items())

    def _place(self, rows: set[int]) -> str:
        return f"{self.unit.capitalize()}{'s' * (len(rows) > 1)} {listing([str(row) for row in sorted(rows)])}: "


def quoted(text: str) -> str:
    """Something from a file, short and safe enough for a message."""
    shown = printable(text[:200])
    return f"“{shown[:60]}…”" if len(shown) > 60 else f"“{shown}”"


def too_large(source: Source) -> InputFileError:
    return source.refusal(f"It is larger than {MAX_FILE_BYTES >> 20} MB. Keep only this event's part of it.")


def load(path: PathLike) -> tuple[Source, bytes]:
    source = Source(os.fspath(path))
    if (data := bytes_of(source, path, MAX_FILE_BYTES)) is None:
        raise too_large(source)
    for signature, cause in _OTHER_KINDS.items():
        if data.startswith(signature):
            raise source.refusal(cause)
    return source, data


def bytes_of(source: Source, path: PathLike, most: int) -> bytes | None:
    """None if it has more than so many."""
    try:
        status = Path(path).stat()
        if stat.S_ISDIR(status.st_mode):
            raise source.refusal("This is a folder. Name a file inside it.")
        if status.st_size > most:
            return None
        with Path(path).open("rb") as file:
            data = file.read(most + 1)  # a pipe has no size to ask for
    except (FileNotFoundError, NotADirectoryError, ValueError):
        raise source.refusal("There is no such file. Check its name and its folder.") from None
    except OSError as error:
        raise source.refusal(
            f"It cannot be opened ({error.strerror}). Close other programs that use it, or try a copy."
        ) from None
    return data if len(data) <= most else None


def content(path: PathLike, encoding: str | None = None) -> tuple[Source, str | bytes]:
    """A file's text, or a workbook's bytes."""
    source, data = load(path)
    return source, data if data.startswith(_WORKBOOKS) else decode(source, data, encoding)


def decode(source: Source, data: bytes, named: str | None = None) -> str:
    import chardet  # slow to import

    plain = re.sub(_COLOUR_CODE.pattern.encode(), b"", data).rstrip(b"\x1a")  # a terminal's marks pass for binary
    encoding = named or chardet.detect(plain, include_encodings=_ENCODINGS, max_bytes=MAX_FILE_BYTES)["encoding"]
    if encoding is None:
        raise source.refusal(f"This is not text or a workbook. If it is text, {_NAME_IT}.")
    try:
        text = data.decode(encoding)
    except UnicodeError:
        raise source.refusal(f"This is not text in {encoding}, or a workbook. If it is text, {_NAME_IT}.") from None
    except (LookupError, ValueError):
        raise source.refusal(f"There is no encoding {quoted(encoding)}. Try utf-8, utf-16 or cp1252.") from None
    sample = text[:4096].rstrip("\x00")
    if len(_CONTROL.findall(sample)) > max(2, len(sample) // 50):
        raise source.refusal("This is not text or a workbook. Save it as CSV UTF-8 or .xlsx and try again.")
    if not named and not encoding.lower().startswith("utf") and (rest := _BEYOND_ASCII.search(text)):
        word = re.split(r"\W", text[max(0, rest.start() - 20) : rest.start()])[-1] + rest[0]
        source.remark(
            f"The file is not UTF-8 and was read as {encoding}, which gives {quoted(word)}. "
            f"If names look wrong, {_NAME_IT}."
        )
    return tidy(text)


def tidy(text: str) -> str:
    """Text with one kind of line end, and without the marks that editors and terminals leave."""
    text = text.removeprefix("ï»¿").lstrip("\ufeff").rstrip("\x00\x1a").replace("\r\r\n", "\n").replace("\r\n", "\n")
    for line_end in "\r\u2028\u2029":
        text = text.replace(line_end, "\n")
    return _COLOUR_CODE.sub("", text.replace("\n\ufeff", "\n"))  # a mark mid-file: two files were joined
