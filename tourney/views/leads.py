"""What the estimates and the guarantee each have to say, of the field and of one player."""

import math

from tourney.domain.player import Status
from tourney.domain.standing import Fate, Standing, Standings
from tourney.domain.wording import listing, odds, percent, spanning
from tourney.views.fates import percent_of_the_way_out
from tourney.views.sheet import Basis, Lead

SHORTLISTED = "◆"
_VERY_LIKELY = 0.9
_NAMED = 8
_FINE_MARGIN = 50  # in Elo; a wider one goes by tens
_LEAST_GAP = 0.01  # in score a match, that is given as a figure
_NEAR = 10  # per cent of the way out, below which nobody is singled out


def leads(standings: Standings) -> list[Lead]:
    staying = _staying(standings)
    if len(staying) < 2 or not (standings.has_results or standings.from_ratings):
        return []
    listed = _listed(standings)
    found = [_shortlist(standings, listed, len(staying))] if listed else []
    if standings.guaranteed_bounds:
        found.append((_narrowed if standings.tiers else _ruled_out)(standings, staying))
    return found


def has_shortlist(standings: Standings) -> bool:
    """A list that leaves nobody out is not worth marking."""
    return 0 < len(_listed(standings)) < len(_staying(standings))


def with_proved_ranks(standings: Standings) -> list[Standing]:
    """Those for whom the guarantee rules out some rank."""
    staying = _staying(standings)
    every_rank = (1, len(staying))
    return [player for player in staying if player.proved_ranks not in (None, every_rank)]


def strength(player: Standing) -> str:
    """The margin is rounded up."""
    if player.elo is None or player.elo_high is None:
        return ""
    step = 10 if player.elo_high - player.elo > _FINE_MARGIN else 1
    return f"{player.elo:.0f} ±{math.ceil((player.elo_high - player.elo) / step) * step}"


def least_behind(player: Standing) -> str:
    if not player.behind:
        return ""
    return f"≥{_rounded_down(player.behind)}" if player.behind >= _LEAST_GAP else ">0"


def _rounded_down(gap: float) -> str:
    return f"{math.floor(gap * 100 + 1e-9) / 100:.2f}"


def leads_on(player: Standing, standings: Standings) -> list[Lead]:
    found = []
    if player.status != Status.WITHDRAWN and player.elo is not None:
        found.append(Lead(Basis.ESTIMATE, " ".join(_estimated(player, standings))))
    proved = _proved(player, standings) if standings.guaranteed_bounds else []
    if proved:
        found.append(Lead(Basis.GUARANTEE, " ".join(proved)))
    return found


def _staying(standings: Standings) -> list[Standing]:
    return [player for player in standings if player.status != Status.WITHDRAWN]


def _listed(standings: Standings) -> list[Standing]:
    """The likeliest first. A guess adds nothing to a winner who is certified outright."""
    proved = standings.certified and len(standings.contenders) == 1
    if proved or not (standings.has_results or standings.from_ratings):
        return []
    return sorted((player for player in standings if player.shortlisted), key=lambda player: -(player.chance or 0))


def _shortlist(standings: Standings, listed: list[Standing], players: int) -> Lead:
    best = "best" if standings.of_entries else "strongest"
    if len(listed) == players:
        who = "Either" if len(listed) == 2 else f"Any of the {len(listed):,}"
        return Lead(Basis.ESTIMATE, f"{who} could still be the {best}.")
    chance, names = sum(player.chance or 0 for player in listed), [player.name for player in listed]
    # A low confidence, or a model at odds with the guarantee, leaves a list with less of the chance.
    verb = "is very likely" if chance >= _VERY_LIKELY else "is probably" if chance > 0.5 else "may be"
    claim = f"{best} {verb} {names[0] if len(names) == 1 else f'one of these {len(names):,}'} ({SHORTLISTED})"
    opening = "With the ratings, the" if standings.from_ratings else "The"
    named = f": {listing(names, _NAMED, 'or')}" if len(names) > 1 else ""
    return Lead(Basis.ESTIMATE, f"{opening} {claim}{named}.", f"The {claim}.")


def _ruled_out(standings: Standings, staying: list[Standing]) -> Lead:
    out = sum(not player.contender for player in staying)
    if out:
        claim = f"{out:,} of {len(staying):,} {'is' if out == 1 else 'are'} ruled out"
    else:
        claim = "Nobody is ruled out" if standings.finished else "Nobody is ruled out yet"
    nearest = max(standings.contenders, key=lambda player: player.evidence_against or 0, default=None)
    near = ""
    if nearest and not standings.finished and percent_of_the_way_out(nearest) >= _NEAR:
        near = f" Nearest: {nearest.name}, {percent_of_the_way_out(nearest)}% of the way."
    return Lead(Basis.GUARANTEE, f"{claim}, {_level(standings)}.{near}", f"{claim}.{near}")


def _narrowed(standings: Standings, staying: list[Standing]) -> Lead:
    known = with_proved_ranks(standings)
    if not known:
        none = "No rank is ruled out for anyone." if standings.finished else "No rank is ruled out for anyone yet."
        return Lead(Basis.GUARANTEE, none)
    claim = f"The possible ranks are narrowed for {len(known):,} of {len(staying):,} players"
    return Lead(Basis.GUARANTEE, f"{claim}, {_level(standings)}.", f"{claim}.")


def _level(standings: Standings) -> str:
    return f"at {percent(standings.confidence or 0)} confidence"


def _estimated(player: Standing, standings: Standings) -> list[str]:
    listed = "On the shortlist" if player.shortlisted else "Off the shortlist"
    elo = f"{strength(player)} Elo, with the ratings" if standings.from_ratings else f"{strength(player)} Elo"
    sentences = [
        f"{listed}, with a chance of {odds(player.chance or 0)} of being the strongest.",
        f"Strength {elo}; plausibly rank {player.shown_ranks}.",
    ]
    if player.score is not None and not standings.guaranteed_bounds:
        sentences.append(f"About {player.score:.2f} a match against the field ({player.shown_bounds}).")
    likely = [(tier, chance) for tier, chance in enumerate(player.tier_chances or (), 1) if chance >= 0.01]
    if likely:
        sentences.append(f"By strength: {', '.join(f'{odds(chance)} tier {tier}' for tier, chance in likely)}.")
    return sentences


def _proved(player: Standing, standings: Standings) -> list[str]:
    sentences = []
    if player.out_in_round is not None and player.behind and player.behind >= _LEAST_GAP:
        sentences.append(f"Ruled out, at least {_rounded_down(player.behind)} a match behind the best.")
    elif player.out_in_round is not None:
        sentences.append("Ruled out.")
    elif player.fate is Fate.SURVIVING and not standings.certified:
        sentences.append(f"Not ruled out: the case against them is {percent_of_the_way_out(player)}% made.")
    if player in with_proved_ranks(standings):
        sentences.append(f"Proved rank: {spanning(player.proved_ranks)}.")
    if player.score is not None:
        sentences.append(f"Scores {player.score:.2f} a match; allowing for luck, {player.shown_bounds}.")
    return sentences
