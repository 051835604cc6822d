"""What kind of file it is, from its start. The content decides where the extension does not."""

import re
from enum import Enum, auto

from tourney.files.read.source import RECORDS

LINES_EXTENSIONS = (".jsonl", ".ndjson")
_TRF_PLAYER = re.compile(r"^ *001 [ 0-9]{3}[0-9] ", re.MULTILINE)
_PGN_PLAYER = re.compile(r'\[\s*(?:White|Black)\s+["“]', re.IGNORECASE)
_SEARCHED = 20_000  # characters


class FileType(Enum):
    RECORDS = auto()  # JSON Lines, or a JSON list of objects
    TRF = auto()
    PGN = auto()
    TABLE = auto()  # text or a workbook, which holds a log, a crosstable or a roster


def file_type(start: str | bytes, extension: str = "") -> FileType:
    """Bytes are a workbook's."""
    if isinstance(start, bytes):
        return FileType.TABLE
    if extension in LINES_EXTENSIONS or RECORDS.match(start):
        return FileType.RECORDS
    if extension == ".pgn":
        return FileType.PGN
    if extension in (".trf", ".trfx") or _TRF_PLAYER.search(start, 0, _SEARCHED):
        return FileType.TRF
    return FileType.PGN if _PGN_PLAYER.search(start, 0, _SEARCHED) else FileType.TABLE
