"""A past event from another program's file."""

from pathlib import Path

from tourney.domain.archive import Archive
from tourney.files.log_columns import header_score
from tourney.files.match_log import read_log
from tourney.files.pgn import looks_like_pgn, read_pgn
from tourney.files.source import PathLike, decode, load
from tourney.files.tables import text_table, workbook_table
from tourney.files.trf import looks_like_trf, read_trf
from tourney.files.workbook import is_workbook


def read_results(path: PathLike) -> Archive:
    """A match log (CSV, TSV, XLSX), TRF-16 or PGN. The content decides where the extension does not."""
    source, data = load(path)
    if is_workbook(data):
        return read_log(workbook_table(source, data, header_score))
    text = decode(source, data)
    extension = Path(path).suffix.lower()
    if extension in (".trf", ".trfx") or (extension != ".pgn" and looks_like_trf(text)):
        return read_trf(source, text)
    if extension == ".pgn" or looks_like_pgn(text):
        return read_pgn(source, text)
    return read_log(text_table(source, text, header_score))
