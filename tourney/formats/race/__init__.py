"""Race: a fixed number of rounds, spent where they best separate the leaders."""

from tourney.domain.errors import SettingError
from tourney.domain.rounds import Field
from tourney.domain.settings import Settings
from tourney.formats.contest import Contest
from tourney.formats.format import MatchFormat, Preset
from tourney.formats.race.cuts import CUT, CUT_TO, RaceWithCut, SurvivalLeague
from tourney.formats.race.plain import MAX_MEETINGS, Race
from tourney.scoring.tier_sizes import check_choice
from tourney.stats.posterior import IN_FULL_UP_TO


def _start(settings: Settings, field: Field) -> Contest:
    if settings[CUT_TO] is not None:
        return SurvivalLeague(settings, field)
    return (RaceWithCut if settings[CUT] else Race)(settings, field)


def _check(settings: Settings) -> None:
    check_choice(settings)
    if settings.rounds is None:
        raise SettingError("A race needs a number of rounds. Set rounds (--rounds) to as many as you have time for.")
    if settings[CUT] and settings[CUT_TO] is not None:
        raise SettingError(
            "Choose either cut, which sends home whoever's chance is negligible, "
            "or cut-to, which shrinks the field on a schedule."
        )
    if settings[CUT_TO] is not None and settings.rounds < 2:
        raise SettingError("With cut-to the field shrinks between rounds, so set rounds to 2 or more.")


def _refit(players: int) -> float:
    return 3 + players / 16 + (players / 40) ** 2 if players <= IN_FULL_UP_TO else 3


FORMAT = MatchFormat(
    name="race",
    question="Who is strongest, in the rounds we have?",
    presets=[
        Preset("Race", "Everyone plays every round, and it ends with rematches among the leaders."),
        Preset(
            "Race with a cut",
            "Players go home once their chance is negligible.",
            {"cut": True},
            "The same, and players go home",
            effort=_refit,
        ),
        Preset(
            "Survival league",
            "The field shrinks round by round, on a known schedule.",
            {"cut_to": 2},
            "The same, and the field shrinks",
            effort=_refit,
        ),
    ],
    own_settings=(
        CUT,
        CUT_TO,
        MAX_MEETINGS,
        Settings.evidence,
        Settings.rank_by,
        Settings.tiebreaks,
        Settings.tiers,
        Settings.top,
    ),
    needs=[Settings.rounds],
    check=_check,
    start=_start,
)
