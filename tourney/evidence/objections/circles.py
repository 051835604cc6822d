"""Who clearly beats whom: circles such as A beats B beats C beats A, and chains of wins."""

import numpy as np

from tourney.domain.arrays import Floats, Ints, Mask
from tourney.stats.head_to_head import Margins

_BEYOND_A_GAME = 1.0  # standard errors. One win is exactly this much.


def find_cycle(met: Margins, players: int, among: Mask | None = None) -> list[int]:
    """Players who each clearly beat the next, the last beating the first; empty if there are none."""
    winners, losers, margin, swing = _leads(met)
    clear = margin > _clearly(players) * np.sqrt(swing)
    if among is not None:
        clear &= among[winners] & among[losers]
    winners, losers = winners[clear], losers[clear]
    # A win over someone who beats nobody is on no cycle.
    while not (leads_on := np.isin(losers, winners)).all():
        winners, losers = winners[leads_on], losers[leads_on]
    if not len(winners):
        return []
    beats = dict(zip(winners.tolist(), losers.tolist(), strict=True))
    path = [int(winners[0])]
    while beats[path[-1]] not in path:
        path.append(beats[path[-1]])
    return path[path.index(beats[path[-1]]) :]


def clearly_beating(met: Margins, players: int, seat: int) -> list[int]:
    winners, losers, margin, swing = _leads(met)
    found: list[int] = winners[(losers == seat) & (margin > _clearly(players) * np.sqrt(swing))].tolist()
    return found


def beaten_by(met: Margins, sources: Mask, clearly: bool = False) -> Mask:
    """The sources, and whoever their wins lead to, directly or through a chain.

    Each link pools a player's losing records against those who are in the chain already.
    """
    winners, losers, margin, swing = _leads(met)
    needed, reached = _clearly(len(sources)) if clearly else _BEYOND_A_GAME, sources.copy()
    while True:
        links = reached[winners] & ~reached[losers]
        deficit, noise = (np.bincount(losers[links], each[links], len(reached)) for each in (margin, swing))
        further = deficit > needed * np.sqrt(noise) + 1e-9
        further[losers[links & (margin > needed * np.sqrt(swing) + 1e-9)]] = True
        if not further.any():
            return reached
        reached |= further


def _leads(met: Margins) -> tuple[Ints, Ints, Floats, Floats]:
    """For each pair that is not level: who leads, whom, by how much, and the swing."""
    a, b, margin, swing = (column[np.abs(met.margin) > 1e-9] for column in met)
    return np.where(margin > 0, a, b), np.where(margin > 0, b, a), np.abs(margin), swing.clip(0)


def _clearly(players: int) -> float:
    """In standard errors. Among equals a player has about a quarter of such a win by luck, which closes a cycle in
    under 1% of events."""
    from statistics import NormalDist  # with decimal and fractions, which slow every command's start

    return NormalDist().inv_cdf(1 - min(0.025, 0.25 / max(players - 1, 1)))
