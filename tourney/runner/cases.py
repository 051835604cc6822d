"""Dealing the cases of a fixed test set. docs/proofs/winner.md says why they are dealt so."""

import zlib
from dataclasses import replace

import numpy as np

from tourney.domain.errors import TourneyError
from tourney.domain.match import Match
from tourney.domain.offers import Offer
from tourney.event.office import Office
from tourney.event.open_event import OpenEvent, session_of
from tourney.store import calls

_STREAM = (0, zlib.crc32(b"cases"))  # No round has the number 0, so no draw shares this randomness.


class Deck:
    """Each round has one case, which no other round has. So has each replay in it, and in free order each match."""

    def __init__(self, event: OpenEvent, size: int) -> None:
        self._event, self._size = event, size
        # Shuffled, because test sets are often sorted by topic or by difficulty.
        self._order = iter(np.random.default_rng([event.settings.seed, *_STREAM]).permutation(size))
        # Neither forgets during a run, which may hold a replay that the file does not know of yet.
        self._used: set[int] = set()
        self._of_round: dict[tuple[int, int], int] = {}  # by the round, and the number of the match's earlier cases
        self._in_free_order = False

    @property
    def left(self) -> int:
        return self._size - len(self._used)

    def reload(self) -> None:
        self._in_free_order = Office(self._event).offers(Offer.FREE_ORDER)
        with session_of(self._event).reading() as ledger:
            for round_, turn, case in calls.dealt_cases(ledger.file):
                if case < self._size:
                    self._used.add(case)
                    self._of_round[round_, turn] = case

    def deal(self, match: Match) -> Match:
        """The open match with its case, which is stored at once. It has none if none is left."""
        if match.case is not None and match.case < self._size:
            return match
        if match.case is not None and match.first_game:
            raise TourneyError(
                f"Match {match.id} has played its first game on case {match.case:,}, so its second needs at least "
                f"{match.case + 1:,} cases. Give that many, or void the match."
            )
        case = self._case_for(match.round, len(match.earlier_cases))
        with session_of(self._event).writing() as ledger:
            calls.note_case(ledger.file, match.id, case)
        return replace(match, case=case)

    def for_replay(self, match: Match) -> Match:
        """On the same case, a game without a winner might only be repeated."""
        assert match.case is not None
        earlier = (*match.earlier_cases, match.case)
        return replace(match, earlier_cases=earlier, case=self._case_for(match.round, len(earlier)))

    def _case_for(self, round_: int, turn: int) -> int | None:
        if not self._in_free_order and (round_, turn) in self._of_round:
            return self._of_round[round_, turn]
        case = next((int(case) for case in self._order if case not in self._used), None)
        if case is not None:
            self._used.add(case)
            self._of_round[round_, turn] = case
        return case


def deck_for(event: OpenEvent, size: int | None) -> Deck | None:
    if size is not None:
        return Deck(event, size)
    if session_of(event).look(lambda ledger: calls.has_cases(ledger.file)) and not event.finished:
        raise TourneyError(
            "This event is played on a fixed set of cases. Say again how many there are, with --cases N (cases=N)."
        )
    return None
