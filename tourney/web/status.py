"""What the hall's pages say of one player: a word in the standings, and a card on their phone between matches."""

from collections.abc import Sequence
from typing import NamedTuple

from tourney.domain.bracket import Tie
from tourney.domain.player import Status
from tourney.domain.standing import Fate, Standing
from tourney.event.phones import OwnView
from tourney.views.fates import fate_in_words, percent_of_the_way_out
from tourney.views.places import Places


class Idle(NamedTuple):
    heading: str
    words: str


def fate_of(player: Standing, places: Places, between_stages: bool) -> str:
    standings = places.standings
    if standings.honour is not None and player.name in standings.winners and not standings.tiers:
        return standings.honour
    if player.status == Status.WITHDRAWN or player.fate is Fate.MISSED_CUT:
        return fate_in_words(player, standings)
    if between_stages:
        return "goes on" if player.id in places.going_on else "missed the cut"
    if _has_no_news(player):
        return _whether_still_in(player, places)
    return fate_in_words(player, standings)


def _has_no_news(player: Standing) -> bool:
    """Nothing has put them out, in a tier or in doubt."""
    marks = (player.out_in_round, player.likely_tier, player.tier_range, player.judged)
    doubted = percent_of_the_way_out(player) > 0
    return player.status == Status.ACTIVE and not doubted and all(mark is None for mark in marks)


def _whether_still_in(player: Standing, places: Places) -> str:
    standings = places.standings
    if standings.finished:
        return "not ruled out" if standings.guaranteed_bounds and player.contender else ""
    if standings.cut and player.cut_chance == 0:
        return "cannot go on"
    if places.in_a_bracket and standings.has_places and standings.leaders == [player.name]:
        return "takes first place"  # while others still play for third
    return "still in" if player.contender else "out"


def idle_card(
    view: OwnView,
    me: Standing | None,
    places: Places,
    *,
    moment: str,
    between_stages: bool,
    ties: Sequence[Tie],
    in_the_bracket: str | None,
) -> Idle | None:
    """For a player with no match to play just now. `moment` is the projector's headline, which may be others' match."""
    matches, standings = [own.match for own in view.waiting], places.standings
    if standings.finished or any(m.round == view.round or m.table is not None or m.label for m in matches):
        return None
    if view.finished:  # The standings are a moment behind.
        return Idle("Finished", "The last round is over.")
    if view.status == Status.WITHDRAWN:
        return Idle("Withdrawn", "You have withdrawn.")
    if me is not None and me.fate is Fate.MISSED_CUT:
        return Idle(f"Stage {me.stage}", f"You did not go on from stage {me.stage}.")
    if me is not None and between_stages:
        return Idle(moment, _at_the_cut(me, places))
    if in_the_bracket is not None:
        undecided = (tie for tie in ties if not (tie.a.won or tie.b.won))
        to_come = any(view.name in (tie.a.name, tie.b.name) for tie in undecided)
        return Idle("Your next match" if to_come else "Your last match", in_the_bracket)
    if ties and view.round:
        return Idle("The bracket", "You are not in the bracket. See the organizer.")
    return Idle(moment, _in_this_round(view, me))


def _at_the_cut(me: Standing, places: Places) -> str:
    standings = places.standings
    goes_on = me.id in places.going_on
    if me.cut_chance and not me.safe:  # A postponed match can still move the cut.
        side = "in" if goes_on else "not in"
        return f"As things stand you are {side} the top {standings.cut}, but a postponed match can change that."
    if goes_on:
        return "You go on to the next stage."
    missed = f"You did not make the top {standings.cut}."
    return f"{missed} {me.reason}" if me.reason and places.is_shared(me) else missed


def _in_this_round(view: OwnView, me: Standing | None) -> str:
    if view.status == Status.ABSENT:
        return "You are not checked in. See the organizer."
    if not view.round:
        return "Your table will show here when round 1 is drawn."
    if view.latest is not None and view.latest.round == view.round:
        return "You have the bye." if view.latest.b is None else "Your result is in."
    if me is not None and me.sent_home:
        return "You are out, and have no more matches."
    return "You have no match in this round."
