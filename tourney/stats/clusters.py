"""Games that share a cluster, as votes on one prompt do, and so are one piece of evidence."""

import numpy as np

from tourney.domain.arrays import Floats, Ints

NO_CLUSTER = 0


def as_one(cluster: Ints, player: Ints, opponent: Ints, times: Floats, values: Floats) -> tuple[Ints, Floats, Floats]:
    """Merges the games of each player and opponent in each cluster. `values` has a row for each measure of a game.

    Returns an entry that stands for each merged game, how many times it counts, and its mean values.
    """
    alone, shared = np.flatnonzero(cluster == NO_CLUSTER), np.flatnonzero(cluster != NO_CLUSTER)
    size = int(max(player.max(initial=0), opponent.max(initial=0))) + 1
    keys = (cluster[shared] * size + player[shared]) * size + opponent[shared]
    _, firsts, merged = np.unique(keys, return_index=True, return_inverse=True)
    weights = times[shared]
    means = np.array([np.bincount(merged, weights * row[shared]) / np.bincount(merged, weights) for row in values])
    entries, once = np.concatenate([alone, shared[firsts]]), np.ones(len(firsts))
    return entries, np.concatenate([times[alone], once]), np.hstack([values[:, alone], means])


def opponents_in_cluster(cluster: Ints, player: Ints) -> Ints:
    """For entries that are merged already: how many opponents the player met in that cluster, or 1 outside any."""
    keys = cluster * (int(player.max(initial=0)) + 1) + player
    _, key_of, opponents = np.unique(keys, return_inverse=True, return_counts=True)
    return np.where(cluster == NO_CLUSTER, 1, opponents[key_of])


def one_for_each_player(cluster: Ints, a: Ints, b: Ints, lot: np.random.Generator) -> Ints:
    """Of games that are merged already: all outside a cluster, and by lot so many that nobody is in one twice."""
    shared = np.flatnonzero(cluster != NO_CLUSTER)
    shared = lot.permutation(shared[np.lexsort((b[shared], a[shared], cluster[shared]))])
    taken: set[tuple[int, int]] = set()
    kept = np.flatnonzero(cluster == NO_CLUSTER).tolist()
    for game, within, *players in np.column_stack([shared, cluster[shared], a[shared], b[shared]]).tolist():
        if taken.isdisjoint(seats := [(within, player) for player in players]):
            taken.update(seats)
            kept.append(game)
    return np.array(kept, np.int64)
