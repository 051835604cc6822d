"""What the run needs from whatever plays its matches."""

from dataclasses import dataclass
from typing import Protocol

from tourney.domain.match import Match
from tourney.domain.names import printable

_SHOWN_LINES = 20
_SHOWN_WIDTH = 300


@dataclass(frozen=True, slots=True)
class Attempt:
    """One try at a match. Its answer counts only if there is no fault."""

    match: Match
    seconds: float
    answer: str = ""
    fault: str | None = None  # such as "it exited with status 3"
    log: str = ""  # the end of its stderr, or a traceback
    error: BaseException | None = None

    def shown_log(self) -> list[str]:
        """The last lines, safe for a terminal, with their indentation kept."""
        lines = [line.expandtabs(4)[:_SHOWN_WIDTH] for line in self.log.splitlines() if line.strip()]
        return [" " * (len(line) - len(line.lstrip())) + printable(line) for line in lines[-_SHOWN_LINES:]]


class Pool(Protocol):
    waits_are_bounded: bool  # `wait` returns on time, however long a match takes

    def __len__(self) -> int:
        """The jobs in use, with those that are cancelled and not yet gone."""

    def start(self, match: Match) -> None: ...

    def cancel(self, match_id: int) -> None:
        """Nothing more is reported of this match's attempt, if it has one."""

    def wait(self, seconds: float) -> list[Attempt]:
        """The attempts that have ended, as soon as there is one."""

    def wind_down(self) -> list[Attempt]:
        """End the attempts in play, or wait for those that cannot be ended. Returns any that got to their end."""

    def close(self) -> None:
        """Let go of everything at once."""
