"""What a command loads before it can start."""

import click

from tourney.cli.main import COMMANDS, tourney


def test_the_list_of_commands_has_the_first_sentence_of_each_ones_help():
    context = click.Context(tourney)
    first_sentences = {name: tourney.get_command(context, name).get_short_help_str(200) for name in COMMANDS}
    assert {name: summary for name, (_, summary) in COMMANDS.items()} == first_sentences
