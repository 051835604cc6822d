"""Tiers: who belongs in which division."""

from tourney.formats.borda import TightBorda
from tourney.formats.contest import Format
from tourney.formats.tier_sizes import TIER_SETTINGS, check_choice

FORMAT = Format(
    "tiers",
    "Who belongs in which division?",
    {**TIER_SETTINGS, "confidence": 0.95, "budget": None, "batches": None, "bounds": "tight", "keep_evidence": False},
    TightBorda,
    check_choice,
)
