"""The formats. A new one is a file that defines a `Format`, and a line in `FORMATS`."""

from collections.abc import Mapping
from difflib import get_close_matches

from tourney.domain.errors import SettingError
from tourney.domain.settings import KNOWN, Settings, checked, spelled
from tourney.domain.wording import listing
from tourney.formats import borda, elimination, peer, race, round_robin, tiers
from tourney.formats.contest import Contest, Format
from tourney.formats.rounds import Field

FORMATS: dict[str, Format] = {
    format_.name: format_
    for format_ in (
        elimination.FORMAT,
        borda.FORMAT,
        race.FORMAT,
        round_robin.FORMAT,
        tiers.FORMAT,
        peer.FORMAT,
    )
}
DEFAULT_FORMAT = elimination.FORMAT.name


def format_named(name: object) -> Format:
    if not isinstance(name, str) or name not in FORMATS:
        raise SettingError(f"There is no format {name!r:.40}. Choose {listing(list(FORMATS), conjunction='or')}.")
    return FORMATS[name]


def settings_for(format_: Format, given: Mapping[str, object]) -> Settings:
    """Check what was given and fill in the format's defaults. None counts as not given."""
    values = dict(format_.own_settings)
    for setting, value in given.items():
        if setting not in KNOWN:
            guess = "".join(f" Did you mean {spelled(name)}?" for name in get_close_matches(setting, KNOWN, 1))
            raise SettingError(f"There is no setting {spelled(setting)!r:.40}.{guess}")
        if value is None:
            continue
        if not format_.takes(setting):
            owners = [other.name for other in FORMATS.values() if other.takes(setting)]
            raise SettingError(
                f"The {format_.name} format has no setting {spelled(setting)}. "
                f"Leave it out, or choose {listing(owners, conjunction='or')}."
            )
        values[setting] = checked(setting, value)
    settings = Settings(format=format_.name, **values)  # type: ignore[arg-type]
    if not settings.win_points > settings.loss_points or not (
        settings.win_points >= settings.draw_points >= settings.loss_points
    ):
        raise SettingError("A win must be worth more points than a loss, with a draw between the two.")
    format_.check(settings)
    return settings


def start(settings: Settings, field: Field) -> Contest:
    return format_named(settings.format).start(settings, field)
