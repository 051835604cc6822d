"""The scale of strengths: log-odds."""

import numpy as np

from tourney.domain.arrays import Floats

ELO = float(np.log(10) / 400)  # one Elo point, in log-odds


def logistic(x: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(0.5 * x)


def blur(variance: Floats) -> Floats:
    """The mean of logistic(x) for a Gaussian x is close to logistic(blur × its mean)."""
    return 1 / np.sqrt(1 + np.pi / 8 * variance)
