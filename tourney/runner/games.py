"""The games of a match: one, or two with the sides reversed; and what they have cost."""

import hashlib
from dataclasses import fields, replace
from typing import Any

from tourney.domain.limits import MAX_COST, MAX_NOTE_LENGTH
from tourney.domain.match import Match
from tourney.domain.result import Outcome, Result, parse_result
from tourney.domain.settings import Settings
from tourney.domain.values import frozen
from tourney.runner.limits import Attempt

_SEED_MASK = 2**31 - 1  # Fits a signed 32-bit integer, so any language's generator takes it.
_FIELDS = [field.name for field in fields(Match)]


def match_seed(event_seed: int, match_id: int, replay: int = 0) -> int:
    """A shuffle of the ids, keyed by the event. Each step can be undone, so no two matches share a seed."""
    label = f"match seeds {event_seed}, replay {replay}" if replay else f"match seeds {event_seed}"
    key = hashlib.sha256(label.encode()).digest()
    seed = match_id
    for start in range(0, len(key), 8):
        offset, factor = int.from_bytes(key[start : start + 4]), int.from_bytes(key[start + 4 : start + 8])
        seed = (seed + offset) * (factor | 1) & _SEED_MASK
        seed ^= seed >> 15
    return seed


@frozen(slots=True)
class RunMatch(Match):
    """A match as a program is told it. In the second game of a pair, a and b have changed places."""

    seed: int = 0
    game: int = 1


def next_game(match: Match, event_seed: int) -> RunMatch:
    told: dict[str, Any] = {name: getattr(match, name) for name in _FIELDS}
    told["replay"] = match.replay or 0
    if match.first_game:  # It is not told, so that it cannot sway the second.
        told |= {"a": match.b, "b": match.a, "a_id": match.b_id, "b_id": match.a_id, "game": 2}
        told |= {"first_game": None, "note": None}
    return RunMatch(**told, seed=match_seed(event_seed, match.id, match.replay or 0))


def charged(match: Match, attempt: Attempt) -> Match:
    """Failures and replays are part of what a match cost."""
    if attempt.cost is None:
        return match
    return replace(match, cost=min(round((match.cost or 0) + attempt.cost, 12), MAX_COST))


def after_game(match: Match, result: Result, note: str | None, settings: Settings) -> tuple[Match, Result | None]:
    """The match with this game's note, and its result if that is now known."""
    if not settings.paired:
        return match if note == match.note else replace(match, note=note), result
    if not match.first_game:
        return replace(match, first_game=result.spelled, note=note and note[: MAX_NOTE_LENGTH // 2]), None
    both = _as_one(parse_result(match.first_game), result.turned, settings)
    return replace(match, first_game=None, note=" | ".join(filter(None, (match.note, note))) or None), both


def _as_one(first: Result, second: Result, settings: Settings) -> Result:
    """Both are from a's side. One game that nobody played voids the pair, since the other alone has a side's bias."""
    if first.outcome == second.outcome and not first.outcome.played:
        return first
    if {first.outcome, second.outcome} & {Outcome.VOID, Outcome.BOTH_ABSENT}:
        return Result(Outcome.VOID)
    return Result.from_share((_score(first, settings) + _score(second, settings)) / 2)


def _score(result: Result, settings: Settings) -> float:
    if settings.evidence != "scores" or not result.games:
        return result.a_score
    margin = (result.games[0] - result.games[1]) / max(sum(result.games) + (result.drawn_games or 0), 1)
    return min(max(0.5 + margin, 0), 1)
