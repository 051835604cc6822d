"""Why a draw that has been seen cannot be escaped. docs/proofs/winner.md has the argument."""

import zlib
from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby

import numpy as np

from tourney.domain.arrays import Mask
from tourney.formats.contest import Contest
from tourney.stages.roster import ids_in
from tourney.stages.rounds.rounds import Rounds

Pair = tuple[int, int | None]  # player ids; a bye has no second


def next_lot(stage: Rounds, contest: Contest, number: int, present: Mask) -> tuple[int | None, np.random.Generator]:
    """The lot to store with the round, if it is not the round's own number, and the randomness that it gives.

    Where a round counts only with the whole field there, each set of players works through its own series of
    lots. Sending someone out of the room then puts an unwelcome draw off, and never uses it up.
    """
    if not contest.judges_whole_field:
        return None, np.random.default_rng([stage.settings.seed, number])
    players = stage.roster.to_ranges(present)
    lot = (stage.read.last_lot(players) or stage.after + stage.imported_rounds) + 1
    series = [] if players == f"1-{int(present.sum())}" else [zlib.crc32(players.encode())]
    return None if lot == number else lot, np.random.default_rng([stage.settings.seed, lot, *series])


def draw_escaped(stage: Rounds, contest: Contest, number: int, pairs: Sequence[Pair]) -> str | None:
    """The round's first draw, if it was undone and this one differs."""
    if not contest.guaranteed or contest.judges_whole_field:
        return None
    first = stage.read.first_seen_draw(number)
    if first is None or first == _as_text(pairs, stage.roster.to_ranges(contest.in_question)):
        return None
    return first


def remember_undone(stage: Rounds) -> None:
    """Call after an undo, which may have taken draws back."""
    deleted = defaultdict(list)
    for edit in stage.write.edits:
        if edit.before and edit.after is None:
            deleted[edit.table].append(edit.before)
    if deleted["stages"]:
        return  # It is the removal of a stage that was redone, and its draw went with it.
    rounds = {row["number"]: row for row in deleted["rounds"]}
    matches = sorted(deleted["matches"], key=lambda row: row["round"])
    for number, rows in groupby(matches, lambda row: row["round"]):
        if (round_ := rounds.get(number)) is not None:
            pairs = [(row["a_id"], row["b_id"]) for row in rows]
            stage.write.note_seen_draw(number, round_.get("first_draw") or _as_text(pairs, round_["contenders"]))


def _as_text(pairs: Sequence[Pair], contenders: str) -> str:
    """Such as "1-4,2-5,3", whatever the tables and sides. Any who play although they are out follow a semicolon."""
    tables = sorted(sorted(filter(None, pair)) for pair in pairs)
    guests = sorted({player for table in tables for player in table} - set(ids_in(contenders)))
    text = ",".join("-".join(map(str, table)) for table in tables)
    return f"{text};{','.join(map(str, guests))}" if guests else text
