"""A match's command line and environment, and the reading of its output."""

import os
import re
import shutil
from collections.abc import Sequence

from tourney.domain.errors import TourneyError
from tourney.domain.match import Match
from tourney.domain.names import printable
from tourney.runner.seeds import match_seed

KEPT_BYTES = 64 * 1024
_PLACEHOLDER = re.compile(r"\{([ab])\}")


class Command:
    def __init__(self, words: Sequence[str], event_seed: int) -> None:
        if isinstance(words, str) or not words or not all(isinstance(word, str) for word in words):
            raise TourneyError('Give the command as a list of words, such as ["python", "play.py", "{a}", "{b}"].')
        self._words, self._event_seed = list(words), event_seed
        self._inherited = dict(os.environb)
        # Looked up once, unless each player is a program of their own.
        self.program = None if _PLACEHOLDER.search(words[0]) else _find(words[0])

    def words(self, match: Match) -> list[str]:
        """Replaced in one pass, so that a player called {b} stays {b}."""
        names = {"a": match.a, "b": match.b or ""}
        return [_PLACEHOLDER.sub(lambda found: names[found[1]], word) for word in self._words]

    def environment(self, match: Match) -> dict[bytes, bytes]:
        return self._inherited | {
            b"TOURNEY_A": os.fsencode(match.a),
            b"TOURNEY_B": os.fsencode(match.b or ""),
            b"TOURNEY_MATCH_ID": b"%d" % match.id,
            b"TOURNEY_SEED": b"%d" % match_seed(self._event_seed, match.id),
        }


class Tail:
    """The end of a stream, however much it carries."""

    def __init__(self) -> None:
        self._kept = b""
        self._cut = False

    def add(self, chunk: bytes) -> None:
        self._cut |= len(self._kept) + len(chunk) > KEPT_BYTES
        self._kept = (self._kept + chunk)[-KEPT_BYTES:]

    def text(self) -> str:
        # The mark keeps the end of a longer line from being read as a result.
        return "…" * self._cut + self._kept.decode(errors="replace")

    def last_line(self) -> str:
        return "".join(self.text().rstrip().splitlines()[-1:])


def _find(program: str) -> str:
    if found := shutil.which(program):
        return found
    if " " in program:
        way_out = "No shell reads the command, so give each word as its own argument."
    elif os.path.isfile(program):  # noqa: PTH113 - never raises
        way_out = "Name its interpreter first, or make it executable and give its path, starting with ./ if it is here."
    else:
        way_out = "Check its name and the PATH."
    raise TourneyError(f"There is no program “{printable(program)[:200]}” to run. {way_out}")
