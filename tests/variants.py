"""Every rule that an event can run under, and ways to look at an event in tests."""

import sqlite3
from contextlib import closing, contextmanager

import pytest

from tourney import TourneyError

TIGHT = {
    "elimination": {"format": "elimination", "confidence": 0.5},
    "borda": {"format": "borda", "confidence": 0.5},
}
PUBLISHED = {f"{name}-published": settings | {"bounds": "published"} for name, settings in TIGHT.items()}
RACES = {
    "race": {"format": "race", "rounds": 7},
    "race-cut": {"format": "race", "rounds": 7, "cut": True},
    "race-cut-to": {"format": "race", "rounds": 7, "cut_to": 2},
}
ROUND_ROBIN = {"round-robin": {"format": "round-robin"}}
TIERED = {
    "tiers": {"format": "tiers", "top": 1, "confidence": 0.5},
    "tiers-budget": {"format": "tiers", "top": 1, "confidence": 0.5, "budget": 120, "batches": 3},
    "tiers-srank": {"format": "tiers", "top": 1, "confidence": 0.5, "budget": 120, "batches": 2, "bounds": "published"},
    "race-top": {"format": "race", "rounds": 7, "top": 1},
}
VARIANTS = TIGHT | PUBLISHED | RACES | ROUND_ROBIN


def under(*groups):
    """Run a test under these rules alone, instead of all."""
    return pytest.mark.parametrize("variant", [name for group in groups for name in group])


def open_matches(event):
    return [match for match in event.matches() if match.is_open]


def names_in(matches):
    return [name for match in matches for name in (match.a, match.b) if name is not None]


def standing(event, name):
    return next(player for player in event.standings() if player.name == name)


def win_for(name, match):
    return "1-0" if match.a == name else "0-1"


def edit_by_hand(path, script):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)


@contextmanager
def refused(event, saying):
    """The action inside is refused with these words, and the file stays byte for byte as it was."""
    before = event.path.read_bytes()
    with pytest.raises(TourneyError, match=saying):
        yield
    assert event.path.read_bytes() == before
