"""Tiers: who belongs in which division. docs/proofs/tiers.md has the rules and the proofs."""

from tourney.domain.errors import SettingError
from tourney.domain.rounds import Field
from tourney.domain.settings import Settings
from tourney.evidence.parts.whole_field import KEEP_EVIDENCE
from tourney.evidence.tiers import BUDGET
from tourney.formats.format import MatchFormat, Preset
from tourney.formats.proving import KEEP_PLAYING
from tourney.formats.tiers.contest import BATCHES, TiersContest
from tourney.formats.tiers.published import BRank, SRank
from tourney.formats.tiers.tight import BudgetedTiers, TightTiers
from tourney.scoring.tier_sizes import check_choice


def start(settings: Settings, field: Field) -> TiersContest:
    if settings.bounds == "published":
        return (BRank if settings[BUDGET] is None else SRank)(settings, field)
    return (TightTiers if settings[BUDGET] is None else BudgetedTiers)(settings, field)


def _check(settings: Settings) -> None:
    check_choice(settings)
    if settings.tiers is None and settings.top is None:
        raise SettingError("Tiers need their sizes. Set tiers to a list such as 4,4,8, or top to a number such as 8.")
    if settings[BATCHES] is not None and settings[BUDGET] is None:
        raise SettingError("Batches divide up a budget, and there is none. Set a budget too, or leave out batches.")
    if settings[KEEP_PLAYING] and (settings[BUDGET] is not None or settings.bounds == "published"):
        raise SettingError("A budget and the published bounds choose who plays, so they cannot go with keep-playing.")


FORMAT = MatchFormat(
    name="tiers",
    question="Who belongs in which division?",
    presets=[Preset("Tiers", "Or who makes the top 8? The next step says what your rounds can do.", crowns=False)],
    own_settings=(
        Settings.tiers,
        Settings.top,
        Settings.confidence,
        BUDGET,
        BATCHES,
        Settings.bounds,
        Settings.evidence,
        KEEP_PLAYING,
        KEEP_EVIDENCE,
    ),
    needs=[Settings.tiers],
    check=_check,
    start=start,
)
