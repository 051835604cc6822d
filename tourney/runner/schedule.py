"""Which matches are open, which is played next, when another round is drawn, and when to commit."""

from time import monotonic, sleep

from tourney import formats
from tourney.domain.errors import TourneyError
from tourney.domain.match import Match
from tourney.domain.offers import Offer
from tourney.domain.rounds import Field
from tourney.event.office import Office
from tourney.event.open_event import OpenEvent
from tourney.runner.cases import Deck
from tourney.stages.rounds.pairing import MAX_AHEAD

# A round is drawn ahead only while fewer matches than this, for each job, lie beyond the earliest open
# round. Otherwise one slow match would let the other jobs play on and on for a verdict already due.
AHEAD_PER_JOB = 3
_BRISK_IN_COMMITS = 4
_GROUP_IN_COMMITS = 25
_LONGEST_GROUP_SECONDS = 0.25
# A writer that finds the file locked looks again every 100 ms, and could miss shorter gaps for ever.
_LONGEST_HOGGING_SECONDS = 2
_COURTESY_SECONDS = 0.11


class Schedule:
    """A copy of the event's open matches, read again only when someone else has written.

    The table queue is ignored: it holds a match back while a player is busy, and a program can play several.
    """

    def __init__(self, event: OpenEvent, deck: Deck | None) -> None:
        self._event, self._deck = event, deck
        self.in_free_order = self.in_a_bracket = self.between_stages = self._draws_ahead = False
        self.open: dict[int, Match] = {}  # oldest round first
        self.round_size = 1  # the matches in the last round drawn
        self.last_round = 0
        self._unclaimed: dict[int, Match] = {}
        self._claimed: set[int] = set()
        self._no_further_in: int | None = None  # the open round in which the format last had no more to give

    @property
    def ready(self) -> int:
        return len(self._unclaimed)

    @property
    def current_round(self) -> int:
        return next((match.round for match in self.open.values()), self.last_round)

    def claim(self) -> Match:
        match = self._unclaimed.pop(next(iter(self._unclaimed)))
        self._claimed.add(match.id)
        return match

    def close(self, match_id: int) -> None:
        del self.open[match_id]
        self._claimed.remove(match_id)
        if self.in_free_order or self.in_a_bracket:
            self._no_further_in = None

    def reload(self) -> list[int]:
        """Returns the claimed matches that someone else has settled, postponed, swapped or taken back."""
        before, claimed = self.open, self._claimed
        event, self.between_stages = self._event, Office(self._event).between_stages
        self.in_free_order, self.in_a_bracket = (
            Office(event).offers(Offer.FREE_ORDER),
            Office(event).offers(Offer.BRACKET),
        )
        matches = event.matches()
        self._draws_ahead = formats.start(event.settings, Field.of(0)).draws_ahead
        self.open = {match.id: match for match in matches if match.is_open and not self.between_stages}
        kept = {id_ for id_ in claimed if id_ in self.open and _sides(self.open[id_]) == _sides(before[id_])}
        self._claimed, self._unclaimed = kept, {}
        if self._deck is not None:
            self._deck.reload()
        self._offer([match for match in self.open.values() if match.id not in kept])
        self.last_round, self._no_further_in = 0, None
        self._note_last_round(matches)
        return [*claimed - kept]

    def rounds_wanted(self, idle: int, jobs: int) -> int:
        """How many more rounds to draw for these idle jobs. In free order, how many matches to book."""
        wanted = self._rounds_to_keep_busy(idle, jobs)
        if self._deck is None or (self.in_a_bracket and not self.between_stages):  # A bracket draws on by itself.
            return wanted
        return min(wanted, self._deck.left)

    def _rounds_to_keep_busy(self, idle: int, jobs: int) -> int:
        if self.between_stages:
            return 1
        if self.in_free_order:
            return max(0, idle - self.ready) if self._no_further_in is None else 0
        if not self.open:
            return 1
        if self.in_a_bracket:  # Results make further matches, which only have to be fetched.
            return int(idle > self.ready and self._no_further_in is None)
        if idle <= self.ready or self._no_further_in == self.current_round or not self._draws_ahead:
            return 0
        ahead = self.last_round - self.current_round
        room = min(-(-AHEAD_PER_JOB * jobs // self.round_size), MAX_AHEAD) - ahead
        return max(0, min(-(-(idle - self.ready) // self.round_size), room))

    def draw(self, rounds: int) -> None:
        ahead = self.last_round - self.current_round + rounds if self.open and not self.in_a_bracket else 0
        drawn = Office(self._event).book(rounds) if self.in_free_order else self._event.pair(ahead)
        matches = [match for match in drawn if match.is_open and match.id not in self.open]
        if not (matches or self.open):
            raise TourneyError("The event is not finished, but has no match to play. Look into it with tourney check.")
        if not matches or self.in_a_bracket:
            self._no_further_in = self.current_round
        self._offer(matches)
        self._note_last_round(matches)

    def _offer(self, matches: list[Match]) -> None:
        """Make these open matches ready to be claimed, except those for which no case is left."""
        for match in matches:
            if self._deck is not None:
                match = self._deck.deal(match)
            self.open[match.id] = match
            if self._deck is None or match.case is not None:
                self._unclaimed[match.id] = match

    def _note_last_round(self, matches: list[Match]) -> None:
        if matches:
            self.last_round = matches[-1].round
            self.round_size = max(1, sum(m.round == self.last_round and m.b is not None for m in matches))


def _sides(match: Match) -> tuple[int, int | None, int]:
    return match.a_id, match.b_id, match.stage


class Pace:
    """A match is saved as it ends, unless it took hardly longer than the commit would."""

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
