"""The queue: which waiting match goes to which table."""

from collections.abc import Collection, Sequence
from itertools import count, islice

from tourney.domain.match import State
from tourney.domain.wording import listing
from tourney.event.ledger import Ledger


def free_tables(ledger: Ledger, waiting: Sequence[tuple[int, int | None]]) -> dict[int, int]:
    """A table for each waiting pair of player ids that can start now, by its position in the queue."""
    playing = ledger.read.waiting(State.PLAYING)
    busy = {player for row in playing for player in (row.a_id, row.b_id)}
    taken = {row.table_number for row in playing}
    fixed, limit = ledger.roster.fixed_tables, ledger.settings.tables
    ready = []
    for position, (a, b) in enumerate(waiting):
        if a not in busy and b not in busy:
            ready.append((position, fixed.get(a) or fixed.get(b or 0)))
        # A player's matches are called in the order of their rounds.
        busy |= {a, b}
    called = {}
    for position, table in ready:
        if table is not None and table not in taken:
            called[position] = table
            taken.add(table)
    free = (table for table in islice(count(1), limit) if table not in taken)
    return called | dict(zip((position for position, table in ready if table is None), free, strict=False))


def call_next(ledger: Ledger) -> None:
    """Start every queued match that has a table and both its players."""
    queued = ledger.read.waiting(State.QUEUED)
    if not queued or ledger.read.ending() is not None:
        return
    called = free_tables(ledger, [(row.a_id, row.b_id) for row in queued])
    for position, table in called.items():
        ledger.write.update("matches", queued[position].id, state=State.PLAYING.value, table_number=table)
    for position, table in islice(called.items(), 3):
        ledger.remarks.append(f"Next on table {table}: {ledger.as_match(queued[position]).describe()}.")


def requeue_from_lost_tables(ledger: Ledger) -> None:
    limit = ledger.settings.tables
    lost = [row for row in ledger.read.waiting(State.PLAYING) if limit and (row.table_number or 0) > limit]
    for row in lost:
        _requeue(ledger, row.id)
    if lost:
        matches = listing([ledger.as_match(row).describe() for row in lost], 3)
        ledger.remarks.append(f"Back in the queue for a table: {matches}.")


def requeue_if_misplaced(ledger: Ledger, swapped: Collection[int]) -> None:
    """After a swap a player may need another table, or be busy at one in a round drawn ahead."""
    playing, fixed = ledger.read.waiting(State.PLAYING), ledger.roster.fixed_tables
    rows = [row for row in playing if row.id in swapped]
    busy = {player for row in playing if row.id not in swapped for player in (row.a_id, row.b_id)}
    # Both let go, because the table that one needs is often the other's.
    misplaced = any((fixed.get(row.a_id) or fixed.get(row.b_id or 0)) not in (None, row.table_number) for row in rows)
    for row in rows:
        if misplaced or busy & {row.a_id, row.b_id}:
            _requeue(ledger, row.id)


def _requeue(ledger: Ledger, match_id: int) -> None:
    ledger.write.update("matches", match_id, state=State.QUEUED.value, table_number=None)
