"""Commands for an event's stages, and for the organizer's say in a draw."""

import shutil
from pathlib import Path
from typing import Any

import click

from tourney.cli.options import WithStageSettings, command, dry_run_flag, json_flag
from tourney.cli.output import act, opened, print_sheet, say
from tourney.event.office import Office
from tourney.tui.widgets.bracket import draw
from tourney.views.lists import stages_sheet
from tourney.views.records import stage_record

_DIM = ("muted", "faint")


@click.group()
def stage() -> None:
    """Add, list and remove stages, such as a top 8."""


@command(
    "add", "club.tourney --take 8", "club.tourney --take 4 --format elimination", group=stage, cls=WithStageSettings
)
@click.option("--take", type=int, required=True, metavar="N", help="The best N go on, evenly from any groups.")
def add(file: Path, take: int, **settings: Any) -> None:
    """Add a stage after the last, even to a finished event."""
    act(file, lambda event: event.add_stage(take, **settings))


@command("list", "club.tourney", group=stage)
@json_flag
def list_(file: Path, as_json: bool) -> None:
    """List the stages, played and planned."""
    with opened(file) as event:
        print_sheet(stages_sheet(event.stages()), stage_record if as_json else None)


@command("remove", "club.tourney", group=stage)
def remove(file: Path) -> None:
    """Drop the last stage, if it has no results."""
    act(file, lambda event: event.remove_stage())


@command("bracket", "club.tourney")
@click.option("--stage", "number", type=int, metavar="N", help="[default: the stage under way]")
def bracket(file: Path, number: int | None) -> None:
    """Draw the bracket, with its results so far."""
    with opened(file) as event:
        ties = Office(event).bracket(number)
    for line in draw(ties, shutil.get_terminal_size().columns).lines:
        text = "".join(click.style(words, bold=tone == "strong", dim=tone in _DIM) for words, tone in line)
        click.echo(text)
    if not any(tie.match for tie in ties):
        say("This is the bracket as it would be. Draw it with tourney pair." if ties else "Add two players first.")


@command("redraw", "club.tourney")
@dry_run_flag
def redraw(file: Path, dry_run: bool) -> None:
    """Pair a round that has no results again, from today's standings."""
    act(file, lambda event: event.redraw(), dry_run)


@command("keep-apart", "club.tourney Ada Bram", "club.tourney --by club --through 3")
@click.argument("names", nargs=-1, metavar="[NAME...]")
@click.option("--by", metavar="KEY", help="All who share this attribute, such as club.")
@click.option("--through", type=int, metavar="N", help="The last round of the rule.  [default: the stage's last]")
@click.option("--cancel", is_flag=True, help="Drop the rule.")
def keep_apart(file: Path, names: tuple[str, ...], by: str | None, through: int | None, cancel: bool) -> None:
    """Keep players from being paired with each other."""
    act(file, lambda event: event.keep_apart(*names, by=by, through=through, cancel=cancel))
