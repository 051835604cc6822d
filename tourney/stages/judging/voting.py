"""Handing a judge their next pair, and taking their vote on it."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from tourney.domain.arrays import Ints
from tourney.domain.errors import TourneyError
from tourney.domain.judging import Pair, Presence, VoteChoice
from tourney.domain.kinds import is_whole
from tourney.domain.limits import MAX_VOTES
from tourney.domain.names import name_key
from tourney.domain.wording import quoted
from tourney.formats import judged
from tourney.formats.judged.choosing import JudgesTurn
from tourney.stages.judging import JudgingStage
from tourney.stages.judging.standings import JudgingSnapshot
from tourney.store.judging import JudgeRow, PairRow, VoteRow

_TURNS_TO_ANSWER = 3  # A pair is abandoned when the judges have had so many since, on average.
_SKIPS_LAST = 15  # pairs, after which a team that was not at its table gets another visit


def held(stage: JudgingStage, judge: JudgeRow) -> list[Pair]:
    """Oldest first. There are several only where a vote was undone."""
    own = stage.snapshot(judge.id)
    return [] if own.ending else [*map(own.pair, own.open_pairs)]


def hand_out(stage: JudgingStage, judge: JudgeRow) -> Pair | None:
    """The pair that they hold, or else a new one."""
    if (pairs := held(stage, judge)) or stage.read.ending() or judge.status != Presence.ACTIVE:
        return next(iter(pairs), None)
    now = stage.snapshot()
    if len(now.seats) < 2 or len(now.rows) >= MAX_VOTES:
        return None
    if not now.rows:
        stage.check_field()
    if (chosen := judged.next_pair(now.settings, now.votes, _turn(now, judge))) is None:
        return None
    for lapsed in now.handed_out:  # It must not come back to life beside the new one.
        if lapsed.judge_id == judge.id:
            stage.read.judging.take_back(lapsed.id)
    return now.pair(stage.read.judging.hand_out(judge.id, *now.roster.ids[[*chosen]].tolist()))


def _turn(now: JudgingSnapshot, judge: JudgeRow) -> JudgesTurn:
    def seats(rows: Iterable[PairRow | VoteRow]) -> Ints:
        return now.roster.seats([entry for row in rows for entry in (row.a_id, row.b_id)]).reshape(-1, 2).T

    own, staying = [row for row in now.rows if row.judge_id == judge.id], ~now.roster.field.withdrawn
    barred = np.isin(now.roster.ids, [entry for judge_id, entry in now.barred if judge_id == judge.id])
    latest = max((rows[-1].id for rows in (now.rows, now.handed_out) if rows), default=0)
    in_hand = [row for row in now.open_pairs if row.id > latest - _TURNS_TO_ANSWER * len(now.judges)]
    skipped = [row for row in own[-_SKIPS_LAST:] if row.choice == VoteChoice.SKIP]
    seen = [row.b_id for row in own if row.choice != VoteChoice.SKIP and now.settings[judged.FLOOR]]
    carried = now.roster.seat_of[seen[-1]] if seen else None
    return JudgesTurn(
        now.number_of[judge.id], staying, staying & ~barred, seats(own), seats(skipped), seats(in_hand), carried
    )


def pair_numbered(stage: JudgingStage, pair_id: object) -> Pair:
    if not is_whole(pair_id) or (judge_id := stage.read.judging.judge_of(int(pair_id))) is None:
        raise TourneyError(f"There is no pair {quoted(pair_id)} to vote on. Take the judge's next pair.")
    own = stage.snapshot(judge_id)
    rows: list[PairRow | VoteRow] = [*own.open_pairs, *own.rows]
    for row in rows:
        if row.id == pair_id:
            return own.pair(row)
    raise TourneyError(f"Pair {pair_id} has lapsed: an entry or its judge has left, or has a conflict. Take the next.")


def choice_of(pair: Pair, winner: object) -> VoteChoice:
    """An entry that is called "tie" goes before the word."""
    if winner is None:
        return VoteChoice.TIE
    words = {"tie": VoteChoice.TIE, "draw": VoteChoice.TIE, "skip": VoteChoice.SKIP}
    if (
        choice := (words | {name_key(pair.a): VoteChoice.A, name_key(pair.b): VoteChoice.B}).get(name_key(str(winner)))
    ) is None:
        raise TourneyError(f"{quoted(winner)} is not in {pair.judge}'s pair, which is {pair.a} and {pair.b}.")
    return choice


def vote(stage: JudgingStage, pair_id: int, choice: VoteChoice, correct: bool) -> str:
    pair = pair_numbered(stage, pair_id)
    if pair.choice is None:
        stage.refuse_if_finished("record this vote")
        judge_id = stage.read.judging.judge_of(pair.id)
        stage.write.insert("votes", id=pair.id, judge_id=judge_id, a_id=pair.a_id, b_id=pair.b_id, choice=choice.value)
    elif pair.choice == choice:
        stage.remarks.append("That was already recorded.")
    elif correct:
        stage.write.update("votes", pair.id, choice=choice.value)
    else:
        raise TourneyError(
            f"{pair.judge} has already voted on pair {pair.id}: {pair.describe()}. To change that, enter it as a "
            "correction (--correct)."
        )
    stage.settle()
    was = f" (was: {pair.describe()})" if pair.choice not in (None, choice) else ""
    return f"{pair.judge}: {replace(pair, choice=choice).describe()}{was}"
