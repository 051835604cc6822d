"""What can be exported, and how each is written."""

import csv
import io
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from tourney.domain.bundle import Bundle
from tourney.domain.change import Change
from tourney.domain.contacts import is_contact, without_contacts
from tourney.domain.limits import MAX_FILE_BYTES
from tourney.domain.names import printable
from tourney.domain.offers import Offer
from tourney.domain.player import Player
from tourney.domain.season import Season
from tourney.domain.values import frozen
from tourney.domain.wording import count, listing
from tourney.event.office import Office
from tourney.event.open_event import OpenEvent
from tourney.files.cells import guard
from tourney.files.read.rankings import UNJUDGED_MARK
from tourney.files.read.source import quoted
from tourney.files.write.destination import ExportError, check_place, write_whole
from tourney.files.write.event_json import event_text, indented
from tourney.formats.format import ANONYMOUS
from tourney.views import records
from tourney.views.bundles import anonymous_handouts
from tourney.views.crosstable import by_round
from tourney.views.honours import prizes_sheet, season_sheet
from tourney.views.judging import judges_sheet, vote_log
from tourney.views.lists import match_log, players_sheet
from tourney.views.pairings import next_step
from tourney.views.sheet import Sheet, data_sheet
from tourney.views.standings import standings_sheet

_NO_ROUNDS = "An event in free order has no rounds"
_OF_ENTRIES: dict[Offer | None, str] = {Offer.BUNDLES: "peer grading", Offer.VOTES: "judging"}
_SPREADSHEET_COLUMNS = 16_000
_CROSSTABLE_CELLS = 2_000_000

Text = tuple[str, Sequence[str]]  # and what to tell the organizer about it
Round = int | None


@frozen
class Writer:
    what: str
    extension: str
    label: str
    write: Callable[[OpenEvent, Round], Text | Sheet[Any] | tuple[bytes, Sequence[str]]]
    needs: Offer | None = None
    takes_round: bool = False
    called: str = ""  # if not by `what`
    is_form: bool = False  # People write in it, and hand it back.

    @property
    def subject(self) -> str:
        return f"the {self.called or self.what.replace('-', ' ')}"

    def content(self, event: OpenEvent, round_: Round) -> tuple[bytes, Sequence[str]]:
        """The file, and what to tell the organizer about it."""
        office = Office(event)
        if self.needs is not None and not office.offers(self.needs):
            others = [writer.what for writer in writers_of(event) if writer.extension == self.extension]
            instead = listing(others, 9, "or") if others else "another kind of file"
            raise ExportError(f"{self._why_not_offered(event)}. Choose {instead}.")
        if round_ is not None:
            if not office.offers(Offer.ROUNDS):
                title = office.format.title.capitalize()
                cause = _NO_ROUNDS if office.offers(Offer.FREE_ORDER) else f"{title} has no rounds"
                raise ExportError(f"{cause}. Leave the round out.")
            if not self.takes_round:
                raise ExportError(f"An export of {self.subject} covers every round. Leave the round out.")
            event.matches(round_)  # refuses a round that is not there
        written = self.write(event, round_)
        first_step = []
        # A bracket and a fixture list are worth having before the draw.
        if office.offers(Offer.ROUNDS) and not event.round and self.needs not in (Offer.BRACKET, Offer.FIXTURES):
            first_step.append(next_step(event))
        if isinstance(written, Sheet):  # Without the mark, Excel reads UTF-8 as the local code page.
            return as_csv(written).encode("utf-8-sig"), (*first_step, *written.warnings)
        content, remarks = written
        return content.encode() if isinstance(content, str) else content, (*first_step, *remarks)

    def _why_not_offered(self, event: OpenEvent) -> str:
        office = Office(event)
        if self.needs in _OF_ENTRIES:
            return f"Only {_OF_ENTRIES[self.needs]} has {self.subject}"
        if self.needs in (Offer.BRACKET, Offer.FIXTURES):
            whole = "stage" if len(event.stages()) > 1 else "event"
            return f"This {whole} ({event.settings.format}) has no {self.what}"
        if office.offers(Offer.FREE_ORDER):
            return _NO_ROUNDS
        own = "votes" if office.offers(Offer.VOTES) else "bundles"
        return f"{office.format.title.capitalize()} has {own}, not matches"


def writers_of(event: OpenEvent) -> list[Writer]:
    return [writer for writer in WRITERS if writer.needs is None or Office(event).offers(writer.needs)]


def writer_for(out: Path, what: str | None) -> Writer:
    extension = out.suffix.lower()
    writers = [writer for writer in WRITERS if writer.extension == {".htm": ".html"}.get(extension, extension)]
    if not writers:
        raise ExportError(
            f"The name {quoted(out.name)} does not say what kind of file to write. "
            "End it in .html for a page, .trf for a rating report, .csv or .xlsx for a spreadsheet or .json for data."
        )
    for writer in writers:
        if what in (None, writer.what):
            return writer
    offered = listing([writer.what for writer in writers if writer.needs not in _OF_ENTRIES], conjunction="or")
    peer = listing([writer.what for writer in writers if writer.needs is Offer.BUNDLES], conjunction="or")
    elsewhere = listing([other.extension for other in WRITERS if other.what == what], conjunction="or")
    raise ExportError(
        f"There is no {extension} export of {quoted(str(what))}. "
        f"Choose {offered}{f', or end the name in {elsewhere}' if elsewhere else ''}. Peer grading has {peer}."
    )


def write_season(season: Season, out: Path) -> Change:
    from tourney.files.write.workbook import as_xlsx

    extension = out.suffix.lower()
    if extension not in (".xlsx", ".csv"):
        raise ExportError(f"The name {quoted(out.name)} does not end in .xlsx or .csv. Choose one of them.")
    check_place(out, None)
    sheet = season_sheet(season)
    write_whole(out, as_xlsx({"Season": sheet})[0] if extension == ".xlsx" else as_csv(sheet).encode("utf-8-sig"))
    return Change(f"Exported the season to {printable(str(out))}")


def as_csv(sheet: Sheet[Any]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_cell, row) for row in sheet.data())
    return text.getvalue()


def _cell(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, str):
        return guard(value)
    if isinstance(value, bool):
        return str(value).lower()
    return str(value).removesuffix(".0")


def _page(what: str, event: OpenEvent, round_: Round) -> Text:
    from tourney.files.write.pages import render  # Jinja is slow to import

    return render(event, what, round_)


def _fixtures(event: OpenEvent, _: Round) -> Text:
    from tourney.files.write.pages import fixtures

    return fixtures(event)


def _matches(event: OpenEvent, round_: Round) -> Sheet[Any]:
    office = Office(event)
    skips = [skip for skip in office.skipped() if round_ in (None, skip[0])]
    return match_log(event.matches(round_, all=True), skips, event.players(), office.offers(Offer.ROUNDS))


def _crosstable(event: OpenEvent, _: Round) -> Sheet[Any]:
    standings = event.standings()
    most = min(_SPREADSHEET_COLUMNS, _CROSSTABLE_CELLS // max(len(standings), 1))
    table = by_round(standings, event.matches(all=True), Office(event).skipped(), range(1, standings.round + 1)[-most:])
    cut = f"Only the last {count(most, 'round')} fit a spreadsheet. The matches export has all."
    return table.sheet([cut] if standings.round > most else [])


def _players(event: OpenEvent, _: Round) -> Sheet[Any]:
    players = event.players()
    return replace(players_sheet(players, Office(event).format), warnings=_keep_private(players))


def _keep_private(players: Sequence[Player]) -> list[str]:
    keys = sorted({key for player in players for key, value in player.attributes.items() if is_contact(key, value)})
    return [f"It holds contact details ({listing(keys)}), so keep it private."] if keys else []


def _prizes(event: OpenEvent, _: Round) -> Sheet[Any]:
    standings = event.standings()
    return prizes_sheet(Office(event).awards(standings), standings)


def _workbook(event: OpenEvent, _: Round) -> tuple[bytes, Sequence[str]]:
    """It is made to be passed on, so it has no contact details."""
    from tourney.files.write.workbook import as_xlsx

    office, standings, players = Office(event), event.standings(), event.players()
    public = [replace(p, attributes=without_contacts(p.attributes)) for p in players]
    sheets: dict[str, Sheet[Any]] = {"Standings": standings_sheet(standings)}
    if office.offers(Offer.MATCHES):
        sheets["Matches"] = _matches(event, None)
    elif office.offers(Offer.VOTES):
        sheets |= {"Votes": vote_log(event.votes()), "Judges": judges_sheet(event.judges())}
    elif event.assigned_bundles():
        sheets["Rankings"] = _rankings(event, None)
    sheets["Players"] = players_sheet(public, office.format)
    awards = office.awards(standings)
    if awards:
        sheets["Prizes"] = prizes_sheet(awards, standings, public=True)
    content, cut = as_xlsx(sheets)
    remarks = [*standings.notes, *cut]
    if public != players:
        remarks.append("Contact details are left out. The CSV of the players has them.")
    if event.settings[ANONYMOUS]:
        remarks.append("It shows who graded whom, so keep it from the graders.")
    return content, remarks


def _event_json(event: OpenEvent, _: Round) -> Text:
    text = event_text(Office(event).dump())
    warning = f"At over {MAX_FILE_BYTES >> 20} MB it is too large to import. To move the event, copy its own file."
    too_large = [warning] if len(text.encode()) > MAX_FILE_BYTES else []
    return text, too_large + _keep_private(event.players())


def _trf(event: OpenEvent, _: Round) -> Text:
    from tourney.files.write.trf import report

    return report(event)


def _standings_json(event: OpenEvent, _: Round) -> Text:
    return indented(records.standings_record(event.standings())), ()


def _matches_json(event: OpenEvent, round_: Round) -> Text:
    return indented([*map(records.match_record, event.matches(round_, all=True))]), ()


def _bundles_json(event: OpenEvent, _: Round) -> Text:
    return indented([*map(records.bundle_record, _assigned(event))]), ()


def _votes_json(event: OpenEvent, _: Round) -> Text:
    return indented([*map(records.pair_record, event.votes())]), ()


def _bundles_page(anonymous: bool, event: OpenEvent, _: Round) -> Text:
    from tourney.views.html import render

    handouts, remarks, nameless = _handouts(event, anonymous)
    return render("paper/bundles.html", settings=event.settings, handouts=handouts, anonymous=nameless), remarks


def _bundles_form(anonymous: bool, event: OpenEvent, _: Round) -> Sheet[Any]:
    """The places are left blank, so that no grader sees another's ranking."""
    handouts, remarks, nameless = _handouts(event, anonymous)
    names = [*(("sheet", "code") if nameless else ("grader", "entry")), "place", "title", "link"]
    lines = [(each.grader, line) for each in handouts for line in each.entries]
    rows = [[grader, line.name, None, line.title, line.link] for grader, line in lines]
    if any(line.description for _, line in lines):
        names.append("description")
        rows = [[*row, line.description] for row, (_, line) in zip(rows, lines, strict=True)]
    how = f"Fill in the places, 1 for the best or {UNJUDGED_MARK} for impossible to judge, and import the rankings."
    return data_sheet(names, rows, (how, *remarks))


def _rankings(event: OpenEvent, _: Round) -> Sheet[Any]:
    rows: list[Sequence[object]] = []
    for bundle in _assigned(event):
        rows += [(bundle.grader, entry.name, place) for place, entry in enumerate(bundle.ranking or (), 1)]
        rows += [(bundle.grader, entry.name, UNJUDGED_MARK) for entry in bundle.unjudged]
        rows += [(bundle.grader, entry.name, None) for entry in bundle.entries if not bundle.done]
    return data_sheet(("grader", "entry", "place"), rows)


def _key(event: OpenEvent, _: Round) -> Sheet[Any]:
    bundles = _assigned(event)
    sheets = {bundle.grader_id: bundle.sheet for bundle in bundles}
    codes = {entry.id: entry.code for bundle in bundles for entry in bundle.entries}
    rows = [[p.name, sheets.get(p.id), codes.get(p.id), p.title, p.link] for p in event.players()]
    return data_sheet(("name", "sheet", "code", "title", "link"), rows)


def _handouts(event: OpenEvent, anonymous: bool) -> tuple[list[Bundle], Sequence[str], bool]:
    if anonymous or event.settings[ANONYMOUS]:
        return *anonymous_handouts(_assigned(event)), True
    return _assigned(event), (), False


def _assigned(event: OpenEvent) -> list[Bundle]:
    bundles = event.assigned_bundles()
    if not bundles:
        raise ExportError("There are no bundles yet. Assign them with bundles, then export again.")
    return bundles


_for_matches, _for_bundles = partial(Writer, needs=Offer.MATCHES), partial(Writer, needs=Offer.BUNDLES)
_for_a_round = partial(Writer, needs=Offer.ROUNDS, takes_round=True)
_form = partial(_for_bundles, is_form=True)
# The first of each extension is its default.
WRITERS = (
    Writer("report", ".html", "Everything on one web page", partial(_page, "report"), takes_round=True),
    Writer("standings", ".html", "Standings as a web page", partial(_page, "standings")),
    _for_a_round("pairings", ".html", "Pairings to print", partial(_page, "pairings")),
    _for_a_round("slips", ".html", "Result slips to print", partial(_page, "slips"), called="result slips"),
    Writer("bracket", ".html", "The bracket to print", partial(_page, "bracket"), Offer.BRACKET),
    Writer("fixtures", ".html", "Fixture list to print", _fixtures, Offer.FIXTURES),
    _for_bundles("bundles", ".html", "Bundles to print", partial(_bundles_page, False)),
    _for_bundles("anonymous-bundles", ".html", "Bundles to print, without names", partial(_bundles_page, True)),
    Writer("standings", ".csv", "Standings for a spreadsheet", lambda event, _: standings_sheet(event.standings())),
    _for_matches("matches", ".csv", "Matches for a spreadsheet", _matches, takes_round=True),
    Writer("crosstable", ".csv", "Crosstable for a spreadsheet", _crosstable, Offer.ROUNDS),
    _form("bundles", ".csv", "Bundles to fill in and import", partial(_bundles_form, False)),
    _form("anonymous-bundles", ".csv", "Bundles to fill in and import, without names", partial(_bundles_form, True)),
    _for_bundles("key", ".csv", "Who is behind each sheet and code", _key),
    _for_bundles("rankings", ".csv", "Rankings for a spreadsheet", _rankings),
    Writer("votes", ".csv", "Votes for a spreadsheet", lambda event, _: vote_log(event.votes()), Offer.VOTES),
    Writer("players", ".csv", "Players for a spreadsheet", _players),
    Writer("report", ".trf", "Report for the rating officer (TRF)", _trf, Offer.ROUNDS, called="rating report"),
    Writer("event", ".json", "The whole event, to import again", _event_json, called="whole event"),
    Writer("standings", ".json", "Standings as JSON", _standings_json),
    _for_matches("matches", ".json", "Matches as JSON", _matches_json, takes_round=True),
    _for_bundles("bundles", ".json", "Bundles and rankings as JSON", _bundles_json),
    Writer("votes", ".json", "Votes as JSON", _votes_json, Offer.VOTES),
    Writer("workbook", ".xlsx", "Everything in one Excel workbook", _workbook),
    Writer("prizes", ".html", "Prize list to print", partial(_page, "prizes")),
    Writer("prizes", ".csv", "Prizes for a spreadsheet", _prizes),
)
