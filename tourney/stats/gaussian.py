"""The normal distribution on arrays, from a table, since NumPy has no error function."""

import math
from functools import cache

import numpy as np

from tourney.domain.arrays import Floats

_LEAST, _MOST, _STEPS_A_UNIT = -30, 9, 256


@cache
def _tables() -> tuple[Floats, Floats, Floats]:
    """The log of the distribution function, the hazard, and the share of variance that is lost."""
    grid = np.arange(_LEAST * _STEPS_A_UNIT, _MOST * _STEPS_A_UNIT + 2) / _STEPS_A_UNIT
    logs = np.log([math.erfc(-z / math.sqrt(2)) / 2 for z in grid.tolist()])
    hazard = np.exp(-(grid**2) / 2 - logs) / math.sqrt(2 * math.pi)
    return logs, hazard, hazard * (hazard + grid)


def _look_up(z: Floats, *tables: Floats) -> list[Floats]:
    position = (np.clip(z, _LEAST, _MOST) - _LEAST) * _STEPS_A_UNIT
    below = position.astype(np.intp)
    part, above = position - below, below + 1
    ends = [(table.take(below), table.take(above)) for table in tables]
    return [start + part * (end - start) for start, end in ends]


def log_cdf(z: Floats) -> Floats:
    logs, _, _ = _tables()
    return _look_up(z, logs)[0]


def cdf(z: Floats) -> Floats:
    return np.exp(log_cdf(z))


def given_positive(z: Floats) -> tuple[Floats, Floats]:
    """For N(z, 1), once it is known to be positive: the rise of its mean, and the share of variance it loses."""
    _, hazards, shrinks = _tables()
    rise, shrink = _look_up(z, hazards, shrinks)
    return rise, shrink
