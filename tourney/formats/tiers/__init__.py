"""Tiers: who belongs in which division. docs/tiers.md has the rules and the proofs."""

from tourney.domain.errors import SettingError
from tourney.domain.settings import Settings
from tourney.formats.contest import Format
from tourney.formats.rounds import Field
from tourney.formats.tier_sizes import TIER_SETTINGS, check_choice
from tourney.formats.tiers.budgeted import BudgetedTiers
from tourney.formats.tiers.contest import TiersContest
from tourney.formats.tiers.published import BRank, SRank
from tourney.formats.tiers.tight import TightTiers


def start(settings: Settings, field: Field) -> TiersContest:
    if settings.bounds == "published":
        return (BRank if settings.budget is None else SRank)(settings, field)
    return (TightTiers if settings.budget is None else BudgetedTiers)(settings, field)


def _check(settings: Settings) -> None:
    check_choice(settings)
    if settings.tiers is None and settings.top is None:
        raise SettingError("Tiers need their sizes. Set tiers to a list such as 4,4,8, or top to a number such as 8.")
    if settings.batches is not None and settings.budget is None:
        raise SettingError("Batches divide up a budget, and there is none. Set a budget too, or leave out batches.")


FORMAT = Format(
    "tiers",
    "Who belongs in which division?",
    {**TIER_SETTINGS, "confidence": 0.95, "budget": None, "batches": None, "bounds": "tight", "keep_evidence": False},
    start,
    _check,
)
