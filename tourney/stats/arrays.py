"""Array types, and running state that can be put away as plain arrays."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]


class Memory:
    """Running state. Its arrays, numbers and nested memories are saved; its constructor sets the rest."""

    def arrays(self) -> dict[str, NDArray[Any]]:
        saved: dict[str, NDArray[Any]] = {}
        for name, value in vars(self).items():
            if isinstance(value, Memory):
                saved |= {f"{name}.{inner}": array for inner, array in value.arrays().items()}
            elif isinstance(value, np.ndarray | np.generic | int | float):
                saved[name] = np.asarray(value)
        return saved

    def restore(self, saved: Mapping[str, NDArray[Any]], prefix: str = "") -> None:
        for name, value in vars(self).items():
            if isinstance(value, Memory):
                value.restore(saved, f"{prefix}{name}.")
            elif isinstance(value, np.ndarray):
                setattr(self, name, saved[prefix + name].copy())
            elif isinstance(value, np.generic | int | float):
                setattr(self, name, saved[prefix + name].item())
