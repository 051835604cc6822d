"""FIDE's Dutch system, by gacrux. Only its commands are documented, so it is pinned and kept to this file."""

from decimal import Decimal
from typing import Any

import numpy as np
from gacrux.crosstabledutch import crosstable_dutch
from gacrux.gacruxexeptions import GacruxNoLegalPairing
from gacrux.pairingdutch import pairing_dutch

from tourney.domain.arrays import Ints, Mask
from tourney.domain.errors import TourneyError
from tourney.domain.rounds import NOBODY, Draw, Field
from tourney.domain.settings import Settings
from tourney.domain.waiting import Report, set_aside
from tourney.scoring.cards import Earned, Turns

# A postponed game counts as a draw for the pairing, as FIDE's rules say of an adjourned one.
_LETTERS = {
    Earned.WIN: "W",
    Earned.DRAW: "D",
    Earned.LOSS: "L",
    Earned.FORFEIT_WIN: "W",
    Earned.BYE: "P",
    Earned.PENDING: "D",
}
_PLAYED = (Earned.WIN, Earned.DRAW, Earned.LOSS, Earned.BYE, Earned.PENDING)


def pair(
    settings: Settings, field: Field, turns: Turns, number: int, by_seed: Ints, present: Mask, top_is_white: bool
) -> Draw | None:
    """The round of that number, or None if the rules allow none."""
    # Whoever has never played and is not here has no part in it.
    seats = by_seed[(present | (np.bincount(turns.player, minlength=len(field)) > 0))[by_seed]]
    ids = np.zeros(len(field) + 1, np.int64)  # The spare one, at NOBODY, is gacrux's 0 for a bye.
    ids[seats] = np.arange(1, len(seats) + 1)
    tournament = _tournament(settings, field, turns, number, seats, ids, present)
    tournament["topColor"] = "w" if top_is_white else "b"

    def work(report: Report) -> list[tuple[int, int]] | None:
        try:
            return _boards(tournament, number, field.after, int(present.sum()), report)
        except GacruxNoLegalPairing:
            return None
        except Exception as error:  # A fault in the engine must not end the event.
            raise TourneyError(
                f"The Dutch pairing engine failed ({error!r:.200}). To go on, set pairing to groups for this round."
            ) from error

    if (boards := set_aside(repr(tournament), work)) is None:
        return None
    white, black = np.append(NOBODY, seats)[np.array(boards, np.int64).reshape(-1, 2).T]
    bye = (white == NOBODY) | (black == NOBODY)
    return Draw(white[~bye], black[~bye], np.maximum(white, black)[bye])


def _boards(tournament: dict[str, Any], number: int, after: int, players: int, report: Report) -> list[tuple[int, int]]:
    def tell(left: int) -> None:
        report(f"Pairing round {number}: {max(players - left, 0):,} of {players:,} players")

    class Crosstable(crosstable_dutch):  # type: ignore[misc]
        def color_preference(self, *history: object) -> object:
            tell(players)
            return super().color_preference(*history)

    class Engine(pairing_dutch):  # type: ignore[misc]
        def get_crosstable(self, *options: object) -> object:
            return Crosstable(*options)

        def pair_round(self, bracket: object, nodes: list[object], *rest: object) -> object:
            tell(len(nodes))
            return super().pair_round(bracket, nodes, *rest)

        def pair_bracket(self, level: int, nodes: list[object], *rest: object) -> object:
            tell(len(nodes))
            return super().pair_bracket(level, nodes, *rest)

    tell(players)  # Setting the engine up takes a while too.
    brackets = Engine(tournament, number - after, {"experimental": [], "verbose": 0}).compute_pairing(False)
    pairs = sorted((pair for bracket in brackets for pair in bracket["pairs"]), key=lambda pair: pair["board"])
    return [(pair["w"], pair["b"]) for pair in pairs]


def _tournament(
    settings: Settings, field: Field, turns: Turns, number: int, seats: Ints, ids: Ints, present: Mask
) -> dict[str, Any]:
    """As gacrux's own reader would give it."""
    worth = {"W": settings.win_points, "D": settings.draw_points, "L": settings.loss_points, "P": settings.bye_points}
    bonus = field.bonus - field.bonus.min(initial=0)  # It takes a score of -1 for the bye's, so all are lifted alike.
    return {
        "tournamentType": "Swiss",
        "teamTournament": False,
        "numRounds": settings.rounds,
        "currentRound": number - field.after - 1,
        "scoreSystem": {"game": {letter: _exact(points) for letter, points in (worth | {"Z": 0}).items()}},
        "competitors": [
            {
                "cid": cid,
                "rank": cid,
                "random": cid,  # or it would draw on the process's own random numbers
                "present": bool(present[seat]),
                "adjust": [{"round": 0, "pairing": True, "points": _exact(bonus[seat])}],
            }
            for cid, seat in enumerate(seats.tolist(), 1)
        ],
        "gameList": _games(settings, turns, field.after, ids),
        "matchList": [],
        "prohibited": [
            {"firstRound": 1, "lastRound": number, "competitors": ids[seats[rule[seats] == kind]].tolist()}
            for rule in field.apart[field.apart_through >= number]
            for kind in np.unique(rule[rule > 0])
        ],
    }


def _games(settings: Settings, turns: Turns, after: int, ids: Ints) -> list[dict[str, Any]]:
    games: dict[tuple[int, int], dict[str, Any]] = {}
    points = np.where(turns.got == Earned.PENDING, settings.draw_points, turns.points)
    columns = (turns.round - after, ids[turns.player], ids[turns.opponent], turns.as_a, turns.got, points)
    for number, player, opponent, as_a, got, score in zip(*(column.tolist() for column in columns), strict=True):
        white = as_a or not opponent
        game = games.setdefault(
            (number, player if white else opponent), {"round": number, "played": got in _PLAYED, "black": {"cid": 0}}
        )
        unplayed = "W" if score == settings.win_points else "D" if score else "Z"
        game["white" if white else "black"] = {
            "cid": player,
            "result": _LETTERS.get(got, unplayed),
            "score": _exact(score),
        }
    return [*games.values()]


def _exact(points: float) -> Decimal:
    return Decimal(str(round(points, 6)))
