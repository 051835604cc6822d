"""What `borda` and `tiers` say of being measured against the whole field."""

from tourney.domain.arrays import Mask
from tourney.domain.wording import count
from tourney.evidence.parts.whole_field import WholeField
from tourney.formats.contest import Results
from tourney.formats.proving import uncounted_rounds

TITLE = "the best against the field"
MEANING = "That goes by the expected score against an opponent drawn by lot from this field."


def missing_games(whole_field: WholeField, wanted: Mask, results: Results) -> str | None:
    """Who most holds up the round robins, if anyone does."""
    if not whole_field.in_cycles:
        return None
    staying = ~whole_field.field.withdrawn
    owed = whole_field.cycles.owed(staying, wanted)
    if 2 * owed.max(initial=0) <= staying.sum():
        return None
    name, games = results.names[int(owed.argmax())], count(int(owed.max()), "game")
    return f"{name} is {games} short of the others. Until they are made up, those count against the proof."


def field_caveats(whole_field: WholeField, rounds: int, verdict: str) -> list[str]:
    caveats = []
    if whole_field.mixed_fields:
        caveats.append(f"Evidence from a different field of players was kept, so no {verdict} can be certified.")
    if whole_field.mixed_lengths:
        caveats.append(f"The length of a match (best-of) was changed midway, so no {verdict} can be certified.")
    if whole_field.settings.schedule != "free":
        needed = "drawn for today's field" if whole_field.makes_up_games else "drawn by lot from today's whole field"
        caveats += uncounted_rounds(whole_field.counted, rounds, needed)
    elif whole_field.counted < rounds:
        caveats.append("Only games since the players last changed are evidence.")
    return caveats
