"""Finding A beats B beats C beats A, where chance will not explain it."""

from statistics import NormalDist

import numpy as np

from tourney.stats.meetings import Meetings


def find_cycle(meetings: Meetings) -> list[int]:
    """Players who each clearly beat the next, the last beating the first; empty if there are none.

    "Clearly" is set so that among equals a player has about a quarter of such a win by luck,
    which closes a cycle in under 1% of events.
    """
    luck = min(0.025, 0.25 / max(meetings.players - 1, 1))
    margin = meetings.margin
    clear = np.abs(margin) > NormalDist().inv_cdf(1 - luck) * np.sqrt(meetings.swing.clip(0))
    winners = np.where(margin > 0, meetings.a, meetings.b)[clear]
    losers = np.where(margin > 0, meetings.b, meetings.a)[clear]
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
