"""The normal distribution on arrays, from a table, since NumPy has no error function."""

import math

import numpy as np

from tourney.domain.arrays import Floats

_LEAST, _MOST, _STEPS_A_UNIT = -30, 9, 256
_GRID = np.arange(_LEAST * _STEPS_A_UNIT, _MOST * _STEPS_A_UNIT + 2) / _STEPS_A_UNIT
_LOG_CDF = np.log([math.erfc(-z / math.sqrt(2)) / 2 for z in _GRID])
_HAZARD = np.exp(-(_GRID**2) / 2 - _LOG_CDF) / math.sqrt(2 * math.pi)
_SHRINK = _HAZARD * (_HAZARD + _GRID)


def _look_up(z: Floats, *tables: Floats) -> list[Floats]:
    position = (np.clip(z, _LEAST, _MOST) - _LEAST) * _STEPS_A_UNIT
    below = position.astype(np.intp)
    part, above = position - below, below + 1
    ends = [(table.take(below), table.take(above)) for table in tables]
    return [start + part * (end - start) for start, end in ends]


def log_cdf(z: Floats) -> Floats:
    return _look_up(z, _LOG_CDF)[0]


def cdf(z: Floats) -> Floats:
    return np.exp(log_cdf(z))


def given_positive(z: Floats) -> tuple[Floats, Floats]:
    """For N(z, 1), once it is known to be positive: the rise of its mean, and the share of variance it loses."""
    rise, shrink = _look_up(z, _HAZARD, _SHRINK)
    return rise, shrink
