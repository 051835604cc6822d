"""Frozen dataclasses that are quick to declare.

Python compiles each method of a dataclass anew at every start, which took a third of a command's time. These share one
`__eq__`, `__hash__` and `__repr__`, which do what the compiled ones do.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, fields
from functools import cache
from operator import attrgetter
from typing import Any, TypeVar, dataclass_transform, overload

Class = TypeVar("Class", bound=type)


@overload
def frozen(cls: Class, /) -> Class: ...
@overload
def frozen(*, eq: bool = True, kw_only: bool = False, slots: bool = False) -> Callable[[Class], Class]: ...
@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def frozen(cls: type | None = None, /, *, eq: bool = True, kw_only: bool = False, slots: bool = False) -> Any:
    """As `dataclass(frozen=True)`."""

    def declare(cls: type) -> type:
        for method in (__repr__, __eq__, __hash__) if eq else (__repr__,):
            if vars(cls).get(method.__name__) is None:
                setattr(cls, method.__name__, method)
        cls.__doc__ = cls.__doc__ or cls.__name__  # Otherwise one is worked out from the signature, slowly.
        return dataclass(frozen=True, repr=False, eq=False, kw_only=kw_only, slots=slots)(cls)

    return declare if cls is None else declare(cls)


def __repr__(self: Any) -> str:
    shown = (f"{each.name}={getattr(self, each.name)!r}" for each in fields(self) if each.repr)
    return f"{type(self).__qualname__}({', '.join(shown)})"


def __eq__(self: Any, other: object) -> Any:
    if type(other) is not type(self):
        return NotImplemented
    cls: type = type(self)
    compared = _compared(cls)
    return compared(self) == compared(other)


def __hash__(self: Any) -> int:
    cls: type = type(self)
    return hash(_hashed(cls)(self))


@cache
def _compared(cls: type) -> Callable[[object], object]:
    return attrgetter(*(each.name for each in fields(cls) if each.compare))


@cache
def _hashed(cls: type) -> Callable[[object], object]:
    return attrgetter(*(each.name for each in fields(cls) if each.compare and each.hash is not False))
