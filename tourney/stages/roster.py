"""The roster as it stands, and the way between player ids and the formats' seats."""

import json
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from tourney.domain.arrays import Ints, Mask
from tourney.domain.errors import TourneyError
from tourney.domain.names import name_key, nearest_key, printable
from tourney.domain.player import Status
from tourney.domain.rounds import NOBODY, Field
from tourney.domain.wording import listing
from tourney.store.queries import PlayerRow


class Roster:
    def __init__(self, rows: list[PlayerRow], part_of: "Roster | None" = None) -> None:
        self.rows, self.part_of = rows, part_of
        self.ids = np.array([row.id for row in rows], np.int64)
        # The file may have been edited by hand.
        self.names = [printable(row.name) for row in rows]
        self.seat_of = {row.id: seat for seat, row in enumerate(rows)}

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def by_key(self) -> dict[str, PlayerRow]:
        return {name_key(row.name): row for row in self.rows}

    @cached_property
    def field(self) -> Field:
        return replace(
            Field.of(len(self)),
            withdrawn=self.having(Status.WITHDRAWN),
            left_as_contender=np.array([row.struck for row in self.rows], bool),
            reinstated_after=np.array([row.reinstated_after for row in self.rows], np.int64),
            ratings=np.array([row.rating for row in self.rows], float),
        )

    @cached_property
    def fixed_tables(self) -> dict[int, int]:
        return {row.id: row.fixed_table for row in self.rows if row.fixed_table is not None}

    def values_of(self, attribute: str) -> list[str]:
        """By seat, as text that is empty for none."""
        in_column = attribute in ("rating", "fixed_table", "title", "link")
        values = (
            json.loads(row.attributes or "{}").get(attribute, getattr(row, attribute) if in_column else None)
            for row in self.rows
        )
        return ["" if value is None else str(value) for value in values]

    def staying(self, player_id: int) -> bool:
        return self.rows[self.seat_of[player_id]].status != Status.WITHDRAWN

    def having(self, status: Status) -> Mask:
        return np.array([row.status == status for row in self.rows], bool)

    def name_of(self, player_id: int) -> str:
        return self.names[self.seat_of[player_id]]

    def id_of(self, seat: int) -> int | None:
        return None if seat == NOBODY else int(self.ids[seat])

    def find(self, name: str) -> PlayerRow:
        key = name_key(str(name))
        if key in self.by_key:
            return self.by_key[key]
        if self.part_of is not None:
            raise TourneyError(f"{self.part_of.find(name).name} did not reach this stage.")
        similar = nearest_key(key, self.by_key)
        hint = f"Did you mean {self.name_of(self.by_key[similar].id)}?" if similar else "Check the players."
        raise TourneyError(f"There is no player called “{printable(str(name))[:60]}”. {hint}")

    def find_two(self, first: str, second: str) -> tuple[PlayerRow, PlayerRow]:
        if (a := self.find(first)) == (b := self.find(second)):
            raise TourneyError(f"That is {a.name} twice. Name two different players.")
        return a, b

    def find_all(self, names: Sequence[str], withdrawn_too: bool = True) -> list[PlayerRow]:
        if not names:
            raise TourneyError("Name at least one player.")
        players = [*dict.fromkeys(map(self.find, names))]
        for player in () if withdrawn_too else players:
            if player.status == Status.WITHDRAWN:
                raise TourneyError(f"{player.name} has withdrawn. To bring them back, use return.")
        return players

    def seats(self, player_ids: Sequence[int] | Ints) -> Ints:
        return np.searchsorted(self.ids, player_ids)

    def to_ranges(self, marked: Mask) -> str:
        """The marked players' ids, written like "1-16,18"."""
        ids = self.ids[marked]
        if not len(ids):
            return ""
        if ids[-1] - ids[0] == len(ids) - 1 > 0:  # one range, as it mostly is
            return f"{ids[0]}-{ids[-1]}"
        breaks = np.flatnonzero(ids[1:] != ids[:-1] + 1)
        firsts, lasts = [ids[0], *ids[breaks + 1]], [*ids[breaks], ids[-1]]
        return ",".join(f"{a}" if a == b else f"{a}-{b}" for a, b in zip(firsts, lasts, strict=True))

    def from_ranges(self, ranges: str) -> Mask:
        marked = np.zeros(len(self.ids), bool)
        for part in filter(None, ranges.split(",")):
            first, _, last = part.partition("-")
            marked[self.seat_of[int(first)] : self.seat_of[int(last or first)] + 1] = True
        return marked


def names_of(players: Sequence[PlayerRow]) -> str:
    return listing([player.name for player in players], 4)


def ids_in(ranges: str) -> list[int]:
    """The reverse of `Roster.to_ranges`, whether or not these players are still there."""
    ends = [part.split("-") for part in ranges.split(",") if part]
    return [player_id for part in ends for player_id in range(int(part[0]), int(part[-1]) + 1)]
