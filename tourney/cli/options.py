"""Arguments and options that several commands share."""

import inspect
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import click

from tourney import formats
from tourney.domain.settings import Changes, Setting, spelled
from tourney.domain.wording import listing

Command = TypeVar("Command", bound=Callable[..., Any])

# Whether the file is there is for the store to say, as a refusal and not as wrong usage.
ANY_PATH = click.Path(path_type=Path, readable=False)
event_file = click.argument("file", type=ANY_PATH)
json_flag = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
csv_flag = click.option("--csv", "as_csv", is_flag=True, help="Print CSV.")
only_option = click.option(
    "--only", multiple=True, metavar="KEY=VALUE", help="Such as club=Oslo or 'rating<1600'. If repeated, all must hold."
)
where_option = click.option(
    "--where",
    multiple=True,
    metavar="COLUMN=VALUE",
    help="Only these rows of the log. One column's values are alternatives.",
)
cluster_option = click.option(
    "--cluster",
    metavar="COLUMN",
    help="Rows that share its value are one piece of evidence; or none.  [default: a column such as prompt]",
)
dry_run_flag = click.option("--dry-run", is_flag=True, help="Say what would change, and change nothing.")
as_evidence_flag = click.option(
    "--as-evidence", is_flag=True, help="In free order: no game was left out because of its result, so the log counts."
)
column_option = click.option("--column", help="The roster's column of names: its header, or its number.")
contacts_flag = click.option(
    "--contacts", is_flag=True, help="Also keep mail, phone, address, birth date and the like. No page shows them."
)
encoding_option = click.option(
    "--encoding", metavar="NAME", help="The encoding of the file that is read, such as cp1250.  [default: detected]"
)


def command(
    name: str, *examples: str, group: click.Group | None = None, **options: Any
) -> Callable[[Callable[..., None]], click.Command]:
    """A command whose first argument is an event file. Its help ends with the examples, each given from there on."""

    def declare(run: Callable[..., None]) -> click.Command:
        typed = f"tourney {group.name} {name}" if group else f"tourney {name}"
        help_ = "\n".join([inspect.getdoc(run) or "", "", "\b", *(f"{typed} {example}" for example in examples)])
        register: Callable[..., Callable[..., click.Command]] = group.command if group else click.command
        return register(name, help=help_, **options)(event_file(run))

    return declare


def one_output(as_json: bool, as_csv: bool) -> None:
    if as_json and as_csv:
        raise click.UsageError("Give --json or --csv, not both.")


def together(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    def add_options(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return add_options


class WithSettings(click.Command):
    """A command with a flag for each setting of each format. A setting arrives as None unless it was given."""

    about_the_occasion = True  # Also those that no draw or verdict rests on.
    usual_format = formats.DEFAULT_FORMAT

    def get_params(self, ctx: click.Context) -> list[click.Parameter]:
        settings = sorted(formats.all_settings().values(), key=lambda setting: setting.about_the_occasion)
        flags = [
            _flag(each) for each in settings if each.flag and (self.about_the_occasion or not each.about_the_occasion)
        ]
        *own, help_ = super().get_params(ctx)
        return [*own, _format_flag(self.usual_format, *formats.FORMATS), *flags, help_]


class WithStageSettings(WithSettings):
    usual_format = formats.AFTER_A_CUT


class WithRules(WithSettings):
    about_the_occasion = False


@cache
def _format_flag(usual: str, *names: str) -> click.Option:
    return click.Option(["--format"], metavar="|".join(names), default=usual, show_default=True)


@cache
def _flag(setting: Setting[Any]) -> click.Option:
    owners, name = formats.owners_of(setting.name), f"--{spelled(setting.name)}"
    help_ = setting.help
    if len(owners) < len(formats.FORMATS) - 1:
        help_ += f" For {listing(owners)}."
    if setting.kind.given_as is bool:
        switch = f"{name}/--{setting.off_flag}" if setting.off_flag else name
        return click.Option([switch], is_flag=True, default=None, help=help_)
    if setting.default and setting.changes is Changes.NEVER:
        help_ += f"  [default: {setting.default}]"
    metavar = setting.metavar or "|".join(setting.kind.choices) or None
    return click.Option([name], type=setting.kind.given_as, metavar=metavar, default=None, help=help_)
