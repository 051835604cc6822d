"""A format's running state after certain rounds, so that nobody replays an event from its start."""

import io
import zipfile
from collections.abc import Mapping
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
        packed = io.BytesIO()
        np.savez(packed, allow_pickle=False, **arrays)
        self._file.execute(schema.CACHE)
        self._file.execute("REPLACE INTO cache VALUES (?, ?, ?)", [round_, fingerprint, packed.getvalue()])

    def latest(self, after: int, up_to: int, fingerprint: str) -> Arrays | None:
        if not self._exists():
            return None
        sql = "SELECT state FROM cache WHERE round > ? AND round <= ? AND fingerprint = ? ORDER BY round DESC"
        packed = self._file.value(sql + " LIMIT 1", [after, up_to, fingerprint])
        if packed is None:
            return None
        try:
            with np.load(io.BytesIO(packed), allow_pickle=False) as arrays:
                return dict(arrays)
        except (ValueError, OSError, EOFError, TypeError, zipfile.BadZipFile):
            return None  # The results can always say it again.

    def forget_from(self, round_: int) -> None:
        if self._exists():
            self._file.execute("DELETE FROM cache WHERE round >= ?", [round_])

    def _exists(self) -> bool:
        return self._file.value("SELECT 1 FROM sqlite_schema WHERE name = 'cache'") is not None
