"""What a stage lets the organizer do. Front ends ask for these, and never which format it is."""

from enum import Enum, auto


class Offer(Enum):
    MATCHES = auto()  # listing them, and recording and reporting their results
    ROUNDS = auto()  # drawing and timing them
    FREE_ORDER = auto()  # entering a game between any two, and suggesting and booking matches
    BRACKET = auto()  # drawing it as one
    FIXTURES = auto()  # listing every match to come
    SKIPPING = auto()  # leaving a player out of a round
    CHECK_IN = auto()
    REINSTATING = auto()
    BUNDLES = auto()  # assigning, printing and ranking them
    VOTES = auto()  # judges, the pairs that they are given, and the entries' pictures and texts
    ENTRIES = auto()  # It ranks works and not players.
