"""A real Dutch pairing that takes many seconds, called off in the app and in the command."""

import signal
import subprocess
import sys

import pytest

import tourney
from tests.organizer import organizing
from tourney.event.office import Office
from tourney.formats.swiss.contest import MOST_FOR_DUTCH


@pytest.fixture
def crowd(path):
    event = tourney.create(
        path, "swiss", [f"P{number}" for number in range(MOST_FOR_DUTCH)], rounds=9, pairing="groups", seed=1
    )
    with event, event.batch():
        for match in event.pair():
            # Score groups of odd sizes are what takes long.
            event.record(match.id, "draw" if match.id % 4 == 1 else "1-0")
        event.set(pairing="dutch")
    with tourney.open(path) as event:
        yield event


async def test_escape_calls_it_off(crowd):
    before = Office(crowd).dump()
    async with organizing(crowd) as organizer:
        organizer.send("n")
        await organizer.sees("Esc cancels")
        assert "Pairing round 2" in organizer.words
        await organizer.press("escape")
        assert "Cancelled. Nothing has changed." in organizer.words
        assert Office(crowd).dump() == before


@pytest.mark.skipif(sys.platform == "win32", reason="A console's Ctrl-C cannot be sent to one process.")
def test_ctrl_c_calls_it_off(crowd, path):
    before = Office(crowd).dump()
    with subprocess.Popen(
        [sys.executable, "-m", "tourney", "pair", str(path)],
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as command:
        assert "Pairing round 2" in command.stderr.readline()
        command.send_signal(signal.SIGINT)
        assert (command.stderr.read(), command.wait()) == ("Cancelled. Nothing has changed.\n", 1)
    assert Office(crowd).dump() == before
