"""Why a winner is not certified although the bets are won. A further condition never raises the error."""

from collections.abc import Sequence
from enum import Enum, auto

import numpy as np

from tourney.domain.arrays import Mask
from tourney.domain.audience import with_advice
from tourney.domain.values import frozen
from tourney.domain.wording import listing
from tourney.evidence.objections.circles import beaten_by, clearly_beating, find_cycle
from tourney.stats.head_to_head import Margins

_NO_BEST = "so there seems to be no single best, and nobody is certified."
_TRY_BORDA = "To find who does best against the whole field, use the borda format."
_MEND_THE_CALLS = "A call that fails may hide a loss. Report it as one, or mend the cause, and run a new event."


class Doubt(Enum):
    BEATEN = auto()
    CIRCLE = auto()
    ALL_REFUTED = auto()
    UNTESTED = auto()
    MORE_FAILURES = auto()
    HIDDEN_LOSSES = auto()


@frozen
class Objection:
    doubt: Doubt
    winner: int  # who would otherwise be certified, if anyone
    rivals: Sequence[int] = ()  # against whom more games could settle it
    final: bool = False  # No number of games would.

    @property
    def taints_the_evidence(self) -> bool:
        """The results themselves may be wrong, and so may every verdict on them."""
        return self.final and self.doubt in (Doubt.MORE_FAILURES, Doubt.HIDDEN_LOSSES)

    def in_words(self, names: Sequence[str]) -> str:
        winner, rivals = names[self.winner], [names[seat] for seat in self.rivals]
        match self.doubt:
            case Doubt.BEATEN:
                return with_advice(f"{winner} clearly loses to {listing(rivals, 4)}, {_NO_BEST}", _TRY_BORDA)
            case Doubt.CIRCLE:
                return with_advice(f"{' beats '.join([*rivals, rivals[0]])}, {_NO_BEST}", _TRY_BORDA)
            case Doubt.ALL_REFUTED:
                return with_advice(f"Everyone has lost too often to someone, {_NO_BEST}", _TRY_BORDA)
            case Doubt.UNTESTED:
                return (
                    f"Nobody is certified: {winner} is not ruled out, but has yet to get the better of "
                    f"{listing(rivals, 4)}."
                )
            case Doubt.MORE_FAILURES:
                fact = f"Nothing is certified, since calls failed clearly more often in the matches of {winner}."
                return with_advice(fact, _MEND_THE_CALLS)
            case Doubt.HIDDEN_LOSSES:
                fact = f"Nothing is certified, since the lead of {winner} rests on matches in which a call failed."
                return with_advice(fact, _MEND_THE_CALLS) if self.final else fact


def no_single_best(met: Margins, players: int, winner: int) -> Objection | None:
    """Someone clearly beats the winner, or there is a circle that the winner is not clearly above."""
    if beaters := clearly_beating(met, players, winner):
        return Objection(Doubt.BEATEN, winner, beaters)
    circle = circle_not_below(met, np.arange(players) == winner)
    return Objection(Doubt.CIRCLE, winner, circle) if circle else None


def circle_not_below(met: Margins, top: Mask) -> list[int]:
    """A circle of players whom nobody at the top clearly beats, directly or through others."""
    if not find_cycle(met, len(top)):  # as nearly always, and the chains of wins cost more to follow
        return []
    return find_cycle(met, len(top), among=~beaten_by(met, top, clearly=True))


def untested(met: Margins, winner: int, contenders: Mask, out: Mask) -> Objection | None:
    """Being the last one left proves nothing if the others put each other out."""
    unreached = np.flatnonzero(out & ~beaten_by(met, contenders))
    return Objection(Doubt.UNTESTED, winner, unreached.tolist()) if len(unreached) else None
