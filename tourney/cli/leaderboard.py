"""The command that ranks a log, with no event file."""

import shutil
import sys
from dataclasses import replace
from pathlib import Path

import click

from tourney import api
from tourney.cli.options import ANY_PATH, cluster_option, csv_flag, encoding_option, json_flag, where_option
from tourney.cli.output import print_csv, print_json, print_sheet, say
from tourney.files.write.leaderboard import write_leaderboard
from tourney.views.leaderboard import Grid, leaderboard_sheet, scale_of
from tourney.views.records import leaderboard_record

_IN_THE_GRID = 10
_HINT = "If no game was left out because of its result, --as-evidence says who is ruled out."


@click.command()
@click.argument("logs", nargs=-1, required=True, type=ANY_PATH, metavar="LOG...")
@click.option("--anchor", metavar="NAME=ELO", help="Fix one player's Elo.  [default: the average is 1500]")
@where_option
@cluster_option
@click.option("--as-evidence", is_flag=True, help="No game was left out because of its result: say who is ruled out.")
@encoding_option
@json_flag
@csv_flag
@click.option("--out", type=ANY_PATH, metavar="PAGE.html", help="Write a page with a plot, or a .csv, .xlsx or .json.")
def leaderboard(
    logs: tuple[Path, ...],
    anchor: str | None,
    where: tuple[str, ...],
    cluster: str | None,
    as_evidence: bool,
    encoding: str | None,
    as_json: bool,
    as_csv: bool,
    out: Path | None,
) -> None:
    """Rank the players of a log by Elo, with no event file.

    LOG is CSV, a workbook, JSON Lines, PGN or TRF, of any length. Several count together.

    \b
    tourney leaderboard votes.csv
    tourney leaderboard votes.jsonl --where language=German --anchor baseline=1000 --out votes.html
    tourney leaderboard votes.csv answers.csv --as-evidence
    """
    if as_json + as_csv + (out is not None) > 1:
        raise click.UsageError("Give only one of --json, --csv and --out.")
    board = api.leaderboard(
        logs, anchor=anchor, where=where, as_evidence=as_evidence, encoding=encoding, cluster=cluster
    )
    sheet, written = leaderboard_sheet(board), out and write_leaderboard(board, out, logs)
    for remark in board.remarks:
        say(remark)
    if written or as_json:
        for sentence in (*sheet.sentences, *filter(None, [written])):
            say(sentence)
        if as_json:
            print_json(leaderboard_record(board))
    elif as_csv:
        print_csv(sheet)
    else:
        width = shutil.get_terminal_size().columns if sys.stdout.isatty() else None
        grid = Grid.of(board, _IN_THE_GRID)
        print_sheet(replace(sheet, verdict="", warnings=()), width=width)
        click.echo()
        print_sheet(grid.sheet(), width=width)
        for sentence in (*[scale_of(board)] * bool(anchor), "", *sheet.sentences, *[_HINT] * (not as_evidence)):
            say(sentence)
