"""Commands on an event as a whole: to begin, follow and end it, and to go back."""

import shutil
import sys
from pathlib import Path
from typing import Any

import click

from tourney import api, formats
from tourney.cli.options import (
    ANY_PATH,
    WithSettings,
    column_option,
    command,
    contacts_flag,
    csv_flag,
    encoding_option,
    json_flag,
    one_output,
    only_option,
)
from tourney.cli.output import VIA, act, opened, print_csv, print_json, print_sheet, say
from tourney.domain.change import About
from tourney.domain.errors import TourneyError
from tourney.domain.kinds import typed_number
from tourney.domain.settings import Changes, spelled
from tourney.domain.wording import count
from tourney.event.office import Office
from tourney.views.fates import fate_in_words
from tourney.views.lists import history_sheet
from tourney.views.records import action_record, standings_record
from tourney.views.sheet import Basis
from tourney.views.standings import standings_sheet


@command("new", "club.tourney --format race --rounds 7", cls=WithSettings)
@click.option(
    "--roster", type=ANY_PATH, help="A list of players: text, CSV or a workbook. With judges, also a folder of entries."
)
@column_option
@encoding_option
@contacts_flag
def new(file: Path, roster: Path | None, column: str | None, encoding: str | None, **settings: Any) -> None:
    """Create an event. An existing file is never overwritten."""
    if column is not None and roster is None:
        raise click.UsageError("--column chooses a column of the --roster, and none was given.")
    if encoding is not None and roster is None:
        raise click.UsageError("--encoding is that of the --roster, and none was given.")
    with api.create(file, roster=roster, column=column, encoding=encoding, via=VIA, **settings) as event:
        office, players = Office(event), len(event.players())
        say(f"Created {file} ({event.settings.format}) with {count(players, *office.format.entrant)}.")
        for remark in [*event.import_remarks, office.outlook()]:
            if remark:
                say(remark)


class _ListingSettings(click.Command):
    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        settings = [each for each in formats.all_settings().values() if each.changes is not Changes.NEVER]
        with formatter.section("Settings"):
            formatter.write_dl([(spelled(each.name), each.help or each.label) for each in settings])


@command("set", "club.tourney tables 4", cls=_ListingSettings, context_settings={"ignore_unknown_options": True})
@click.argument("setting")
@click.argument("value")
def set_(file: Path, setting: str, value: str) -> None:
    """Change a setting that no guarantee was fixed on.

    SETTING is one of those below, or points (such as 3,1,0 for a win, a draw and a loss).
    The VALUE none removes a limit.
    """
    name = setting.removeprefix("--").replace("-", "_")  # It may be typed as it is given to new.
    known = formats.all_settings().get(name)
    changes: dict[str, Any] = {name: known.kind.parse(value) if known else typed_number(value)}
    act(file, lambda event: event.set(**changes))


@command("finish", "club.tourney")
def finish(file: Path) -> None:
    """End the event now and name its leader."""
    with opened(file) as event:
        remarks = [notice for notice in event.finish().consequences if notice.kind is About.REMARK]
        standings = event.standings()
        for line in (standings.summary, *standings.notes, *remarks):
            say(line)


@command("reopen", "club.tourney")
def reopen(file: Path) -> None:
    """Play on after finish."""
    act(file, lambda event: event.reopen())


@command("standings", "club.tourney")
@json_flag
@csv_flag
@click.option("--why", is_flag=True, help="Say why players are out, and how ties were broken.")
@click.option("--guarantee", is_flag=True, help="Where the terminal is narrow, keep the guarantee's columns.")
@click.option("--stage", type=int, metavar="N", help="[default: everyone, those who got further first]")
@only_option
def standings(
    file: Path, stage: int | None, only: tuple[str, ...], as_json: bool, as_csv: bool, why: bool, guarantee: bool
) -> None:
    """Show the players in rank order, with the estimates and the guarantee."""
    one_output(as_json, as_csv)
    with opened(file) as event:
        table = event.standings(stage, only)
    drawn = Basis.GUARANTEE if guarantee else Basis.ESTIMATE
    sheet = standings_sheet(table, lambda player: (why and player.reason) or fate_in_words(player, table), drawn)
    if as_json:
        print_json(standings_record(table))
    elif as_csv:
        print_csv(sheet)
    else:
        print_sheet(sheet, width=shutil.get_terminal_size().columns if sys.stdout.isatty() and not why else None)


@command("undo", "club.tourney")
def undo(file: Path) -> None:
    """Take back the last action, whatever it was."""
    act(file, lambda event: event.undo())


@command("redo", "club.tourney")
def redo(file: Path) -> None:
    """Put back what was last undone."""
    act(file, lambda event: event.redo())


@command("history", "club.tourney --last 20")
@click.option("--last", type=click.IntRange(1, 10**9), metavar="N", help="Only the last N actions.")
@json_flag
def history(file: Path, last: int | None, as_json: bool) -> None:
    """List who changed what and when, oldest first."""
    with opened(file) as event:
        print_sheet(history_sheet(event.history(last)[::-1]), action_record if as_json else None)


@command("check", "club.tourney")
def check(file: Path) -> None:
    """Check the file, and that its verdicts follow from its results."""
    with opened(file) as event:
        faults = event.check()
    if faults:
        raise TourneyError("\n".join([*faults[:20], "Bring back the latest backup with tourney restore."]))
    say(f"{file} is sound, and its verdicts follow from its results.")


@command("restore", "club.tourney")
@click.option("--from", "backup", type=ANY_PATH, help="This backup, instead of the latest.")
def restore(file: Path, backup: Path | None) -> None:
    """Replace an event with its latest backup. What was there is kept.

    Backups are in the folder FILE.backups.
    """
    say(api.restore(file, backup))
