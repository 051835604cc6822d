"""What decides a place: groups, stages, tie-breaks and the cut, as columns and headings of the standings."""

from collections import Counter
from functools import cached_property

from tourney.domain.player import Status
from tourney.domain.standing import Fate, Standing, Standings
from tourney.domain.tiebreaks import TIE_BREAKS
from tourney.domain.values import frozen
from tourney.domain.wording import odds
from tourney.formats import FORMATS
from tourney.formats.format import BracketFormat
from tourney.views.sheet import ALWAYS, AT_A_GLANCE, Basis, Cell, Column, Role

NO_PLACE = "–"
_GOES_ON = "↑"
_TIEBREAKS_AT_A_GLANCE = 3


@frozen
class Places:
    standings: Standings

    @property
    def in_groups(self) -> bool:
        """Chosen players are placed among themselves."""
        return self.standings.in_groups and not self.standings.only

    @property
    def in_a_bracket(self) -> bool:
        """Any points and tie-breaks are then those of an earlier stage."""
        return isinstance(FORMATS.get(self.standings.format), BracketFormat)

    @property
    def crowded(self) -> bool:
        return any((p.tiebreaks and not self.in_a_bracket) or p.cut_chance is not None for p in self.standings)

    def group_of(self, player: Standing) -> str | None:
        """The group that their place counts within."""
        return player.group if self.in_groups and player.stage == self.standings.stage else None

    @cached_property
    def rows(self) -> list[Standing]:
        """Group by group, and then those who are in none."""
        if not self.in_groups:
            return self.standings.players

        def by_group(player: Standing) -> tuple[bool, int, str]:
            group = self.group_of(player) or ""
            return not group, len(group), group

        return sorted(self.standings, key=by_group)

    @cached_property
    def going_on(self) -> set[int]:
        """The ids of those above the cut, as things stand."""
        if self.standings.only or not self.standings.cut or not self.standings.has_places:
            return set()
        return {*[player.id for player in self.standings if player.status != Status.WITHDRAWN][: self.standings.cut]}

    @cached_property
    def _sharing(self) -> Counter[tuple[str | None, int | None]]:
        return Counter((self.group_of(player), player.place) for player in self.standings if player.place)

    @cached_property
    def out_come_last(self) -> bool:
        """Being out only means not being first, so they can have better places than some who are still in."""
        still_in = [player.contender for player in self.standings if player.status != Status.WITHDRAWN]
        return still_in == sorted(still_in, reverse=True)

    @property
    def any_shared(self) -> bool:
        return max(self._sharing.values(), default=0) > 1

    def is_shared(self, player: Standing) -> bool:
        return self._sharing[self.group_of(player), player.place] > 1

    def shown(self, player: Standing) -> str:
        """Such as "3=". Before their first result players are merely numbered, which nobody takes for a place."""
        if player.place is not None:
            return f"{player.place}=" if self.is_shared(player) else str(player.place)
        if self.standings.of_entries or self.standings.finished:
            return NO_PLACE
        return str(self._row_numbers[player.id])

    @cached_property
    def _row_numbers(self) -> dict[int, int]:
        return {player.id: number for number, player in enumerate(self.rows, 1)}

    def members(self, player: Standing) -> int:
        group = self.group_of(player)
        return sum(self.group_of(other) == group for other in self.standings) if group else len(self.standings)

    def heading(self, player: Standing) -> str:
        standings = self.standings
        if player.fate is Fate.MISSED_CUT:
            return f"Out after stage {player.stage}"
        group = self.group_of(player)
        if group:
            return f"Group {group}"
        if self.going_on and not standings.tiers and player.rank > self._last_going_on:
            return f"The cut: the top {standings.cut:,} go on"
        return ""

    @cached_property
    def _last_going_on(self) -> int:
        return max(player.rank for player in self.standings if player.id in self.going_on)

    def column(self) -> Column[Standing]:
        """Groups have no one line for the cut, so there each who is above it has a mark."""
        shared, marked = self.any_shared, bool(self.in_groups and self.going_on)

        def cell(player: Standing) -> str:
            place = self.shown(player)
            if shared and not self.is_shared(player):
                place += " "
            if marked:
                place += _GOES_ON if player.id in self.going_on else " "
            return place

        signs = ["= marks a shared place."] if shared else []
        if marked:
            signs.append(f"{_GOES_ON} marks the {self.standings.cut} who go on, as things stand.")
        return Column(
            "#",
            cell,
            ">",
            name="rank",
            tone=lambda player: "good" if marked and player.id in self.going_on else "muted",
            meaning=" ".join(signs),
            width=len(str(len(self.standings))) + len(signs),  # Each sign takes a character.
        )

    def in_plain_text(self) -> Column[Standing] | None:
        """What the headings say, where there can be none."""
        if self.in_groups:
            return Column("Group", lambda player: self.group_of(player) or "")
        return Column("Cut", lambda player: _GOES_ON if player.id in self.going_on else "") if self.going_on else None

    def figures(self) -> list[Column[Standing]]:
        """Scored and conceded, and the tie-breaks in their order."""
        names = dict.fromkeys(name for player in self.standings for name in player.tiebreaks if not self.in_a_bracket)
        scores = Column[Standing](
            "Scores",
            lambda player: "" if player.scored is None else f"{player.scored}:{player.conceded}",
            ">",
            tone="muted",
            long="Scored and conceded",
            meaning="Scored and conceded, over the matches entered with a score.",
            priority=AT_A_GLANCE if {"difference", "scored"} & names.keys() else 4,
            cramped=2 if {"difference", "scored"} & names.keys() else 5,
        )
        tiebreaks = [_tiebreak(name, order) for order, name in enumerate(names, 1)]
        return [scores, *tiebreaks] if any(player.scored is not None for player in self.standings) else tiebreaks

    def cut(self) -> list[Column[Standing]]:
        standings = self.standings
        column = Column[Standing](
            f"Top {standings.cut}",
            _toward_the_cut,
            ">",
            basis=Basis.ESTIMATE,
            role=Role.CUT,
            long="Chance of going on",
            meaning="A model’s estimate of the chance of going on. “safe” and “out” are no estimates: they hold "
            "whatever the results still to come.",
            priority=ALWAYS,
            width=4,
        )
        return [column] if any(player.safe or player.cut_chance is not None for player in standings) else []


def place_in_words(player: Standing, standings: Standings) -> str:
    places = Places(standings)
    group = places.group_of(player)
    place = f"{places.shown(player)} of {places.members(player)}"
    return f"{place} in group {group}" if group else place


def prospect(player: Standing, standings: Standings) -> str:
    """Of making the cut, if there is one to come."""
    top = f"the top {standings.cut or 0:,}"
    if player.cut_chance is None or player.status == Status.WITHDRAWN:
        return ""
    if player.safe or not player.cut_chance:
        return f"Safe in {top}, whatever the results to come." if player.safe else f"Out of reach of {top}."
    return f"Chance of {top}: an estimated {odds(player.cut_chance)}."


def tiebreaks_in_words(player: Standing) -> str:
    values = [f"{TIE_BREAKS[name].heading} {TIE_BREAKS[name].shown(value)}" for name, value in player.tiebreaks.items()]
    return f"Tie-breaks: {', '.join(values)}." if values else ""


def meanings(standings: Standings) -> dict[str, str]:
    """By heading, for where a table has no room for its key."""
    places = Places(standings)
    return {each.heading: each.meaning for each in (places.column(), *places.figures(), *places.cut()) if each.meaning}


def _toward_the_cut(player: Standing) -> Cell:
    if player.safe:
        return [("safe", "good")]
    if player.cut_chance is None or player.status == Status.WITHDRAWN:
        return ""
    return [(odds(player.cut_chance), "")] if player.cut_chance else [("out", "muted")]


def _tiebreak(name: str, order: int) -> Column[Standing]:
    declared = TIE_BREAKS[name]
    return Column(
        declared.heading,
        lambda player: declared.shown(player.tiebreaks[name]) if name in player.tiebreaks else "",
        ">",
        tone="muted",
        long=f"Tie-break {order}: {declared.called}",
        meaning=f"Tie-break {order}. {declared.meaning}",
        priority=AT_A_GLANCE if order <= _TIEBREAKS_AT_A_GLANCE else 2,
    )
