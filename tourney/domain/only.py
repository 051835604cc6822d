"""Choosing some of the players by their attributes, and the standings among them."""

import operator
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from tourney.domain.attributes import CATEGORY, GROUP, Attribute, attribute_named
from tourney.domain.errors import TourneyError
from tourney.domain.kinds import shown, typed_number
from tourney.domain.names import name_key, printable
from tourney.domain.placing import levels
from tourney.domain.player import Player
from tourney.domain.standing import Standing, Standings
from tourney.domain.values import frozen
from tourney.domain.wording import listing, quoted

Conditions = str | Mapping[str, object] | Iterable[str]
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_TYPED = re.compile(r"([^=<>]+)(?:=(?![<>]=?\s*-?\d)|=?([<>]=?))(.*)", re.DOTALL)


@frozen
class Condition:
    attribute: Attribute
    sign: str
    value: str

    @classmethod
    def parse(cls, text: object, own: Sequence[Attribute]) -> "Condition":
        if not (isinstance(text, str) and (found := _TYPED.fullmatch(text))):
            raise TourneyError(f"Choose players as KEY=VALUE, such as club=Oslo or rating<1600, not {quoted(text)}.")
        condition = cls(attribute_named(found[1], own), found[2] or "=", printable(found[3])[:200])
        if found[2] and isinstance(typed_number(condition.value), str | None):
            raise TourneyError(f"{found[2]} compares with a number, as in rating<1600, not with {quoted(found[3])}.")
        return condition

    def __str__(self) -> str:
        return f"{self.attribute.name}{self.sign}{self.value}"

    def holds(self, player: Player, standing: Standing) -> bool:
        values = values_of(self.attribute, player, standing)
        if self.sign == "=":
            return name_key(self.value) in map(name_key, values or [""])
        numbers = (number for number in map(typed_number, values) if isinstance(number, int | float))
        return any(_COMPARISONS[self.sign](number, typed_number(self.value)) for number in numbers)


@frozen
class Only:
    """Those who meet every condition. With none, that is everyone."""

    conditions: tuple[Condition, ...] = ()

    @classmethod
    def parse(cls, given: Conditions | None, own: Sequence[Attribute]) -> "Only":
        if isinstance(given, Mapping):
            given = [f"{key}={shown(value)}" for key, value in given.items()]
        texts = (
            () if given is None else given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
        )
        return cls(tuple(sorted({Condition.parse(text, own) for text in texts}, key=str)))

    def __bool__(self) -> bool:
        return bool(self.conditions)

    def __str__(self) -> str:
        return " and ".join(map(str, self.conditions))

    def among(self, standings: Iterable[Standing], players: Mapping[int, Player]) -> list[Standing]:
        return [s for s in standings if s.id in players and all(c.holds(players[s.id], s) for c in self.conditions)]

    def narrow(self, standings: Standings, players: Sequence[Player]) -> Standings:
        """Places count among them. Ranks, like all else, stay those of the whole field."""
        if not self:
            return standings
        by_id = {player.id: player for player in players}
        chosen: list[Standing] = []
        for level in levels(self.among(standings, by_id)):
            chosen += [replace(each, place=None if each.place is None else len(chosen) + 1) for each in level]
        note = f"Only {self}: {len(chosen):,} of {len(standings):,}. All but the places refer to the whole field."
        if not chosen:
            note = self.why_nobody(standings, by_id)
        return replace(standings, players=chosen, only=str(self), notes=[note, *standings.notes])

    def why_nobody(self, standings: Standings, players: Mapping[int, Player]) -> str:
        for condition in self.conditions:
            if condition.sign == "=" and not Only((condition,)).among(standings, players):
                if others := [*tally(condition.attribute, standings, players)]:
                    return f"Nobody has {condition}. The players have {listing(others, 8)}."
                return f"Nobody has a {condition.attribute.words}."
        return f"Nobody has {self}."


def typed_conditions(text: str) -> list[str]:
    """ "club=Rook and Pawn and rating<1600" is two."""
    return re.split(r"\s+and\s+(?=[^\s=<>]+\s*[=<>])", text) if text else []


def values_of(attribute: Attribute, player: Player, standing: Standing) -> list[str]:
    """The group is the one that they were drawn into. Someone can be in several categories."""
    value = shown((standing.group if attribute is GROUP else None) or attribute.of(player))
    parts = re.split(r"\s*[,;]\s*", value) if attribute is CATEGORY else ()
    return [*filter(None, dict.fromkeys((*parts, value)))]


def tally(attribute: Attribute, standings: Standings, players: Mapping[int, Player]) -> dict[str, int]:
    """How many have each value, in alphabetical order."""
    values = [v for s in standings if s.id in players for v in values_of(attribute, players[s.id], s)]
    values = [value for value in values if attribute is not CATEGORY or not re.search("[,;]", value)]
    spelling = {name_key(value): value for value in reversed(values)}
    return {spelling[key]: number for key, number in sorted(Counter(map(name_key, values)).items())}
