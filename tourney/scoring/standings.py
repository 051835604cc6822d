"""The one builder of the standings' rows: for matches, peer grading, judging and leaderboards alike."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tourney.domain.arrays import Floats, Ints, Mask
from tourney.domain.player import Status
from tourney.domain.standing import Fate, Standing
from tourney.stats.estimates import Estimates

Values = Sequence[Any] | NDArray[Any]


class StandingsBuilder:
    """It gathers figures by seat, each under the name of its field in `Standing`. `placing.placed` comes after it."""

    def __init__(self, ids: Values, names: Sequence[str], statuses: Sequence[Status]) -> None:
        self._size = len(names)
        self._fields: dict[str, list[Any]] = {}
        self.add(id=ids, name=names, status=statuses)

    def add(self, seats: Sequence[int] | None = None, /, **fields: Values | None) -> None:
        """A value for every seat, or for each of `seats`. NaN stands for none, and a field that is None is left out."""
        for name, values in fields.items():
            if values is None:
                continue
            if seats is None:
                self._fields[name] = _as_list(values)
                continue
            column = self._fields.setdefault(name, [None] * self._size)
            for seat, value in zip(seats, _as_list(values), strict=True):
                column[seat] = value

    def add_fates(self, contenders: Mask, withdrawn: Mask, out_in: Ints, *, by_evidence: bool = False) -> None:
        """`out_in` is the round in which each went out, or 0. `by_evidence` says that a test puts players out."""
        still_in, out = (Fate.SURVIVING, Fate.RULED_OUT) if by_evidence else (Fate.IN, Fate.CANNOT_WIN)
        fates = [still_in if contender else out for contender in contenders.tolist()]
        self.add(contender=contenders, out_in_round=unless_zero(out_in), fate=fates)
        left = np.flatnonzero(withdrawn & (out_in == 0)).tolist()
        self.add(left, fate=[Fate.WITHDRAWN] * len(left))

    def add_estimates(self, estimates: Estimates, seats: Sequence[int] | None = None) -> None:
        elo, low, high = estimates.elo.round(1).T
        self.add(seats, elo=elo, elo_low=low, elo_high=high, rank_range=ranges(estimates.ranks))
        self.add(seats, chance=estimates.chance, shortlisted=estimates.shortlisted)

    def add_evidence(self, against: Floats | None, behind: Floats | None, proved_ranks: Ints | None) -> None:
        self.add(evidence_against=against, behind=behind)
        if proved_ranks is not None:
            self.add(proved_ranks=ranges(proved_ranks))

    def players(self, order: Iterable[int]) -> list[Standing]:
        """`order` has the seats, best first."""
        rows = [*zip(*self._fields.values(), strict=True)]
        return [
            Standing(rank=rank, **dict(zip(self._fields, rows[seat], strict=True)))
            for rank, seat in enumerate(order, 1)
        ]


def notes_on_the_fit(estimates: Estimates | None) -> list[str]:
    if estimates is None or estimates.converged:
        return []
    return [
        "The estimates did not converge, so the Elo figures and their ranges may be off. This can happen when the "
        "results have no upsets at all, or when graders contradict each other."
    ]


def unless_zero(numbers: Ints) -> list[int | None]:
    """The arrays hold 0 where there is no round, tier or seed."""
    return [number or None for number in numbers.tolist()]


def ranges(rows: Ints) -> list[tuple[int, int] | None]:
    """From the best to the worst, or none where the best is 0."""
    return [(best, worst) if best else None for best, worst in rows.tolist()]


def _as_list(values: Values) -> list[Any]:
    """Reading an array one entry at a time is slow with thousands of players."""
    if not isinstance(values, np.ndarray):
        return list(values)
    if values.dtype.kind != "f":
        return list(values.tolist())
    return [None if math.isnan(value) else value + 0.0 for value in values.tolist()]  # The sum turns -0.0 into 0.0.
