"""Array types, and running state that can be put away as plain arrays."""

from collections.abc import Iterator, Mapping
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]


class RunningState:
    """Running state: arrays, numbers and nested memories. Anything else is refused, since it would not come back."""

    # What the constructor is given, and caches.
    not_state: ClassVar[tuple[str, ...]] = ("settings", "field", "_fitted")

    def arrays(self) -> dict[str, NDArray[Any]]:
        saved: dict[str, NDArray[Any]] = {}
        for name, value in self._state():
            if isinstance(value, RunningState):
                saved |= {f"{name}.{inner}": array for inner, array in value.arrays().items()}
            else:
                saved[name] = np.asarray(value)
        return saved

    def restore(self, saved: Mapping[str, NDArray[Any]], prefix: str = "") -> None:
        for name, value in self._state():
            if isinstance(value, RunningState):
                value.restore(saved, f"{prefix}{name}.")
            elif isinstance(value, np.ndarray):
                setattr(self, name, saved[prefix + name].copy())
            else:
                setattr(self, name, saved[prefix + name].item())

    def resized(self, saved: Mapping[str, NDArray[Any]]) -> dict[str, NDArray[Any]]:
        """A state that was saved with more or fewer seats at the end, fitted to this one, which must be fresh.

        The arrays by seat are those that are not empty in a fresh state. The extra seats must have had no games.
        """
        fitted = dict(saved)
        for name, fresh in self.arrays().items():
            if fresh.size and fresh.shape != saved[name].shape:
                common = tuple(slice(min(sizes)) for sizes in zip(fresh.shape, saved[name].shape, strict=True))
                fitted[name] = fresh.copy()
                fitted[name][common] = saved[name][common]
        return fitted

    def _state(self) -> Iterator[tuple[str, object]]:
        for name, value in vars(self).items():
            if name in self.not_state:
                continue
            if not isinstance(value, RunningState | np.ndarray | np.generic | int | float):
                raise TypeError(
                    f"{type(self).__name__}.{name} is a {type(value).__name__}, which a checkpoint would lose. "
                    "Keep it in arrays, or name it in not_state."
                )
            yield name, value
