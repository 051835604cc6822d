"""The clock of the round being played. It is stored as moments and spans, so every screen counts for itself."""

from tourney.domain import kinds
from tourney.domain.clock import Clock, Ticking
from tourney.domain.errors import TourneyError
from tourney.domain.offers import Offer
from tourney.domain.settings import Settings
from tourney.event import settings
from tourney.event.ledger import Ledger
from tourney.store.journal import now
from tourney.store.queries import RoundRow

_MINUTES = kinds.number(lambda minutes: 0 < abs(minutes) <= 100_000, "a number other than 0, up to 100,000")


def read(ledger: Ledger) -> Clock | None:
    chosen, row = ledger.stage.settings, _round(ledger)
    if row is None or row.clock_started is None or not chosen.round_minutes:
        return None
    state = Ticking(row.clock_state or (Ticking.WAITING if chosen.clock_waits else Ticking.RUNNING))
    return Clock(
        row.number, state, chosen.round_minutes * 60 + (row.clock_shift or 0), ledger.file.moment(row.clock_started)
    )


def start(ledger: Ledger, minutes: object) -> str:
    if minutes is not None:
        ledger.require(Offer.ROUNDS)
        ledger.remarks.append(f"{settings.change(ledger, {Settings.round_minutes.name: minutes})}.")
        return restart(ledger)
    clock = _required(ledger)
    if clock.state is Ticking.RUNNING:
        raise TourneyError(f"The clock is already running ({clock}). Pause, extend or restart it.")
    ledger.write.update("rounds", clock.round, clock_state=Ticking.RUNNING.value, clock_started=now())
    return f"{'Resumed' if clock.state is Ticking.PAUSED else 'Started'} the clock for round {clock.round}"


def pause(ledger: Ledger) -> str:
    clock = _required(ledger)
    if clock.state is not Ticking.RUNNING:
        raise TourneyError(f"The clock is not running ({clock}). Start it first.")
    if not clock.seconds_left:
        raise TourneyError("Time is up, so there is nothing to pause. Extend the clock, or restart it.")
    _leave(ledger, clock, -clock.overdue, clock_state=Ticking.PAUSED.value)
    return f"Paused the clock for round {clock.round}"


def extend(ledger: Ledger, minutes: object) -> str:
    """Once time is up, the minutes count from now."""
    clock, more = _required(ledger), _MINUTES.check(minutes, "The minutes")
    if clock.seconds_left + more * 60 <= 0:
        raise TourneyError(f"The clock ({clock}) has less than {-more:g} minutes to take off.")
    _leave(ledger, clock, clock.allowed + max(clock.overdue, 0) + more * 60)
    length = "1 minute" if abs(more) == 1 else f"{abs(more):g} minutes"
    if more > 0:
        return f"Added {length} to the clock for round {clock.round}"
    return f"Took {length} off the clock for round {clock.round}"


def restart(ledger: Ledger) -> str:
    number = _being_played(ledger).number
    ledger.write.update("rounds", number, clock_state=Ticking.RUNNING.value, clock_started=now(), clock_shift=None)
    return f"Started the clock for round {number}"


def _leave(ledger: Ledger, clock: Clock, seconds: float, **columns: str) -> None:
    """As a difference from the setting, so that changing that still moves the clock."""
    shift = round(seconds - (ledger.stage.settings.round_minutes or 0) * 60, 3)
    ledger.write.update("rounds", clock.round, clock_shift=shift, **columns)


def _round(ledger: Ledger) -> RoundRow | None:
    if Offer.ROUNDS not in ledger.stage.offers or ledger.read.ending() is not None:
        return None
    number = ledger.read.last_decided_round() + 1
    return next(iter(ledger.read.rounds(number, number)), None)


def _being_played(ledger: Ledger) -> RoundRow:
    ledger.require(Offer.ROUNDS)
    row = _round(ledger)
    if row is None:
        ledger.stage.refuse_if_finished("time a round")
        raise TourneyError("No round is being played. Pair the next round first.")
    return row


def _required(ledger: Ledger) -> Clock:
    _being_played(ledger)
    clock = read(ledger)
    if clock is None:
        raise TourneyError("This event has no round clock. Start one with its minutes, or set round-minutes.")
    return clock
