"""Commands for the reports from phones that wait."""

from functools import partial
from pathlib import Path

import click

from tourney.cli.options import command, dry_run_flag, json_flag, together
from tourney.cli.output import act, opened, print_sheet, say
from tourney.domain.offers import Offer
from tourney.event.office import Office
from tourney.event.phones import Phones
from tourney.views.reports import report_record, reports_sheet

which_report = together(
    click.argument("sender"),
    click.argument("opponent", required=False),
    click.option("--match", "match_id", type=int, metavar="ID", help="If the two have several that wait."),
    dry_run_flag,
)


@click.group()
def reports() -> None:
    """List, accept and dismiss the reports from phones that wait.

    \b
    tourney reports list club.tourney
    """


subcommand = partial(command, group=reports)


@subcommand("list", "club.tourney")
@json_flag
def list_(file: Path, as_json: bool) -> None:
    """List the reports that wait for the opponent or for you, disputes first."""
    with opened(file) as event:
        Office(event).require(Offer.MATCHES)
        sheet = reports_sheet(event.reports(), Office(event).offers(Offer.ROUNDS))
    print_sheet(sheet, report_record if as_json else None)
    if not (sheet.rows or as_json):
        say("No report is waiting.")


@subcommand("accept", "club.tourney Ada", "club.tourney Ada Bram")
@which_report
def accept(file: Path, sender: str, opponent: str | None, match_id: int | None, dry_run: bool) -> None:
    """Record what a player has reported as the result."""
    act(file, lambda event: event.accept_report(Phones(event).report_from(sender, opponent, match_id)), dry_run)


@subcommand("dismiss", "club.tourney Ada", "club.tourney Ada Bram")
@which_report
def dismiss(file: Path, sender: str, opponent: str | None, match_id: int | None, dry_run: bool) -> None:
    """Throw a report away, as when it names the wrong opponent. Its sender is told, and can report again."""
    act(file, lambda event: event.dismiss_report(Phones(event).report_from(sender, opponent, match_id)), dry_run)
