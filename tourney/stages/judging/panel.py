"""Who judges, and which entries they must not."""

from collections.abc import Sequence

from tourney.domain.errors import TourneyError
from tourney.domain.judging import Presence
from tourney.domain.limits import MAX_JUDGES
from tourney.domain.names import clean_name, name_key, nearest_key, printable
from tourney.domain.wording import count, listing
from tourney.stages.judging import JudgingStage
from tourney.stages.roster import names_of
from tourney.store.judging import JudgeRow


def find(stage: JudgingStage, name: str) -> JudgeRow:
    by_key, key = _by_key(stage), name_key(str(name))
    if key in by_key:
        return by_key[key]
    similar = nearest_key(key, by_key)
    hint = f"Did you mean {by_key[similar].name}?" if similar else "Add them with judges add."
    raise TourneyError(f"There is no judge called “{printable(str(name))[:60]}”. {hint}")


def add(stage: JudgingStage, names: Sequence[str]) -> str:
    """One who has left comes back, with their votes."""
    known, added, repeated = _by_key(stage), [], []
    for name in map(clean_name, _some(names)):
        if (judge := known.get(key := name_key(name))) is None:
            if len(known) >= MAX_JUDGES:
                raise TourneyError(f"An event has at most {MAX_JUDGES:,} judges.")
            judge = JudgeRow(stage.write.insert("judges", name=name, status=Presence.ACTIVE.value), name, "")
        elif judge.status == Presence.ACTIVE:
            repeated.append(judge.name)
            continue
        stage.write.update("judges", judge.id, status=Presence.ACTIVE.value)
        known[key] = judge._replace(status=Presence.ACTIVE)
        added.append(judge.name)
    if repeated:
        stage.remarks.append(f"Already judging, so not added again: {listing(repeated)}.")
    if entrants := [name for name in added if name_key(name) in stage.roster.by_key]:
        stage.remarks.append(f"Nobody is shown the entry of their own name: {listing(entrants)}.")
    stage.check_panel()
    stage.settle()
    return f"Added {listing(added, 4)} to the judges" if added else "Added no judge"


def remove(stage: JudgingStage, names: Sequence[str], discard: bool) -> str:
    """One who has never voted is deleted."""
    judges, before = [*dict.fromkeys(find(stage, name) for name in _some(names))], stage.snapshot()
    voters, status = {row.judge_id for row in before.rows}, Presence.DISCARDED if discard else Presence.LEFT
    for judge in judges:
        if judge.id in voters:
            stage.write.update("judges", judge.id, status=status.value)
            continue
        for row in before.conflicts:
            if row.judge_id == judge.id:
                stage.write.delete("conflicts", row.id)
        stage.write.delete("judges", judge.id)
    ids = {judge.id for judge in judges}
    if staying := sum(row.judge_id in ids for row in stage.snapshot().counted.values()):
        stage.remarks.append(f"Their {count(staying, 'vote')} will still count, unless you discard them.")
    _recount(stage, len(before.counted))
    stage.check_panel()
    return f"Removed {listing([judge.name for judge in judges], 4)} from the judges"


def conflict(stage: JudgingStage, name: str, entries: Sequence[str], cancel: bool) -> str:
    judge, players, before = find(stage, name), stage.roster.find_all(entries), stage.snapshot()
    declared = {row.entry_id: row.id for row in before.conflicts if row.judge_id == judge.id}
    for player in players:
        if cancel and player.id not in declared:
            raise TourneyError(f"No conflict was declared between {judge.name} and {player.name}.")
        if cancel:
            stage.write.delete("conflicts", declared[player.id])
        elif player.id not in declared:
            stage.write.insert("conflicts", judge_id=judge.id, entry_id=player.id)
    _recount(stage, len(before.counted))
    return f"{judge.name} {'may' if cancel else 'will not'} judge {names_of(players)}"


def _recount(stage: JudgingStage, before: int) -> None:
    if change := len(stage.snapshot().counted) - before:
        votes = count(abs(change), "vote counts", "votes count")
        stage.remarks.append(f"{votes} {'again' if change > 0 else 'no longer'}.")
    stage.settle()


def _by_key(stage: JudgingStage) -> dict[str, JudgeRow]:
    return {name_key(row.name): row._replace(name=printable(row.name)) for row in stage.read.judging.judges()}


def _some(names: Sequence[str]) -> Sequence[str]:
    if not names:
        raise TourneyError("Name at least one judge.")
    return names
