"""The `tourney` command: finds the subcommand, and turns refusals into an exit status."""

import gc
import os
from difflib import get_close_matches
from importlib import import_module
from pathlib import Path

import click

from tourney.cli.streams import guard_streams
from tourney.domain.errors import TourneyError

# Each command's module, loaded only when it is needed: Textual alone takes a third of a second.
COMMANDS = {
    "open": "app",
    "demo": "app",
    "new": "events",
    "set": "events",
    "players": "players",
    "pair": "rounds",
    "matches": "rounds",
    "result": "rounds",
    "played": "free",
    "next": "free",
    "postpone": "rounds",
    "swap": "rounds",
    "clock": "clock",
    "redraw": "stages",
    "keep-apart": "stages",
    "stage": "stages",
    "bracket": "stages",
    "bundles": "bundles",
    "rank": "bundles",
    "judges": "judges",
    "vote": "judges",
    "anonymous": "anonymous",
    "pick": "pick",
    "standings": "events",
    "prizes": "honours",
    "season": "honours",
    "leaderboard": "leaderboard",
    "finish": "events",
    "reopen": "events",
    "undo": "events",
    "redo": "events",
    "history": "events",
    "check": "events",
    "restore": "events",
    "import": "transfer",
    "export": "transfer",
    "run": "run",
    "serve": "serve",
    "reports": "reports",
    "plan": "simulate",
    "simulate": "simulate",
}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        members = vars(import_module(f"tourney.cli.{COMMANDS[cmd_name]}")).values()
        return next(m for m in members if isinstance(m, click.Command) and m.name == cmd_name)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        word = args[0]
        if word not in COMMANDS and not word.startswith("-") and not ctx.resilient_parsing:
            if len(args) > 1 or not _looks_like_file(word):
                guess = "".join(f" Did you mean '{name}'?" for name in get_close_matches(word, COMMANDS, 1))
                ctx.fail(f"No such command {word!r}.{guess}")
            args = ["open", *args]
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except TourneyError as refusal:
            click.echo(str(refusal), err=True)
            ctx.exit(1)


def _looks_like_file(word: str) -> bool:
    path = Path(word)
    return bool(path.suffix) or path.name != word or os.path.isfile(word)  # noqa: PTH113 - never raises


@click.group(cls=Commands, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="tourney")
@click.pass_context
def tourney(ctx: click.Context) -> None:
    """Run a live tournament, and know how sure you are of the winner.

    \b
    tourney                 the app's start screen
    tourney club.tourney    the app on that event
    tourney demo            the app on a throwaway event
    """
    if ctx.invoked_subcommand is None:
        ctx.invoke(import_module("tourney.cli.app").open_)


def main() -> None:
    # Imports and big files make many objects and almost no cycles. Looking after every 700 takes a tenth of the time.
    gc.set_threshold(50_000)
    guard_streams()
    tourney(prog_name="tourney", windows_expand_args=False)  # A player may be called *, ~ or %OS%.
