"""Peer grading: the entrants rank each other's entries."""

from tourney.formats.borda import TightBorda
from tourney.formats.contest import Format

FORMAT = Format(
    "peer",
    "How do the entries rank when the entrants judge each other?",
    {"bundle": None, "bounds": "tight"},
    TightBorda,
    common_settings=("name", "seed"),
    has_matches=False,
)
