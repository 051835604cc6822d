"""The formats. A new one is a file that defines a `Format`, and its registration below."""

from collections.abc import Mapping
from difflib import get_close_matches
from typing import Any

from tourney.domain.errors import SettingError
from tourney.domain.rounds import Field
from tourney.domain.settings import POINTS, Setting, Settings, spelled
from tourney.domain.wording import listing
from tourney.formats import borda, elimination, judged, knockout, peer, race, round_robin, swiss, tiers
from tourney.formats.contest import Contest
from tourney.formats.format import Format, MatchFormat, Preset

FORMATS: dict[str, Format] = {}
DEFAULT_FORMAT = elimination.FORMAT.name
AFTER_A_CUT = knockout.FORMAT.name


def register(*formats: Format) -> None:
    FORMATS.update((format_.name, format_) for format_ in formats)


register(
    elimination.FORMAT,
    borda.FORMAT,
    race.FORMAT,
    swiss.FORMAT,
    round_robin.FORMAT,
    knockout.FORMAT,
    tiers.FORMAT,
    peer.FORMAT,
    judged.FORMAT,
)


def format_named(name: object) -> Format:
    if not isinstance(name, str) or name not in FORMATS:
        raise SettingError(f"There is no format {name!r:.40}. Choose {listing(list(FORMATS), 20, 'or')}.")
    return FORMATS[name]


def presets() -> list[tuple[Format, Preset]]:
    """Those made for a set number of rounds come first, because most events have one."""
    formats = sorted(FORMATS.values(), key=lambda format_: Settings.rounds not in format_.needs)
    return [(format_, preset) for format_ in formats for preset in format_.presets]


def all_settings() -> dict[str, Setting[Any]]:
    return {name: setting for format_ in FORMATS.values() for name, setting in format_.settings.items()}


def owners_of(setting: str) -> list[str]:
    return [format_.name for format_ in FORMATS.values() if setting in format_.settings]


def setting_named(name: str) -> Setting[Any]:
    if name not in (known := all_settings()):
        guess = "".join(f" Did you mean {spelled(other)}?" for other in get_close_matches(name, known, 1))
        raise SettingError(f"There is no setting {spelled(name)!r:.40}.{guess}")
    return known[name]


def settings_for(format_name: object, given: Mapping[str, object]) -> Settings:
    """Check what was given and fill in the format's defaults. None counts as not given."""
    format_ = format_named(format_name)
    own = format_.settings
    values = dict.fromkeys(all_settings()) | {each.name: each.default for each in (*POINTS, *own.values())}
    for name, value in given.items():
        setting = own.get(name) or setting_named(name)
        if value is not None and name not in own:
            raise SettingError(
                f"The {format_.name} format has no setting {spelled(name)}. "
                f"Leave it out, or choose {listing(owners_of(name), conjunction='or')}."
            )
        if value is not None:
            values[name] = setting.checked(value)
    if given.get("forfeit_points") is None:  # Were it worth less, staying away would keep points from a rival.
        values["forfeit_points"] = values["win_points"]
    if "schedule" in own and "rank_by" in own:
        values["rank_by"] = _rank_by(values["schedule"] == "free", given.get("rank_by") and values["rank_by"])
    settings = Settings(format=format_.name, **values)
    settings = settings.but(**{name: value for name, value in format_.usual(settings).items() if values[name] is None})
    if not settings.win_points > settings.loss_points or not (
        settings.win_points >= settings.draw_points >= settings.loss_points
    ):
        raise SettingError("A win must be worth more points than a loss, with a draw between the two.")
    if settings.schedule == "free" and settings.bounds == "published":
        raise SettingError("The published bounds need rounds that are drawn by lot. Leave out bounds, or schedule.")
    format_.check(settings)
    return settings


def check_chosen(settings: Settings) -> None:
    """Refuse what an organizer may not choose, although a stored event can have it and goes on with it."""
    round_robin.refuse_buchholz(settings)


def _rank_by(in_free_order: bool, chosen: object) -> object:
    """In free order some play far more than others, so points are seldom what is wanted."""
    if chosen and not in_free_order:
        raise SettingError("In rounds this format has no setting rank-by. Leave it out, or choose --schedule free.")
    return (chosen or "strength") if in_free_order else None


def stored_settings(stored: Mapping[str, object]) -> Settings:
    """From a file, which may be older than some of the settings."""
    given = dict(stored)
    format_ = format_named(given.pop("format", None))
    return settings_for(format_.name, {name: setting.formerly for name, setting in format_.settings.items()} | given)


def following(before: Settings, given: Mapping[str, object]) -> Settings:
    """A later stage's settings. What is not given carries over, unless it belongs to one format or stage alone."""
    own = dict(given)
    format_ = format_named(own.pop("format", None))
    if not isinstance(format_, MatchFormat):
        raise SettingError(
            f"A later stage is played in matches, and the {format_.name} format has none. Choose another."
        )
    carried = {each.name for each in (*MatchFormat.shared_settings, Settings.evidence) if each is not Settings.rounds}
    settings = settings_for(
        format_.name, {name: vars(before)[name] for name in carried & format_.settings.keys()} | own
    )
    if settings.schedule == "free":
        raise SettingError("A later stage is played in rounds. Leave out schedule.")
    return settings


def start(settings: Settings, field: Field) -> Contest:
    if not isinstance(format_ := format_named(settings.format), MatchFormat):
        raise SettingError(f"The {format_.name} format has no matches to play. Choose another.")
    return format_.start(settings, field)
