"""The tie-breaks that an organizer can choose, and how each is shown. In all of them, more is better."""

from typing import Any

from tourney.domain.kinds import Kind
from tourney.domain.values import frozen
from tourney.domain.wording import listing


@frozen
class TieBreak:
    name: str
    heading: str  # of its column
    called: str  # within a sentence
    meaning: str
    form: str = "z,.10g"
    fide: str = ""  # its code in a tournament report
    by_scores: bool = False  # It is read off the scores, which a result need not have.
    needs_scores: bool = False  # Without them it parts nobody.
    for_unequal_opponents: bool = False  # FIDE's rules forbid it in a round robin.
    step: float = 1  # the least difference that is shown

    def shown(self, value: float) -> str:
        return format(value, self.form)


_ALL = (
    TieBreak(
        "direct",
        "Direct",
        "the results between the tied players",
        "How many of the tied players they come ahead of, by the matches among them.",
        fide="DE",
    ),
    TieBreak("wins", "Won", "the number of wins", "Wins, counting forfeits and full-point byes.", fide="WIN"),
    TieBreak(
        "buchholz",
        "BH",
        "Buchholz",
        "Buchholz: the sum of their opponents' points.",
        fide="BH",
        for_unequal_opponents=True,
    ),
    TieBreak(
        "buchholz-cut1",
        "BH-1",
        "Buchholz cut 1",
        "Buchholz cut 1: their opponents' points, without the lowest or else one round that they missed.",
        fide="BH/C1",
        for_unequal_opponents=True,
    ),
    TieBreak(
        "sonneborn-berger",
        "SB",
        "Sonneborn-Berger",
        "Sonneborn-Berger: each opponent's points, times the points taken from them.",
        fide="SB",
    ),
    TieBreak(
        "omw",
        "OMW",
        "opponents' match-win percentage",
        "Their opponents' average match-win percentage, each at least 33%.",
        ".2%",
    ),
    TieBreak(
        "gw",
        "GW",
        "game-win percentage",
        "Their game-win percentage, at least 33%. A bye is 2-0.",
        ".2%",
        by_scores=True,
        step=1e-4,
    ),
    TieBreak(
        "ogw",
        "OGW",
        "opponents' game-win percentage",
        "Their opponents' average game-win percentage, each at least 33%.",
        ".2%",
        by_scores=True,
        step=1e-4,
    ),
    TieBreak(
        "difference",
        "Diff",
        "score difference",
        "What they scored, less what they conceded.",
        "+z,.0f",
        by_scores=True,
        needs_scores=True,
    ),
    TieBreak(
        "scored",
        "For",
        "the total scored",
        "What they scored, over the matches entered with a score.",
        by_scores=True,
        needs_scores=True,
    ),
    TieBreak(
        "strength", "Str", "estimated strength", "An estimate of their Elo, from the results alone.", ".1f", step=0.1
    ),
    TieBreak("lot", "Lot", "lot", "A number drawn from the event's seed. The highest comes first."),
)
TIE_BREAKS = {each.name: each for each in _ALL}


def _names(value: Any) -> tuple[str, ...] | None:
    given = value.replace(",", " ").split() if isinstance(value, str) else value
    if not isinstance(given, list | tuple):
        return None
    names = tuple(str(name).casefold().replace("_", "-") for name in given)
    return names if len(TIE_BREAKS.keys() & set(names)) == len(names) else None


ORDERED = Kind(str, f"a list without repeats from {listing([*TIE_BREAKS], len(TIE_BREAKS))}", _names)
