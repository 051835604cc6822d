"""Keep-apart rules in the formats that pair one round at a time."""

import numpy as np

from tourney.domain.arrays import Ints
from tourney.domain.errors import SettingError
from tourney.domain.rounds import Field
from tourney.domain.wording import count
from tourney.formats.pairing.history import History
from tourney.formats.pairing.matching import Allowed, nearest_pairs

LIFT_A_RULE = "lift a keep-apart rule (keep-apart --cancel)"


def in_force(field: Field, number: int) -> Ints:
    rules: Ints = field.apart[field.apart_through >= number]
    return rules


def may_meet(seats: Ints, history: History, most_meetings: int | None, rules: Ints) -> Allowed:
    """By places in `seats`."""
    met = history.barred(seats, most_meetings) if most_meetings else [set()] * len(seats)
    if not len(rules):
        return lambda one, other: other not in met[one]
    classes = [{(rule, kind) for rule, kind in enumerate(kinds) if kind} for kinds in rules[:, seats].T.tolist()]
    return lambda one, other: other not in met[one] and classes[one].isdisjoint(classes[other])


def cause(field: Field, seats: Ints, history: History, most_meetings: int | None, number: int) -> str | None:
    """Why the rules leave these players no full round, if it is the rules that do."""
    rules = in_force(field, number)
    most = max((int(np.bincount(rule[seats], minlength=2)[1:].max()) for rule in rules), default=0)
    if most > (len(seats) + 1) // 2:
        return (
            f"{most:,} of {len(seats):,} players are all to be kept apart, and that leaves only "
            f"{count(len(seats) - most, 'opponent')} for them"
        )

    def matches(heeded: Ints) -> int:
        return len(nearest_pairs(seats, may_meet(seats, history, most_meetings, heeded))[0])

    if most <= 1:
        return None
    possible, needed = matches(rules), len(seats) // 2
    if possible >= needed or possible >= matches(rules[:0]):
        return None
    limits = "them and the matches already played" if most_meetings and len(history.by_pair.keys) else "them"
    return f"With {limits}, round {number} could have only {possible:,} of its {count(needed, 'match', 'matches')}"


def check(field: Field, seats: Ints, history: History, most_meetings: int | None, rounds: range) -> None:
    """Refuse rules that leave no next round, or someone too few opponents. Results may still close other doors."""
    if not rounds or len(seats) < 2 or not len(field.apart):
        return
    why = cause(field, seats, history, most_meetings, rounds[0])
    if why is None and most_meetings:
        why = _too_few_opponents(field, seats, history, most_meetings, rounds)
    if why is not None:
        raise SettingError(
            f"The keep-apart rules cannot all hold. {why}. Keep fewer apart, or for fewer rounds (--through)."
        )


def _too_few_opponents(field: Field, seats: Ints, history: History, most_meetings: int, rounds: range) -> str | None:
    for last in np.unique(np.minimum(field.apart_through, rounds[-1])).tolist():
        rules, needed = in_force(field, last), last - rounds[0] + 1
        kept_from = sum(np.bincount(rule[seats])[rule[seats]] * (rule[seats] > 0) for rule in rules)
        in_doubt = (kept_from > 0) & (len(seats) - kept_from < last - field.after)
        for seat in seats[in_doubt].tolist():
            left = np.maximum(most_meetings - history.times_paired(np.array(seat), seats), 0) * (seats != seat)
            allowed, bye = int(left[~field.kept_apart(np.array(seat), seats, last)].sum()), len(seats) % 2
            if allowed + bye < needed <= left.sum() + bye:
                possible = count(allowed, "possible match", "possible matches")
                return f"They leave a player only {possible} for {count(needed, 'round')}"
    return None
