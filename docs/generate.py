"""Write the reference from the program's declarations: python -m docs.generate

A page in docs/reference/ is ordinary text, except between `<!-- generated: WHAT ... -->` and `<!-- end -->`. Those
parts are made from the commands, the settings and the JSON records. What no declaration says is in notes.toml.
"""

import inspect
import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from enum import Enum
from functools import cache
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

import click

import tourney
from tourney import formats
from tourney.cli.main import tourney as program
from tourney.domain.settings import Changes, Setting, spelled
from tourney.views import records

REFERENCE = Path(__file__).parent / "reference"
PAGES = ("commands.md", "settings.md", "json.md")
NOTES = tomllib.loads((REFERENCE / "notes.toml").read_text("utf-8"))
GENERATED = re.compile(r"<!-- generated: (\w+)(.*?) -->\n.*?<!-- end -->", re.DOTALL)

_CHANGES = {Changes.NEVER: "", Changes.UNTIL_START: "until drawn", Changes.ANY_TIME: "yes"}
_PLACEHOLDERS = {str: "TEXT", int: "N", float: "NUMBER"}
# The first that fits. A bool is also an int, and text is also a sequence.
_JSON_TYPES = (
    (bool, "boolean"),
    ((str, Enum, datetime), "text"),
    (int, "integer"),
    (float, "number"),
    (Sequence, "list"),
    (object, "object"),
)


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    first, *others = ["| " + " | ".join(cell.replace("|", r"\|") for cell in row) + " |" for row in (header, *rows)]
    return "\n".join([first, "|" + "---|" * len(header), *others])


def sentences(*texts: str) -> str:
    return " ".join(text for text in texts if text)


def commands_under(group: click.Group, prefix: str = "") -> Iterator[tuple[str, click.Command]]:
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        if isinstance(command, click.Group):
            yield from commands_under(command, f"{prefix}{name} ")
        elif command is not None:
            yield prefix + name, command


COMMANDS = dict(commands_under(program))


def commands(*names: str) -> str:
    """A group's name, such as players, stands for all of its commands."""
    return "\n\n".join(command_section(each) for name in names for each in COMMANDS if each.split()[0] == name)


def command_section(name: str) -> str:
    command = COMMANDS[name]
    context = click.Context(command)
    usage = ["tourney", name, *command.collect_usage_pieces(context)[1:]]  # The first piece is [OPTIONS].
    if "--format" in (flag for parameter in command.get_params(context) for flag in parameter.opts):
        usage.append("[SETTINGS]")
    prose, lists, examples = split_help(command.help or "")
    parts = [f"### {name}", f"`{' '.join(usage)}`", sentences(*prose, NOTES["commands"].get(name, ""))]
    if lists:
        parts.append("\n".join(["```text", *lists, "```"]))
    parts.append("\n".join(["```console", *examples, "```"]))
    if options := [option_row(each, context) for each in command.params if isinstance(each, click.Option)]:
        parts.append(table(("Option", "Meaning"), options))
    return "\n\n".join(parts)


def split_help(text: str) -> tuple[list[str], list[str], list[str]]:
    """A command's paragraphs as Markdown, the lines that it lays out itself, and its examples."""
    prose, lists, examples = [], [], []
    for paragraph in inspect.cleandoc(text).split("\n\n"):
        if not paragraph.startswith("\b"):
            prose.append(as_markdown(" ".join(paragraph.split())))
            continue
        lines = [line for line in paragraph.splitlines()[1:] if line.strip() != "Examples:"]
        examples += [line.strip() for line in lines if line.lstrip().startswith("tourney ")]
        lists += [line for line in lines if not line.lstrip().startswith("tourney ")]
    return prose, lists, examples


def as_markdown(help_text: str) -> str:
    return re.sub(r"(?<![\w-])--[a-z][a-z-]*", r"`\g<0>`", help_text)


def option_row(option: click.Option, context: click.Context) -> tuple[str, str]:
    flags, meaning = option.get_help_record(context) or ("", "")
    meaning = re.sub(r"\[(\d+)<=x<=(\d+)\]", lambda span: f"From {int(span[1]):,} to {int(span[2]):,}.", meaning)
    meaning = re.sub(r"\[x>=(\d+)\]", r"At least \1.", meaning)
    meaning = re.sub(r"\[default: (.*?)\]", r"Default: \1.", meaning).replace("[required]", "Required.")
    return f"`{flags}`", as_markdown(" ".join(meaning.split()))


def settings(which: str) -> str:
    """Those of `every` format, of nearly all that have `matches`, or of `some`."""
    chosen = [each for each in formats.all_settings().values() if each.flag and reach(each) == which]
    return table(("Option", "Formats", "Default", "Meaning", "`set`"), map(setting_row, chosen))


def reach(setting: Setting[Any]) -> str:
    owners = formats.owners_of(setting.name)
    if len(owners) == len(formats.FORMATS):
        return "every"
    return "matches" if len(owners) > len(formats.FORMATS) / 2 else "some"


def setting_row(setting: Setting[Any]) -> tuple[str, ...]:
    notes = NOTES["settings"].get(setting.name, {})
    option = f"`--{spelled(setting.name)}`"
    if setting.off_flag:
        option += f", `--{setting.off_flag}`"
    elif setting.kind.given_as is not bool:
        value = setting.metavar or "|".join(setting.kind.choices) or _PLACEHOLDERS[setting.kind.given_as]
        option = f"`--{spelled(setting.name)} {value}`"
    meaning = sentences(f"*{setting.label}:*", as_markdown(setting.help), notes.get("more", ""))
    return option, owners(setting), notes.get("default") or default(setting), meaning, _CHANGES[setting.changes]


def owners(setting: Setting[Any]) -> str:
    names = formats.owners_of(setting.name)
    if reach(setting) == "every":
        return "all"
    if reach(setting) == "matches":
        return "not " + ", ".join(f"`{name}`" for name in formats.FORMATS if name not in names)
    return ", ".join(f"`{name}`" for name in names)


def default(setting: Setting[Any]) -> str:
    if setting.kind.given_as is not bool:
        return setting.blank if setting.default is None else f"`{setting.default}`"
    if not setting.default:
        return "off"
    return "on; off in older files" if setting.formerly is False else "on"


@cache
def samples() -> dict[str, tuple[object, Mapping[str, object]]]:
    """For each kind of record, a value from a small event and the JSON that is made of it."""
    names = ["Ada", "Bram", "Chen", "Dara"]
    with (
        tourney.create(None, players=names, seed=1, round_minutes=5) as club,
        tourney.create(None, "peer", names, seed=1) as jam,
        tourney.create(None, "judged", names, seed=1) as fair,
    ):
        match = club.pair()[0]
        club.add_prize("Open")
        fair.add_judges("Eli")
        values = {
            "match": (match, records.match_record),
            "player": (club.players()[0], records.player_record),
            "standings": (club.standings(), records.standings_record),
            "stage": (club.stages()[0], records.stage_record),
            "award": (club.prizes()[0], records.award_record),
            "clock": (club.clock(), records.clock_record),
            "action": (club.history()[0], records.action_record),
            "bundle": (jam.bundles()[0], records.bundle_record),
            "pair": (fair.next_pair("Eli"), records.pair_record),
            "judge": (fair.judges()[0], records.judge_record),
        }
    made = {kind: (value, record(value)) for kind, (value, record) in values.items()}
    standings, record = made["standings"]
    return made | {"standing": (standings[0], record["players"][0])}


def json_fields(kind: str) -> str:
    """A note may explain several fields together. Each field must have one."""
    value, record = samples()[kind]
    notes = {tuple(names.split(", ")): meaning for names, meaning in NOTES["json"][kind].items()}
    if stray := record.keys() ^ {name for names in notes for name in names}:
        raise SystemExit(f"The record of a {kind} and [json.{kind}] in notes.toml differ in: {', '.join(stray)}.")
    rows = []
    for names, meaning in notes.items():
        types = [json_type(annotation(type(value), name)) for name in names]
        shown = types[0] if len(set(types)) == 1 else ", ".join(types)
        rows.append((", ".join(f"`{name}`" for name in names), shown, meaning))
    return table(("Field", "Type", "Meaning"), rows)


def annotation(class_: type, name: str) -> Any:
    if name in (fields := get_type_hints(class_)):
        return fields[name]
    computed = getattr(class_, name)
    return get_type_hints(computed.fget if isinstance(computed, property) else computed.func)["return"]


def json_type(hint: Any) -> str:
    if get_origin(hint) in (Union, UnionType):
        return " or ".join(dict.fromkeys(json_type(each) for each in get_args(hint) if each is not NoneType))
    class_ = type(get_args(hint)[0]) if get_origin(hint) is Literal else get_origin(hint) or hint
    return next(name for base, name in _JSON_TYPES if issubclass(class_, base))


def current(page: str) -> str:
    """The page's text, with each generated part made afresh."""

    def remade(part: re.Match[str]) -> str:
        make = {"commands": commands, "settings": settings, "json": json_fields}[part[1]]
        return f"<!-- generated: {part[1]}{part[2]} -->\n\n{make(*part[2].split())}\n\n<!-- end -->"

    return GENERATED.sub(remade, (REFERENCE / page).read_text("utf-8"))


if __name__ == "__main__":
    for page in PAGES:
        (REFERENCE / page).write_text(current(page), "utf-8", newline="\n")
