"""Seeding a bracket from groups, so that players of one group meet again as late as they can.

A draw is fair if only players with the same place in their groups have traded seeds, and no group's winner has lost a
bye. The best of those has the fewest pairs of groupmates who can meet in round 1, then by round 2, and so on.

Groups that send equally many are as far apart as can be when, in each half, quarter and so on, none has two players
more than another. Any two of them can be evened out in all those parts at once, which always leaves fewer groupmates
together, so that state is always reached. Where some groups send more than others, a cheapest flow first says which
seeds go to the one kind and which to the other. That is exact for two kinds. More are taken two at a time.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from tourney.domain.arrays import Ints
from tourney.formats.knockout.bracket import size_for, standard_order

_TRADES_TRIED = 16


def apart_for_longest(order: Ints, came_from: Ints) -> Ints:
    """The seats in order of seed. `order` has the groups' winners first, then their seconds, and so on."""
    if len(np.unique(came_from[order])) < 2:
        return order
    draw = _Draw(came_from[order].tolist())
    draw.trade_with_neighbours()
    kinds = defaultdict(list)  # the groups, by how many they send
    for group, members in draw.members.items():
        kinds[len(members)].append(group)
    while any(draw.share_out(some, others) for some, others in combinations(kinds.values(), 2)):
        pass
    for groups in kinds.values():
        draw.even_out(groups)
    return order[np.argsort(draw.seed_of)]


class _Draw:
    """Players are counted from 0 in the order given, which is also their seeds to begin with."""

    def __init__(self, group_of: list[int]) -> None:
        size = size_for(len(group_of))
        self.group_of = group_of
        self.seed_of: list[int] = [*range(len(group_of))]
        self.byes = size - len(group_of)
        self.position = sorted(range(size), key=standard_order(size).__getitem__)  # by seed: down the bracket
        self.final = size.bit_length() - 1  # the round in which any two can meet
        self.members: dict[int, list[int]] = defaultdict(list)  # by group, best first
        self.place_of = []  # in their group, from 0
        for player, group in enumerate(group_of):
            self.place_of.append(len(self.members[group]))
            self.members[group].append(player)

    def trade(self, one: int, other: int) -> None:
        self.seed_of[one], self.seed_of[other] = self.seed_of[other], self.seed_of[one]

    def part(self, player: int, number: int) -> int:
        """Those in the same part have met by that round, if they keep winning."""
        return self.position[self.seed_of[player]] >> number

    def parts(self, players: Sequence[int], number: int) -> dict[int, list[int]]:
        parts = defaultdict(list)
        for player in players:
            parts[self.part(player, number)].append(player)
        return parts

    def players_of(self, groups: Sequence[int]) -> list[int]:
        return [player for group in groups for player in self.members[group]]

    def trade_with_neighbours(self) -> None:
        """Single trades between near seeds go first. They are often enough, and move few players."""
        holder, improved = np.argsort(self.seed_of).tolist(), True  # by seed
        while improved:
            improved = False
            for seed in range(len(self.members), len(holder)):
                for other_seed in range(seed + 1, min(seed + _TRADES_TRIED, len(holder))):
                    one, other = holder[seed], holder[other_seed]
                    if self.place_of[one] != self.place_of[other]:
                        break
                    before = self._closeness(one) + self._closeness(other)
                    self.trade(one, other)
                    if self._closeness(one) + self._closeness(other) < before:
                        holder[seed], holder[other_seed], improved = other, one, True
                    else:
                        self.trade(one, other)

    def _closeness(self, player: int) -> int:
        """To their groupmates. Each counts four times as much for every round sooner that the two can meet."""
        own, mates = self.part(player, 0), (mate for mate in self.members[self.group_of[player]] if mate != player)
        return sum(1 << 2 * (self.final - (own ^ self.part(mate, 0)).bit_length()) for mate in mates)

    def share_out(self, some: list[int], others: list[int]) -> bool:
        """Trade seeds between two kinds of group, so that each can be spread best. Says whether any were traded.

        One unit flows for each seed that goes to `some`: from those who may hold it, up through its parts.
        """
        import networkx  # It is slow to load, and most draws have one kind of group.

        players, own = self.players_of([*some, *others]), set(self.players_of(some))
        peers = defaultdict(list)
        for player in sorted(players, key=self.seed_of.__getitem__):
            is_winner_with_bye = self.place_of[player] == 0 and self.seed_of[player] < self.byes
            peers["peers", self.place_of[player], is_winner_with_bye].append(player)
        network, size = networkx.MultiDiGraph(), len(self.position)
        for source, equals in peers.items():
            network.add_node(source, demand=-len(own.intersection(equals)))
            for player in equals:
                # Between draws that are as good, the winners stay where they are, and then the better seeds.
                moving = (size - self.seed_of[player]) * (size**2 if self.place_of[player] == 0 else 1)
                network.add_edge(source, player, capacity=1, weight=-moving if player in own else moving)
                network.add_edge(player, (1, self.part(player, 1)))
        for number in range(1, self.final):
            weight = size ** (4 + 2 * (self.final - number))  # One pair outweighs all those of later rounds.
            for part, inside in self.parts(players, number).items():
                # The pairs of groupmates that each further seed makes among the one kind, less those that it spares.
                pairs = (taken // len(some) - (len(inside) - taken - 1) // len(others) for taken in range(len(inside)))
                for more, seeds in Counter(pairs).items():
                    network.add_edge((number, part), (number + 1, part >> 1), capacity=seeds, weight=more * weight)
        network.add_node((self.final, 0), demand=len(own))
        flow, traded = networkx.network_simplex(network)[1], False
        for source, equals in peers.items():
            giving = [player for player in equals if player in own and not flow[source][player][0]]
            taking = [player for player in equals if player not in own and flow[source][player][0]]
            for one, other in zip(giving, taking, strict=True):
                self.trade(one, other)
                traded = True
        return traded

    def even_out(self, groups: list[int]) -> None:
        """They all send equally many."""
        players, improved = self.players_of(groups), True
        while improved:
            improved = False
            for number in range(1, self.final):
                for inside in self.parts(players, number).values():
                    sizes = Counter(self.group_of[player] for player in inside)
                    crowded, most = sizes.most_common(1)[0]
                    if most > 1 and (sparse := [group for group in groups if sizes[group] <= most - 2]):
                        winner = self.members[crowded][0]
                        self._take_turns(crowded, min(sparse, key=lambda group: abs(self.members[group][0] - winner)))
                        improved = True
                        break  # The parts have changed.

    def _take_turns(self, group: int, other: int) -> None:
        """Afterwards every part has as many of the one group as of the other, or one more or fewer.

        Two seeds must go to different groups if they are for the same place, and also if they are neighbours. Each
        has one link of either kind, so the links form rings, round which the two groups can take turns.
        """
        mine, theirs = self.members[group], self.members[other]
        opposite, neighbour = dict(zip(theirs + mine, mine + theirs, strict=True)), self._neighbours(mine + theirs)
        seen: set[int] = set()
        for player in mine:  # The best of each ring keeps their seed, and so the winners do.
            while player not in seen:
                seen |= {player, opposite[player]}
                if self.group_of[player] != group:
                    self.trade(player, opposite[player])
                player = neighbour[opposite[player]]

    def _neighbours(self, players: list[int]) -> dict[int, int]:
        """Paired within the smallest parts first, so that no part has more than one player left over."""
        neighbour: dict[int, int] = {}
        for number in range(1, self.final + 1):
            for inside in self.parts([player for player in players if player not in neighbour], number).values():
                if len(inside) == 2:
                    neighbour |= zip(inside, inside[::-1], strict=True)
        return neighbour
