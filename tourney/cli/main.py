"""The `tourney` command: finds the subcommand, and turns refusals into an exit status."""

import gc
import os
import sys
from difflib import get_close_matches
from importlib import import_module
from pathlib import Path

import click

from tourney.cli.streams import guard_streams
from tourney.domain.errors import TourneyError

# Each command's module, which is loaded only to run it, and the first sentence of its help, for the list of commands.
COMMANDS = {
    "open": ("app", "Open an event in the terminal app."),
    "demo": ("app", "Try the app on a throwaway event with simulated players."),
    "new": ("events", "Create an event."),
    "set": ("events", "Change a setting that no guarantee was fixed on."),
    "players": ("players", "Add, list and look after the players."),
    "pair": ("rounds", "Draw the next round, or list the matches still to be played."),
    "matches": ("rounds", "List a round's matches, with their ids and results."),
    "result": ("rounds", "Record a result."),
    "played": ("free", "Record that two players have just played, or load a log of games."),
    "next": ("free", "Suggest the most useful matches."),
    "postpone": ("rounds", "Let the round close without a match, and record it later."),
    "swap": ("rounds", "Exchange the places of two players on open tables."),
    "clock": ("clock", "Show the round clock, or start, pause, extend or restart it."),
    "redraw": ("stages", "Pair a round that has no results again, from today's standings."),
    "keep-apart": ("stages", "Keep players from being paired with each other."),
    "stage": ("stages", "Add, list and remove stages, such as a top 8."),
    "bracket": ("stages", "Draw the bracket, with its results so far."),
    "bundles": ("bundles", "List who grades which entries."),
    "rank": ("bundles", "Record a grader's ranking of their bundle, best first."),
    "judges": ("judges", "Add, list and look after the judges of a judged event."),
    "vote": ("judges", "Record a judge's vote on the pair that they hold, and print their next."),
    "anonymous": (
        "anonymous",
        "List where an entry holds its entrant's name, and what anonymous judges or graders see in its place.",
    ),
    "pick": ("pick", "Pick your favourite of some pictures or texts, two at a time."),
    "standings": ("events", "Show the players in rank order, with the estimates and the guarantee."),
    "prizes": ("honours", "Add, list and remove prizes."),
    "season": ("honours", "Add up many events in one table."),
    "leaderboard": ("leaderboard", "Rank the players of a log by Elo, with no event file."),
    "finish": ("events", "End the event now and name its leader."),
    "reopen": ("events", "Play on after finish."),
    "undo": ("events", "Take back the last action, whatever it was."),
    "redo": ("events", "Put back what was last undone."),
    "history": ("events", "List who changed what and when, oldest first."),
    "check": ("events", "Check the file, and that its verdicts follow from its results."),
    "restore": ("events", "Replace an event with its latest backup."),
    "import": ("transfer", "Create an event from results: CSV, a workbook, TRF, PGN or our own JSON."),
    "export": ("transfer", "Write the event to a page, a spreadsheet or JSON."),
    "run": ("run", "Have a program play the matches, until the event ends."),
    "serve": ("serve", "Serve a projector page, and a page for each player's or judge's phone."),
    "reports": ("reports", "List, accept and dismiss the reports from phones that wait."),
    "plan": ("simulate", "Compare the formats for your players and your time."),
    "simulate": ("simulate", "Play a format many times, to see how often it crowns the best."),
}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        return _load(cmd_name)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """As Click does it, but without loading any command."""
        room = formatter.width - 6 - max(map(len, COMMANDS))
        listed = {name: click.Command(name, help=summary) for name, (_, summary) in COMMANDS.items()}
        with formatter.section("Commands"):
            formatter.write_dl([(name, command.get_short_help_str(room)) for name, command in listed.items()])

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


def _load(name: str) -> click.Command:
    module, _ = COMMANDS[name]
    members = vars(import_module(f"tourney.cli.{module}")).values()
    return next(member for member in members if isinstance(member, click.Command) and member.name == name)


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


def _preload(name: str) -> None:
    # What a command imports stays to the end, so the collector need not search it: not now, not later, and not at exit.
    gc.disable()
    # NumPy's threads for linear algebra would begin by spinning, on every core. This is read once, as it is imported.
    spins = "OPENBLAS_THREAD_TIMEOUT" not in os.environ
    if spins:
        os.environ["OPENBLAS_THREAD_TIMEOUT"] = "18"  # as a power of two, in processor cycles
    _load(name)
    if spins:
        del os.environ["OPENBLAS_THREAD_TIMEOUT"]
    gc.freeze()
    gc.enable()


def main() -> None:
    gc.set_threshold(50_000)  # Big files make many objects and almost no cycles.
    if len(sys.argv) > 1 and sys.argv[1] in COMMANDS:
        _preload(sys.argv[1])
    guard_streams()
    tourney(prog_name="tourney", windows_expand_args=False)  # A player may be called *, ~ or %OS%.
