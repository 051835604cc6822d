"""The shape of a bracket: where each match's players come from, and what losing it means."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tourney.domain.arrays import Ints, Mask
from tourney.domain.bracket import Half
from tourney.domain.values import frozen

_EMPTY = -1
_LAST_ROUNDS = {1: "final", 2: "semi-final", 4: "quarter-final"}

# Given a round of the winners' bracket and its number of matches: for each place in the losers' bracket, from the top,
# the match whose loser drops into it.
Crossing = Callable[[int, int], list[int]]


class Slot(NamedTuple):
    """A match that may come to be played. A source is a seed counted from 0, or a slot's winner or loser."""

    a: int
    b: int
    round: int  # from 1: the earliest in which both can be known
    place: int  # of a player who goes out here
    label: str
    half: Half
    column: int  # and `row`: where it stands in a drawing of its half, from 0
    row: int


@frozen
class Bracket:
    players: int
    slots: list[Slot]  # each after those that feed it
    a: Ints
    b: Ints
    round: Ints
    place: Ints
    lowest_place: Ints  # of a player who loses here, and also any match that a loser goes on to
    is_reset: Mask  # the grand final's second match

    def winner_of(self, slot: Ints) -> Ints:
        """Its loser is the next source."""
        return self.players + 2 * slot


def standard_order(size: int) -> list[int]:
    """The seeds down a bracket whose size is a power of two, so that the best meet as late as can be."""
    order = [0]
    while len(order) < size:
        order = [each for seed in order for each in (seed, 2 * len(order) - 1 - seed)]
    return order


def size_for(players: int) -> int:
    return 1 << max(players - 1, 1).bit_length()


def latest_rematches(number: int, matches: int) -> list[int]:
    """A crossing that keeps any two who have met apart for as long as the losers' bracket has room.

    Two who have met lost on one path through the winners' bracket, in different rounds. So each round sends its losers
    elsewhere: the second to the other half, the third to the other quarter of their own half, the fourth to both, and
    so on. The bits of the round, backwards, say which turns to take. The losers of one path then share a part of the
    bracket only once there are fewer parts than losers, and those of neighbouring rounds are the last to.
    """
    bits = matches.bit_length() - 1
    turns = sum(((number - 1) >> bit & 1) << (bits - 1 - bit) for bit in range(bits))
    return [row ^ turns for row in range(matches)]


def ends_then_halves(number: int, matches: int) -> list[int]:
    """The crossing of the rule knockout/1: upside down, and in every other round with the halves exchanged."""
    rows = [*range(matches)]
    return rows[::-1] if number % 2 == 0 else rows[matches // 2 :] + rows[: matches // 2]


class _Builder:
    def __init__(self, players: int) -> None:
        self.players = self.left = players
        self.slots: list[Slot] = []
        self.known_after = [0] * players  # by source
        self.columns = dict.fromkeys(Half, 0)

    def play(
        self, a: list[int], b: list[int], label: str, half: Half, *, last_life: bool, not_before: int = 1
    ) -> tuple[list[int], list[int]]:
        """Returns the winners and the losers. Whoever has no opponent goes through."""
        self.left -= last_life * sum(_EMPTY not in pair for pair in zip(a, b, strict=True))
        winners, losers = [], []
        for row, (one, other) in enumerate(zip(a, b, strict=True)):
            if _EMPTY in (one, other):
                winners.append(max(one, other))
                losers.append(_EMPTY)
                continue
            number = max(not_before, 1 + self.known_after[one], 1 + self.known_after[other])
            winners.append(len(self.known_after))
            losers.append(len(self.known_after) + 1)
            self.known_after += [number, number]
            self.slots.append(Slot(one, other, number, self.left + 1, label, half, self.columns[half], row))
        self.columns[half] += max(losers) != _EMPTY
        return winners, losers

    def losers_round(self, a: list[int], b: list[int], final: bool) -> list[int]:
        label = "Losers' final" if final else f"Losers' round {self.columns[Half.LOSERS] + 1}"
        return self.play(a, b, label, Half.LOSERS, last_life=True)[0]


@lru_cache(8)
def bracket_of(players: int, losses: int, third_place: bool, crossing: Crossing) -> Bracket:
    built, size = _Builder(players), size_for(players)
    upper, lower = [seed if seed < players else _EMPTY for seed in standard_order(size)], [_EMPTY]
    for number in range(1, size.bit_length()):
        matches = len(upper) // 2
        name = _LAST_ROUNDS.get(matches, f"round of {2 * matches:,}")
        label = name.capitalize() if losses == 1 else f"Winners' {name}"
        if matches == 1 and third_place and len(lower) == 2:
            built.left = 4
            built.play(lower[:1], lower[1:], "Third place", Half.AFTER, last_life=True, not_before=number)
            built.left = 2
        upper, dropped = built.play(upper[::2], upper[1::2], label, Half.MAIN, last_life=losses == 1, not_before=number)
        if losses == 1 or number == 1:
            lower = dropped
            continue
        lower = built.losers_round(lower[::2], lower[1::2], final=False)
        lower = built.losers_round([dropped[row] for row in crossing(number, matches)], lower, final=matches == 1)
    if losses == 2:
        upper, lower = built.play(upper, lower, "Grand final", Half.AFTER, last_life=True)
        built.left += 1
        built.play(lower, upper, "Grand final reset", Half.AFTER, last_life=True)
    a, b, round_, place = np.array([slot[:4] for slot in built.slots], np.int64).reshape(-1, 4).T
    place_by_source = np.zeros(len(built.known_after), np.int64)
    place_by_source[a] = place_by_source[b] = place
    next_place = place_by_source[players + 1 :: 2]  # of the match that each slot's loser goes on to, or 0
    is_reset = (a == b + 1) & (b >= players) & ((b - players) % 2 == 0)  # the loser and the winner of one match
    return Bracket(players, built.slots, a, b, round_, place, np.where(next_place, next_place, place), is_reset)
