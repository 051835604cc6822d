"""The results of a chess report that ours cannot tell apart. Each is two of TRF's codes, the first side's first."""

from tourney.domain.result import Outcome

# Each side has a result of its own, as when an arbiter rules ½-0. The game was played, and nobody won it.
_SPLIT = dict.fromkeys(("=0", "DL", "=-"), "½-0") | dict.fromkeys(("0=", "LD", "-="), "0-½")
_SPLIT |= dict.fromkeys(("00", "LL"), "0-0")
OUTCOMES = {"WL": Outcome.A_WON, "LW": Outcome.B_WON, "DD": Outcome.DRAW}  # played, and not to be rated
OUTCOMES |= dict.fromkeys(_SPLIT, Outcome.DRAW)
OUTCOMES |= dict.fromkeys(("+0", "1-"), Outcome.B_ABSENT) | dict.fromkeys(("0+", "-1"), Outcome.A_ABSENT)
OUTCOMES |= dict.fromkeys(("0-", "-0"), Outcome.BOTH_ABSENT)


def that_fit(codes: str | None, outcome: str | None) -> str | None:
    """The stored codes, unless they are those of another result."""
    return codes if codes in OUTCOMES and OUTCOMES[codes] == outcome else None


def split_score(codes: str | None) -> str | None:
    """Such as ½-0. None where both sides have the same result."""
    return _SPLIT.get(codes or "")


def lost_anyway(codes: str | None) -> tuple[bool, bool]:
    """For each side: whether it has a loss from a game that nobody won."""
    first, _, second = (split_score(codes) or "").partition("-")
    return first == "0", second == "0"
