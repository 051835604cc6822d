"""Filling a stage with the rounds of another program's file."""

from copy import deepcopy
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from tourney import formats
from tourney.domain.errors import SettingError
from tourney.domain.match import Origin, State
from tourney.domain.wording import count, listing
from tourney.stages.rounds import results, rulings, tables, verdicts
from tourney.stages.rounds.rounds import Rounds

if TYPE_CHECKING:
    from tourney.domain.archive import Archive


def fill(stage: Rounds, archive: "Archive") -> str:
    ids, imported = stage.roster.ids.tolist(), Origin.IMPORTED.value
    last = archive.rounds
    if stage.settings.rounds is not None and stage.settings.rounds < last:
        raise SettingError(f"The results already cover {count(last, 'round')}. Set rounds to {last} or more.")
    if stage.contest.decisive or stage.contest.group.any():
        raise SettingError(
            "Results from elsewhere cannot be fitted to a bracket or to groups. Import them as a race, and add a stage."
        )
    for number in range(1, last + 1):
        stage.write.insert("rounds", number=number, present="", contenders="")
    # A match that play has passed by is postponed. The later fixtures wait their turn.
    under_way = archive.under_way
    rows: list[dict[str, Any]] = []
    for match in archive.games:
        waiting = State.QUEUED if match.round >= under_way else State.POSTPONED
        row = {"round": match.round, "a_id": ids[match.a], "b_id": ids[match.b], "state": waiting.value}
        if match.result is not None:
            row |= results.as_columns(match.result) | {"reported_as": match.reported_as}
        rows.append(row)
    rows += [
        {"round": bye.round, "a_id": ids[bye.player], "state": State.BYE.value, "bye_points": bye.points}
        for bye in archive.byes
    ]
    for row in sorted(rows, key=lambda row: row["round"]):
        stage.write.insert("matches", origin=imported, **row)
    for skip in archive.skips:
        stage.write.insert("skips", round=skip.round, player_id=ids[skip.player])
    for bye in archive.byes_ahead:
        points = bye.points if stage.contest.grants_byes else None
        stage.write.insert("skips", round=bye.round, player_id=ids[bye.player], points=points or None)
    left_out = _take_draw(stage, archive)
    verdicts.settle(stage)
    if (ended := _final_round(stage, last)) < last:
        raise SettingError(
            f"As a {stage.settings.format} this event is over after round {ended}, but the results go on to round "
            f"{last}. Import it as a race or as {formats.DEFAULT_FORMAT}, which have room for any number of rounds."
        )
    tables.call_next(stage)
    stage.remarks[:] = [*left_out, *_last_absent(stage, archive)]
    return (
        f"Imported {count(len(ids), 'player')} and {count(len(archive.games), 'match', 'matches')} "
        f"in {count(last, 'round')}"
    )


def _take_draw(stage: Rounds, archive: "Archive") -> list[str]:
    """What the next pairings rest on besides the results. Returns what the format could not take."""
    ids, contest = stage.roster.ids.tolist(), stage.contest
    if archive.seeded and contest.line_up(contest.playing) is not None:
        for seed, player_id in enumerate(ids, 1):
            stage.write.insert("entrants", stage=1, player_id=player_id, seed=seed)
    adjustable = rulings.powers(stage).points
    for given in archive.adjustments if adjustable else ():
        ruling = {"player_id": ids[given.player], "points": given.points, "after_round": given.after_round}
        stage.write.insert("adjustments", stage=1, reason="From the imported file", **ruling)
    heeded = [rule for rule in archive.apart if rule.first <= archive.rounds + 1 and contest.grants_byes]
    for rule in heeded:
        players = stage.roster.to_ranges(np.isin(np.arange(len(ids)), rule.players))
        stage.write.insert("keep_apart", stage=1, players=players, through=rule.last, after_round=rule.first - 1)
    stage.forget()
    if not contest.grants_byes:
        return (replace(archive, adjustments=()) if adjustable else archive).rulings_left_out
    return ["Pairs that are forbidden only from a later round were left out."] * (len(heeded) < len(archive.apart))


def _last_absent(stage: Rounds, archive: "Archive") -> list[str]:
    """A report does not tell who withdrew from who missed a round."""
    names = [archive.players[skip.player].name for skip in archive.skips if skip.round == archive.rounds]
    if not names or not stage.field.seeds.any() or stage.read.ending() is not None:
        return []
    return [f"{listing(names)} missed round {archive.rounds}, and will be paired again. Withdraw whoever has left."]


def _final_round(stage: Rounds, last: int) -> int:
    """The round that ends the event, or that will once its fixtures are played. At most `last`."""
    if stage.read.ending() is not None:
        return stage.read.last_decided_round()
    if stage.contest.round + 1 < last:
        contest = deepcopy(stage.contest)
        for round_ in stage.rounds(contest.round + 1, last - 1):
            contest.take(round_)
            if contest.last_round == contest.round:
                return contest.round
    return last
