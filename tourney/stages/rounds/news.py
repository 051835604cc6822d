"""What an action changed in the verdicts, read off its edits."""

from tourney.domain.audience import in_a_row
from tourney.domain.change import About, Notice
from tourney.domain.placing import announcement
from tourney.domain.player import Status
from tourney.domain.wording import listing, percent
from tourney.formats.proving import ProvingContest
from tourney.stages.rounds.rounds import Rounds
from tourney.stages.rounds.standings import gather
from tourney.store.queries import EndingRow


def verdicts(stage: Rounds) -> list[Notice]:
    was_out: dict[int, bool] = {}
    is_out: dict[int, bool] = {}
    for edit in stage.write.edits:
        if edit.table == "eliminations":
            was_out.setdefault(edit.key, edit.before is not None)
            is_out[edit.key] = edit.after is not None
    placed = dict.fromkeys(edit.key for edit in stage.write.edits if edit.table == "placements")
    if not (is_out or placed):
        return []
    roster = stage.roster
    staying = {row.id for row in roster.rows if row.status != Status.WITHDRAWN}
    if not stage.contest.crowns_a_winner:
        return _tier_news(stage, [player for player in placed if player in staying])
    moved = [player for player, out in is_out.items() if out != was_out[player] and player in staying]
    news = []
    if back := [roster.name_of(player) for player in moved if not is_out[player]]:
        news.append(Notice(f"{_they_are(back)} back in contention.", About.CAME_BACK, back))
    if out_ids := [player for player in moved if is_out[player]]:
        out, aim = (
            [*map(roster.name_of, out_ids)],
            "make the cut"
            if stage.following
            else "finish first"
            if stage.settings.tiers or stage.settings.top
            else "win",
        )
        if not stage.contest.playing[roster.seats(out_ids)].any():
            sentence = f"{_they_are(out)} out."
        else:
            verdict = (
                f"{_they_are(out)} ruled out." if stage.contest.guaranteed else f"{listing(out)} can no longer {aim}."
            )
            sentence = verdict if stage.read.ending() is None else ""
        news.append(Notice(sentence, About.WENT_OUT, out))
    return news


def _they_are(names: list[str]) -> str:
    return f"{listing(names)} {'is' if len(names) == 1 else 'are'}"


def _tier_news(stage: Rounds, changed: list[int]) -> list[Notice]:
    placements = stage.read.placements()
    # The first edit of each row tells what it was before this action.
    before = {edit.key: edit.before for edit in reversed(stage.write.edits) if edit.table == "placements"}
    news: dict[str, list[str]] = {}
    for player in changed:
        tier, placed_in = placements.get(player, (None, None))
        was = before[player] or {}
        if placed_in is not None and (not was.get("round") or was.get("tier", tier) != tier):
            label = f"Placed in tier {tier}"
        elif placed_in is None and was.get("round"):
            label = "In doubt again"
        elif tier is not None and was.get("tier", tier) != tier:
            label = f"Now ranked in tier {tier}"
        else:
            continue
        news.setdefault(label, []).append(stage.roster.name_of(player))
    return [Notice(f"{label}: {listing(names)}.", About.PLACED, names) for label, names in sorted(news.items())]


def ending_in_words(stage: Rounds, ending: EndingRow) -> str:
    if stage.following is not None:
        over = f"Stage {stage.number} is over. Pair to start the next, with the top {stage.following.take:,}."
        return in_a_row(over, gather(stage).missing_scores or "")
    if not stage.contest.crowns_a_winner:
        level = percent(stage.settings.confidence or 0)
        return f"The event is over, {f'certified at {level} confidence' if ending.certified else 'not certified'}."
    if ending.certified and ending.winner_id is not None:
        name, contest = stage.roster.name_of(ending.winner_id), stage.contest
        assert isinstance(contest, ProvingContest)
        among = " among those who stayed" if contest.leavers.any() else ""
        if stage.number > 1:
            among += " in this stage"
        return contest.certified(f"{name} wins{among}")
    snapshot = gather(stage)
    return in_a_row(announcement(snapshot.standings(), snapshot.lead_by), snapshot.missing_scores or "")
