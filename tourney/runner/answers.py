"""What a program answers: a result or the winner's name, by itself or with a note and a cost."""

import json
from collections.abc import Mapping
from dataclasses import replace
from decimal import Decimal
from numbers import Real

from tourney.domain.errors import TourneyError
from tourney.domain.match import Match
from tourney.domain.names import name_key
from tourney.domain.result import Outcome, Result, parse_result
from tourney.domain.wording import quoted
from tourney.files.read.log_results import verdict_in
from tourney.runner.limits import Attempt
from tourney.stages.rounds.results import COST, clean_note

_KEYS = ("result", "winner", "note", "cost")


class _TwoMeaningsError(TourneyError):
    """Such an answer is not asked for again: only the games that its player wins would be replayed."""


def judged(attempt: Attempt, best_of: int | None) -> Attempt:
    """With its answer read, or a fault if that is no result. What a failure cost is kept too."""
    try:
        fields = _fields(attempt.answer, attempt.match)
        if (cost := fields.get("cost")) is not None:
            attempt = replace(attempt, cost=COST.check(float(cost) if isinstance(cost, Decimal) else cost, "Its cost"))
        if note := clean_note(fields.get("note")):
            attempt = replace(attempt, note=note)
        return attempt if attempt.fault else replace(attempt, result=_result(fields, attempt.match, best_of))
    except TourneyError as refusal:
        fault, log = attempt.fault or str(refusal).rstrip("."), attempt.log or attempt.note or ""
        return replace(attempt, fault=fault, log=log, final=isinstance(refusal, _TwoMeaningsError))


def _fields(answer: object, match: Match) -> Mapping[object, object]:
    if isinstance(answer, str) and answer.lstrip().startswith("{") and not _won_by(answer, match):
        try:
            answer = json.loads(answer)
        except (ValueError, RecursionError):
            raise TourneyError(f'{quoted(answer)} is not JSON on one line, such as {{"result": "1-0"}}') from None
    return answer if isinstance(answer, Mapping) else {"result": answer}


def _result(fields: Mapping[object, object], match: Match, best_of: int | None) -> Result:
    if unknown := [key for key in fields if key not in _KEYS]:
        raise TourneyError(f"its answer has the key {quoted(unknown[0])}. Use result or winner, and note and cost")
    if ("result" in fields) == ("winner" in fields):
        raise TourneyError("its answer needs either a result or a winner")
    if "winner" in fields:
        if named := _won_by(fields["winner"], match) or _in_words(fields["winner"], match):
            return named
        raise TourneyError(f"the winner {quoted(fields['winner'])} is neither {match.a} nor {match.b}")
    told = fields["result"]
    named = None if told is None or isinstance(told, Real) else _won_by(told, match)
    try:
        result = parse_result(told, best_of)
    except TourneyError as refusal:
        if worded := named or _in_words(told, match):
            return worded
        if str(told).strip() in ("0", "1"):
            raise TourneyError(f"a bare {told} could mean either side. Give A's share from 0.0 to 1.0") from None
        raise TourneyError(f"{refusal} The winner's name will do too") from None
    if named:  # Players may be called after a setting, such as a temperature.
        kind = "a share" if result.share else "a result"
        raise _TwoMeaningsError(
            f'{quoted(told)} is both a name and {kind}. Write {{"winner": NAME}}, or a result like 0.7-0.3'
        )
    return result


def _in_words(told: object, match: Match) -> Result | None:
    """Such as tie, A>B or [[B]], as a log reads them."""
    verdict = verdict_in(told.strip()) if isinstance(told, str) else None
    if verdict is None or verdict.games:  # A score is refused for a reason, such as the match's length.
        return None
    for name, other_side in ((match.a, Outcome.B_WON), (match.b or "", Outcome.A_WON)):
        if verdict.outcome.has_winner and verdict_in(name) == Result(other_side):
            raise _TwoMeaningsError(f"{quoted(told)} could mean a side or the player {name}. Answer 1-0, 0-1 or a name")
    return verdict


def _won_by(name: object, match: Match) -> Result | None:
    sides = {name_key(match.a): Outcome.A_WON, name_key(match.b or ""): Outcome.B_WON}
    return Result(sides[key]) if (key := name_key(str(name))) in sides else None
