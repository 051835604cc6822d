"""The games of one or more logs, added up as their blocks come."""

from collections.abc import Iterable

import numpy as np

from tourney.domain.arrays import Ints, Mask
from tourney.domain.rounds import NO_CLUSTER, Counted
from tourney.stats.pair_table import Grouping

_LOOSE = 1 << 16  # entries, before they are added up
_NO_GAMES = Counted._make([*np.zeros((4, 0), np.int64), np.zeros((0, 2)), np.zeros(0, np.int64)])


class LogTally:
    """Games whose first name is a side are kept apart from those of a log of winners and losers."""

    def __init__(self) -> None:
        self._parts = {False: [_NO_GAMES], True: [_NO_GAMES]}  # by `sided`. The first of each is added up.
        self._loose = 0

    def add(self, games: Counted, sided: bool) -> None:
        """Their clusters are `Clusters.marks`."""
        parts = self._parts[sided]
        parts.append(games)
        self._loose += len(games.a)
        if self._loose > max(_LOOSE, 2 * len(parts[0].a)):
            self._add_up(sided)

    def _add_up(self, sided: bool) -> Counted:
        games = _joined(self._parts.pop(sided))
        marks, cluster_of = np.unique(games.cluster, return_inverse=True)  # Marks are too large to add up by.
        games = added_up(games._replace(cluster=cluster_of))
        self._parts[sided], self._loose = [games._replace(cluster=marks[games.cluster])], 0
        return self._parts[sided][0]

    def total(self) -> tuple[Counted, Mask]:
        """With the clusters numbered from 1; and which entries have sides."""
        sideless, sided = self._add_up(False), self._add_up(True)
        games = _joined([sideless, sided])
        return games._replace(cluster=_numbered(games)), np.arange(len(games.a)) >= len(sideless.a)


def added_up(games: Counted) -> Counted:
    """With one entry for each cluster, pair of sides and outcome, in order."""
    alike = Grouping(games.cluster, games.a, games.b, games.outcome)
    cluster, a, b, outcome = alike.keys
    return Counted(a, b, outcome, alike.sums(games.times), alike.sums(games.fractions), cluster)


def reseated(games: Counted, sided: Mask, seat: Ints) -> tuple[Counted, Mask]:
    """The same, with each player's number replaced by their `seat`, and in the order that follows from it."""
    games = games._replace(a=seat[games.a], b=seat[games.b])
    parts = [added_up(Counted._make(column[chosen] for column in games)) for chosen in (~sided, sided)]
    return _joined(parts), np.repeat([False, True], [len(part.a) for part in parts])


def _joined(parts: Iterable[Counted]) -> Counted:
    return Counted._make(map(np.concatenate, zip(*parts, strict=True)))


def _numbered(games: Counted) -> Ints:
    """In the order of their marks. A game that shares its cluster with no other needs none."""
    marks, cluster_of = np.unique(games.cluster, return_inverse=True)
    is_shared = (np.bincount(cluster_of, games.times) > 1) & (marks != NO_CLUSTER)
    return np.where(is_shared, np.cumsum(is_shared), NO_CLUSTER)[cluster_of]
