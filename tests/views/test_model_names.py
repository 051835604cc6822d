"""In a terminal, names that differ only here and there can still be told apart."""

import re
from itertools import product

from click.testing import CliRunner

import tourney
from tourney.cli.main import tourney as command

MODELS = [
    f"an-invented-lab/Model-{version}-{size}-Instruct-Turbo-{kind}-Preview"
    for version, size, kind in product(("3.1", "3.2"), ("70B", "8B", "405B"), ("FP8", "FP16"))
]


def assert_each_can_be_identified(labels):
    """A label stands for the names that it matches, where each … is anything."""
    fitting = [[name for name in MODELS if re.fullmatch(re.escape(label).replace("…", ".*"), name)] for label in labels]
    assert sorted(fitting) == sorted([name] for name in MODELS)


def test_the_drawn_bracket_tells_every_player_apart(path):
    with tourney.create(path, "knockout", MODELS, seed=1) as event:
        event.pair()
    drawn = CliRunner().invoke(command, ["bracket", str(path)]).output
    assert_each_can_be_identified(set(re.findall(r"\S*(?:…|lab/)\S*", drawn)))
