"""Starting the terminal app."""

import os
import sys
from pathlib import Path
from typing import Any

import click

from tourney import api, web
from tourney.cli.options import ANY_PATH
from tourney.domain.errors import TourneyError


@click.command("open")
@click.argument("file", type=ANY_PATH, required=False)
def open_(file: Path | None) -> None:
    """Open an event in the terminal app.

    \b
    tourney open club.tourney
    """
    _run(None if file is None else api.open(file, via="app"), demo=False)


@click.command()
def demo() -> None:
    """Try the app on a throwaway event with simulated players.

    \b
    tourney demo
    """
    _run(None, demo=True)


def _run(event: api.Event | None, demo: bool) -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise TourneyError("The app needs a terminal. From a script, use the commands that tourney --help lists.")
    click.get_current_context().exit(run_app(event=event, demo=demo))


def run_app(**how: Any) -> int:
    """Returns its exit status."""
    from tourney.tui.app import TourneyApp

    app = TourneyApp(**how, hosting=web, light=os.environ.get("TOURNEY_THEME", "").casefold() == "light")
    app.run()
    return app.return_code or 0
