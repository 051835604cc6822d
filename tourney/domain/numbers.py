"""Whole numbers as callers give them."""

from numbers import Integral
from typing import TypeGuard

from tourney.domain.errors import TourneyError
from tourney.domain.wording import quoted


def is_whole(value: object) -> TypeGuard[int]:
    """NumPy's integers count; True and False do not."""
    return isinstance(value, Integral) and not isinstance(value, bool)


def whole(value: object, what: str, least: int, most: int) -> int:
    if not is_whole(value) or not least <= int(value) <= most:
        raise TourneyError(f"{what} must be a whole number from {least} to {most:,}, not {quoted(value)}.")
    return int(value)
