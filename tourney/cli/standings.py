"""The standings command."""

from pathlib import Path

import click

from tourney.cli.options import event_file, json_flag
from tourney.cli.output import opened, print_json, print_table, say
from tourney.domain.standing import Standing
from tourney.domain.wording import odds
from tourney.files.records import standings_record


@click.command()
@event_file
@json_flag
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV.")
@click.option("--why", is_flag=True, help="Say why players are out, and how ties were broken.")
def standings(file: Path, as_json: bool, as_csv: bool, why: bool) -> None:
    """Show the players in rank order, with their bounds.

    \b
    tourney standings club.tourney
    """
    if as_json and as_csv:
        raise click.UsageError("Give --json or --csv, not both.")
    with opened(file) as event:
        table = event.standings()
    if as_json:
        print_json(standings_record(table))
        return
    if as_csv:
        from tourney.files.export_csv import standings_csv

        click.echo(standings_csv(table).encode(), nl=False)
        return
    bounds = "Bounds" if table.guaranteed_bounds else "Range (est.)"
    header = [">#", "Player", ">Points", ">W-D-L", ">Score", bounds, ">Chance (est.)", "Status"]
    if table:
        print_table(header, [_row(player, why) for player in table])
    for line in (table.summary, *table.notes):
        say(line)


def _row(player: Standing, why: bool) -> list[object]:
    bounded = player.low is not None and player.high is not None
    return [
        player.rank,
        player.name,
        f"{player.points:g}",
        player.record,
        None if player.score is None else f"{player.score:.2f}",
        player.shown_bounds if bounded else None,
        None if player.chance is None else odds(player.chance),
        (why and player.reason) or player.fate,
    ]
