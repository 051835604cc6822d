"""Putting a field in order of seed, and dealing it into groups."""

import numpy as np

from tourney.domain.arrays import Ints
from tourney.domain.errors import SettingError
from tourney.domain.rounds import Field
from tourney.domain.wording import count


def seed_order(field: Field, seed: int) -> Ints:
    """By rating, then by lot. Announced seeds keep their order, and a latecomer goes in by rating."""
    rating = np.nan_to_num(field.ratings, nan=-1)
    order = np.lexsort((np.random.default_rng([seed, 0]).random(len(field)), -rating))
    seeded, late = (
        np.argsort(field.seeds, kind="stable")[np.count_nonzero(field.seeds == 0) :],
        order[field.seeds[order] == 0],
    )
    return np.insert(seeded, np.sort(-rating[seeded]).searchsorted(-rating[late], side="right"), late)


def dealt(field: Field, order: Ints, groups: int) -> Ints:
    """Each seat's group. The seeds go to and fro like a snake, around those who have a group or are kept apart."""
    group, turn = field.groups.copy(), np.arange(groups)
    staying = order[~field.withdrawn[order]]
    room = -(-len(staying) // groups)
    size = np.bincount(group[staying], minlength=groups + 1)[1:]
    for place, seat in enumerate(staying.tolist()):
        if not group[seat]:
            snake = turn[::-1] if place // groups % 2 else turn
            group[seat] = 1 + np.lexsort((snake, size, _barred(field, group, seat, groups), size >= room))[0]
            size[group[seat] - 1] += 1
    for seat in staying[::-1].tolist() if len(field.apart) else ():
        if not field.groups[seat] and _barred(field, group, seat, groups)[group[seat] - 1]:
            _trade(field, group, seat, staying, groups)
    return group


def check_dealt(field: Field, group: Ints, groups: int) -> None:
    staying = np.flatnonzero(~field.withdrawn)
    if any(_barred(field, group, seat, groups)[group[seat] - 1] for seat in staying.tolist() if len(field.apart)):
        most = max(np.bincount(rule[staying], minlength=2)[1:].max() for rule in field.apart)
        if most > groups:
            cause = f"{most:,} players are all to be kept apart, and there are only {count(groups, 'group')}"
        else:
            cause = "Some of them already share a group" if field.groups.any() else "No deal into groups was found"
        raise SettingError(f"The keep-apart rules cannot all hold. {cause}. Keep fewer apart, or change the groups.")


def _barred(field: Field, group: Ints, seat: int, groups: int) -> Ints:
    """For each group, how many of its members this player must not meet."""
    if not len(field.apart):
        return np.zeros(groups, np.int64)
    others = field.kept_apart(np.array(seat), np.arange(len(field)), field.after + 1) & ~field.withdrawn
    others[seat] = False
    return np.bincount(group[others], minlength=groups + 1)[1:]


def _trade(field: Field, group: Ints, seat: int, order: Ints, groups: int) -> None:
    """Change groups with the nearest seed for whom that works."""
    place = int(np.flatnonzero(order == seat)[0])
    for other in order[np.argsort(np.abs(np.arange(len(order)) - place), kind="stable")].tolist():
        if not field.groups[other] and group[other] != group[seat]:
            group[[seat, other]] = group[[other, seat]]
            if not any(_barred(field, group, one, groups)[group[one] - 1] for one in (seat, other)):
                return
            group[[seat, other]] = group[[other, seat]]
