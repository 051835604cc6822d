"""The kinds of event that people already run, each with the format and the settings that they expect."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, field

from tourney.domain.values import frozen


@frozen
class EventKind:
    title: str
    about: str  # in a few words
    rules: str  # what is filled in, as the organizer would tell the players
    format: str
    settings: Mapping[str, object] = field(default_factory=dict)
    _: KW_ONLY
    asked: Sequence[str] = ()  # the settings that differ from one such event to the next
    cut: int | None = None  # how many go on to a bracket
    after_the_cut: Mapping[str, object] = field(default_factory=dict)


_THREE_FOR_A_WIN = {"win_points": 3, "draw_points": 1, "bye_points": 3, "forfeit_points": 3}
_ON_GOALS = {**_THREE_FOR_A_WIN, "bye_points": 0, "tiebreaks": ("difference", "scored", "direct")}

EVENT_KINDS = (
    EventKind(
        "Club night",
        "Any game, for an evening",
        "A race: everyone plays every round, with the best odds that the strongest wins. Unlike a Swiss, it ends "
        "with rematches among the leaders.",
        "race",
        {"rounds": 5},
        asked=["rounds"],
    ),
    EventKind(
        "Chess",
        "A Swiss by FIDE's rules",
        "FIDE's Dutch pairings, with White and Black. Ties go to Buchholz cut 1, Buchholz, then Sonneborn-Berger. It "
        "exports a TRF for rating.",
        "swiss",
        {
            "rounds": 5,
            "pairing": "dutch",
            "sides": ("White", "Black"),
            "tiebreaks": ("buchholz-cut1", "buchholz", "sonneborn-berger"),
        },
        asked=["rounds"],
    ),
    EventKind(
        "Cards",
        "Swiss rounds, then a top cut",
        "Best of 3 in 50 minutes, paired by lot within score groups. A win is 3 points and a draw 1. Ties go to OMW, "
        "GW, then OGW. The top cut is a knockout.",
        "swiss",
        {
            **_THREE_FOR_A_WIN,
            "rounds": 4,
            "pairing": "groups",
            "best_of": 3,
            "round_minutes": 50,
            "tiebreaks": ("omw", "gw", "ogw"),
        },
        asked=["rounds"],
        cut=8,
    ),
    EventKind(
        "Cup",
        "A knockout bracket",
        "Seeded by rating, or else by lot, and the top seeds have any byes. Each match starts as soon as its two "
        "players are known.",
        "knockout",
        asked=["losses", "third_place"],
    ),
    EventKind(
        "Cup with groups",
        "Groups, then a playoff",
        "Each group plays a round robin. A win is 3 points and a draw 1. Ties go to difference, scored, then their "
        "own match. The best cross over into a knockout.",
        "round-robin",
        {**_ON_GOALS, "groups": 2},
        asked=["groups"],
        cut=4,
        after_the_cut={"third_place": True},
    ),
    EventKind(
        "League",
        "Everyone plays everyone",
        "A round robin, home and away, with a fixture list. A win is 3 points and a draw 1. Ties go to difference, "
        "scored, then their own matches.",
        "round-robin",
        {**_ON_GOALS, "cycles": 2, "sides": ("Home", "Away")},
        asked=["cycles"],
    ),
    EventKind(
        "Ladder",
        "Any two play, whenever they like",
        "No rounds. The app suggests useful matches and ranks by strength. Nobody is out until it is proved that "
        "they are not the best.",
        "elimination",
        {"schedule": "free", "rank_by": "strength"},
    ),
    EventKind(
        "Bots",
        "Many quick matches, to a certified winner",
        "Elimination, which is not a knockout: a bot goes out only when it is proved not to be the best, after tens "
        "or hundreds of rounds. tourney run plays them.",
        "elimination",
    ),
    EventKind(
        "Judging",
        "The entrants rank each other's work",
        "There are no matches. Each entrant ranks a small bundle of the other entries, on paper or on their phone.",
        "peer",
    ),
    EventKind(
        "Jury",
        "Judges compare two entries at a time",
        "For a hackathon, a contest or a class. Each judge gets pair after pair on their phone, with pictures and "
        "text. Five votes for each entry find a good winner.",
        "judged",
        asked=["goal", "votes", "top", "floor"],
    ),
)
