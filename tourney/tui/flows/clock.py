"""Starting, pausing and extending the round clock."""

from functools import partial

from tourney.api import Event
from tourney.domain.clock import Ticking
from tourney.domain.kinds import typed_number
from tourney.tui.desk import Desk
from tourney.tui.dialogs.choice import Choice, Option
from tourney.tui.dialogs.form import Form, FormField, Values


async def menu(desk: Desk) -> None:
    if (clock := desk.room.clock) is None:
        await _begin(desk)
        return
    if clock.state is Ticking.RUNNING:
        first = [Option("p", "Pause", partial(desk.act, Event.pause_clock))] * bool(clock.seconds_left)
    else:
        first = [
            Option(
                "s",
                "Start" if clock.state is Ticking.WAITING else "Start again where it stopped",
                partial(desk.act, Event.start_clock),
            )
        ]
    waits = bool(desk.room.settings.clock_waits)
    habit = "From now on, start at each draw" if waits else "From now on, wait to be started"
    options = [
        *first,
        Option("e", "Extend this round…", partial(_extend, desk)),
        Option("r", f"Restart from {desk.room.settings.round_minutes}:00", partial(desk.act, Event.restart_clock)),
        Option("w", habit, partial(desk.act, lambda event: event.set(clock_waits=not waits))),
    ]
    await desk.ask(Choice(f"The clock of round {clock.round}", options))


async def _begin(desk: Desk) -> None:
    async def save(values: Values) -> None:
        await desk.act(lambda event: event.start_clock(typed_number(values["minutes"]) or 0))

    field = FormField("minutes", "Minutes", hint="For this round and the later ones.")
    await desk.ask(Form("Start a round clock", [field], save, "start"))


async def _extend(desk: Desk) -> None:
    async def save(values: Values) -> None:
        await desk.act(lambda event: event.extend_clock(typed_number(values["minutes"])))

    field = FormField("minutes", "Minutes", 5, hint="For this round alone. -5 takes five off.")
    await desk.ask(Form("Extend the round", [field], save, "extend"))
