import random
from itertools import combinations

from tourney.formats.pairing.matching import FREE, complete_matching


def most_pairs(players, allowed):
    if len(players) < 2:
        return 0
    first, *rest = players
    with_first = (
        1 + most_pairs([p for p in rest if p != other], allowed) for other in rest if (first, other) in allowed
    )
    return max([most_pairs(rest, allowed), *with_first])


def test_it_finds_as_many_pairs_as_trying_everything():
    luck = random.Random(1)
    for _ in range(600):
        size = luck.randint(0, 11)
        edges = [pair for pair in combinations(range(size), 2) if luck.random() < 0.27]
        allowed = {*edges, *((b, a) for a, b in edges)}
        partner = [FREE] * size
        for a, b in luck.sample(edges, len(edges)):
            if partner[a] == partner[b] == FREE:
                partner[a], partner[b] = b, a
        before = list(partner)
        complete_matching(partner, lambda a, b, allowed=allowed: (a, b) in allowed)
        pairs = [(a, b) for a, b in enumerate(partner) if b != FREE]
        assert all((a, b) in allowed and partner[b] == a for a, b in pairs)
        assert len(pairs) == 2 * most_pairs(list(range(size)), allowed)
        assert all(now != FREE for then, now in zip(before, partner, strict=True) if then != FREE)
