"""What can be exported, and which writer makes it."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from tourney.domain.limits import MAX_FILE_BYTES
from tourney.domain.wording import count, listing
from tourney.event.actions import Actions
from tourney.files import event_json, export_csv
from tourney.files.crosstable import by_round
from tourney.files.destination import ExportError
from tourney.files.records import match_record, standings_record
from tourney.files.report.sheets import next_step
from tourney.files.source import quoted

_SPREADSHEET_COLUMNS = 16_000
_CROSSTABLE_CELLS = 2_000_000


class Choice(NamedTuple):
    what: str
    extension: str
    label: str


@dataclass(frozen=True)
class Document:
    text: str
    remarks: tuple[str, ...] = ()


@dataclass(frozen=True)
class Writer:
    choice: Choice
    subject: str
    write: Callable[[Actions, int | None], Document]
    takes_round: bool = False

    def content(self, event: Actions, round_: int | None) -> tuple[bytes, tuple[str, ...]]:
        """The file, and what to tell the organizer about it."""
        if round_ is not None:
            if not self.takes_round:
                raise ExportError(f"An export of {self.subject} covers every round. Leave the round out.")
            event.matches(round_)  # refuses a round that is not there
        document = self.write(event, round_)
        # Without the mark, Excel reads UTF-8 as the local code page.
        encoding = "utf-8-sig" if self.choice.extension == ".csv" else "utf-8"
        first_step = [] if event.round else [next_step(event)]
        return document.text.encode(encoding), (*first_step, *document.remarks)


def writer_for(out: Path, what: str | None) -> Writer:
    extension = out.suffix.lower()
    writers = [writer for writer in _WRITERS if writer.choice.extension == {".htm": ".html"}.get(extension, extension)]
    if not writers:
        raise ExportError(
            f"The name {quoted(out.name)} does not say what kind of file to write. "
            "End it in .html for a page, .csv for a spreadsheet or .json for data."
        )
    for writer in writers:
        if what in (None, writer.choice.what):
            return writer
    offered = listing([writer.choice.what for writer in writers], conjunction="or")
    elsewhere = listing([choice.extension for choice in CHOICES if choice.what == what], conjunction="or")
    raise ExportError(
        f"There is no {extension} export of {quoted(str(what))}. "
        f"Choose {offered}{f', or end the name in {elsewhere}' if elsewhere else ''}."
    )


def _page(what: str) -> Callable[[Actions, int | None], Document]:
    def write(event: Actions, round_: int | None) -> Document:
        from tourney.files.report.page import render  # Jinja is slow to import

        return Document(*render(event, what, round_))

    return write


def _standings_csv(event: Actions, _: int | None) -> Document:
    return Document(export_csv.standings_csv(event.standings()))


def _matches_csv(event: Actions, round_: int | None) -> Document:
    skips = [skip for skip in event.skipped() if round_ in (None, skip[0])]
    return Document(export_csv.matches_csv(event.matches(round_, all=True), skips, event.players()))


def _crosstable_csv(event: Actions, _: int | None) -> Document:
    standings = event.standings()
    most = min(_SPREADSHEET_COLUMNS, _CROSSTABLE_CELLS // max(len(standings), 1))
    rounds = range(1, standings.round + 1)[-most:]
    text = export_csv.crosstable_csv(by_round(standings, event.matches(all=True), event.skipped(), rounds))
    if len(rounds) == standings.round:
        return Document(text)
    return Document(text, (f"Only the last {count(most, 'round')} fit a spreadsheet. The matches export has all.",))


def _players_csv(event: Actions, _: int | None) -> Document:
    return Document(export_csv.players_csv(event.players()))


def _event_json(event: Actions, _: int | None) -> Document:
    text = event_json.event_text(event.dump())
    if len(text.encode()) <= MAX_FILE_BYTES:
        return Document(text)
    warning = f"At over {MAX_FILE_BYTES >> 20} MB it is too large to import. To move the event, copy its own file."
    return Document(text, (warning,))


def _standings_json(event: Actions, _: int | None) -> Document:
    return Document(event_json.indented(standings_record(event.standings())))


def _matches_json(event: Actions, round_: int | None) -> Document:
    return Document(event_json.indented([match_record(match) for match in event.matches(round_, all=True)]))


# The first of each extension is its default.
_WRITERS = (
    Writer(Choice("report", ".html", "Everything on one web page"), "the report", _page("report"), True),
    Writer(Choice("standings", ".html", "Standings as a web page"), "the standings", _page("standings")),
    Writer(Choice("pairings", ".html", "Pairings to print"), "the pairings", _page("pairings"), True),
    Writer(Choice("slips", ".html", "Result slips to print"), "the result slips", _page("slips"), True),
    Writer(Choice("standings", ".csv", "Standings for a spreadsheet"), "the standings", _standings_csv),
    Writer(Choice("matches", ".csv", "Matches for a spreadsheet"), "the matches", _matches_csv, True),
    Writer(Choice("crosstable", ".csv", "Crosstable for a spreadsheet"), "the crosstable", _crosstable_csv),
    Writer(Choice("players", ".csv", "Players for a spreadsheet"), "the players", _players_csv),
    Writer(Choice("event", ".json", "The whole event, to import again"), "the whole event", _event_json),
    Writer(Choice("standings", ".json", "Standings as JSON"), "the standings", _standings_json),
    Writer(Choice("matches", ".json", "Matches as JSON"), "the matches", _matches_json, True),
)
CHOICES = tuple(writer.choice for writer in _WRITERS)
