"""The kinds of value that a setting or an attribute can have: how each is checked, typed and shown."""

from collections.abc import Callable
from contextlib import suppress
from numbers import Integral, Real
from typing import Any, Generic, TypeGuard, TypeVar

from tourney.domain.errors import TourneyError
from tourney.domain.values import frozen
from tourney.domain.wording import quoted

Value = TypeVar("Value", covariant=True)
_TEXT = "text"
_YES_OR_NO = {"yes": True, "true": True, "on": True, "no": False, "false": False, "off": False}


@frozen
class Kind(Generic[Value]):
    given_as: type  # what a flag or a form hands over
    wanted: str
    stored: Callable[[Any], Value | None]  # None for a value that will not do
    choices: tuple[str, ...] = ()

    def check(self, value: object, what: str, refusal: type[TourneyError] = TourneyError) -> Value:
        with suppress(OverflowError, ValueError, TypeError):
            if (stored := self.stored(value)) is not None:
                return stored
        raise refusal(f"{what} must be {self.wanted}, not {quoted(value)}.")

    def parse(self, text: str) -> object:
        """The value that was typed. What is none stays text, for `check` to refuse."""
        if self.wanted == _TEXT:
            return text
        if self.given_as is bool and text.strip().casefold() in _YES_OR_NO:
            return _YES_OR_NO[text.strip().casefold()]
        return typed_number(text)


def typed_number(text: str) -> Any:
    """None for nothing, and the text itself if it is no number."""
    if text.strip().casefold() in ("none", ""):
        return None
    for number in (int, float):
        with suppress(ValueError):
            return number(text)
    return text


def shown(value: object) -> str:
    """As it would be typed."""
    if isinstance(value, tuple):
        return ",".join(map(str, value))
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "" if value is None else f"{value:.10g}" if isinstance(value, float) else str(value)


def is_whole(value: object) -> TypeGuard[int]:
    """NumPy's integers count; True and False do not."""
    return type(value) is int or (isinstance(value, Integral) and not isinstance(value, bool))


def whole_number(least: int, most: int) -> Kind[int]:
    wanted = f"a whole number from {least:,} to {most:,}"
    return Kind(int, wanted, lambda value: int(value) if is_whole(value) and least <= int(value) <= most else None)


def whole(value: object, what: str, least: int, most: int) -> int:
    return whole_number(least, most).check(value, what)


def number(allowed: Callable[[float], bool], wanted: str) -> Kind[float]:
    def stored(value: object) -> float | None:
        return (
            float(value) if isinstance(value, Real) and not isinstance(value, bool) and allowed(float(value)) else None
        )

    return Kind(float, wanted, stored)


def one_of(*choices: str) -> Kind[str]:
    return Kind(str, " or ".join(choices), lambda value: str(value) if value in choices else None, choices)


def text(clean: Callable[[object], str | None]) -> Kind[str]:
    """`clean` has its own refusals."""
    return Kind(str, _TEXT, lambda value: clean(value) or "")


SWITCH = Kind(
    bool, "yes or no (True or False in Python)", lambda value: value if isinstance(value, bool) else None, ("no", "yes")
)
