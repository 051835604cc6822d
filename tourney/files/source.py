"""Where input comes from: its bytes and text, and the refusals and remarks that point into it."""

import os
import stat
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
# Earlier ones win: on a few accented names, statistics cannot tell one code page from another.
_ENCODINGS = (
    ["cp1252"],
    ["cp1250", "cp1251", "cp1253", "cp1255", "cp1256", "cp932", "gb18030", "cp949", "big5", "mac_roman"],
)


class Source:
    """A file or pasted text that is being read. It collects what to tell the organizer."""

    def __init__(self, name: str, unit: str = "row") -> None:
        self.name = printable(name)
        self.unit = unit
        self._remarks: dict[str, list[int]] = {}

    def refusal(self, cause: str, row: int | None = None) -> InputFileError:
        place = self.name if row is None else f"{self.name}, {self.unit} {row}"
        return InputFileError(f"{place}: {cause}")

    def remark(self, text: str, row: int | None = None) -> None:
        """Equal remarks become one that lists its rows."""
        rows = self._remarks.setdefault(text, [])
        if row is not None and row not in rows[-1:]:
            rows.append(row)

    @property
    def remarks(self) -> tuple[str, ...]:
        return tuple(self._place(rows) + text for text, rows in self._remarks.items())

    def _place(self, rows: list[int]) -> str:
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
        raise source.refusal(f"This is not text or a workbook. {_SAVE_AS}")
    return tidy(text)


def tidy(text: str) -> str:
    """Text with one kind of line end, and without the marks that editors leave at either end."""
    text = text.lstrip("\ufeff").rstrip("\x00\x1a").replace("\r\r\n", "\n").replace("\r\n", "\n")
    for line_end in "\r\u2028\u2029":
        text = text.replace(line_end, "\n")
    return text.replace("\n\ufeff", "\n")  # files that were joined end to end


def _as_text(source: Source, data: bytes) -> str | None:
    from charset_normalizer import from_bytes  # slow to import, and most commands read no file

    wide = b"\x00" in data[:4096].rstrip(b"\x00") or data.startswith((b"\xff\xfe", b"\xfe\xff"))
    unicode = ["utf_16", "utf_32", "utf_16_le", "utf_16_be"] if wide else ["utf_8"]
    for encodings in (unicode, *_ENCODINGS):
        match = from_bytes(data, cp_isolation=encodings, preemptive_behaviour=False).best()
        if match is not None:
            if encodings is not unicode:
                name = match.encoding.replace("cp125", "Windows-125")
                source.remark(
                    f"The file is not UTF-8 and was read as {name}. "
                    "If accents look wrong, save it as CSV UTF-8."
                )
            return str(match)
    return None
