"""How a match ended, and the ways to write that."""

import re
from enum import StrEnum

from tourney.domain.errors import TourneyError
from tourney.domain.limits import MAX_GAMES
from tourney.domain.names import printable
from tourney.domain.values import frozen


class Outcome(StrEnum):
    A_WON = "1-0"
    B_WON = "0-1"
    DRAW = "draw"
    A_ABSENT = "a-absent"
    B_ABSENT = "b-absent"
    BOTH_ABSENT = "both-absent"
    VOID = "void"

    @property
    def played(self) -> bool:
        return self in (Outcome.A_WON, Outcome.B_WON, Outcome.DRAW)

    @property
    def has_winner(self) -> bool:
        return self in _TURNED


_TURNED = {Outcome.A_WON: Outcome.B_WON, Outcome.A_ABSENT: Outcome.B_ABSENT}
_TURNED |= {other: one for one, other in _TURNED.items()}


_SCORES = {Outcome.A_WON: 1.0, Outcome.B_ABSENT: 1.0, Outcome.DRAW: 0.5}
SHARE_DIGITS = 6


@frozen(slots=True)
class Result:
    outcome: Outcome
    games: tuple[int, int] | None = None
    drawn_games: int | None = None
    share: float | None = None  # a's part of the match, where that is not 1, ½ or 0

    @classmethod
    def from_share(cls, share: float) -> "Result":
        share = round(share, SHARE_DIGITS)
        outcome = Outcome.DRAW if share == 0.5 else Outcome.A_WON if share > 0.5 else Outcome.B_WON
        return cls(outcome, share=None if share in (0, 0.5, 1) else share)

    @classmethod
    def from_score(cls, a_games: int, b_games: int, drawn_games: int = 0) -> "Result":
        outcome = Outcome.DRAW if a_games == b_games else Outcome.A_WON if a_games > b_games else Outcome.B_WON
        return cls(outcome, (a_games, b_games), drawn_games or None)

    @property
    def spelled(self) -> str:
        """What `parse_result` reads back as this result."""
        if self.games:
            return "{}-{}-{}".format(*self.games, self.drawn_games or 0)
        return spelled_share(self.share) if self.share else self.outcome.value

    @property
    def a_score(self) -> float:
        """From 0 to 1. Whoever does not turn up loses."""
        return self.share or _SCORES.get(self.outcome, 0.0)

    @property
    def turned(self) -> "Result":
        """The same result, told from the other side."""
        outcome = _TURNED.get(self.outcome, self.outcome)
        share = self.share and round(1 - self.share, SHARE_DIGITS)
        return Result(outcome, self.games and (self.games[1], self.games[0]), self.drawn_games, share)

    def describe(self, a: str, b: str) -> str:
        """The result by name, so that nobody has to remember who sat on which side."""
        score = f" {spelled_score(max(self.games), min(self.games), self.drawn_games)}" if self.games else ""
        if self.share:
            score = f" {spelled_share(max(self.share, 1 - self.share))}"
        return {
            Outcome.A_WON: f"{a} beat {b}{score}",
            Outcome.B_WON: f"{b} beat {a}{score}",
            Outcome.DRAW: f"{a} and {b} drew{score}",
            Outcome.A_ABSENT: f"{a} forfeited to {b}",
            Outcome.B_ABSENT: f"{b} forfeited to {a}",
            Outcome.BOTH_ABSENT: f"{a} and {b} both forfeited",
            Outcome.VOID: f"{a} against {b} is void",
        }[self.outcome]


def spelled_score(first: int, second: int, drawn_games: int | None = None) -> str:
    return f"{first}-{second}-{drawn_games}" if drawn_games else f"{first}-{second}"


def spelled_share(share: float, digits: int = SHARE_DIGITS) -> str:
    """Such as 0.7-0.3."""
    return "-".join(f"{part:.{digits}f}".rstrip("0").rstrip(".") for part in (share, 1 - share))


_SPELLINGS = {outcome.value: outcome for outcome in Outcome} | dict.fromkeys(
    ("=", "1/2-1/2", "½-½", "0.5-0.5"), Outcome.DRAW
)
_SEPARATOR = re.compile(r"\s*[-:‐‑–—−]\s*")
_SCORE = re.compile(r"([0-9]{1,40})-([0-9]{1,40})(?:-([0-9]{1,40}))?")
_DECIMAL = r"[0-9]{0,9}\.[0-9]{1,30}"
_SHARE = re.compile(rf"{_DECIMAL}|[0-9](?:\.[0-9]{{1,30}})?e-[0-9]{{1,3}}")  # A bare 1 could mean either side.
_SHARES = re.compile(rf"({_DECIMAL})-({_DECIMAL})")


def parse_result(text: object, best_of: int | None = None) -> Result:
    """Read a result. "1-0" and "0-1" name the winner whatever the match's length; "1-0-0" is a score."""
    shown = printable(str(text))
    spelling = _SEPARATOR.sub("-", shown.casefold())
    if spelling in _SPELLINGS:
        return Result(_SPELLINGS[spelling])
    if _SHARE.fullmatch(spelling) and float(spelling) <= 1:
        return Result.from_share(float(spelling))
    if (shares := _SHARES.fullmatch(spelling)) and round(float(shares[1]) + float(shares[2]), SHARE_DIGITS - 1) == 1:
        return Result.from_share(min(float(shares[1]), 1))
    score = _SCORE.fullmatch(spelling)
    if score is None:
        raise TourneyError(
            f"“{shown[:40]}” is not a result. Use 1-0, 0-1, draw, a score such as 2-1 (or 1-1-1 with a drawn game), "
            "the first player's share from 0.0 to 1.0, a-absent, b-absent, both-absent or void."
        )
    a_games, b_games, drawn_games = map(int, score.groups("0"))
    if max(a_games, b_games, drawn_games) > MAX_GAMES:
        raise TourneyError(score_too_large(shown))
    # A drawn game may be replayed, so it does not use up one of the match's games.
    if best_of is not None and (max(a_games, b_games) > best_of // 2 + 1 or a_games + b_games > best_of):
        raise TourneyError(
            f"{spelling} cannot happen in a best of {best_of}: it ends when someone has won "
            f"{best_of // 2 + 1}. Check the score, or just say who won with 1-0 or 0-1."
        )
    return Result.from_score(a_games, b_games, drawn_games)


def score_too_large(written: str) -> str:
    return (
        f"The score “{written[:40]}” is too large: each side's can be at most {MAX_GAMES:,}. "
        "Give it in thousands, or just say who won."
    )


def as_score(typed: str) -> str:
    """What was typed where a score was asked for. There, 1-0 means one game to none."""
    numbers = re.split(rf"{_SEPARATOR.pattern}|\s+", typed.strip())
    return "-".join([*numbers, "0"] if numbers in (["1", "0"], ["0", "1"]) else numbers)
