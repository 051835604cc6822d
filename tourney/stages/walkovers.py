"""What withdrawals do to a bracket's matches. `gone` is always the ids of everyone who has withdrawn."""

from collections import defaultdict
from collections.abc import Sequence, Set

from tourney.domain.result import Outcome, Result
from tourney.store.queries import MatchRow


def forfeit(a_is_gone: bool, b_is_gone: bool) -> Result:
    """For a match from which one of them, or both, have withdrawn."""
    if a_is_gone and b_is_gone:
        return Result(Outcome.BOTH_ABSENT)
    return Result(Outcome.A_ABSENT if a_is_gone else Outcome.B_ABSENT)


def last_seen(rows: Sequence[MatchRow], gone: Set[int]) -> defaultdict[int, int]:
    """By player: the last round with a result that withdrawals do not account for, or 0. The rows are in order."""
    seen: defaultdict[int, int] = defaultdict(int)
    for row in rows:
        if row.b_id is None or row.result is None:
            continue
        absent = _absent(row)
        if not absent or not absent <= gone:
            seen[row.a_id] = seen[row.b_id] = row.round
    return seen


def never_claimed(rows: Sequence[MatchRow], leaving: Set[int], gone: Set[int]) -> list[MatchRow]:
    """For each who is leaving: the first match that a withdrawal gave them, if neither player has been seen since.

    Both players of that match stayed away, and it must not matter whose withdrawal was entered first.
    """
    seen, first = last_seen(rows, gone), dict[int, MatchRow]()
    for row in rows:
        if row.b_id is not None and row.result in (Outcome.A_ABSENT, Outcome.B_ABSENT):
            (winner,) = {row.a_id, row.b_id} - _absent(row)
            if winner in leaving and max(seen[row.a_id], seen[row.b_id]) < row.round:
                first.setdefault(winner, row)
    return [*first.values()]


def _absent(row: MatchRow) -> set[int]:
    sides = ((row.a_id, Outcome.A_ABSENT), (row.b_id, Outcome.B_ABSENT))
    return {player for player, own in sides if player is not None and row.result in (own, Outcome.BOTH_ABSENT)}
