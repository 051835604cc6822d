"""The sizes of an event's tiers, and the tier that each place in a ranking falls in."""

import numpy as np

from tourney.domain.arrays import Floats, Ints, Mask
from tourney.domain.errors import SettingError
from tourney.domain.settings import Settings
from tourney.domain.wording import count
from tourney.stats.strength import Strengths

_FIELDS_IMAGINED = 1000
_MOST_STRENGTHS_IMAGINED = 1_000_000


def check_choice(settings: Settings) -> None:
    if settings.tiers is not None and settings.top is not None:
        raise SettingError("Give either tiers or top, not both: top 8 means a tier of 8, and then the rest.")


def check_sizes(settings: Settings, players: int) -> None:
    if settings.tiers is not None and sum(settings.tiers) != players:
        raise SettingError(
            f"The tiers {','.join(map(str, settings.tiers))} hold {count(sum(settings.tiers), 'player')}, but the "
            f"event has {players:,}. Change the players, or the sizes in the settings, so that they add up."
        )
    if settings.top is not None and settings.top >= players:
        raise SettingError(
            f"A top {settings.top:,} needs more than that many players, and the event has {players:,}. "
            "Add players, or choose a smaller top."
        )


def tier_sizes(settings: Settings, players: int) -> list[int] | None:
    """Filled from the top: when players join or leave later, the last tier grows or shrinks."""
    if settings.tiers is None and settings.top is None:
        return None
    upper = settings.tiers[:-1] if settings.tiers else (settings.top or 0,)
    ends = np.minimum(np.cumsum(upper), players)
    sizes: list[int] = np.diff([0, *ends, players]).tolist()
    return sizes


def tiers_by_seat(order: Ints, staying: Mask, sizes: list[int]) -> Ints:
    """Cut a ranking into tiers, counted from 1. Those who have left get 0."""
    tiers = np.zeros(len(staying), np.int64)
    tiers[order[staying[order]]] = np.repeat(np.arange(1, len(sizes) + 1), sizes)
    return tiers


def tier_chances(strengths: Strengths, staying: Mask, sizes: list[int]) -> Floats:
    """The model's estimate that each seat (a row) truly belongs in each tier (a column)."""
    seats = np.flatnonzero(staying)
    draws = min(_FIELDS_IMAGINED, _MOST_STRENGTHS_IMAGINED // len(staying))
    rankings = seats[np.argsort(-strengths.sample(draws, np.random.default_rng(0))[:, seats], axis=1)]
    tiers = np.split(rankings, np.cumsum(sizes)[:-1], axis=1)
    return np.column_stack([np.bincount(tier.ravel(), minlength=len(staying)) for tier in tiers]) / draws
