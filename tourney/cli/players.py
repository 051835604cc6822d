"""Commands for the roster."""

from functools import partial
from pathlib import Path
from typing import Any

import click

from tourney import Change, Entrant, api
from tourney.cli.options import (
    ANY_PATH,
    column_option,
    command,
    contacts_flag,
    dry_run_flag,
    encoding_option,
    json_flag,
)
from tourney.cli.output import act, opened, print_sheet, say
from tourney.domain.attributes import TITLE, attribute_named
from tourney.domain.errors import TourneyError
from tourney.domain.player import Status
from tourney.event.jury import Jury
from tourney.event.office import Office
from tourney.files.read.values import typed_entrant
from tourney.views.lists import players_sheet
from tourney.views.records import player_record

names_argument = click.argument("names", nargs=-1, required=True, metavar="NAME...")
absent_flag = click.option("--absent", is_flag=True, help="Leave them out of draws until they check in.")
keep_evidence_flag = click.option(
    "--keep-evidence", is_flag=True, help="Borda: keep the evidence so far, and give up a certified winner."
)


@click.group()
def players() -> None:
    """Add, list and look after the players.

    A name that starts with a dash goes after --.

    \b
    tourney players list club.tourney
    """


subcommand = partial(command, group=players)


@subcommand("add", 'club.tourney Ada Bram "Chen Larkspur"')
@names_argument
@click.option("--rating", type=int, help="Seeds the first pairings of a race.")
@click.option("--seat", is_flag=True, help="Play at once, opposite whoever has the bye.")
@click.option("--title", help="The title of their entry, where entries are ranked.")
@click.option("--link", help="Where their entry can be seen.")
@absent_flag
@keep_evidence_flag
@dry_run_flag
def add(
    file: Path,
    names: tuple[str, ...],
    rating: int | None,
    seat: bool,
    title: str | None,
    link: str | None,
    absent: bool,
    keep_evidence: bool,
    dry_run: bool,
) -> None:
    """Enter players. A namesake gets a suffix."""
    if len(names) > 1 and (title or link):
        raise click.UsageError("A title or a link belongs to one entry. Add one name at a time, or import a roster.")

    def enter(event: api.Event) -> Change:
        with event.batch():
            if (title or link) and TITLE not in Office(event).format.attributes:
                raise TourneyError(
                    "Only the entries of peer grading and of judging have a title or a link. Leave them out."
                )
            entrants = [Entrant(name, rating, title, link) for name in names]
            change = event.add(entrants, absent=absent, keep_evidence=keep_evidence)
            latecomers = event.players()[-len(names) :] if seat else []
            if rating is None and any(typed_entrant(name).rating for name in names):
                change = change.with_remarks("The number was kept as part of the name. For a rating, use --rating.")
            return change.with_remarks(*(str(event.seat(player.name)) for player in latecomers))

    act(file, enter, dry_run)


@subcommand("import", "club.tourney roster.csv")
@click.argument("roster", type=ANY_PATH)
@column_option
@encoding_option
@contacts_flag
@absent_flag
@keep_evidence_flag
@dry_run_flag
def import_(file: Path, roster: Path, column: str | None, dry_run: bool, **how: Any) -> None:
    """Enter the players of a text file, a CSV or a workbook.

    Those already entered are reported and left out. With judges, ROSTER may be a folder: each picture or text in it
    goes to the entry of its name, or becomes one.
    """
    act(file, lambda event: event.import_players(roster, column, **how), dry_run)


@subcommand("list", "club.tourney --json")
@json_flag
def list_(file: Path, as_json: bool) -> None:
    """List the players, in order of entry."""
    with opened(file) as event:
        sheet = players_sheet(event.players(), Office(event).format, Jury(event).file_names())
    print_sheet(sheet, player_record if as_json else None)
    if not (sheet.rows or as_json):
        say("There are no players yet. Add some with tourney players add.")


@subcommand("withdraw", "club.tourney Ada --forfeit")
@names_argument
@click.option("--forfeit", is_flag=True, help="Their unplayed matches are forfeits.")
@click.option("--void", is_flag=True, help="Their unplayed matches are void.")
@keep_evidence_flag
@dry_run_flag
def withdraw(file: Path, names: tuple[str, ...], forfeit: bool, void: bool, keep_evidence: bool, dry_run: bool) -> None:
    """Take players out of the event. Their results stay.

    Whoever went out only because of them comes back.
    """
    if forfeit and void:
        raise click.UsageError("Give --forfeit or --void, not both.")
    open_match = "forfeit" if forfeit else "void" if void else None
    act(file, lambda event: event.withdraw(*names, open_match=open_match, keep_evidence=keep_evidence), dry_run)


@subcommand("return", "club.tourney Ada")
@names_argument
@keep_evidence_flag
@dry_run_flag
def return_(file: Path, names: tuple[str, ...], keep_evidence: bool, dry_run: bool) -> None:
    """Undo a withdrawal."""
    act(file, lambda event: event.return_(*names, keep_evidence=keep_evidence), dry_run)


@subcommand("check-in", "club.tourney Ada Bram")
@names_argument
def check_in(file: Path, names: tuple[str, ...]) -> None:
    """Mark players as here, so that they are paired."""
    act(file, lambda event: event.check_in(*names))


@subcommand("check-out", "club.tourney --all")
@click.argument("names", nargs=-1, metavar="[NAME]...")
@click.option("--all", "everyone", is_flag=True, help="Everyone, to begin a check-in.")
def check_out(file: Path, names: tuple[str, ...], everyone: bool) -> None:
    """Leave players out of every draw until they check in."""
    if everyone == bool(names):
        raise click.UsageError("Name the players, or give --all.")
    act(
        file, lambda event: event.check_out(*names or [p.name for p in event.players() if p.status != Status.WITHDRAWN])
    )


@subcommand("skip", "club.tourney Ada --round 3")
@click.argument("name")
@click.option("--round", "round_", type=int, metavar="N", help="[default: the next]")
@click.option("--through", type=int, metavar="N", help="A holiday: the last round that they miss.")
@click.option("--points", type=float, metavar="P", help="A bye that they asked for, worth so much.")
@click.option("--cancel", is_flag=True, help="They will play after all.")
def skip(file: Path, name: str, round_: int | None, through: int | None, points: float | None, cancel: bool) -> None:
    """Leave a player out of one round, or of several.

    A latecomer can have a bye for a round that was drawn without them.
    """
    act(file, lambda event: event.skip(name, round_, through=through, points=points, cancel=cancel))


@command(
    "adjust", "club.tourney Ada -1 --reason late", group=players, context_settings={"ignore_unknown_options": True}
)
@click.argument("name")
@click.argument("points", type=float)
@click.option("--reason", required=True, help="Shown under the standings.")
def adjust(file: Path, name: str, points: float, reason: str) -> None:
    """Give a bonus, or with negative points a penalty."""
    act(file, lambda event: event.adjust(name, points, reason))


@subcommand("reinstate", "club.tourney Ada")
@names_argument
def reinstate(file: Path, names: tuple[str, ...]) -> None:
    """Overrule an elimination. The case against them starts again."""
    act(file, lambda event: event.reinstate(*names))


@subcommand("rename", 'club.tourney Ada "Ada Quill"')
@click.argument("old")
@click.argument("new")
def rename(file: Path, old: str, new: str) -> None:
    """Change a player's name everywhere."""
    act(file, lambda event: event.rename(old, new))


@subcommand("attach", 'fair.tourney "Moth Light" moth.png moth.txt')
@click.argument("name")
@click.argument("files", nargs=-1, type=ANY_PATH, metavar="[PICTURE] [TEXT]")
@click.option("--remove", is_flag=True, help="Remove the entry's picture and text.")
@encoding_option
def attach(file: Path, name: str, files: tuple[Path, ...], remove: bool, encoding: str | None) -> None:
    """Give an entry a picture or a text for the judges. The event file keeps it."""
    if remove == bool(files):
        raise click.UsageError("Name a picture or a text, or give --remove.")
    act(file, lambda event: event.detach(name) if remove else event.attach(name, *files, encoding=encoding))


@subcommand("set", "club.tourney Ada rating 1850", 'club.tourney Ada club "Oslo SK"')
@click.argument("name")
@click.argument("key")
@click.argument("value")
def set_(file: Path, name: str, key: str, value: str) -> None:
    """Give a player an attribute. An empty value removes it.

    KEY is rating, fixed-table, club, category, federation, federation-id, members, group, an entry's title or link,
    or any word of your own.
    """

    def set_it(event: api.Event) -> Change:
        return event.set_player(name, **{key: attribute_named(key, Office(event).attributes()).kind.parse(value)})

    act(file, set_it)


@subcommand("seat", "club.tourney Ada")
@click.argument("name")
def seat(file: Path, name: str) -> None:
    """Give a latecomer the seat opposite whoever has the bye."""
    act(file, lambda event: event.seat(name))


@subcommand("remove", "club.tourney Ada")
@names_argument
def remove(file: Path, names: tuple[str, ...]) -> None:
    """Delete players who were entered by mistake, before any draw with them."""
    act(file, lambda event: event.remove(*names))
