"""Commands for games that go by their players' names."""

from dataclasses import asdict
from pathlib import Path

import click

from tourney import api
from tourney.cli.options import (
    ANY_PATH,
    as_evidence_flag,
    cluster_option,
    command,
    dry_run_flag,
    encoding_option,
    json_flag,
    one_output,
    where_option,
)
from tourney.cli.output import act, opened, print_csv, print_sheet, say
from tourney.domain.errors import TourneyError
from tourney.files.paths import is_log
from tourney.views.lists import answer_form, batch_sheet, suggestions_sheet

_NONE_LEFT = "No useful match is left among those here, beyond any booked."


@command("played", "office.tourney Ada Bram 11-7", "office.tourney --from games.csv --as-evidence")
@click.argument("game", nargs=-1, metavar="[A B RESULT]")
@click.option(
    "--from", "log", type=ANY_PATH, metavar="LOG", help="Many games: CSV, a workbook, JSON Lines, TRF or PGN."
)
@as_evidence_flag
@cluster_option
@click.option("--grown/--new", default=None, help="It is an earlier log again, or all new games.  [default: detected]")
@click.option("--add-players", is_flag=True, help="Enter the log's unknown names as players.")
@encoding_option
@dry_run_flag
def played(
    file: Path,
    game: tuple[str, ...],
    log: Path | None,
    as_evidence: bool,
    cluster: str | None,
    grown: bool | None,
    add_players: bool,
    encoding: str | None,
    dry_run: bool,
) -> None:
    """Record that two players have just played, or load a log of games.

    RESULT is from A's side, and fills their earliest open match. In free order they need not have one.
    Loading a log again adds only its new rows.
    """
    if len(game) != (3 if log is None else 0):
        raise click.UsageError("Give two names and a result, or else --from LOG.")
    if log is not None and is_log(file):
        raise TourneyError(
            f"{file} is not an event, and a log is never written to. Rank the two together with: tourney leaderboard "
            f"{file} {log}. Or make an event of the first with: tourney import NAME.tourney {file} --schedule free."
        )
    if log is not None:
        act(
            file,
            lambda event: event.import_results(
                log, as_evidence=as_evidence, grown=grown, add_players=add_players, encoding=encoding, cluster=cluster
            ),
            dry_run,
        )
    elif as_evidence or add_players or grown is not None or encoding or cluster:
        raise click.UsageError("Those options are for a log, and no --from was given.")
    else:
        act(file, lambda event: event.played(*game), dry_run)


@command("next", "office.tourney --count 3 --for Ada", "votes.csv --batch 500 --csv")
@click.argument("more", nargs=-1, type=ANY_PATH, metavar="[LOG...]")
@click.option("--count", type=int, metavar="N", help="Up to this many different matches.  [default: 1]")
@click.option("--batch", type=int, metavar="N", help="This many to play at once, in which a pair may come many times.")
@click.option("--for", "player", metavar="NAME", help="Only this player's.")
@where_option
@cluster_option
@encoding_option
@json_flag
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV: for a log or a batch, with a result column to fill in.")
def next_(
    file: Path,
    more: tuple[Path, ...],
    count: int | None,
    batch: int | None,
    player: str | None,
    where: tuple[str, ...],
    cluster: str | None,
    encoding: str | None,
    as_json: bool,
    as_csv: bool,
) -> None:
    """Suggest the most useful matches. Nothing is stored.

    FILE is an event in free order, or a log as for leaderboard.
    """
    one_output(as_json, as_csv)
    if None not in (count, batch):
        raise click.UsageError("Give --count or --batch, not both.")
    wanted, is_batch = next((number for number in (count, batch) if number is not None), 1), batch is not None
    if of_log := is_log(file):
        board = api.leaderboard([file, *more], where=where, encoding=encoding, cluster=cluster)
        found, games, told = board.suggest(wanted, player, batch=is_batch), board.games, board.remarks
        none_left = "No two are left who could be the best. leaderboard --as-evidence has the verdict."
    elif more or where or cluster or encoding:
        raise click.UsageError("More files, --where, --cluster and --encoding are for a log, and FILE is an event.")
    else:
        with opened(file) as event:
            found, told = event.suggest(wanted, player, batch=is_batch), []
            games = event.standings().games if is_batch and as_csv else None
            none_left = "The event is finished." if event.finished else _NONE_LEFT
    if as_csv:
        print_csv(answer_form(found, games or 0) if of_log or is_batch else suggestions_sheet(found))
    elif as_json:
        print_sheet(suggestions_sheet(found), asdict)
    else:
        print_sheet(batch_sheet(found) if is_batch else suggestions_sheet(found))
    for remark in told:
        say(remark)
    if not found:
        say(none_left)
    elif len(found) < wanted and not is_batch and not player:
        say(f"No more different matches are of use. For {wanted:,} with repeats, give --batch {wanted}.")
