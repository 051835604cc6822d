"""The columns that the standings of players and of entries share."""

from collections.abc import Callable

from tourney.domain.player import Status
from tourney.domain.standing import Standing
from tourney.domain.wording import odds
from tourney.views.sheet import IN_FULL, Basis, Column, Role

FateInWords = Callable[[Standing], str]


def is_out(player: Standing) -> bool:
    return not player.contender and player.likely_tier is None


def tone_of(player: Standing) -> str:
    return "muted" if is_out(player) else ""


POINTS = Column[Standing](
    "Points", lambda p: "" if p.points is None else f"{p.points:g}", ">", name="points", tone=tone_of
)


def score_column(meaning: str, estimated: bool) -> Column[Standing]:
    return Column(
        "Score",
        lambda player: "" if player.score is None else f"{player.score:.2f}",
        ">",
        name="score",
        basis=Basis.ESTIMATE if estimated else Basis.FACT,
        meaning=meaning,
        priority=IN_FULL,
    )


def chance_column(that: str, priority: int) -> Column[Standing]:
    return Column(
        "Chance",
        lambda player: "" if player.chance is None or player.status == Status.WITHDRAWN else odds(player.chance),
        ">",
        name="chance",
        tone=lambda player: "" if (player.chance or 0) >= 0.1 else "muted",
        basis=Basis.ESTIMATE,
        role=Role.CHANCE,
        meaning=f"A model’s estimate that {that}, with no guarantee.",
        priority=priority,
        width=4,
        long="Chance of being the best",
        short="Best",
    )
