"""Where input comes from: its bytes and text, and the refusals and remarks that point into it."""

import codecs
import io
import os
import re
import stat
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from tourney.domain.errors import InputFileError
from tourney.domain.limits import MAX_FILE_BYTES, MAX_LINE_LENGTH
from tourney.domain.names import printable
from tourney.domain.wording import count, listing

PathLike = str | os.PathLike[str]

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
JPEG_START = b"\xff\xd8\xff"
_A_PICTURE = "This is a picture, not text or a workbook. For judges, name the folder that holds the pictures."
_OTHER_KINDS = {
    JPEG_START: _A_PICTURE,
    b"\x89PNG": _A_PICTURE,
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
_CELL_END = re.compile(r'[,;\t\n\r"|]|  ')
_BEYOND_ASCII = re.compile(r"[^\x00-\x7f]")
_GUESSES_SHOWN, _GUESSES_SEEN, _AROUND = 8, 2000, 30
_CONTROL = re.compile("[\x00-\x08\x0e-\x19\x1b-\x1f]")
_OWN_JSON = re.compile(rb'\s*\{\s*"kind": "tourney event"')
_ROWS_NAMED = 5
PIECE_BYTES = 1 << 17
_ENCODING_SAMPLE = 1 << 20  # of a file that is read in pieces
RECORDS = re.compile(r'\s*(\[\s*)?\{\s*"[^"]*"\s*:')  # how JSON Lines start, or a JSON list of objects


class SourceError(InputFileError):
    """Its message says where in the file. The `cause` is the rest, for a reader that goes on and reports it."""

    def __init__(self, message: str, cause: str = "") -> None:
        super().__init__(message)
        self.cause = cause


class Source:
    """A file or pasted text that is being read. It collects what to tell the organizer."""

    def __init__(self, name: str, unit: str = "row") -> None:
        self.name = printable(name)
        self.unit = unit
        self._remarks: dict[str, set[int]] = {}
        self._unnamed = Counter[str]()
        self.guessed_encoding: str | None = None
        self.alike = 0  # where like rows are read once, how many the row in hand stands for

    def refusal(self, cause: str, row: int | None = None) -> SourceError:
        place = self.name if row is None else f"{self.name}, {self.unit} {row}"
        return SourceError(f"{place}: {cause}", cause)

    def remark(self, text: str, row: int | None = None) -> None:
        """Equal remarks become one that lists its rows."""
        rows = self._remarks.setdefault(text, set())
        if row is None:
            return
        if not self.alike:
            rows.add(row)
        elif len(rows) < _ROWS_NAMED and row not in rows:
            rows.add(row)
            self._unnamed[text] += self.alike - 1
        else:
            self._unnamed[text] += self.alike

    @property
    def remarks(self) -> tuple[str, ...]:
        return tuple(
            self._place(rows, self._unnamed[text]) + text if rows else text for text, rows in self._remarks.items()
        )

    def _place(self, rows: set[int], unnamed: int) -> str:
        named = [*map(str, sorted(rows))]
        if unnamed:
            named.append(count(unnamed, "other"))
        unit = f"{self.unit}s" if len(rows) > 1 else self.unit
        return f"{unit.capitalize()} {listing(named)}: "


def quoted(text: str) -> str:
    """Something from a file, short and safe enough for a message."""
    shown = printable(text[:200])
    return f"“{shown[:60]}…”" if len(shown) > 60 else f"“{shown}”"


def by_line(source: Source, pattern: re.Pattern[str], text: str, line: int = 1) -> Iterator[tuple[int, re.Match[str]]]:
    """Each match with its line, by which refusals and remarks then go."""
    source.unit, position = "line", 0
    for token in pattern.finditer(text):
        line, position = line + text.count("\n", position, token.start()), token.start()
        yield line, token


def too_large(source: Source, way_out: str = "Keep only this event's part of it.") -> InputFileError:
    return source.refusal(f"It is larger than {MAX_FILE_BYTES >> 20} MB. {way_out}")


def load(path: PathLike) -> tuple[Source, bytes]:
    source = Source(os.fspath(path))
    with _opened(source, path) as file:
        return source, _whole(source, file, _start(source, file))


@contextmanager
def _opened(source: Source, path: PathLike) -> Iterator[BinaryIO]:
    try:
        if stat.S_ISDIR(Path(path).stat().st_mode):
            raise source.refusal("This is a folder. Name a file inside it.")
        with Path(path).open("rb") as file:
            yield file
    except (FileNotFoundError, NotADirectoryError, ValueError):
        raise source.refusal("There is no such file. Check its name and its folder.") from None
    except OSError as error:
        raise source.refusal(
            f"It cannot be opened ({error.strerror}). Close other programs that use it, or try a copy."
        ) from None


def _start(source: Source, file: BinaryIO) -> bytes:
    data = file.read(_ENCODING_SAMPLE)
    for signature, cause in _OTHER_KINDS.items():
        if data.startswith(signature):
            raise source.refusal(cause)
    return data


def _whole(source: Source, file: BinaryIO, start: bytes) -> bytes:
    if (data := _at_most(file, MAX_FILE_BYTES, start)) is None:
        if start.startswith(_WORKBOOKS):
            raise too_large(source, "Save a workbook's sheet as CSV. Unpack a zip of pictures, and name its folder.")
        if _OWN_JSON.match(start):
            raise too_large(source, "A whole event that large, as with many pictures, is moved as its .tourney file.")
        raise too_large(source)
    return data


def bytes_of(source: Source, path: PathLike, most: int) -> bytes | None:
    """None if it has more than so many."""
    with _opened(source, path) as file:
        return _at_most(file, most)


def _at_most(file: BinaryIO, most: int, start: bytes = b"") -> bytes | None:
    if os.fstat(file.fileno()).st_size > most:
        return None
    data = start + file.read(most + 1)  # a pipe has no size to ask for
    return data if len(data) <= most else None


def content(path: PathLike, encoding: str | None = None) -> tuple[Source, str | bytes]:
    """A file's text, or a workbook's bytes."""
    source, data = load(path)
    return source, data if data.startswith(_WORKBOOKS) else decode(source, data, encoding)


def in_pieces(source: Source, path: PathLike, encoding: str | None = None) -> Iterator[str | bytes]:
    """As `content`, but text of any length comes a piece at a time. Only JSON on one line is cut within a line."""
    with _opened(source, path) as file:
        start = _start(source, file)
        if start.startswith(_WORKBOOKS):
            yield _whole(source, file, start)
            return
        decoder, waiting, sample = _Decoder(source, start, encoding), "", io.BytesIO(start)
        while data := sample.read(PIECE_BYTES) or file.read(PIECE_BYTES):
            waiting += decoder.text(data, final=False)
            if len(data) < PIECE_BYTES:  # A small file stays whole.
                continue
            # A return at the very end may be half of a line end.
            end = waiting.rfind("\n") + 1 or waiting.rstrip("\r").rfind("\r") + 1
            if end or len(waiting) > MAX_LINE_LENGTH:
                piece, waiting = (waiting[:end], waiting[end:]) if end else (waiting, "")
                yield tidy(piece)
        yield tidy(waiting + decoder.text(b""))


def decode(source: Source, data: bytes, named: str | None = None) -> str:
    return tidy(_Decoder(source, data, named).text(data))


class _Decoder:
    def __init__(self, source: Source, sample: bytes, named: str | None) -> None:
        import chardet  # slow to import

        plain = re.sub(_COLOUR_CODE.pattern.encode(), b"", sample).rstrip(b"\x1a")  # a terminal's marks pass for binary
        encoding = named or chardet.detect(plain, include_encodings=_ENCODINGS, max_bytes=MAX_FILE_BYTES)["encoding"]
        if encoding is None:
            raise source.refusal(f"This is not text or a workbook. If it is text, {_NAME_IT}.")
        self._source, self._encoding = source, "utf-8" if encoding == "ascii" and not named else encoding
        self._is_guess, self._is_checked = not named and not self._encoding.lower().startswith("utf"), False
        try:
            b"text".decode(self._encoding, "ignore")  # Some codecs are not for text.
            self._decoder = codecs.getincrementaldecoder(self._encoding)()
        except (LookupError, ValueError):
            raise source.refusal(f"There is no encoding {quoted(encoding)}. Try utf-8, utf-16 or cp1252.") from None

    def text(self, data: bytes, final: bool = True) -> str:
        source, encoding = self._source, self._encoding
        try:
            text = self._decoder.decode(data, final)
        except UnicodeError:
            raise source.refusal(f"This is not text in {encoding}, or a workbook. If it is text, {_NAME_IT}.") from None
        sample, self._is_checked = "" if self._is_checked else text[:4096].rstrip("\x00"), True
        if len(_CONTROL.findall(sample)) > max(2, len(sample) // 50):
            raise source.refusal("This is not text or a workbook. Save it as CSV UTF-8 or .xlsx and try again.")
        if self._is_guess and not text.isascii():
            source.guessed_encoding = encoding
            source.remark(
                f"The file is not UTF-8 and was read as {encoding}, which gives {_resting_on_the_guess(text)}. "
                f"If names look wrong, {_NAME_IT}."
            )
            self._is_guess = False
        return text


def _resting_on_the_guess(text: str) -> str:
    """The names with a letter that another encoding could change. Of many, first those that show a new letter."""
    cells: dict[str, None] = {}
    position = 0
    for _ in range(_GUESSES_SEEN):
        if (found := _BEYOND_ASCII.search(text, position)) is None:
            break
        before = _CELL_END.split(text[max(position, found.start() - _AROUND) : found.start()])[-1]
        after = _CELL_END.split(text[found.start() : found.end() + _AROUND])[0]
        cells[(before + after).strip()] = None
        position = found.start() + len(after)
    seen: set[str] = set()
    telling: list[str] = []
    others: list[str] = []
    for cell in cells:
        letters = set(_BEYOND_ASCII.findall(cell))
        (others if letters <= seen else telling).append(quoted(cell))
        seen |= letters
    return listing(telling + others, _GUESSES_SHOWN)


def tidy(text: str) -> str:
    """Text with one kind of line end, and without the marks that editors and terminals leave."""
    text = text.removeprefix("ï»¿").lstrip("\ufeff").rstrip("\x00\x1a").replace("\r\r\n", "\n").replace("\r\n", "\n")
    for line_end in "\r" if RECORDS.match(text) else "\r\u2028\u2029":  # JSON allows the others within a string.
        text = text.replace(line_end, "\n")
    return _COLOUR_CODE.sub("", text.replace("\n\ufeff", "\n"))  # a mark mid-file: two files were joined
