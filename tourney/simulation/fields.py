"""Simulated players: who they really are, and how their matches go."""

from collections.abc import Sequence
from numbers import Integral
from typing import Protocol

import numpy as np

from tourney.domain.arrays import Floats, Ints
from tourney.domain.errors import SettingError
from tourney.domain.kinds import whole
from tourney.domain.limits import MAX_PLAYERS
from tourney.domain.names import name_key
from tourney.domain.rounds import Code
from tourney.domain.values import frozen
from tourney.files.read.source import PathLike, Source, quoted
from tourney.files.read.tables import Row, header_key, read_table
from tourney.files.read.values import number, read_name

_MAX_SPREAD = 2_000
_COLUMNS = ("a", "b", "a wins", "draws", "b wins")
_LAYOUT = "A field has the header a,b,a_wins,draws,b_wins and a row for each pair of players."
MAX_RECORDED_PLAYERS = 1_000


class Players(Protocol):
    @property
    def merit(self) -> Floats:
        """The truth that an event tries to find: the higher, the better."""

    def odds(self, a: Ints, b: Ints) -> tuple[Floats, Floats]:
        """For each match, a's chance to win and the chance of a draw."""


@frozen
class EloPlayers:
    """Draws leave each expected score as Elo has it. `draw_rate` is their share between equals."""

    merit: Floats
    draw_rate: float = 0.0

    def odds(self, a: Ints, b: Ints) -> tuple[Floats, Floats]:
        expected = 1 / (1 + 10 ** ((self.merit[b] - self.merit[a]) / 400))
        draw = 2 * self.draw_rate * np.minimum(expected, 1 - expected)
        return expected - draw / 2, draw


@frozen
class TablePlayers:
    """Any odds at all, pair by pair. Merit is the Borda score."""

    win: Floats
    draw: Floats

    @classmethod
    def linear(cls, strengths: Floats) -> "TablePlayers":
        """Lin and Lu's model: a beats b with probability (1 + μ_a − μ_b) / 2."""
        win = (1 + strengths[:, None] - strengths) / 2
        return cls(win, np.zeros_like(win))

    @property
    def merit(self) -> Floats:
        expected = self.win + self.draw / 2
        borda: Floats = (expected.sum(axis=1) - expected.diagonal()) / (len(expected) - 1)
        return borda

    def odds(self, a: Ints, b: Ints) -> tuple[Floats, Floats]:
        return self.win[a, b], self.draw[a, b]


@frozen
class RandomField:
    """New players for every run, with normal ratings. With `spread_up_to`, the spread is log-uniform."""

    size: int
    spread: float = 200.0
    draw_rate: float = 0.0
    spread_up_to: float | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.size, Integral) or not 2 <= self.size <= MAX_PLAYERS:
            raise SettingError(f"The number of players must be from 2 to {MAX_PLAYERS:,}, not {self.size!r}.")
        if not 0 < self.spread <= _MAX_SPREAD:
            raise SettingError(
                f"The spread must be above 0 and at most {_MAX_SPREAD:,} Elo, not {self.spread:g}. "
                "A club's is about 200."
            )
        if not 0 <= self.draw_rate <= 1:
            raise SettingError(f"The draw rate must be from 0 to 1, such as 0.3, not {self.draw_rate:g}.")

    @property
    def is_plain(self) -> bool:
        return not self.draw_rate and self.spread_up_to is None

    def players(self, rng: np.random.Generator) -> Players:
        spread = self.spread
        if self.spread_up_to is not None:
            spread *= (self.spread_up_to / spread) ** rng.random()
        return EloPlayers(rng.normal(0, spread, self.size), self.draw_rate)


@frozen
class RecordedField:
    """The same players in every run, seated by lot so that the order of entry gives nothing away."""

    names: tuple[str, ...]
    table: TablePlayers

    @property
    def size(self) -> int:
        return len(self.names)

    def players(self, rng: np.random.Generator) -> Players:
        order = rng.permutation(self.size)
        return TablePlayers(self.table.win[order][:, order], self.table.draw[order][:, order])


FieldSource = RandomField | RecordedField


@frozen
class Graders:
    """Entrants who rank each other. Qualities are standard normal, and a grader sees quality plus normal noise."""

    size: int
    noise: float = 0.5  # its deviation; at 0.5 a grader puts 15% of pairs in the wrong order
    at_random: float = 0.0  # the share who rank without looking
    missing: float = 0.0  # the share who never hand in

    def __post_init__(self) -> None:
        whole(self.size, "The number of entries", 1, MAX_PLAYERS)
        if not 0 <= self.noise <= 100:
            raise SettingError(f"The graders' noise must be from 0, for perfect graders, to 100, not {self.noise:g}.")
        if not (0 <= self.at_random <= 1 and 0 <= self.missing <= 1):
            raise SettingError("The shares of graders who rank at random or never hand in must be from 0 to 1.")


def play_matches(players: Players, a: Ints, b: Ints, rng: np.random.Generator) -> Ints:
    win, draw = players.odds(a, b)
    luck = rng.random(len(a))
    return np.where(luck < win, Code.A_WON.value, np.where(luck < win + draw, Code.DRAW.value, Code.B_WON.value))


def read_field(path: PathLike, encoding: str | None = None) -> RecordedField:
    """From head-to-head records. A pair's rows, from either side, add up. No pair may be missing."""
    table = read_table(path, _known_columns, encoding)
    source, header = table.source, table.header(_known_columns)
    labels = [] if header is None else [header_key(cell) for cell in table.rows[header].cells]
    missing = [column for column in _COLUMNS if column not in labels]
    if header is None or missing:
        raise source.refusal(f"There is no column {missing[0].replace(' ', '_')}. {_LAYOUT}")
    columns = [labels.index(column) for column in _COLUMNS]

    seats: dict[str, tuple[int, str]] = {}  # by key: the seat, and the name as it was first spelled
    records = []
    for row in table.below(header):
        names = [read_name(source, row.cell(column), row.number) for column in columns[:2]]
        a, b = (seats.setdefault(name_key(name), (len(seats), name))[0] for name in names)
        if a == b:
            raise source.refusal(f"{quoted(names[1])} is on both sides. Correct one of the names.", row.number)
        if len(seats) > MAX_RECORDED_PLAYERS:
            raise source.refusal(f"A field can have at most {MAX_RECORDED_PLAYERS:,} players.", row.number)
        records.append((a, b, *(_count(source, row, column) for column in columns[2:])))
    if not records:
        raise source.refusal(f"There are no rows under the header. {_LAYOUT}")
    names = [name for _, name in seats.values()]
    return RecordedField(tuple(names), _odds(source, names, records))


def _known_columns(cells: Sequence[str]) -> int:
    return len({header_key(cell) for cell in cells} & set(_COLUMNS))


def _count(source: Source, row: Row, column: int) -> float:
    value = number(row.cell(column))
    if value is None or value < 0:
        found = quoted(row.cell(column)) if row.cell(column) else "An empty cell"
        raise source.refusal(f"{found} is not a number of matches. Write 0 or more.", row.number)
    return value


def _odds(source: Source, names: list[str], records: Sequence[tuple[float, ...]]) -> TablePlayers:
    first, second, a_wins, drawn, b_wins = np.array(records).T
    a, b = first.astype(int), second.astype(int)
    wins, draws = np.eye(len(names)) / 2, np.zeros((len(names), len(names)))
    np.add.at(wins, (np.append(a, b), np.append(b, a)), np.append(a_wins, b_wins))
    np.add.at(draws, (a, b), drawn)
    games = wins + wins.T + draws + draws.T
    if len(unmet := np.argwhere(games == 0)):
        one, other = (quoted(names[seat]) for seat in unmet[0])
        raise source.refusal(
            f"There is no result between {one} and {other}, and a simulation needs one for every pair. "
            "Add their row, or check the spelling of the names."
        )
    return TablePlayers(wins / games, (draws + draws.T) / games)
