"""Commands for drawing rounds and entering results."""

import sys
from collections.abc import Sequence
from pathlib import Path

import click

from tourney import api
from tourney.cli.options import command, dry_run_flag, json_flag
from tourney.cli.output import act, opened, print_sheet, say, with_progress
from tourney.domain.change import About, Change
from tourney.domain.match import Match
from tourney.domain.offers import Offer
from tourney.event.office import Office
from tourney.views.lists import matches_sheet, side_headings
from tourney.views.records import match_record
from tourney.views.scores import HOW_TO_ADD, Scores

why_flag = click.option("--why", is_flag=True, help="Add the reason for each pairing.")


@command("pair", "club.tourney")
@click.option("--ahead", type=int, default=0, metavar="N", help="Also draw the N rounds after this one.")
@why_flag
@json_flag
def pair(file: Path, ahead: int, why: bool, as_json: bool) -> None:
    """Draw the next round, or list the matches still to be played.

    In free order, book the most useful matches for those who are not playing.
    """
    with opened(file) as event:
        if event.round == 0 and (warning := Office(event).outlook()):
            say(warning)
        with with_progress():
            drawn = event.pair(ahead)
        _show(event, drawn, why, as_json)


@command("matches", "club.tourney --all")
@click.option("--round", "round_", type=int, metavar="N", help="[default: the current round]")
@click.option("--all", "every_round", is_flag=True, help="Every round.")
@why_flag
@json_flag
def matches(file: Path, round_: int | None, every_round: bool, why: bool, as_json: bool) -> None:
    """List a round's matches, with their ids and results."""
    if every_round and round_ is not None:
        raise click.UsageError("Give --round or --all, not both.")
    with opened(file) as event:
        Office(event).require(Offer.MATCHES)
        _show(event, event.matches(round_, all=every_round), why, as_json)


@command("result", "club.tourney 1 1-0")
@click.argument("match_id", type=int)
@click.argument("result")
@click.option("--correct", is_flag=True, help="Change a result that is already recorded.")
@dry_run_flag
def result(file: Path, match_id: int, result: str, correct: bool, dry_run: bool) -> None:
    """Record a result. The last of a round decides it.

    \b
    RESULT is 1-0 (the first-named player won), 0-1, draw, a score such as 2-1,
    a-absent, b-absent, both-absent or void.
    """
    if correct and not dry_run and sys.stdin.isatty():
        with opened(file) as event, event.rehearsal():
            undone = event.record(match_id, result, True).says(About.UNDONE)
        if undone:
            click.confirm(f"{' '.join(undone)} Go on?", abort=True, err=True)

    def record(event: api.Event) -> Change:
        change, match = event.record(match_id, result, correct), Office(event).match(match_id)
        if match is not None and Scores.of(event.stages()).lacking(match):
            return change.with_remarks(f"Match {match.id} has no score, and scores count here. {HOW_TO_ADD}")
        return change

    act(file, record, dry_run)


@command("postpone", "club.tourney 1")
@click.argument("match_id", type=int)
def postpone(file: Path, match_id: int) -> None:
    """Let the round close without a match, and record it later."""
    act(file, lambda event: event.postpone(match_id))


@command("swap", "club.tourney Ada Bram")
@click.argument("first", metavar="NAME")
@click.argument("second", metavar="NAME")
def swap(file: Path, first: str, second: str) -> None:
    """Exchange the places of two players on open tables."""
    act(file, lambda event: event.swap(first, second))


def _show(event: api.Event, listed: Sequence[Match], why: bool, as_json: bool) -> None:
    in_rounds, scores = Office(event).offers(Offer.ROUNDS), Scores.of(event.stages())
    if not (listed or as_json):
        say("No round has been drawn yet. Draw one with tourney pair." if in_rounds else "Nobody has played yet.")
    sheet = matches_sheet(listed, event.postponed(), why, in_rounds, side_headings(event.settings), scores)
    print_sheet(sheet, match_record if as_json else None)
