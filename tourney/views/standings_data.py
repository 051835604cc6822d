"""The standings as a spreadsheet has them. Programs count on these names and their order, so new ones go last."""

from functools import partial

from tourney.domain.standing import Competition, Standing, Standings
from tourney.views.places import Places
from tourney.views.sheet import Basis, Column


def data_columns(places: Places) -> list[Column[Standing]]:
    standings = places.standings
    if standings.kind is Competition.LEADERBOARD:
        columns = _of_a_leaderboard(standings)
    else:
        columns = _of_entries(standings) if standings.of_entries else _of_players(standings)
    return columns + _of_places(places)


def _fields(names: str) -> list[Column[Standing]]:
    return [Column("", name=name) for name in names.split()]


_ELO = _fields("elo elo_low elo_high")
_RECORD = _fields("wins draws losses")
_RANKS = [
    Column[Standing]("", name="best_rank", value=lambda player: player.rank_range and player.rank_range[0]),
    Column[Standing]("", name="worst_rank", value=lambda player: player.rank_range and player.rank_range[1]),
]


def _score(standings: Standings) -> list[Column[Standing]]:
    basis = Basis.GUARANTEE if standings.guaranteed_bounds else Basis.ESTIMATE
    return [*_fields("score low high"), Column("", name="bounds", value=lambda _: basis.value)]


def _affiliation(standings: Standings) -> list[Column[Standing]]:
    return _fields("affiliation") if any(player.affiliation for player in standings) else []


def _of_players(standings: Standings) -> list[Column[Standing]]:
    columns = _fields("rank name status points") + _RECORD
    columns += _fields("contender out_in_round evidence_against") + _score(standings)
    return columns + _fields("chance tier id shortlisted") + _ELO + _RANKS + _affiliation(standings)


def _of_entries(standings: Standings) -> list[Column[Standing]]:
    columns = _fields("rank name title link status judged points score") + _RANKS
    columns += _fields("chance agreement disagrees id shortlisted") + _ELO + _affiliation(standings)
    if standings.kind is Competition.JUDGING:
        columns += _fields("judges") + _RECORD
    if standings.tiers and any(entry.rank_range for entry in standings):
        columns.append(Column("", name="top_tier_chance", value=lambda e: e.tier_chances and e.tier_chances[0]))
    return columns


def _of_a_leaderboard(board: Standings) -> list[Column[Standing]]:
    columns = _fields("rank name") + _ELO + _RANKS + _fields("shortlisted chance") + _RECORD + _score(board)
    return columns + _fields("contender evidence_against behind") if board.guaranteed_bounds else columns


def _of_places(places: Places) -> list[Column[Standing]]:
    """Only those that apply, so that an event without them keeps its columns."""
    standings = places.standings
    tiebreaks = dict.fromkeys(name for player in standings for name in player.tiebreaks)
    staged = standings.stage > 1 or standings.cut is not None
    columns = _fields("place") if staged or places.in_groups or tiebreaks or places.any_shared else []
    if any(player.group for player in standings):
        columns += _fields("group")
    if any(player.scored is not None for player in standings):
        columns += _fields("scored conceded")
    if staged:
        columns += _fields("stage cut_chance safe")
    return columns + [Column("", name=f"tiebreak_{name}", value=partial(_tiebreak, name)) for name in tiebreaks]


def _tiebreak(name: str, player: Standing) -> float | None:
    return player.tiebreaks.get(name)
