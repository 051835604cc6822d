"""The command that picks one person's favourite."""

import sys
from pathlib import Path

import click

from tourney import api
from tourney.cli.app import run_app
from tourney.cli.options import ANY_PATH, encoding_option
from tourney.cli.output import VIA, say, with_progress
from tourney.domain.judging import VoteChoice
from tourney.event.jury import Jury
from tourney.views.judging import Picked

_ANSWERS = {"1": VoteChoice.A, "a": VoteChoice.A, "2": VoteChoice.B, "b": VoteChoice.B}


@click.command()
@click.argument("places", nargs=-1, required=True, type=ANY_PATH, metavar="FILE_OR_FOLDER...")
@click.option("--save", type=ANY_PATH, metavar="FILE", help="Keep the answers in this event file, to go on with later.")
@click.option("--plain", is_flag=True, help="Ask line by line, with no pictures. So it does without a terminal.")
@encoding_option
def pick(places: tuple[Path, ...], save: Path | None, plain: bool, encoding: str | None) -> None:
    """Pick your favourite of some pictures or texts, two at a time.

    Twelve take eleven questions, and you can then go on to the next places. It prints the files whose places
    are settled, the favourite first.

    \b
    tourney pick logos/
    tourney pick photos/ --save photos.tourney
    tourney pick photos.tourney
    """
    with with_progress():
        event = api.picking(places, save, encoding, VIA)
    with event:
        for remark in event.import_remarks:
            say(remark)
        if plain or not (sys.stdin.isatty() and sys.stderr.isatty()):
            _ask_in_lines(event)
        else:
            run_app(picking=event)
        picked, files = Picked.read(event), Jury(event).file_names()
        paths = {entry.name: files.get(entry.id, [entry.name])[0] for entry in event.players()}
    say(picked.answer)
    for name in picked.placed:
        click.echo(paths[name])
    click.get_current_context().exit(0 if picked.placed else 1)


def _ask_in_lines(event: api.Event) -> None:
    judge, wanted = Jury(event).panel()[0].name, 1
    while not (picked := Picked.read(event)).whole:
        if len(picked.placed) >= wanted:
            if _answer(f"{picked.answer} Go on? y or n:") not in ("y", "yes"):
                return
            wanted = len(picked.placed) + 1
        if (pair := event.next_pair(judge)) is None:
            return
        say(picked.question)
        for number, showing in enumerate(map(Jury(event).showing, (pair.a_id, pair.b_id)), 1):
            say(
                f"{number}: {showing.entry.name}"
                + "".join(f"\n   {line}" for line in (showing.text or "").splitlines())
            )
        while (said := _answer("1 or 2, u to undo, q to stop:")) not in (*_ANSWERS, "q", *"u" * bool(picked.asked)):
            pass
        if said == "q":
            return
        if said == "u":
            event.undo()
            wanted = len(Picked.read(event).placed) + 1
        else:
            Jury(event).choose(pair.id, _ANSWERS[said])


def _answer(question: str) -> str:
    """The end of the input is a wish to stop."""
    say(question)
    return (sys.stdin.readline() or "q").strip().casefold()
