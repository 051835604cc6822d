"""Storing an event's settings, and changing those that may change."""

import json
import re
from collections.abc import Mapping
from typing import Any

from tourney import formats
from tourney.domain.errors import SettingError
from tourney.domain.kinds import shown, typed_number
from tourney.domain.settings import POINTS, Changes, Setting, Settings, spelled
from tourney.domain.wording import listing
from tourney.event.ledger import Ledger
from tourney.stages.stage import Stage


def write(ledger: Ledger, settings: Settings) -> None:
    for name, value in {"format": settings.format, **_own(settings)}.items():
        if value is None:
            ledger.write.delete("settings", name)
        else:
            ledger.write.put("settings", name, value=json.dumps(value, ensure_ascii=False))
    ledger.forget()
    for setting in ledger.stages[0].idle_settings:
        if settings[setting] is not None:
            raise SettingError(f"An event in free order has no setting {spelled(setting.name)}. Leave it out.")


def store(ledger: Ledger, /, **changes: object) -> None:
    """For the stage under way, and those that follow it. The name is the whole event's."""
    stage = ledger.stage
    if stage.number > 1:
        given = json.loads(ledger.later_stages[stage.number].settings) | changes
        changes = {"name": given.pop("name")} if "name" in given else {}
        checked = vars(formats.following(ledger.settings_by_stage[stage.number - 1], given))
        stored = json.dumps({name: checked[name] for name in given}, ensure_ascii=False)
        ledger.write.update("stages", stage.number, settings=stored)
    write(ledger, formats.settings_for(ledger.settings.format, _own(ledger.settings) | changes))


def changeable(ledger: Ledger) -> dict[str, Setting[Any]]:
    stage = ledger.stage
    open_now = [Changes.ANY_TIME] if stage.started else [Changes.ANY_TIME, Changes.UNTIL_START]
    in_use = _in_use(stage)
    return {name: each for name, each in in_use.items() if each.changes in open_now or each in stage.open_settings}


def change(ledger: Ledger, changes: Mapping[str, object]) -> str:
    before, changes, stage = ledger.stage.settings, _with_points_spelled_out(changes), ledger.stage
    if not changes:
        raise SettingError("Name a setting to change, and its new value.")
    own, open_ = _in_use(stage), changeable(ledger)
    for name, value in changes.items():
        if name in open_:
            if value is None and not open_[name].blank and open_[name].default is not None:
                raise SettingError(f"The setting {spelled(name)} needs a value.")
            continue
        if name == "format" or (name in own and own[name].changes is Changes.NEVER):
            cause = "is fixed when an event is created, because the draws and the guarantee rest on it"
        elif name in own:
            cause = f"is fixed once {stage.start}. To change it, undo back to before that"
        else:
            formats.setting_named(name)
            cause = f"does not apply to this event ({stage.format.title or before.format})"
        raise SettingError(
            f"The setting {spelled(name)} {cause}. You can change {listing([*map(spelled, open_)], 20)}."
        )
    if "win_points" in changes and before.forfeit_points == before.win_points:
        changes.setdefault("forfeit_points", changes["win_points"])  # or staying away would keep points from a rival
    store(ledger, **changes)
    if stage.settings.tiebreaks != before.tiebreaks:
        formats.check_chosen(stage.settings)
    if any(open_[name].changes is Changes.UNTIL_START for name in changes) and len(ledger.roster):
        stage.check_field()
    after = vars(stage.settings)
    changed = [name for name, setting in open_.items() if before[setting] != after[name]]
    stage.settings_changed(before, changed)
    described = [f"{spelled(name)} to {shown(after[name]) or 'none'}" for name in changed or changes]
    return f"Set {listing(described, len(open_))}"


def _in_use(stage: Stage) -> dict[str, Setting[Any]]:
    return {name: setting for name, setting in stage.format.settings.items() if setting not in stage.idle_settings}


def _own(settings: Settings) -> dict[str, object]:
    """Without the defaults of what the format does not have, such as points in peer grading."""
    return {name: settings[setting] for name, setting in formats.FORMATS[settings.format].settings.items()}


def _with_points_spelled_out(changes: Mapping[str, object]) -> dict[str, object]:
    """`points` is short for a win's, a draw's and a loss's. A bye and a forfeit follow the win unless given."""
    spelled_out = dict(changes)
    if "points" not in spelled_out:
        return spelled_out
    given = spelled_out.pop("points")
    if isinstance(given, str):
        given = [*map(typed_number, re.split(r"(?<=\d)[,;/\s-]+", given.strip()))]
    if not isinstance(given, list | tuple) or not 3 <= len(given) <= len(POINTS):
        raise SettingError("Give the points for a win, a draw and a loss, such as 3,1,0. A bye's may follow.")
    return {each.name: points for each, points in zip(POINTS, [*given, given[0], given[0]], strict=False)} | spelled_out
