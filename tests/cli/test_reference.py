"""The help texts and the reference pages keep up with the program."""

import asyncio
import re
import shlex
import shutil
import sys
from dataclasses import fields
from functools import cache
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote

import click
import pytest
from markdown_it import MarkdownIt

import tourney as package
from docs import generate
from docs.generate import COMMANDS
from tests.organizer import organizing
from tourney import formats
from tourney.domain.settings import POINTS, spelled
from tourney.store import schema

ROOT = Path(__file__).parents[2]
DOCS = ROOT / "docs" / "reference"
MANUAL = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def page(name):
    return (DOCS / name).read_text(encoding="utf-8")


def blocks(name, language):
    return re.findall(rf"```{language}\n(.*?)```", page(name), re.DOTALL)


@pytest.mark.parametrize("name", generate.PAGES)
def test_a_generated_page_is_current(name):
    assert page(name) == generate.current(name), "Run: python -m docs.generate"


def test_every_note_is_about_something_that_exists():
    assert generate.NOTES["commands"].keys() <= COMMANDS.keys()
    assert generate.NOTES["settings"].keys() <= formats.all_settings().keys()
    assert set(re.findall(r"generated: json (\w+)", page("json.md"))) == generate.NOTES["json"].keys()


def test_the_settings_page_names_every_format_and_kind_of_points():
    names = {*formats.FORMATS, *(spelled(setting.name) for setting in POINTS)}
    assert names - set(re.findall(r"`([\w-]+)`", page("settings.md"))) == set()


@pytest.mark.parametrize("name", COMMANDS)
def test_the_reference_has_a_section_for_the_command_with_all_its_options(name):
    (section,) = re.findall(rf"^### {name}\n(.*?)^(?:### |<!-- end)", page("commands.md"), re.MULTILINE | re.DOTALL)
    if "[SETTINGS]`" in section:
        section += page("settings.md")
    parameters = COMMANDS[name].get_params(click.Context(COMMANDS[name]))[:-1]  # The last is --help.
    options = {flag for parameter in parameters for flag in parameter.opts if flag.startswith("--")}
    assert options - set(re.findall(r"--[a-z-]+", section)) == set()


@pytest.mark.parametrize("name", COMMANDS)
def test_the_help_has_an_example_that_parses(name):
    examples = re.findall(rf"^\s*tourney {name}( .*)?$", COMMANDS[name].help, re.MULTILINE)
    assert examples
    for example in examples:
        COMMANDS[name].make_context(name, shlex.split(example))


def test_the_reference_names_every_json_field():
    values = (package.Match, package.Player, package.Standing, package.Standings)
    named = set(re.findall(r"`(\w+)`", page("json.md")))
    assert {f.name for value in values for f in fields(value)} - named == set()


def test_the_file_format_names_every_column():
    columns = re.findall(
        r"(\w+) (?:TEXT|INTEGER|REAL|BLOB)\b", "".join([*(step.read_text() for step in schema.STEPS), schema.CACHE])
    )
    assert set(columns) - set(re.findall(r"`(\w+)`", page("file-format.md"))) == set()


def test_the_python_page_names_what_is_exported():
    assert set(package.__all__) - set(re.findall(r"`(?:tourney\.)?(\w+)", page("python.md"))) == set()


def test_the_page_on_the_code_names_only_files_that_exist():
    text = (ROOT / "docs" / "code.md").read_text(encoding="utf-8")
    named = re.findall(r"`([\w./]+(?:/|\.py))`", text)
    assert (
        named and [name for name in named if not ((ROOT / name).exists() or (ROOT / "tourney" / name).exists())] == []
    )


def run_examples(terminal, text):
    """Run the page's commands in order. A line that starts with an arrow is part of the last one's answer."""
    for folder in ("data", "examples"):
        shutil.copytree(ROOT / folder, terminal.folder / folder, dirs_exist_ok=True)
    answer = ""
    for line in "".join(re.findall(r"```sh\n(.*?)```", text, re.DOTALL)).splitlines():
        if line.startswith("# → "):
            assert line.removeprefix("# → ") in answer
        else:
            program, *words = shlex.split(line, comments=True)
            assert program == "tourney"
            answer = terminal.run([sys.executable if word == "python" else word for word in words]).output


@pytest.mark.parametrize("name", ["reference/commands.md", "guide.md"])
def test_the_examples_of_a_page_run_an_event_to_its_end(terminal, name):
    run_examples(terminal, page(f"../{name}"))
    assert terminal.json("standings club.tourney")["finished"]


@pytest.mark.parametrize("name", ["reference/settings.md", "formats.md", "files.md"])
def test_the_examples_that_set_up_events_run(terminal, name):
    # Planning takes seconds, and has its own tests.
    run_examples(terminal, re.sub(r"(?m)^tourney (plan|simulate) .*\n", "", page(f"../{name}")))
    assert list(terminal.folder.glob("*.tourney"))


def test_the_readme_script_records_a_result(terminal):
    run_examples(terminal, page("../../README.md").partition("## From a script")[2])
    assert terminal.json("matches club.tourney")[0]["result"] == "1-0"


def test_each_table_of_the_guide_follows_an_example():
    sections = re.split(r"(?m)^#+ (?!→)", page("../guide.md"))
    assert [text.partition("\n")[0] for text in sections if "|---|" in text.partition("```sh")[0]] == []


def test_the_tutorial_goes_from_its_first_key_to_the_bots_matches(terminal):
    text = page("../tutorial.md")
    bots = re.findall(r"`(\w+)`", text.partition("Press `a`. Type")[2].partition("with Enter")[0])
    assert "Press `n` for a new event, and `8`" in text

    async def first_round():
        async with organizing() as organizer:
            await organizer.press("n", "8", *"Pig", "enter")
            await organizer.press("a", *(key for bot in bots for key in (*bot, "enter")), "escape")
            await organizer.press("n", "1", "=", "t", *"0-5", "enter")

    asyncio.run(first_round())
    first_run = re.search(r"^tourney run .*\n", text, re.MULTILINE)[0]
    run_examples(terminal, f"```sh\n{first_run}```")
    standings = terminal.json("standings pig.tourney")
    assert (standings["format"], standings["round"], len(standings["players"])) == ("elimination", 5, 6)


def test_the_examples_of_the_python_page_print_what_they_say(terminal, capsys):
    code = "".join(blocks("python.md", "python"))
    exec(code, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"^ *# → (.*)", code, re.MULTILINE)


def parsed(path):
    return MarkdownIt().enable("table").parse(path.read_text(encoding="utf-8"))


@cache
def anchors(path):
    """As GitHub makes them from the headings."""
    headings = (text.content for opening, text in pairwise(parsed(path)) if opening.type == "heading_open")
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(path):
    """Each link and picture within the project: its file, and its anchor if it has one."""
    for token in (child for block in parsed(path) for child in block.children or ()):
        if (address := token.attrs.get("href") or token.attrs.get("src")) and "://" not in address:
            file, _, anchor = unquote(address).partition("#")
            yield (path.parent / file).resolve() if file else path, anchor


@pytest.mark.parametrize("path", MANUAL, ids=lambda path: path.relative_to(ROOT).as_posix())
def test_every_link_and_anchor_resolves(path):
    assert [
        (to, anchor) for to, anchor in links(path) if not to.exists() or (anchor and anchor not in anchors(to))
    ] == []


def test_the_readme_leads_to_every_page():
    assert set(MANUAL[1:]) - {to for to, _ in links(MANUAL[0])} == set()


def test_the_pages_that_the_code_names_exist():
    source = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "tourney").rglob("*.py"))
    named = set(re.findall(r"docs/[\w/-]+\.md", source))
    assert named and {name for name in named if not (ROOT / name).exists()} == set()
