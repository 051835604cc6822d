"""Pairing neighbours in the standings. Players are places in that order, counted from 0."""

import math
from collections.abc import Callable, Iterator
from functools import cache

import numpy as np

from tourney.domain.arrays import Ints, Mask
from tourney.formats.pairing.history import History
from tourney.formats.pairing.matching import FREE, complete_matching

FRONT_RUNNERS = 4
_WINDOW = 15  # how far down the order a player looks for an opponent
# Costs are in places: a player looks this much further down to avoid each.
_REMATCH = 4.0  # for each earlier meeting
_SAME_SIDE_DUE = 1.5
_SAME_SIDE_OVERDUE = 8.0
_SIDES_CLASH = 30.0
SMALL_FIELD = 20
_MOST_STEPS = 20_000  # keeps a draw quick where the search cannot tell
Pairs = list[tuple[int, int]]
Apart = Callable[[Ints, Ints], Mask]  # whether these seats must not meet


def rematch_round(rounds: int) -> int:
    """The first round in which front-runners meet again. Earlier, new opponents tell more."""
    return min(rounds - 2, max(5, rounds // 2)) + 1


def pair_neighbours(
    seats: Ints, history: History, showdown: bool, max_meetings: int | None, apart: Apart | None = None
) -> Ints:
    """Each place's partner, or FREE where `max_meetings` and `apart` leave none."""
    size = len(seats)
    places, steps = np.arange(size)[:, None], np.arange(1, min(_WINDOW, size - 1) + 1)
    below = np.minimum(places + steps, size - 1)
    met = history.times_paired(seats[places], seats[below])
    balance = history.side_balance[seats]
    clash = balance[places] * balance[below]
    objections = _REMATCH * met + _SAME_SIDE_OVERDUE * (clash >= 4) * clash / 4
    objections[FRONT_RUNNERS:] += _SAME_SIDE_DUE * (clash[FRONT_RUNNERS:] > 0)
    if showdown:
        objections[(below < FRONT_RUNNERS) & (clash < 9)] = 0
    objections += _SIDES_CLASH * history.sides_clash(seats[places], seats[below])
    barred = (places + steps >= size) | (met >= (max_meetings or np.inf))
    if apart is not None:
        barred |= apart(seats[places], seats[below])
    cost = np.where(barred, np.inf, steps + objections)
    costs = cost.tolist()

    partner = [FREE] * size
    for place, wanted in enumerate(cost.argsort(kind="stable").tolist()):
        if partner[place] == FREE:
            for step in wanted:
                if costs[place][step] < math.inf and partner[other := place + step + 1] == FREE:
                    partner[place], partner[other] = other, place
                    break

    @cache
    def allowed(place: int) -> Mask:
        seat = seats[place : place + 1]
        unspent = history.times_paired(seat, seats) < (max_meetings or np.inf)
        return unspent if apart is None else unspent & ~apart(seat, seats)

    complete_matching(partner, lambda one, other: allowed(one)[other])
    _untangle(partner, costs)
    return _without_clashes(np.array(partner, np.int64), seats, history, allowed)


def _without_clashes(partner: Ints, seats: Ints, history: History, allowed: Callable[[int], Mask]) -> Ints:
    """Pair again those whose sides still clash, moving others as needed."""
    clashing = (partner != FREE) & history.sides_clash(seats, seats[partner])
    if not clashing.any():
        return partner

    @cache
    def may_meet(place: int) -> Mask:
        return ~history.sides_clash(seats[place : place + 1], seats) & allowed(place)

    mended = np.where(clashing, FREE, partner).tolist()
    complete_matching(mended, lambda one, other: may_meet(one)[other])
    return np.array(mended, np.int64) if mended.count(FREE) <= np.count_nonzero(partner == FREE) else partner


def _untangle(partner: list[int], costs: list[list[float]]) -> None:
    """The last to choose get what is left. Let each such pair trade with a pair above, short of the front."""

    def cost(one: int, other: int) -> float:
        upper, distance = min(one, other), abs(one - other)
        return costs[upper][distance - 1] if distance <= _WINDOW else math.inf

    for one in reversed(range(FRONT_RUNNERS, len(partner))):
        other = partner[one]
        if other < one or (own := cost(one, other)) < other - one + _REMATCH:
            continue
        trades = [
            (after - min(own, 1e9) - min(cost(near, left), 1e9), near, left)
            for near in range(max(FRONT_RUNNERS, one - _WINDOW), min(len(partner), one + _WINDOW))
            if near not in (one, other) and (left := partner[near]) >= FRONT_RUNNERS
            if (after := cost(one, near) + cost(other, left)) < math.inf
        ]
        if trades and min(trades)[0] < 0:
            _, near, left = min(trades)
            partner[one], partner[near], partner[other], partner[left] = near, one, left, other


def leaving_room(wanted: Pairs, left: Ints, unwelcome: Mask, later_rounds: int) -> Pairs:
    """Under max-meetings, a small field can pair itself into a corner. `left` is each pair's meetings.

    Returns `wanted`, unless it rules out full later rounds that another pairing allows.
    """
    search = _PairingSearch(left)
    later_rounds = min(later_rounds, int(left.sum(axis=1).min()) - 1, len(left))
    search.count(wanted, -1)
    if search.can_fill(later_rounds) or search.steps > _MOST_STEPS:
        return wanted
    for avoided in (unwelcome.tolist(), None):
        search = _PairingSearch(left)
        for pairs in search.full_rounds(search.everyone, avoided):
            if search.can_fill(later_rounds):
                return pairs
    return wanted


class _PairingSearch:
    def __init__(self, left: Ints) -> None:
        self.left: list[list[int]] = left.tolist()
        self.everyone = list(range(len(left)))
        self.steps = 0

    def count(self, pairs: Pairs, change: int) -> None:
        for one, other in pairs:
            self.left[one][other] += change
            self.left[other][one] += change

    def can_fill(self, rounds: int) -> bool:
        return rounds <= 0 or any(self.can_fill(rounds - 1) for _ in self.full_rounds(self.everyone))

    def full_rounds(self, free: list[int], avoided: list[list[bool]] | None = None) -> Iterator[Pairs]:
        """Neighbours first. While a round is yielded, its meetings are counted as used."""
        if not free:
            yield []
            return
        self.steps += 1
        one = free[0]
        for other in free[1:]:
            if self.left[one][other] > 0 and not (avoided and avoided[one][other]) and self.steps <= _MOST_STEPS:
                self.count([(one, other)], -1)
                for rest in self.full_rounds([place for place in free[1:] if place != other], avoided):
                    yield [(one, other), *rest]
                self.count([(one, other)], 1)
