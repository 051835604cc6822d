"""One simulated event with judges, who all hold a pair at once and answer in any order."""

from collections.abc import Callable
from functools import partial

import numpy as np

from tourney.domain.arrays import Floats
from tourney.domain.kinds import whole
from tourney.domain.limits import MAX_JUDGES
from tourney.domain.settings import Settings
from tourney.domain.values import frozen
from tourney.formats import judged
from tourney.formats.judged.choosing import JudgesTurn
from tourney.formats.judged.votes import Votes
from tourney.simulation.fields import RandomField
from tourney.stats.logistic import ELO, logistic

Chooser = Callable[[Votes, JudgesTurn], tuple[int, int] | None]


@frozen
class SimulatedJudges:
    """Entries of normal strength, and their judges. All sizes are in Elo."""

    size: int
    judges: int = 5
    spread: float = 200.0
    taste: float = 0.0  # how far one judge's view of an entry lies from its strength
    steady: bool = False  # They always vote for what they like more, where others vote as games are won.
    at_random: int = 0  # So many judges, the first, do not look.

    def __post_init__(self) -> None:
        RandomField(self.size, self.spread)  # which refuses what is out of range
        whole(self.judges, "The number of judges", 1, MAX_JUDGES)


def play_judging(
    settings: Settings, panel: SimulatedJudges, seed: list[int], choose: Chooser | None = None
) -> tuple[Votes, Floats]:
    """The votes, and each entry's true strength. The same seed gives any way of choosing the same field."""
    rng, choose = np.random.default_rng(seed), choose or partial(judged.next_pair, settings)
    strength = panel.spread * rng.standard_normal(panel.size)
    views = (strength + panel.taste * rng.standard_normal((panel.judges, panel.size))) * ELO
    views[: panel.at_random] = 0
    everyone, wanted = np.ones(panel.size, bool), settings[judged.VOTES] or 0
    rows, scores = np.zeros((3, wanted), np.int64), np.zeros(wanted)
    held: dict[int, tuple[int, int]] = {}
    asking, taken = [*range(panel.judges)], 0
    while True:
        votes = Votes(panel.size, panel.judges, rows[0, :taken], rows[1, :taken], rows[2, :taken], scores[:taken])
        for judge in asking if taken < wanted else ():
            had, in_hand = rows[1:, :taken][:, votes.judge == judge], np.array([*held.values()], np.int64)
            carried = int(had[1, -1]) if settings[judged.FLOOR] and had.size else None
            if pair := choose(
                votes, JudgesTurn(judge, everyone, everyone, had, had[:, :0], in_hand.reshape(-1, 2).T, carried)
            ):
                held[judge] = pair
        if taken == wanted or not held:
            return votes, strength
        a, b = held.pop(judge := int(rng.choice([*held])))
        lead = views[judge, a] - views[judge, b]
        chance = (1 + np.sign(lead)) / 2 if panel.steady else logistic(lead)
        rows[:, taken], scores[taken] = (judge, a, b), rng.random() < chance
        asking, taken = [judge], taken + 1
