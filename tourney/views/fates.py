"""Where one player stands, in a few words."""

from tourney.domain.standing import Standing, Standings


def fate_in_words(player: Standing, standings: Standings) -> str:
    return player.fate
