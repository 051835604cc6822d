"""Where the event stands, in a sentence or two that claim no more than is known."""

from collections.abc import Sequence
from dataclasses import replace

from tourney.domain.audience import ForOrganizer, in_a_row, with_advice
from tourney.domain.match import State
from tourney.domain.placing import announcement
from tourney.domain.player import Status
from tourney.domain.standing import EndedBy, Honour, Standings
from tourney.domain.wording import count, listing, more_rounds, odds
from tourney.formats.contest import Contest
from tourney.store.queries import MatchRow

_PLAUSIBLE = 0.02  # an estimated chance that is worth a mention
_TIERS_NAMED = 2


def summed_up(
    standings: Standings, contest: Contest, unplayed: Sequence[MatchRow], lead_by: str | None, chasers: Sequence[str]
) -> Standings:
    summary = contest.sum_up(standings)
    if summary is None:
        if standings.finished:
            summary = _ended(standings, contest, unplayed, lead_by, chasers)
        else:
            summary = _under_way(standings, contest)
        summary = in_a_row(summary, _upper_tiers(standings))
    elif standings.ended_by is EndedBy.ORGANIZER and standings.winners and not standings.certified:
        summary = in_a_row(announcement(standings), summary)
    return replace(standings, summary=summary)


def _upper_tiers(standings: Standings) -> str:
    sentences = ""
    for tier in range(1, len(standings.tiers or ()))[:_TIERS_NAMED]:
        names = [player.name for player in standings if player.likely_tier == tier]
        if names:
            label = f"Tier {tier}" if standings.finished else f"Tier {tier}, as it stands"
            sentences += f" {label}: {listing(names)}."
    return sentences


def _under_way(standings: Standings, contest: Contest) -> str:
    staying = [player for player in standings if player.status != Status.WITHDRAWN]
    if len(staying) < 2:
        if standings.round == 0:
            return ForOrganizer("Add at least two players to begin.", "Waiting for players.")
        unit = "game" if standings.in_free_order else "round"
        return with_advice(f"Too few players are left for a {unit}.", "Add or bring back players, or finish the event.")
    if not standings.has_results and not (standings.round and any(player.points for player in standings)):
        if standings.round:
            return "No results yet."
        if standings.in_free_order:
            return f"{len(staying):,} players are ready. Any two can play."
        here = sum(player.status == Status.ACTIVE for player in staying)
        if here < len(staying):
            return f"{here:,} of {len(staying):,} players are here for round 1."
        return f"{here:,} players are ready for round 1."
    leader = staying[0]
    if len(standings.leaders) > 1:
        return f"{listing(standings.leaders, 4)} {'lead the groups' if standings.in_groups else 'share the lead'}."
    if not contest.guaranteed:
        return f"{leader.name} leads, with an estimated {odds(leader.chance or 0)} chance of being {contest.title}."
    if standings.rounds_left_range is None:
        return f"{leader.name} leads. Nobody is certain yet."
    allowed = contest.last_round and contest.last_round - contest.round
    return f"{leader.name} leads. Nobody is certain yet: {more_rounds(standings.rounds_left_range, allowed)}."


def _ended(
    standings: Standings, contest: Contest, unplayed: Sequence[MatchRow], lead_by: str | None, chasers: Sequence[str]
) -> str:
    if standings.winner is None:
        return "The event ended with no leader to name."
    winner = standings[0]
    left_open = sum(row.state != State.POSTPONED for row in unplayed)
    if standings.in_free_order:
        after = f"after {count(standings.games or 0, 'game')}"
    elif left_open:
        after = f"in round {contest.round + 1}, with {count(left_open, 'match', 'matches')} not played"
    else:
        after = f"after {count(contest.rounds_taken, 'round')}"
    names, several = listing(standings.winners), len(standings.winners) > 1
    if contest.guaranteed:
        rivals = [player.name for player in standings.contenders if player.name not in standings.winners]
        doubt = f": {listing(rivals)} could still be the best" if rivals else ""
        return f"{names} {'share first place' if several else 'leads'} {after}. This is not certified{doubt}."
    if standings.honour is Honour.NOT_FINAL:
        behind = [name for name in chasers if name not in standings.winners]
        change = f"{listing(behind)} can still catch up through a postponed match"
        return with_advice(
            f"{names} {'share the lead' if several else 'leads'} {after}, but that is not final: "
            f"{change if behind else 'a postponed match can still part them'}.",
            "Enter its result, or void it.",
        )
    if standings.honour is Honour.JOINT:
        if standings.in_groups:
            return (
                f"{names} share first place {after}: each tops a group, and no playoff follows. Where only one can be "
                f"named, it is {winner.name}, {lead_by or 'on points'}."
            )
        return (
            f"{names} share first place {after}: no tie-break parts them. Where only one can be named, "
            f"the lot gives {winner.name}."
        )
    plausible = sorted(
        (player for player in standings[1:] if (player.chance or 0) >= _PLAUSIBLE),
        key=lambda p: -(p.chance or 0),
    )
    others = listing([f"{player.name} ({odds(player.chance or 0)})" for player in plausible], 4)
    wins = f"{winner.name} wins {lead_by} {after}." if lead_by else f"{winner.name} wins {after}."
    chance = f"The chance that they are {contest.title} is an estimated {odds(winner.chance or 0)}"
    return f"{wins} {chance}, and {others} could still be the best." if others else f"{wins} {chance}."
