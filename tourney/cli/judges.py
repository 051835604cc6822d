"""Commands for an event with judges."""

from functools import partial
from pathlib import Path

import click

from tourney.cli.options import command, dry_run_flag, json_flag
from tourney.cli.output import act, opened, print_json, print_sheet, say
from tourney.domain.errors import TourneyError
from tourney.domain.judging import Presence, VoteChoice
from tourney.event.jury import Jury
from tourney.event.office import Office
from tourney.views.judging import judges_sheet, votes_sheet
from tourney.views.records import judge_record, pair_record
from tourney.views.sheet import Column, Sheet

names_argument = click.argument("names", nargs=-1, required=True, metavar="NAME...")


@click.group()
def judges() -> None:
    """Add, list and look after the judges of a judged event.

    \b
    tourney judges list fair.tourney
    """


subcommand = partial(command, group=judges)


@subcommand("add", "fair.tourney Ada Bram")
@names_argument
def add(file: Path, names: tuple[str, ...]) -> None:
    """Enter judges, or bring back some who were removed."""
    act(file, lambda event: event.add_judges(*names))


@subcommand("remove", "fair.tourney Ada")
@names_argument
@click.option("--discard-votes", is_flag=True, help="Their votes stop counting, until they are added again.")
@dry_run_flag
def remove(file: Path, names: tuple[str, ...], discard_votes: bool, dry_run: bool) -> None:
    """Give these judges no more pairs. Their votes still count."""
    act(file, lambda event: event.remove_judges(*names, discard_votes=discard_votes), dry_run)


@subcommand("list", "fair.tourney")
@json_flag
def list_(file: Path, as_json: bool) -> None:
    """List the judges: their votes, conflicts, and how far they agree with the rest."""
    with opened(file) as event:
        sheet = judges_sheet(event.judges(), None if as_json else event.standings())
    print_sheet(sheet, judge_record if as_json else None)


@subcommand("conflict", 'fair.tourney Ada "Moth Light"')
@click.argument("judge")
@click.argument("entries", nargs=-1, required=True, metavar="ENTRY...")
@click.option("--cancel", is_flag=True, help="There is no conflict after all.")
@dry_run_flag
def conflict(file: Path, judge: str, entries: tuple[str, ...], cancel: bool, dry_run: bool) -> None:
    """Keep entries from a judge. Any votes of theirs on them stop counting."""
    act(file, lambda event: event.conflict(judge, *entries, cancel=cancel), dry_run)


@subcommand("votes", "fair.tourney Ada")
@click.argument("judge", required=False)
@json_flag
def votes(file: Path, judge: str | None, as_json: bool) -> None:
    """List the votes and skips, or one judge's."""
    with opened(file) as event:
        sheet = votes_sheet(event.votes(judge))
    print_sheet(sheet, pair_record if as_json else None)
    if not (sheet.rows or as_json):
        say("There are no votes yet.")


@command("vote", "fair.tourney Ada", 'fair.tourney Ada "Moth Light"', "fair.tourney Ada --tie --pair 12 --correct")
@click.argument("judge")
@click.argument("winner", required=False)
@click.option("--tie", is_flag=True, help="Neither is better.")
@click.option("--skip", is_flag=True, help="The judge cannot compare these two, and is not asked again.")
@click.option("--pair", "pair_id", type=int, metavar="ID", help="[default: the one that the judge holds]")
@click.option("--correct", is_flag=True, help="With --pair: change a vote that is already recorded.")
@json_flag
def vote(
    file: Path, judge: str, winner: str | None, tie: bool, skip: bool, pair_id: int | None, correct: bool, as_json: bool
) -> None:
    """Record a judge's vote on the pair that they hold, and print their next.

    Without a vote, it only prints the pair.
    """
    if (answers := tie + skip + (winner is not None)) > 1:
        raise click.UsageError("Give a winner, --tie or --skip, and only one of them.")
    if (pair_id is not None and not answers) or (correct and pair_id is None):
        raise click.UsageError("--pair goes with a vote, and --correct with --pair.")
    with opened(file) as event:
        own, answered = Jury(event).judge_called(judge), event.votes(judge)
        if answers:
            if pair_id is None and own.pair is None:
                Office(event).refuse_if_finished("record this vote")
                raise TourneyError(f"{own.name} holds no pair. To get one, leave out the vote.")
            ids = [pair.id for pair in (own.pair, *answered) if pair]
            if pair_id not in (None, *ids):
                raise TourneyError(f"Pair {pair_id} is not {own.name}'s to vote on. See theirs with judges votes.")
            number = pair_id or ids[0]
            choice = VoteChoice.TIE if tie else VoteChoice.SKIP
            say(
                Jury(event).choose(number, choice, correct)
                if winner is None
                else event.vote(number, winner, correct=correct)
            )
        pair = event.next_pair(judge)
        if as_json:
            print_json(pair and pair_record(pair))
        elif pair is not None:
            print_sheet(
                Sheet([Column("Pair", align=">", name="id"), Column("A", name="a"), Column("B", name="b")], [pair])
            )
        elif event.finished:
            say(f"Voting is over. {event.standings().summary}")
        else:
            say(f"{own.name} has {'no pair left to judge' if own.status is Presence.ACTIVE else 'been removed'}.")
