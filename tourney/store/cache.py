"""A format's running state after certain rounds, so that nobody replays an event from its start."""

import json
import math
import zlib
from collections.abc import Mapping
from contextlib import closing
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tourney.store import schema
from tourney.store.database import EventFile

Arrays = Mapping[str, NDArray[Any]]


class Cache:
    """A state is valid for one fingerprint: the rule, the settings and the roster that led to it."""

    def __init__(self, file: EventFile) -> None:
        self._file = file

    def save(self, round_: int, fingerprint: str, arrays: Arrays) -> None:
        if not self._exists():
            self._file.execute("DROP TABLE IF EXISTS cache")
            self._file.execute(schema.CACHE)
        state = _packed(arrays)
        row = [round_, fingerprint, _checksum(round_, fingerprint, state), state]
        self._file.execute("REPLACE INTO cache VALUES (?, ?, ?, ?)", row)

    def latest(self, after: int, up_to: int, fingerprint: str) -> Arrays | None:
        """A state that is not as it was saved is passed over: the results can always say it again."""
        if not self._exists():
            return None
        sql = "SELECT round, checksum, state FROM cache WHERE round > ? AND round <= ? AND fingerprint = ?"
        with closing(self._file.execute(f"{sql} ORDER BY round DESC", [after, up_to, fingerprint])) as rows:
            for round_, checksum, state in rows:
                if state and checksum == _checksum(round_, fingerprint, state):
                    return _unpacked(state)
        return None

    def thin_out(self, before: int, every: int) -> None:
        if self._exists():
            self._file.execute("DELETE FROM cache WHERE round < ? AND round % ? <> 0", [before, every])

    def forget_from(self, round_: int) -> None:
        if self._exists():
            self._file.execute("DELETE FROM cache WHERE round >= ?", [round_])

    def _exists(self) -> bool:
        return bool(self._file.value("SELECT sql FROM sqlite_schema WHERE name = 'cache'") == schema.CACHE)


def _checksum(round_: int, fingerprint: str, state: bytes) -> int:
    return zlib.crc32(state, zlib.crc32(f"packed {round_} {fingerprint}".encode()))


def _packed(arrays: Arrays) -> bytes:
    """A state has up to a hundred small arrays, for which NumPy's own archive takes ten times as long."""
    index = [(name, array.dtype.str, array.shape) for name, array in arrays.items()]
    return zlib.compress(b"".join([json.dumps(index).encode(), b"\n", *(a.tobytes() for a in arrays.values())]), 1)


def _unpacked(state: bytes) -> Arrays:
    index, _, content = zlib.decompress(state).partition(b"\n")
    arrays, offset = {}, 0
    for name, kind, shape in json.loads(index):
        arrays[name] = np.frombuffer(content, kind, math.prod(shape), offset).reshape(shape)
        offset += arrays[name].nbytes
    return arrays
