"""A leaderboard as a file, and the form for a batch of comparisons."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from tourney.domain.change import Change
from tourney.domain.errors import TourneyError
from tourney.domain.match import Suggestion
from tourney.domain.names import printable
from tourney.domain.wording import count
from tourney.files.read.source import load, quoted
from tourney.files.write.destination import ExportError, check_not_filled_in, check_place, write_whole
from tourney.files.write.event_json import indented
from tourney.files.write.export import as_csv
from tourney.ratings.leaderboard import Leaderboard, Record
from tourney.views import records
from tourney.views.leaderboard import leaderboard_sheet
from tourney.views.lists import answer_form
from tourney.views.sheet import data_sheet

_SHEET = "Leaderboard"


def write_leaderboard(board: Leaderboard, out: Path, logs: Iterable[Path]) -> Change:
    from tourney.files.write import pages
    from tourney.files.write.workbook import as_xlsx

    replaced = check_place(out, None)
    if replaced and any(log.exists() and out.samefile(log) for log in logs):
        raise ExportError(f"{printable(str(out))} is the log itself, which is never replaced. Choose another name.")
    if replaced and _holds_results(out):
        raise ExportError(f"{printable(str(out))} holds results, which are never replaced. Choose another name.")
    extension, sheet, remarks = out.suffix.lower(), leaderboard_sheet(board), list[str]()
    if extension in (".html", ".htm"):
        page, remarks = pages.leaderboard(board)
        content = page.encode()
    elif extension == ".xlsx":
        pairs = data_sheet(Record._fields, board.head_to_head(), board.remarks)
        content, cut = as_xlsx({_SHEET: sheet, "Head to head": pairs})
        remarks += cut
    elif extension == ".csv":
        content = as_csv(sheet).encode("utf-8-sig")
    elif extension == ".json":
        content = indented(records.leaderboard_record(board)).encode()
    else:
        raise ExportError(f"The name {quoted(out.name)} does not end in .html, .csv, .xlsx or .json. Choose one.")
    write_whole(out, content)
    summary = f"Wrote the leaderboard to {printable(str(out))}"
    return Change.of(f"{summary}, replacing the file that was there" if replaced else summary, *remarks)


def _holds_results(file: Path) -> bool:
    """The head-to-head sheet of a leaderboard's own workbook does not count."""
    from tourney.files.read.totals import read_totals
    from tourney.files.read.workbook import sheets

    try:
        read_totals(file)
        return file.suffix.lower() != ".xlsx" or next(sheets(*load(file)))[0] != _SHEET
    except TourneyError:
        return False


def write_batch(suggestions: Sequence[Suggestion], games: int, out: Path) -> Change:
    form = as_csv(answer_form(suggestions, games)).encode("utf-8-sig")
    if check_place(out, None):
        check_not_filled_in(out, form, "results")
    write_whole(out, form)
    return Change(f"Wrote {count(len(suggestions), 'comparison')} to {printable(str(out))}")
