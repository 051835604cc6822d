"""A run: start matches, save their results, draw on, and know when to stop."""

import math
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from time import monotonic

from tourney.domain.change import About
from tourney.domain.errors import EventFileError, TourneyError, why_unwritable
from tourney.domain.limits import MAX_REPLAYS
from tourney.domain.match import Match
from tourney.domain.result import Outcome, Result
from tourney.domain.values import frozen
from tourney.domain.wording import count, listing
from tourney.event.office import Office
from tourney.event.open_event import OpenEvent, session_of
from tourney.runner.answers import judged
from tourney.runner.cases import deck_for
from tourney.runner.games import after_game, charged, next_game
from tourney.runner.limits import Attempt, Failures, Limits
from tourney.runner.pool import TICK_SECONDS, Pool
from tourney.runner.progress import RunProgress, RunWatcher
from tourney.runner.schedule import Pace, Schedule
from tourney.store import calls


class StoppedBy(StrEnum):
    FINISH = "finish"
    TIME = "time"
    REQUEST = "request"
    MATCHES = "matches"
    COST = "cost"
    CASES = "cases"


@frozen(slots=True)
class RunReport:
    stopped_by: StoppedBy
    recorded: int
    seconds: float
    warnings: tuple[str, ...] = ()  # such as a backup that failed; a watcher has heard them already
    cost: float | None = None  # of this run, if any call gave one
    failures: int = 0  # calls


class Run:
    def __init__(self, event: OpenEvent, pool: Pool, limits: Limits, watcher: RunWatcher) -> None:
        self._event, self._pool, self._limits, self._watcher = event, pool, limits, watcher
        self._started = monotonic()
        self._deadline = self._started + (limits.duration or math.inf)
        self._deck = deck_for(event, limits.cases)
        self._schedule = Schedule(event, self._deck)
        self._failures = Failures(limits.retries)
        self._progress = RunProgress(event, self._schedule, watcher, self._deadline)
        self._so_far: dict[int, Match] = {}  # the matches under way, with their first games and costs
        self._unsaved: dict[int, tuple[Match, Result | None]] = {}  # without a result, one that is under way
        self._cost: float | None = None
        self._news: list[str] = []  # never told inside a transaction, because a watcher may block
        self._warnings: list[str] = []
        self._pace = Pace()
        self._recorded = 0
        self._revision: object = None  # of the event, as the schedule has it
        self._finished = False
        self._jobs = limits.jobs
        self._settings = event.settings

    def play(self, paired: bool | None = None) -> RunReport:
        with _only_run(self._event.path), closing(self._pool):
            if paired is not None and paired != bool(self._settings.paired):
                self._news.append(f"{self._event.set(paired=paired).summary}.")
            try:
                stopped_by = self._play_on()
                self._save(draw=False)
                self._take(self._pool.wind_down(), stopping=True)
            except BaseException:
                self._revision, self._news = None, []  # A save may have been rolled back.
                with suppress(TourneyError):
                    self._save(draw=False)
                raise
            self._save(draw=False)
        if self._failures.given_up and not self._finished and stopped_by != StoppedBy.REQUEST:
            raise self._failures.refusal(self._schedule.in_a_bracket)
        stopped_by = StoppedBy.FINISH if self._finished or stopped_by is None else stopped_by
        seconds = monotonic() - self._started
        return RunReport(stopped_by, self._recorded, seconds, tuple(self._warnings), self._cost, self._failures.failed)

    def _play_on(self) -> StoppedBy | None:
        """Returns None when failures leave nothing more to play."""
        while not self._limits.stop():
            if monotonic() >= self._deadline:
                return StoppedBy.TIME
            if self._has_to_save():
                self._save(draw=True)
            if self._finished:
                return StoppedBy.FINISH
            if self._failures.hopeless:
                return None
            self._start_matches()
            if not self._busy:
                return self._why_idle()
            self._progress.report_if_due(self._recorded)
            self._wait(TICK_SECONDS)
            self._tell_news()
        return StoppedBy.REQUEST

    def _why_idle(self) -> StoppedBy | None:
        if self._deck is not None and not self._deck.left and not self._schedule.ready:
            return StoppedBy.CASES
        if self._spent:
            return StoppedBy.COST
        return None if self._room else StoppedBy.MATCHES

    @property
    def _busy(self) -> int:
        return len(self._pool.jobs) + len(self._failures.pausing)

    @property
    def _spent(self) -> bool:
        return (self._cost or 0) >= self._limits.max_cost

    @property
    def _room(self) -> int:
        """How many more matches may begin now."""
        left = self._limits.max_matches - self._recorded
        if left < math.inf:
            left -= sum(result is not None for _, result in self._unsaved.values())
        return 0 if self._spent else max(0, int(min(self._jobs, left)) - self._busy)

    def _start_matches(self) -> None:
        if self._spent:
            self._failures.pausing.clear()
        for match_id in self._failures.take_due():
            self._pool.start(next_game(self._so_far[match_id], self._settings.seed))
        while self._schedule.ready and self._room:
            match = self._schedule.claim()
            self._so_far[match.id] = match
            self._pool.start(next_game(match, self._settings.seed))

    def _wait(self, seconds: float) -> None:
        wake = min(monotonic() + seconds, self._deadline, *self._failures.pausing.values())
        self._take(self._pool.wait(max(0, wake - monotonic())))

    def _take(self, attempts: Iterable[Attempt], stopping: bool = False) -> None:
        for attempt in attempts:
            attempt = judged(attempt, self._settings.best_of)
            self._pace.note_match(attempt.seconds)
            self._note_cost(attempt)
            before = self._so_far.pop(attempt.match.id)
            match, result = charged(before, attempt), None
            if attempt.result is None:
                match = replace(match, failed_calls=match.failed_calls + 1)
                if stopping:
                    self._failures.failed += 1  # The next run tries it again.
                else:
                    self._news.append(self._failures.add(attempt))
            else:
                match, result = self._after_game(match, attempt, attempt.result)
            if result is None:
                self._so_far[match.id] = match
            # A replay by itself is not worth a save: the next run would come to it again.
            if result or replace(match, replay=before.replay, note=before.note) != before:
                self._unsaved.pop(match.id, None)  # Results are recorded in the order in which they came.
                self._unsaved[match.id] = match, result

    def _after_game(self, match: Match, attempt: Attempt, of_game: Result) -> tuple[Match, Result | None]:
        """Without a result, the match goes on to its second game or a replay."""
        self._failures.note_result(match.id)
        match, result = after_game(match, of_game, attempt.note, self._settings)
        replays = match.replay or 0
        if result and (result.outcome not in (Outcome.DRAW, Outcome.VOID) or not self._schedule.in_a_bracket):
            if replays and result.outcome.has_winner:
                settled = f"Match {match.id} ({match.describe()})"
                self._news.append(f"{settled} took {count(replays, 'replay')} to find a winner.")
            return match, result
        if result and self._deck is not None:
            match = self._deck.for_replay(match)
        if result and replays >= MAX_REPLAYS:
            self._news.append(self._failures.no_winner(attempt))
            return replace(match, replay=None), None
        if self._deck is None or match.case is not None:
            self._failures.pausing[match.id] = monotonic()
        return replace(match, replay=replays + 1) if result else match, None

    def _note_cost(self, attempt: Attempt) -> None:
        if attempt.cost is not None:
            self._cost = round((self._cost or 0) + attempt.cost, 12)
        elif attempt.result and self._limits.max_cost < math.inf:
            self._warn("A result came with no cost, so it does not count toward the cap.")

    def _warn(self, *warnings: str) -> None:
        """Each is news once, though a backup, for one, is tried again at every save."""
        new = [warning for warning in warnings if warning not in self._warnings]
        self._warnings += new
        self._news += new

    def _has_to_save(self) -> bool:
        results_can_wait = self._schedule.ready and self._pace.group_seconds_left
        if self._unsaved and not results_can_wait:
            return True
        return session_of(self._event).revision != self._revision or self._rounds_wanted() > 0

    def _save(self, draw: bool) -> None:
        """One transaction: notice what others wrote, record the results, and draw what the jobs need."""
        if not (draw or self._unsaved):
            return
        verdicts: list[str] = []
        obstacle = None
        with self._event.batch() as warnings:
            if session_of(self._event).revision != self._revision:
                self._catch_up()
            recorded = self._record(verdicts)
            held_from = monotonic()
            while draw and (obstacle := self._draw(verdicts)) is None and self._play_within_transaction():
                recorded += self._record(verdicts)
            revision, held_until = session_of(self._event).revision, monotonic()
        self._revision, self._unsaved = revision, {}
        self._recorded += recorded
        self._pace.note_commit(monotonic() - held_until, held_until - held_from)
        self._news += verdicts
        self._warn(*(warning.replace("That is saved", "The results are saved") for warning in warnings))
        self._tell_news()
        if obstacle is not None:
            raise obstacle

    def _play_within_transaction(self) -> bool:
        """Brisk matches go on before the commit, since even one commit a round would outweigh them."""
        if self._pool.in_turn or not self._pace.group_seconds_left or self._finished:
            return False
        if self._failures.any or monotonic() >= self._deadline or self._limits.stop():
            return False
        self._start_matches()
        if not self._busy and not self._room:
            return False
        self._wait(self._pace.group_seconds_left)
        if not self._failures.any:
            self._start_matches()  # They play while the last ones are recorded.
        return True

    def _record(self, verdicts: list[str]) -> int:
        """The attempts stay in `_unsaved` until the commit, so that a rollback does not lose them."""
        self._record_failed_calls()  # First, since the verdict that a result brings must know of them.
        recorded = 0
        for match, result in [*self._unsaved.values()]:
            if (stored := self._as_stored(match)) is None:
                continue
            if stored != match and (result is None or stored.case != match.case):
                Office(self._event).keep_progress(match)
                self._schedule.open[match.id] = stored = match
            if result is None:
                continue
            note = match.note or (stored.note and "")  # An empty one removes an earlier replay's.
            change = self._event.record(match.id, result.spelled, seen=match, note=note, cost=match.cost)
            self._schedule.close(match.id)
            recorded += 1
            self._finished = bool(change.consequences) and self._event.finished
            if change.consequences and Office(self._event).between_stages:
                self._catch_up(quietly=True)
            elif not self._finished:
                # Calls to a table are for people.
                verdicts += [sentence for sentence in change.consequences if sentence.kind is not About.TABLE_CALLED]
        return recorded

    def _record_failed_calls(self) -> None:
        for match, _ in self._unsaved.values():
            stored = self._as_stored(match)
            if stored is not None and stored.failed_calls < match.failed_calls:
                with session_of(self._event).writing() as ledger:
                    calls.note_failed_calls(ledger.file, match.id, match.failed_calls)
                self._schedule.open[match.id] = replace(stored, failed_calls=match.failed_calls)

    def _as_stored(self, match: Match) -> Match | None:
        """None if the event no longer waits for it."""
        stored = self._schedule.open.get(match.id)
        if self._finished or stored is None or stored.stage != match.stage:
            return None
        return stored

    def _draw(self, verdicts: list[str]) -> TourneyError | None:
        """A refusal is returned, so that the results before it are still saved."""
        try:
            if (rounds := self._rounds_wanted()) and self._schedule.between_stages:
                verdicts.append(self._go_on())
            elif rounds:
                self._schedule.draw(rounds)
        except TourneyError as refusal:
            return refusal
        return None

    def _go_on(self) -> str:
        matches = self._event.pair()
        self._catch_up(quietly=True)
        names = listing([name for match in matches for name in (match.a, match.b) if name], 8)
        return f"Stage {matches[0].stage} ({self._event.settings.format}) begins, with {names}."

    def _rounds_wanted(self) -> int:
        # No round after a failed match can be decided, so playing on would only spend matches.
        if self._finished or self._failures.given_up or not (self._room or self._busy):
            return 0
        return self._schedule.rounds_wanted(self._room, self._jobs)

    def _catch_up(self, quietly: bool = False) -> None:
        """Quietly where the run itself has ended a stage, whose other matches are no longer wanted."""
        overtaken = self._schedule.reload()
        for match_id in overtaken:
            self._pool.cancel(match_id)
            self._failures.forget(match_id)
            self._so_far.pop(match_id, None)
            self._unsaved.pop(match_id, None)
            if not quietly:
                self._news.append(f"Match {match_id} was changed by someone else, and their entry stands.")
        settings, self._finished = self._event.settings, self._event.finished
        jobs = min(self._limits.jobs, settings.tables or self._limits.jobs)
        if jobs != self._jobs and jobs == settings.tables:
            self._news.append(f"The event has {count(jobs, 'table')}, so {count(jobs, 'job')} will be used.")
        self._jobs, self._settings = jobs, settings

    def _tell_news(self) -> None:
        while self._news:
            self._watcher.say(self._news.pop(0))


@contextmanager
def _only_run(event_file: Path | None) -> Iterator[None]:
    """Two runs would race for each match, and the shorter game would always be the one that counts."""
    if event_file is None:
        yield
        return
    import filelock  # slow to load, and an event in memory needs none

    # A file of its own: closing any descriptor of the event file would drop SQLite's locks on it.
    path = Path(f"{event_file.resolve()}-run")
    try:
        held = filelock.FileLock(path).acquire(blocking=False)
    except filelock.Timeout:
        raise TourneyError(
            f"Another run is playing {event_file.name}. Stop that one first; for more matches at once, use more jobs."
        ) from None
    except OSError as error:
        why = why_unwritable(error, "Allow writing, or copy the event somewhere else.")
        raise EventFileError(f"{path} cannot be made and locked{why}") from error
    with held:
        try:
            yield
        finally:
            with suppress(OSError):  # On Windows, filelock removes it.
                path.unlink()
