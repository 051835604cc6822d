"""Pairing as many players as possible, when some pairs are not allowed."""

from collections import deque
from collections.abc import Callable

from tourney.domain.arrays import Ints

Allowed = Callable[[int, int], bool]
FREE = -1


def nearest_pairs(order: Ints, allowed: Allowed) -> tuple[Ints, Ints]:
    """Each in turn takes the next who is free, and then as many more are paired as can be. `allowed` takes places."""
    partner, waiting = [FREE] * len(order), list(range(len(order)))
    while waiting:
        one = waiting.pop(0)
        if (other := next((place for place in waiting if allowed(one, place)), None)) is not None:
            waiting.remove(other)
            partner[one], partner[other] = other, one
    complete_matching(partner, allowed)
    first = [place for place, other in enumerate(partner) if other > place]
    return order[first], order[[partner[place] for place in first]]


def complete_matching(partner: list[int], allowed: Allowed) -> None:
    """Grow a matching in place until none is larger. Whoever has a partner keeps one.

    Players are numbered so that neighbours make good pairs, and earlier ones are served first.
    """
    free = [player for player, other in enumerate(partner) if other == FREE]
    for player in list(free):
        if len(free) < 2:
            return
        if partner[player] == FREE:
            if not _swap_in(player, free, partner, allowed):
                _Search(partner, allowed).augment_from(player)
            free = [other for other in free if partner[other] == FREE and other != player]


def _swap_in(player: int, free: list[int], partner: list[int], allowed: Allowed) -> bool:
    """Seat two free players by splitting at most one nearby pair. It nearly always works."""
    for other in free:
        if other != player and allowed(player, other):
            partner[player], partner[other] = other, player
            return True
    for near in sorted(range(len(partner)), key=lambda candidate: abs(candidate - player)):
        if (left := partner[near]) != FREE and allowed(player, near):
            for other in free:
                if other != player and allowed(left, other):
                    partner[player], partner[near], partner[left], partner[other] = near, player, other, left
                    return True
    return False


class _Search:
    """Edmonds' search for an augmenting path, shrinking odd cycles as it meets them."""

    def __init__(self, partner: list[int], allowed: Allowed) -> None:
        self.partner, self.allowed = partner, allowed
        self.parent = [FREE] * len(partner)
        self.base = list(range(len(partner)))

    def augment_from(self, root: int) -> None:
        partner, parent, base = self.partner, self.parent, self.base
        outer, queue = {root}, deque([root])
        while queue:
            player = queue.popleft()
            for other in range(len(partner)):
                if base[player] == base[other] or partner[player] == other or not self.allowed(player, other):
                    continue
                if other in outer:
                    fresh = [member for member in self._shrink(player, other) if member not in outer]
                    outer.update(fresh)
                    queue.extend(fresh)
                elif parent[other] == FREE:
                    parent[other] = player
                    if partner[other] == FREE:
                        self._flip(other)
                        return
                    outer.add(partner[other])
                    queue.append(partner[other])

    def _bases_to_root(self, player: int) -> list[int]:
        bases = [self.base[player]]
        while self.partner[bases[-1]] != FREE:
            bases.append(self.base[self.parent[self.partner[bases[-1]]]])
        return bases

    def _shrink(self, one: int, other: int) -> list[int]:
        above_one = set(self._bases_to_root(one))
        top = next(base for base in self._bases_to_root(other) if base in above_one)
        cycle = set()
        for player, across in ((one, other), (other, one)):
            while self.base[player] != top:
                cycle |= {self.base[player], self.base[self.partner[player]]}
                self.parent[player] = across
                across = self.partner[player]
                player = self.parent[across]
        members = [player for player, base in enumerate(self.base) if base in cycle]
        for player in members:
            self.base[player] = top
        return members

    def _flip(self, end: int) -> None:
        while end != FREE:
            player = self.parent[end]
            displaced = self.partner[player]
            self.partner[end], self.partner[player] = player, end
            end = displaced
