"""Commands that bring an event in from a file, and write it out to one."""

from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from tourney import api
from tourney.cli.options import (
    ANY_PATH,
    WithSettings,
    as_evidence_flag,
    cluster_option,
    command,
    contacts_flag,
    encoding_option,
)
from tourney.cli.output import VIA, act, say
from tourney.domain.archive import packed_into
from tourney.files.write.export import WRITERS


@command("import", "season.tourney results.csv", cls=WithSettings)
@click.argument("source", type=ANY_PATH)
@encoding_option
@contacts_flag
@as_evidence_flag
@cluster_option
@click.pass_context
def import_(ctx: click.Context, /, file: Path, source: Path, encoding: str | None, **settings: Any) -> None:
    """Create an event from results: CSV, a workbook, TRF, PGN or our own JSON.

    A TRF or PGN that says it is a Swiss or a round robin becomes one, unless you give --format.
    An existing file is never overwritten. Our own JSON brings its settings with it, and takes none of these.
    """
    given = {
        name: value for name, value in settings.items() if ctx.get_parameter_source(name) != ParameterSource.DEFAULT
    }
    with api.import_event(file, source, encoding=encoding, via=VIA, **given) as event:
        say(f"{event.history(1)[0].summary} into {file} ({event.settings.format}).")
        standings = event.standings()
        for line in (*event.import_remarks, standings.summary, *standings.notes):
            say(line)
        if packed_into(standings.round) in event.import_remarks:
            say("For a league without rounds, in which any two may play, import it with --schedule free instead.")
            say("To rank it and nothing more, tourney leaderboard needs no event.")


@command("export", "club.tourney club.html", "club.tourney matches.csv --what matches")
@click.argument("out", type=ANY_PATH)
@click.option(
    "--what",
    type=click.Choice(list(dict.fromkeys(writer.what for writer in WRITERS)), case_sensitive=False),
    metavar="WHAT",
    help="One of the above.  [default: the first for the extension]",
)
@click.option("--round", "round_", type=int, metavar="N", help="The round of the pairings, slips or matches.")
@click.option("--anonymous", is_flag=True, help="The bundles, with codes in place of names.")
def export(file: Path, out: Path, what: str | None, round_: int | None, anonymous: bool) -> None:
    """Write the event to a page, a spreadsheet or JSON.

    \b
    The extension of OUT chooses the kind of file, and --what its content:
    .html  report, standings, pairings, slips, bracket, fixtures, prizes
    .csv   standings, matches, crosstable, players, prizes
    .xlsx  workbook: standings, matches, players and prizes
    .json  event, standings, matches
    .trf   report, for the rating officer

    \b
    Peer grading has no matches, and has these instead:
    .html  bundles, anonymous-bundles
    .csv   bundles, anonymous-bundles, key, rankings
    .json  bundles

    \b
    Judging has votes, as .csv or .json.
    """
    if anonymous:
        if what not in (None, "bundles", "anonymous-bundles"):
            raise click.UsageError("Only the bundles can be --anonymous.")
        what = "anonymous-bundles"
    act(file, lambda event: event.export(out, what, round=round_))
