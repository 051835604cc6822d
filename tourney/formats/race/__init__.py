"""Race: a fixed number of rounds, spent where they best separate the leaders."""

from tourney.domain.errors import SettingError
from tourney.domain.settings import Settings
from tourney.formats.contest import Contest, Format
from tourney.formats.race.cuts import RaceWithCut, SurvivalLeague
from tourney.formats.race.plain import Race
from tourney.formats.rounds import Field
from tourney.formats.tier_sizes import TIER_SETTINGS, check_choice


def _start(settings: Settings, field: Field) -> Contest:
    if settings.cut_to is not None:
        return SurvivalLeague(settings, field)
    return (RaceWithCut if settings.cut else Race)(settings, field)


def _check(settings: Settings) -> None:
    check_choice(settings)
    if settings.rounds is None:
        raise SettingError("A race needs a number of rounds. Set rounds (--rounds) to as many as you have time for.")
    if settings.cut and settings.cut_to is not None:
        raise SettingError(
            "Choose either cut, which sends home whoever's chance is negligible, "
            "or cut-to, which shrinks the field on a schedule."
        )
    if settings.cut_to is not None and settings.rounds < 2:
        raise SettingError("With cut-to the field shrinks between rounds, so set rounds to 2 or more.")


FORMAT = Format(
    "race",
    "Who is strongest, in the rounds we have?",
    {"cut": False, "cut_to": None, "max_meetings": None, **TIER_SETTINGS},
    _start,
    _check,
    needs_rounds=True,
)
