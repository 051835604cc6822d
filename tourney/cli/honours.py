"""Commands for prizes, and for a season."""

from pathlib import Path

import click

from tourney import api
from tourney.cli.options import ANY_PATH, command, csv_flag, json_flag, one_output, only_option
from tourney.cli.output import act, opened, print_csv, print_json, print_sheet, say
from tourney.event.office import Office
from tourney.views.honours import prizes_sheet, season_sheet
from tourney.views.records import award_record, season_record


@click.group()
def prizes() -> None:
    """Add, list and remove prizes. They are given in order, one a person."""


@command("add", "club.tourney Open --places 3", 'club.tourney "Best junior" --only category=U18', group=prizes)
@click.argument("title")
@only_option
@click.option("--places", type=int, default=1, metavar="N", help="It goes to the best N.  [default: 1]")
def add(file: Path, title: str, only: tuple[str, ...], places: int) -> None:
    """Add a prize after the others, for the best who have none yet."""
    act(file, lambda event: event.add_prize(title, only, places))


@command("list", "club.tourney --json", group=prizes)
@json_flag
def list_(file: Path, as_json: bool) -> None:
    """List who gets each prize, or would as things stand."""
    with opened(file) as event:
        standings = event.standings()
        awards = Office(event).awards(standings)
    print_sheet(prizes_sheet(awards, standings), award_record if as_json else None)


@command("remove", 'club.tourney "Best junior"', group=prizes)
@click.argument("title")
def remove(file: Path, title: str) -> None:
    """Remove a prize."""
    act(file, lambda event: event.remove_prize(title))


@click.command()
@click.argument("files", nargs=-1, required=True, type=ANY_PATH, metavar="FILE...")
@click.option("--best", type=int, metavar="N", help="Count only each player's best N events.")
@click.option("--place-points", metavar="10,7,5", help="Points for each place.  [default: the points scored]")
@json_flag
@csv_flag
def season(files: tuple[Path, ...], best: int | None, place_points: str | None, as_json: bool, as_csv: bool) -> None:
    """Add up many events in one table.

    People are matched by federation ID, and else by name.

    \b
    tourney season march.tourney april.tourney may.tourney --best 2 --place-points 10,7,5
    """
    one_output(as_json, as_csv)
    table = api.season(files, best=best, place_points=place_points)
    if as_json:
        print_json(season_record(table))
        for note in table.notes:
            say(note)
    else:
        (print_csv if as_csv else print_sheet)(season_sheet(table))
