"""How often to commit. A match is saved as it ends, unless it took hardly longer than the commit would."""

from time import monotonic, sleep

_BRISK_IN_COMMITS = 4
_GROUP_IN_COMMITS = 25
_LONGEST_GROUP_SECONDS = 0.25
# A writer that finds the file locked looks again every 100 ms, and could miss shorter gaps for ever.
_LONGEST_HOGGING_SECONDS = 2
_COURTESY_SECONDS = 0.11


class Pace:
    def __init__(self) -> None:
        self._commit_seconds = 0.002
        self._match_seconds = float("inf")
        self._saved_at = monotonic()
        self._hogged_seconds = 0.0

    @property
    def group_seconds_left(self) -> float:
        """How much longer results may wait for a commit."""
        group = min(_GROUP_IN_COMMITS * self._commit_seconds, _LONGEST_GROUP_SECONDS)
        if self._match_seconds > min(_BRISK_IN_COMMITS * self._commit_seconds, group):
            return 0
        return max(0, self._saved_at + group - monotonic())

    def note_match(self, seconds: float) -> None:
        self._match_seconds = seconds

    def note_commit(self, seconds: float, held_seconds: float) -> None:
        """`held_seconds` is how long the transaction was kept open for further matches."""
        self._commit_seconds += (seconds - self._commit_seconds) / 4
        self._hogged_seconds += held_seconds
        if self._hogged_seconds > _LONGEST_HOGGING_SECONDS:
            self._hogged_seconds = 0
            sleep(_COURTESY_SECONDS)
        self._saved_at = monotonic()
