"""Where scores count, a win without one must not look like the score 1-0."""

from collections.abc import Iterable

from tourney.domain.match import Match
from tourney.domain.result import Outcome
from tourney.domain.settings import Settings
from tourney.domain.stage import StageInfo
from tourney.domain.values import frozen

NO_SCORE = "no score"
HOW_TO_ADD = "To add one, record it with --correct; one to nil is 1-0-0."
_IN_LETTERS = {Outcome.A_WON: "W-L", Outcome.B_WON: "L-W", Outcome.DRAW: "D-D"}
_FORFEITS = (Outcome.A_ABSENT, Outcome.B_ABSENT, Outcome.BOTH_ABSENT)
_READ_SCORES = frozenset({"difference", "scored", "gw", "ogw"})


@frozen
class Scores:
    stages: frozenset[int] = frozenset()  # those in which they count

    @classmethod
    def of(cls, stages: Iterable[StageInfo]) -> "Scores":
        return cls(frozenset(stage.number for stage in stages if _scores_count(stage.settings)))

    def lacking(self, match: Match) -> bool:
        return (
            match.stage in self.stages
            and match.result in _IN_LETTERS
            and not (match.games or match.share or match.split_score)
        )

    def shown(self, match: Match) -> str:
        return _IN_LETTERS[match.result] if match.result and self.lacking(match) else match.shown_result

    def on_paper(self, match: Match) -> str:
        return "forfeit" if match.result in _FORFEITS and not match.split_score else self.shown(match)

    def legend(self, matches: Iterable[Match]) -> str:
        """Empty if none of them lacks a score."""
        marks = {self.shown(match) for match in matches if self.lacking(match)} if self.stages else set()
        return f"{', '.join(sorted(marks, reverse=True))}: {NO_SCORE} was entered" if marks else ""


def _scores_count(settings: Settings) -> bool:
    return settings.evidence == "scores" or not _READ_SCORES.isdisjoint(settings.tiebreaks or ())
