"""Elimination: whoever is proved not to be the strongest is out, until one is left."""

from tourney.domain.rounds import Field
from tourney.domain.settings import Settings
from tourney.formats.contest import Contest
from tourney.formats.elimination.free_order import FreeElimination
from tourney.formats.elimination.in_rounds import FILLER, PairedElimination, PublishedElimination, TightElimination
from tourney.formats.format import MatchFormat, Preset
from tourney.formats.guaranteed import GUARANTEE_SETTINGS


def _start(settings: Settings, field: Field) -> Contest:
    if settings.schedule == "free":
        return FreeElimination(settings, field)
    if settings.bounds == "published":
        return PublishedElimination(settings, field)
    return (PairedElimination if settings.paired else TightElimination)(settings, field)


FORMAT = MatchFormat(
    name="elimination",
    question="Who is strongest, with a guarantee?",
    presets=[
        Preset("Elimination", "Not a knockout: players go out only on proof, after many rounds.", effort=lambda _: 0.4),
        Preset(
            "Free-order league",
            "No rounds: any two play whenever they like, and the app suggests useful matches.",
            {"schedule": "free", "rank_by": "strength"},
            "Who is strongest, without rounds?",
            crowns=False,
        ),
    ],
    own_settings=(*GUARANTEE_SETTINGS, FILLER, Settings.schedule, Settings.rank_by),
    start=_start,
)
