"""Games that share a cluster, as votes on one prompt do, and so are one piece of evidence."""

import numpy as np

from tourney.domain.arrays import Floats, Ints
from tourney.domain.rounds import NO_CLUSTER
from tourney.stats.pair_table import Grouping


def as_one(cluster: Ints, player: Ints, opponent: Ints, times: Floats, values: Floats) -> tuple[Ints, Floats, Floats]:
    """Merges the games of each player and opponent in each cluster. `values` has a row for each measure of a game.

    Returns an entry that stands for each merged game, how many times it counts, and its mean values.
    """
    alone, shared = np.flatnonzero(cluster == NO_CLUSTER), np.flatnonzero(cluster != NO_CLUSTER)
    merged, weights = Grouping(cluster[shared], player[shared], opponent[shared]), times[shared]
    means = merged.sums((weights * values[:, shared]).T).T / merged.sums(weights)
    entries, once = np.concatenate([alone, shared[merged.first_games]]), np.ones(len(merged.first_games))
    return entries, np.concatenate([times[alone], once]), np.hstack([values[:, alone], means])


def opponents_in_cluster(cluster: Ints, player: Ints) -> Ints:
    """For entries that are merged already: how many opponents the player met in that cluster, or 1 outside any."""
    row_of = Grouping(cluster, player).row_of
    return np.where(cluster == NO_CLUSTER, 1, np.bincount(row_of)[row_of])


def one_for_each_player(cluster: Ints, a: Ints, b: Ints, rng: np.random.Generator) -> Ints:
    """Of games that are merged already: all outside a cluster, and by lot so many that nobody is in one twice."""
    shared = np.flatnonzero(cluster != NO_CLUSTER)
    shared = rng.permutation(shared[np.lexsort((b[shared], a[shared], cluster[shared]))])
    taken: set[tuple[int, int]] = set()
    kept = np.flatnonzero(cluster == NO_CLUSTER).tolist()
    for game, within, *players in np.column_stack([shared, cluster[shared], a[shared], b[shared]]).tolist():
        seats = [(within, player) for player in players]
        if taken.isdisjoint(seats):
            taken.update(seats)
            kept.append(game)
    return np.array(kept, np.int64)
