"""Planning an event's stages, and going on from one to the next."""

from dataclasses import replace
from functools import partial
from typing import Any

from tourney import formats
from tourney.api import Event
from tourney.domain.change import About
from tourney.domain.errors import TourneyError
from tourney.domain.kinds import typed_number
from tourney.domain.player import Status
from tourney.domain.settings import Settings
from tourney.event.office import Office
from tourney.formats.format import MatchFormat
from tourney.tui.desk import Desk
from tourney.tui.dialogs.between import BetweenStages
from tourney.tui.dialogs.choice import Choice, Option
from tourney.tui.dialogs.form import Form, FormField, Values
from tourney.tui.widgets.cells import clipped
from tourney.views.lists import stage_rounds
from tourney.views.stages import heading

_OPTION_WIDTH = 58
_USUAL_CUTS = (8, 4, 2)
_TAKE = FormField("take", "How many go on", hint="The best of the stage before, evenly from any groups.")


async def menu(desk: Desk) -> None:
    stages = desk.room.stages
    lines = [", ".join(filter(None, (heading(each), stage_rounds(each, "rounds "), each.state))) for each in stages.all]
    options = [Option("a", "Add a stage, such as a top 8…", partial(add, desk))]
    if len(stages.all) > 1:
        remove = partial(desk.confirm, "Remove the last stage?", "remove it", Event.remove_stage)
        options.append(Option("x", f"Remove stage {len(stages.all)}…", remove))
    if stages.following:
        options.insert(1, Option("c", "Change how many go on…", partial(_change_cut, desk)))
    if stages.between:
        options.insert(0, Option("n", f"Start stage {stages.current.number + 1}", partial(start, desk)))
    await desk.ask(Choice("Stages", options, "\n".join(lines)))


async def add(desk: Desk) -> None:
    async def ask_details(format_: MatchFormat) -> None:
        async def save(values: Values) -> None:
            given: dict[str, Any] = {each.name: each.kind.parse(values[each.name]) for each in asked}
            await desk.act(lambda event: event.add_stage(typed_number(values["take"]), format_.name, **given))

        own = [each for each in format_.own_settings if each not in (Settings.schedule, Settings.rank_by)]
        shared = [each for each in (Settings.rounds, Settings.best_of) if each in format_.shared_settings]
        asked = [each for each in dict.fromkeys([*format_.needs, *own, *shared]) if each.asked]
        carried = {Settings.best_of: before.best_of, Settings.evidence: before.evidence}
        fields = [
            replace(_TAKE, value=usual),
            *(FormField.of(each, carried.get(each) or each.default) for each in asked),
        ]
        text = f"{format_.question} {format_.presets[0].remark}"
        await desk.ask(Form(f"Stage {last.number + 1}: {format_.name}", fields, save, "add", text))

    last = desk.room.stages.all[-1]
    before = last.settings
    field = last.take or sum(player.status != Status.WITHDRAWN for player in await desk.read(Event.players))
    usual = next((cut for cut in _USUAL_CUTS if cut < field), _USUAL_CUTS[-1 if field else 0])
    playable = [format_ for format_ in formats.FORMATS.values() if isinstance(format_, MatchFormat)]
    playable.sort(key=lambda format_: format_.name != formats.AFTER_A_CUT)
    options = [
        Option(key, clipped(f"{format_.name:<12} {format_.question}", _OPTION_WIDTH), partial(ask_details, format_))
        for key, format_ in zip("123456789", playable, strict=False)
    ]
    await desk.ask(Choice("How do those who go on play?", options))


async def _change_cut(desk: Desk) -> None:
    async def save(values: Values) -> None:
        await desk.act(lambda event: Office(event).set_take(typed_number(values["take"])))

    if (stage := desk.room.stages.following) is not None:
        await desk.ask(Form(heading(stage), [replace(_TAKE, value=stage.take)], save))


async def start(desk: Desk) -> None:
    desk.follow_play()
    await desk.act(lambda event: Office(event).draw())


async def show_between(desk: Desk, ways_back: list[Option]) -> None:
    """Who goes on, and what starting would say."""
    standings, following = await desk.fresh_standings(), desk.room.stages.following
    if following is None or not desk.room.stages.between:
        return
    try:
        remarks: list[str] = [*(await desk.rehearse(lambda event: Office(event).draw())).says(About.REMARK)]
    except TourneyError as obstacle:
        remarks = [str(obstacle)]
    options = [Option("n", f"start the top {following.take:,}", partial(start, desk)), *ways_back]
    await desk.ask(BetweenStages(standings, following, remarks, options))
