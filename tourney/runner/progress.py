"""Telling whoever watches how the run is going."""

import math
import re
from time import monotonic

from tourney.domain.stage import Course
from tourney.domain.standing import Standings
from tourney.domain.values import frozen
from tourney.domain.wording import count
from tourney.event.office import Office
from tourney.event.open_event import OpenEvent
from tourney.runner.limits import shown_time
from tourney.runner.schedule import Schedule

_COST_SHARE = 0.02  # of the run's time, at most, goes to working out the standings


@frozen(slots=True)
class RunStatus:
    round: int  # the earliest that is still being played
    recorded: int  # by this run
    standings: Standings
    estimated_seconds_left: float | None  # until the event ends, at the pace so far
    seconds_allowed: float | None  # until the run's time is up
    seconds_left_range: tuple[float, float] | None = None  # around the estimate

    def __str__(self) -> str:
        contenders, placed = self.standings.contenders, sum(bool(player.placed_in_round) for player in self.standings)
        number, state = (placed, "placed") if self.standings.tiers else (len(contenders), "left")
        so_far = count(self.standings.games or 0, "game") if self.standings.in_free_order else f"Round {self.round:,}"
        parts = [so_far, f"{number:,} of {len(self.standings):,} {state}"]
        if contenders and any(player.wins for player in contenders):
            parts.append(f"{contenders[0].name} leads")
        if self.estimated_seconds_left is not None:
            ends = self.seconds_left_range or [self.estimated_seconds_left]
            times = dict.fromkeys(shown_time(max(1, round(seconds))) for seconds in ends)
            parts.append(f"an estimated {' to '.join(times)} to go")
        if self.seconds_allowed is not None:
            parts.append(f"stops in {shown_time(max(1, round(self.seconds_allowed)))}")
        return ", ".join([*parts, count(self.recorded, "match", "matches")])


class RunWatcher:
    """Hears nothing. Subclass it to follow a run."""

    interval: float = math.inf  # the least number of seconds between two calls of `status`

    def say(self, message: str) -> None:
        """News: an elimination, a failure with its stderr, a warning."""

    def status(self, status: RunStatus) -> None:
        """Where the event stands."""


class RunProgress:
    def __init__(self, event: OpenEvent, schedule: Schedule, watcher: RunWatcher, deadline: float) -> None:
        self._event, self._schedule, self._watcher, self._deadline = event, schedule, watcher, deadline
        self._started = monotonic()
        self._due = self._started + watcher.interval
        self._notes_given: set[str] = set()

    def report_if_due(self, recorded: int) -> None:
        if (began := monotonic()) < self._due:
            return
        standings = self._event.standings()
        for note in standings.notes:
            # A note whose numbers have moved on is no news.
            if (gist := re.sub(r"[\d,.]+", "", note)) not in self._notes_given:
                self._notes_given.add(gist)
                self._watcher.say(note)
        estimate, least, most = (
            self._seconds_left(rounds, (began - self._started) / recorded) if recorded else None
            for rounds in (standings.estimated_rounds_left, *(standings.rounds_left_range or (None, None)))
        )
        ends = None if least is None or most is None else (least, most)
        allowed = self._deadline - began if math.isfinite(self._deadline) else None
        self._watcher.status(RunStatus(self._schedule.current_round, recorded, standings, estimate, allowed, ends))
        self._due = began + max(self._watcher.interval, (monotonic() - began) / _COST_SHARE)

    def _seconds_left(self, rounds_left: int | None, seconds_a_match: float) -> float | None:
        schedule, last_stage = self._schedule, self._event.stages()[-1]
        if last_stage.state is Course.PLANNED:
            return None
        if schedule.in_a_bracket:
            return sum(tie.to_play for tie in Office(self._event).bracket()) * seconds_a_match
        ends = [self._event.settings.rounds if schedule.in_free_order else last_stage.last_round]
        if rounds_left is not None:
            ends.append(schedule.current_round - 1 + rounds_left)
        if (end := min((round_ for round_ in ends if round_ is not None), default=None)) is None:
            return None
        return (len(schedule.open) + max(0, end - schedule.last_round) * schedule.round_size) * seconds_a_match
