"""One table over many events."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, overload

from tourney.domain.attributes import FEDERATION_ID
from tourney.domain.look_alikes import look_alikes, loosely
from tourney.domain.names import free_name, id_key, name_key, unaccented
from tourney.domain.player import Player
from tourney.domain.values import frozen
from tourney.domain.wording import listing

_LOOK_ALIKES_NAMED = 8


@frozen
class Leg:
    """One event of the season."""

    label: str
    earned: Sequence[tuple[Player, float]]  # by those who took part


@frozen(slots=True)
class SeasonStanding:
    rank: int
    place: int  # shared by equal totals
    name: str
    federation_id: str | None
    points: float
    events: int
    results: list[float | None]  # by event, and None for one that they missed
    counted: list[bool]


@frozen
class Season(Sequence[SeasonStanding]):
    events: list[str]
    finished: bool
    summary: str
    notes: list[str]
    players: list[SeasonStanding]

    @overload
    def __getitem__(self, index: int) -> SeasonStanding: ...
    @overload
    def __getitem__(self, index: slice) -> list[SeasonStanding]: ...
    def __getitem__(self, index: int | slice) -> SeasonStanding | list[SeasonStanding]:
        return self.players[index]

    def __len__(self) -> int:
        return len(self.players)


@dataclass(eq=False)
class _Person:
    id: str | None
    spellings: Counter[str] = field(default_factory=Counter)
    results: dict[int, float] = field(default_factory=dict)  # by leg

    @property
    def name(self) -> str:
        return self.spellings.most_common(1)[0][0]


def add_up(legs: Sequence[Leg], best: int | None) -> tuple[list[SeasonStanding], list[str]]:
    """The table, and what was assumed about who is who."""
    people, notes = _people(legs)
    counted = {each: sorted(each.results, key=lambda leg: (-each.results[leg], leg))[:best] for each in people}
    totals = {each: round(sum(each.results[leg] for leg in counted[each]), 6) for each in people}
    table: list[SeasonStanding] = []
    taken: set[str] = set()
    for rank, person in enumerate(sorted(people, key=lambda each: (-totals[each], unaccented(each.name))), 1):
        place = table[-1].place if table and table[-1].points == totals[person] else rank
        name = free_name(person.name, taken)
        taken.add(name_key(name))
        results = [person.results.get(leg) for leg in range(len(legs))]
        flags = [leg in counted[person] for leg in range(len(legs))]
        table.append(SeasonStanding(rank, place, name, person.id, totals[person], len(person.results), results, flags))
    return table, [*notes, *_on_spellings(people)]


class _Appearance(NamedTuple):
    leg: int
    name: str
    id: str | None  # the federation's, if it is one that can tell people apart
    points: float


def _appearances(legs: Sequence[Leg], notes: list[str]) -> Iterator[_Appearance]:
    for number, leg in enumerate(legs):
        uses = Counter(_id_key(FEDERATION_ID.of(player)) for player, _ in leg.earned)
        sharing = []
        for player, points in leg.earned:
            id_ = FEDERATION_ID.of(player)
            key = _id_key(id_)
            if key and uses[key] > 1:
                sharing.append(player.name)
            yield _Appearance(number, player.name, id_ if key and uses[key] == 1 else None, points)
        if sharing:
            notes.append(f"In {leg.label}, {listing(sharing)} share a federation ID, so they were matched by name.")


def _people(legs: Sequence[Leg]) -> tuple[list[_Person], list[str]]:
    """By federation ID, and else by name. Two in one event, or two with different IDs, are never the same person."""
    notes: list[str] = []
    # Those with an ID come first, so that the order of the files does not decide who is who.
    appearances = sorted(_appearances(legs, notes), key=lambda each: each.id is None)
    in_one_event = Counter((each.leg, loosely(each.name)) for each in appearances)
    people: list[_Person] = []
    by_id: dict[str, _Person] = {}
    by_name: dict[str, list[_Person]] = defaultdict(list)
    uncertain: list[str] = []
    for number, name, id_, points in appearances:
        alike = by_name[loosely(name)]
        if id_ is not None:
            person = by_id.get(_id_key(id_))
        else:
            # Of two spellings in one event, each keeps to its own.
            rivals = len(alike) > 1 or in_one_event[number, loosely(name)] > 1
            fitting = [each for each in alike if number not in each.results]
            exact = [each for each in fitting if name_key(name) in map(name_key, each.spellings)]
            candidates = exact if rivals else fitting
            unnumbered = [each for each in candidates if each.id is None]
            person = candidates[0] if len(candidates) == 1 else next(iter(unnumbered), None)
            if person is None and len(fitting) > 1:
                uncertain.append(name)
        if person is None:
            person = _Person(id_)
            people.append(person)
            by_id.setdefault(_id_key(id_), person)
        if person not in alike:
            alike.append(person)
        person.spellings[name] += 1
        person.results[number] = points
    if uncertain:
        names = listing([*dict.fromkeys(uncertain)])
        notes.append(f"Counted apart, as it could be either of two people: {names}. Set their federation ID.")
    return people, notes


def _id_key(federation_id: str | None) -> str:
    """A federation's is a number, however it is punctuated. Empty for one without any."""
    key = id_key(re.sub(r"\W", "", federation_id or ""))
    return key if re.search(r"[1-9]", key) else ""


def _on_spellings(people: Sequence[_Person]) -> Iterator[str]:
    merged = [" = ".join(each.spellings) for each in people if len({*map(name_key, each.spellings)}) > 1]
    if merged:
        yield f"Taken for the same person: {listing(merged, 20)}."
    names = Counter(name_key(each.name) for each in people if each.id)
    apart = sorted({each.name for each in people if names[name_key(each.name)] > 1})
    if apart:
        yield f"Namesakes with different federation IDs, counted apart: {listing(apart)}."
    by_name_alone = [each.name for each in people if not each.id and len(each.results) > 1]
    numbered = [name for name in by_name_alone if re.search(r" \(\d+\)$", name)]
    if numbered:
        yield f"Namesakes were matched by their number alone: {listing(numbered)}. Set their federation IDs."
    pairs = [f"{a.name} / {b.name}" for a, b in _look_alikes(people)]
    if pairs:
        yield (
            f"Counted apart, but possibly the same: {listing(pairs, _LOOK_ALIKES_NAMED)}. "
            "To join two, rename one or give both the same federation ID."
        )


def _look_alikes(people: Sequence[_Person]) -> list[tuple[_Person, _Person]]:
    """One letter apart, or in another order, and never in the same event."""
    pairs = ((people[a], people[b]) for a, b in look_alikes([person.name for person in people]))
    return [(a, b) for a, b in pairs if not (a.id and b.id) and a.results.keys().isdisjoint(b.results)]
