"""The queue: which waiting match goes to which table."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from itertools import count, islice

from tourney.domain import wording
from tourney.domain.change import About, Notice
from tourney.domain.errors import DamagedFileError
from tourney.domain.match import State
from tourney.stages.rounds.rounds import Rounds

_ACTIONS_LOOKED_BACK = 20  # for the last results, beyond one for each free table


def fixed_tables(stage: Rounds) -> dict[int, int]:
    """By player. Whoever's table is not among this stage's plays at any."""
    fixed, limit = stage.roster.fixed_tables, stage.settings.tables
    return fixed if limit is None else {player: table for player, table in fixed.items() if table <= limit}


def without_their_tables(stage: Rounds) -> list[str]:
    """A sentence, if this stage lacks the fixed table of any of its players."""
    kept = fixed_tables(stage)
    names = [stage.roster.name_of(player) for player in stage.roster.fixed_tables if player not in kept]
    if not names:
        return []
    tables = wording.count(stage.settings.tables or 0, "table")
    return [f"Stage {stage.number} has only {tables}, so {wording.listing(names)} cannot keep a fixed table in it."]


def free_tables(
    stage: Rounds, ready: Sequence[tuple[int, int | None]], rounds: Sequence[int] | None = None
) -> dict[int, int]:
    """A table for each pair of free players that can have one, by its position. By default they are of one round."""
    taken = {row.table_number for row in stage.read.waiting(State.PLAYING)}
    fixed, limit = fixed_tables(stage), stage.settings.tables
    free = [*islice((table for table in islice(count(1), limit) if table not in taken), len(ready))]
    # Where some must wait, it is those who have just played; but no later round goes first for that.
    tired = _just_played(stage, len(free)) if len(free) < len(ready) else {}
    turns = [(rounds[at] if rounds else 0, max(tired.get(a, 0), tired.get(b, 0))) for at, (a, b) in enumerate(ready)]
    called, anywhere = {}, []
    for position in sorted(range(len(ready)), key=turns.__getitem__):
        a, b = ready[position]
        if (table := fixed.get(a) or fixed.get(b or 0)) is None:
            anywhere.append(position)
        elif table not in taken:
            called[position] = table
            taken.add(table)
    free = [table for table in free if table not in taken]
    return called | dict(zip(sorted(anywhere[: len(free)]), free, strict=False))


def call_next(stage: Rounds) -> None:
    """Start every queued match that has a table and both its players."""
    if stage.closed or not (ready := stage.read.ready()):
        return
    called = free_tables(stage, [(row.a_id, row.b_id) for row in ready], [row.round for row in ready])
    for position, table in called.items():
        stage.write.update("matches", ready[position].id, state=State.PLAYING.value, table_number=table)
    for position, table in islice(called.items(), 3):
        match = stage.as_match(ready[position])
        stage.remarks.append(
            Notice(f"Next on table {table}: {match.describe()}.", About.TABLE_CALLED, (match.a, match.b or ""))
        )


def _just_played(stage: Rounds, matches: int) -> dict[int | None, int]:
    """The players of the last few matches to end, with the highest number for the latest."""
    tired: dict[int | None, int] = {}
    with suppress(DamagedFileError):  # A flaw in the history must not hold up the play.
        for edits in islice(stage.write.in_force(), matches and matches + _ACTIONS_LOOKED_BACK):
            for edit in edits:
                ended = edit.table == "matches" and edit.before and (edit.after or {}).get("state") == State.DONE
                if ended and (row := stage.read.match(edit.key)) is not None:
                    tired = {row.a_id: matches, row.b_id: matches} | tired
                    matches -= 1
                    if not matches:
                        return tired
    return tired


def requeue_from_lost_tables(stage: Rounds) -> None:
    limit = stage.settings.tables
    lost = [row for row in stage.read.waiting(State.PLAYING) if limit and (row.table_number or 0) > limit]
    for row in lost:
        _requeue(stage, row.id)
    if lost:
        matches = wording.listing([stage.as_match(row).describe() for row in lost], 3)
        stage.remarks.append(f"Back in the queue for a table: {matches}.")


def requeue_if_misplaced(stage: Rounds, swapped: Collection[int]) -> None:
    """After a swap a player may need another table, or be busy at one in a round drawn ahead."""
    playing, fixed = stage.read.waiting(State.PLAYING), fixed_tables(stage)
    rows = [row for row in playing if row.id in swapped]
    busy = {player for row in playing if row.id not in swapped for player in (row.a_id, row.b_id)}
    # Both let go, because the table that one needs is often the other's.
    misplaced = any((fixed.get(row.a_id) or fixed.get(row.b_id or 0)) not in (None, row.table_number) for row in rows)
    for row in rows:
        if misplaced or busy & {row.a_id, row.b_id}:
            _requeue(stage, row.id)


def _requeue(stage: Rounds, match_id: int) -> None:
    stage.write.update("matches", match_id, state=State.QUEUED.value, table_number=None)
