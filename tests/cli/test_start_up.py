"""What a command loads before it can start."""

import subprocess
import sys

import click

import tourney as package
from tourney.cli.main import COMMANDS, tourney


def test_the_list_of_commands_has_the_first_sentence_of_each_ones_help():
    context = click.Context(tourney)
    first_sentences = {name: tourney.get_command(context, name).get_short_help_str(200) for name in COMMANDS}
    assert {name: summary for name, (_, summary) in COMMANDS.items()} == first_sentences


def loaded_by(*arguments):
    command = [sys.executable, "-X", "importtime", "-m", "tourney", *map(str, arguments)]
    timings = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    return {line.rpartition("|")[2].strip() for line in timings.splitlines()}


def test_help_loads_no_command():
    loaded = loaded_by("--help")
    assert "click" in loaded and "numpy" not in loaded


def test_a_result_loads_nothing_for_files_pages_or_programs(path):
    with package.create(path, players=["Ada", "Bram"]) as event:
        event.pair()
    loaded = loaded_by("result", path, 1, "1-0")
    assert "tourney.event.session" in loaded
    assert not loaded & {"sqlite_utils", "jinja2", "textual", "tourney.files", "tourney.ratings", "tourney.runner"}
