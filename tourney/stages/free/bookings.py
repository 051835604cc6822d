"""Suggesting matches, and booking them."""

from collections.abc import Iterator, Sequence
from itertools import cycle, islice

import numpy as np

from tourney.domain.arrays import Mask
from tourney.domain.errors import TourneyError
from tourney.domain.match import Origin, State, Suggestion
from tourney.domain.player import Status
from tourney.domain.wording import count
from tourney.formats.contest import Suggested, suggested
from tourney.stages.free.stage import FreeStage
from tourney.stages.rounds import results, tables, verdicts
from tourney.store.queries import MatchRow

Pairs = set[frozenset[int]]


def suggest(stage: FreeStage, how_many: int, name: str | None, batch: bool = False) -> list[Suggestion]:
    """Among those who are here, leaving out the pairs that are booked already."""
    roster = stage.roster
    seat = None if name is None else roster.seat_of[roster.find_all([name], withdrawn_too=False)[0].id]
    able = roster.having(Status.ACTIVE)
    if seat is not None:
        able[seat] = True
    found = suggested(stage.contest, able, _lot(stage), how_many, seat, batch, _booked_pairs(stage))
    if stage.closed or not found:
        return []
    if name is None and not batch:
        stage.suggested = stage.read.last_round(), roster.id_of(found[0].a) or 0, roster.id_of(found[0].b) or 0
    return [Suggestion(roster.names[match.a], roster.names[match.b], match.reason) for match in found]


def book_for_the_idle(stage: FreeStage) -> str:
    stage.refuse_if_finished("pair more matches")
    roster, waiting = stage.roster, open_matches(stage)
    able = roster.having(Status.ACTIVE)
    able[roster.seats([id_ or 0 for row in waiting for id_ in (row.a_id, row.b_id)])] = False
    room = max((stage.settings.tables or len(roster)) - len(waiting), 0)
    return _book(stage, [*islice(_side_by_side(stage, able, _not_twice(stage)), room)])


def suggest_for_the_room(stage: FreeStage, how_many: int) -> list[Suggestion]:
    """The most useful match, then the most useful among the other players, and so on."""
    if stage.closed:
        return []
    names, matches = stage.roster.names, _side_by_side(stage, stage.roster.having(Status.ACTIVE), _booked_pairs(stage))
    return [Suggestion(names[m.a], names[m.b], m.reason) for m in islice(matches, how_many)]


def _side_by_side(stage: FreeStage, able: Mask, barred: Pairs) -> Iterator[Suggested]:
    rng = _lot(stage)
    while (match := next(_unbooked(stage.contest.suggest(able, rng), barred), None)) is not None:
        yield match
        able[[match.a, match.b]] = False


def book(stage: FreeStage, how_many: int) -> str:
    """For programs, which can play several matches at a time."""
    stage.refuse_if_finished("pair more matches")
    able, rng, barred = stage.roster.having(Status.ACTIVE), _lot(stage), _not_twice(stage)
    chosen = [*islice(_unbooked(stage.contest.suggest(able, rng), barred), how_many)]
    if not stage.contest.judges_whole_field:
        # A pair that is booked again draws its sides again, or one lot could hand a player a run of first moves.
        chosen += [match.by_lot(rng) for match in islice(cycle(chosen), how_many - len(chosen))]
    return _book(stage, chosen)


def book_pair(stage: FreeStage, a_name: str, b_name: str, reason: str | None) -> str:
    stage.refuse_if_finished("book a match")
    a, b = stage.roster.find_two(a_name, b_name)
    stage.roster.find_all([a_name, b_name], withdrawn_too=False)
    seats = stage.roster.seat_of[a.id], stage.roster.seat_of[b.id]
    if frozenset(seats) in _booked_pairs(stage):
        raise TourneyError(f"{a.name} and {b.name} are booked already. Enter that result first.")
    match = Suggested(*seats, reason or "Booked by the organizer.")
    _book(stage, [match if reason else match.by_lot(_lot(stage))])  # A suggestion has had its lot.
    return f"Booked {a.name} against {b.name}"


def open_matches(stage: FreeStage) -> list[MatchRow]:
    return [row for row in results.unplayed(stage) if row.state != State.POSTPONED]


def _booked_pairs(stage: FreeStage) -> Pairs:
    seat = stage.roster.seat_of
    return {frozenset((seat[row.a_id], seat[row.b_id or 0])) for row in results.unplayed(stage)}


def _not_twice(stage: FreeStage) -> Pairs:
    """Where a pair's games are counted in turn, two at once could be put in order by their results."""
    return _booked_pairs(stage) if stage.contest.judges_whole_field else set()


def _unbooked(matches: Iterator[Suggested], booked: Pairs) -> Iterator[Suggested]:
    return (match for match in matches if {match.a, match.b} not in booked)


def _book(stage: FreeStage, chosen: Sequence[Suggested]) -> str:
    roster = stage.roster
    if chosen:
        stage.check_field()
        step = stage.step("pair more matches")
        for match in chosen:
            sides = {"a_id": roster.id_of(match.a), "b_id": roster.id_of(match.b), "reason": match.reason}
            stage.write.insert(
                "matches", round=step, booked_in=step, state=State.QUEUED.value, origin=Origin.DRAWN.value, **sides
            )
        verdicts.settle(stage)
        tables.call_next(stage)
    elif not open_matches(stage):
        raise TourneyError(_obstacle(stage))
    return f"Booked {count(len(chosen), 'match', 'matches')}"


def _obstacle(stage: FreeStage) -> str:
    if len(stage.roster) < 2:
        return "A match needs two players. Add players first."
    if stage.read.waiting(State.POSTPONED) and _not_twice(stage):
        return "The only matches left to suggest are postponed. Enter their results, or void them."
    if stage.read.ending() is not None:
        return "The verdict needs no more matches. Any two can still play: enter their game with played."
    return stage.contest.obstacle(stage.roster.having(Status.ACTIVE))


def _lot(stage: FreeStage) -> np.random.Generator:
    return np.random.default_rng([stage.settings.seed, stage.read.last_round()])
