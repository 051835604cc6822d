"""A stage's players, and what its format is told of them."""

from dataclasses import replace
from itertools import count, islice, product
from string import ascii_uppercase

import numpy as np

from tourney.domain.arrays import Ints
from tourney.domain.attributes import GROUP
from tourney.domain.limits import MAX_ROUNDS
from tourney.domain.names import name_key
from tourney.domain.player import Status
from tourney.domain.rounds import Field
from tourney.stages.roster import Roster, ids_in
from tourney.stages.stage import Stage
from tourney.store.queries import ApartRow


def roster_of(stage: Stage) -> Roster:
    """Those who reached it; and once the next has begun, as they stood then."""
    everyone, following = stage.records.roster, stage.following
    rows = everyone.rows
    if stage.number > 1:
        entered = {row.player_id for row in stage.read.entrants(stage.number)}
        rows = [row for row in rows if row.id in entered]
    if following is not None and following.first_round is not None:
        left, here = set(ids_in(following.withdrawn or "")), Status.ACTIVE.value
        rows = [
            row._replace(
                status=Status.WITHDRAWN.value if row.id in left else here,
                struck=row.struck * (row.id in left),
                reinstated_after=row.reinstated_after * (row.reinstated_after < following.first_round),
            )
            for row in rows
        ]
    return everyone if rows is everyone.rows else Roster(rows, everyone)


def field_of(stage: Stage) -> Field:
    roster, rules = stage.roster, stage.read.keep_apart(stage.number)
    seeds, bonus = np.zeros(len(roster), np.int64), np.zeros(len(roster))
    for entrant in stage.read.entrants(stage.number):
        seeds[roster.seat_of[entrant.player_id]] = entrant.seed
    for adjustment in stage.read.adjustments(stage.number):
        bonus[roster.seat_of[adjustment.player_id]] += adjustment.points
    number_of = {name_key(name): number for number, name in enumerate(group_names(stage), 1)}
    return replace(
        roster.field,
        bonus=bonus,
        seeds=seeds,
        groups=np.array([number_of.get(name_key(name), 0) for name in given_groups(stage)], np.int64)
        if number_of
        else roster.field.groups,
        apart=np.array([_classes(rule, roster) for rule in rules], np.int64).reshape(len(rules), len(roster)),
        apart_through=np.array([rule.through or MAX_ROUNDS for rule in rules], np.int64),
        after=stage.after,
        cut=stage.following.take if stage.following else 0,
    )


def given_groups(stage: Stage) -> list[str]:
    """By seat: the group that was announced, or else asked for."""
    groups = stage.roster.values_of(GROUP.name) if stage.number == 1 else [""] * len(stage.roster)
    for entrant in stage.read.entrants(stage.number):
        groups[stage.roster.seat_of[entrant.player_id]] = entrant.group_name or ""
    return groups


def group_names(stage: Stage) -> list[str]:
    """The organizer's own names, filled up with letters. Too many are left for `check_field` to refuse."""
    if (groups := stage.settings.groups or 1) == 1:
        return []
    named = {name_key(name): name for name in reversed(given_groups(stage)) if name}
    letters = ("".join(word) for length in count(1) for word in product(ascii_uppercase, repeat=length))
    spare = (name for name in letters if name_key(name) not in named)
    names = [*named.values(), *islice(spare, max(groups - len(named), 0))]
    return sorted(names, key=lambda name: (len(name), name_key(name)))[:groups]


def _classes(rule: ApartRow, roster: Roster) -> Ints:
    if rule.attribute is None:
        return np.isin(roster.ids, ids_in(rule.players or "")).astype(np.int64)
    numbers = {"": 0}
    return np.array([numbers.setdefault(name_key(value), len(numbers)) for value in roster.values_of(rule.attribute)])
