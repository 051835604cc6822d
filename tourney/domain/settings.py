"""An event's settings. Each is declared once, and its flag, its field in a form and its checks follow from that.

Those that every format shares are here. A format's own are declared in its file.
"""

from dataclasses import KW_ONLY
from enum import Enum, auto
from types import SimpleNamespace
from typing import Any, Generic, NoReturn, Self, TypeVar, overload

from tourney.domain import kinds
from tourney.domain.errors import SettingError
from tourney.domain.kinds import Kind, whole_number
from tourney.domain.limits import MAX_PLAYERS, MAX_ROUNDS
from tourney.domain.names import clean_name, name_key, printable
from tourney.domain.tiebreaks import ORDERED
from tourney.domain.values import frozen

Value = TypeVar("Value")
_LONGEST_SIDE = 20


class Changes(Enum):
    NEVER = auto()
    UNTIL_START = auto()  # It has to fit the field, which is known only then.
    ANY_TIME = auto()


@frozen(eq=False)
class Setting(Generic[Value]):
    name: str
    kind: Kind[Value]
    label: str
    help: str
    _: KW_ONLY
    default: Value | None = None
    formerly: Value | None = None  # its value in a file from before it existed, if not the default
    off_flag: str = ""  # of a switch that is on by default
    blank: str = ""  # what it means to have no value; empty where there must be one
    metavar: str | None = None
    changes: Changes = Changes.NEVER
    flag: bool = True  # of `new`
    asked: bool = True  # when the app creates an event
    about_the_occasion: bool = False  # A simulation has no use for it.

    def checked(self, value: object) -> Any:
        """The value in its stored form, or a refusal that says what it should be."""
        return self.kind.check(value, f"The setting {spelled(self.name)}", SettingError)

    @overload
    def __get__(self, settings: None, owner: type) -> Self: ...
    @overload
    def __get__(self, settings: "Settings", owner: type) -> Value: ...
    def __get__(self, settings: "Settings | None", owner: type) -> Any:
        return self if settings is None else self.default


def _limit(name: str, most: int, label: str, help: str, blank: str, about_the_occasion: bool) -> Setting[int | None]:
    kind, changes = whole_number(1, most), Changes.ANY_TIME
    return Setting(
        name, kind, label, help, blank=blank, metavar="N", changes=changes, about_the_occasion=about_the_occasion
    )


def _points(name: str, label: str, default: float) -> Setting[float]:
    kind = kinds.number(lambda points: 0 <= points <= 1000, "a number from 0 to 1,000")
    return Setting(name, kind, label, "", default=default, changes=Changes.ANY_TIME, flag=False, asked=False)


def _sizes(value: Any) -> tuple[int, ...] | None:
    sizes = [int(size) for size in value.replace(",", " ").split()] if isinstance(value, str) else value
    fit = len(sizes) > 1 and all(kinds.is_whole(size) and 1 <= size <= MAX_PLAYERS for size in sizes)
    return tuple(map(int, sizes)) if fit else None


def _sides(value: Any) -> tuple[str, str] | None:
    given = value.split(",") if isinstance(value, str) else value
    if not isinstance(given, list | tuple) or not all(isinstance(side, str) for side in given):
        return None
    a, b = map(printable, given)
    fit = all(0 < len(side) <= _LONGEST_SIDE and "," not in side for side in (a, b)) and name_key(a) != name_key(b)
    return (a, b) if fit else None


class Settings(SimpleNamespace):
    """A setting that the format does not have is None. Build these with `formats.settings_for`."""

    format: str
    name = Setting(
        "name",
        kinds.text(clean_name),
        "Name",
        "The event's title. By default it is the file's name.",
        default="Tournament",
        changes=Changes.ANY_TIME,
        asked=False,
        about_the_occasion=True,
    )
    seed = Setting(
        "seed", whole_number(0, 2**63 - 1), "Seed", "The same seed gives the same draws.", default=0, asked=False
    )
    rounds = _limit("rounds", MAX_ROUNDS, "Rounds", "The event ends after this round at the latest.", "no limit", False)
    tables = _limit(
        "tables", MAX_PLAYERS, "Tables", "With fewer tables than matches, matches queue.", "enough for all", True
    )
    best_of = _limit("best_of", 999, "Best of", "Typed scores are checked against this many games.", "any score", True)
    round_minutes = _limit(
        "round_minutes",
        100_000,
        "Round clock, minutes",
        "The time for a round, queue and all.",
        "no clock",
        True,
    )
    clock_waits: Setting[bool | None] = Setting(
        "clock_waits",
        kinds.SWITCH,
        "Clock waits",
        "Each round's clock starts when told, and not at the draw.",
        changes=Changes.ANY_TIME,
        asked=False,
        about_the_occasion=True,
    )
    use_ratings: Setting[bool | None] = Setting(
        "use_ratings",
        kinds.SWITCH,
        "Use ratings",
        "Ratings inform the estimates. They never decide a place.",
        default=True,
        formerly=False,
        off_flag="ignore-ratings",
        changes=Changes.ANY_TIME,
        asked=False,
        about_the_occasion=True,
    )
    sides: Setting[tuple[str, str] | None] = Setting(
        "sides",
        Kind(str, f"two different names of up to {_LONGEST_SIDE} characters, such as Home,Away", _sides),
        "Sides",
        "What the two sides are called, such as White,Black or Home,Away.",
        blank="the usual",
        metavar="A,B",
        changes=Changes.ANY_TIME,
        asked=False,
        about_the_occasion=True,
    )
    paired: Setting[bool | None] = Setting(
        "paired",
        kinds.SWITCH,
        "Paired games",
        "A match is two games, with the same seed or opening and the sides reversed, scored as one.",
        changes=Changes.UNTIL_START,
        asked=False,
        about_the_occasion=True,
    )
    win_points = _points("win_points", "Points for a win", 1.0)
    draw_points = _points("draw_points", "… for a draw", 0.5)
    loss_points = _points("loss_points", "… for a loss", 0.0)
    bye_points = _points("bye_points", "… for a bye", 1.0)
    forfeit_points = _points("forfeit_points", "… for a win by forfeit", 1.0)

    # Only some formats have the rest, but the standings of all report them.
    confidence: Setting[float | None] = Setting(
        "confidence",
        kinds.number(lambda level: 0.5 <= level < 1, "at least 0.5 and below 1, such as 0.95"),
        "How sure",
        "At 0.95, at most 1 event in 20 certifies the wrong player.",
        default=0.95,
    )
    epsilon: Setting[float | None] = Setting(
        "epsilon",
        kinds.number(lambda gap: 0 < gap < 1, "above 0 and below 1, such as 0.05"),
        "Close enough",
        "0.05 accepts a winner who scores within 0.05 a match of the best. It ends a near-tie far sooner.",
        blank="only the very best",
    )
    bounds: Setting[str | None] = Setting(
        "bounds",
        kinds.one_of("tight", "published"),
        "Bounds",
        "Our rule, or the paper's. For a guarantee, the paper's takes some 30 times as many rounds.",
        default="tight",
    )
    schedule: Setting[str | None] = Setting(
        "schedule",
        kinds.one_of("rounds", "free"),
        "Schedule",
        "In rounds that are drawn, or free: any two play whenever they like.",
        default="rounds",
    )
    evidence: Setting[str | None] = Setting(
        "evidence",
        kinds.one_of("wins", "scores"),
        "Evidence",
        "With scores, 11-2 says more than 11-9.",
        default="wins",
    )
    rank_by: Setting[str | None] = Setting(
        "rank_by",
        kinds.one_of("points", "strength"),
        "Rank by",
        "Points, or the strength that a model estimates from the results alone.",
        default="points",
    )
    tiebreaks: Setting[tuple[str, ...] | None] = Setting(
        "tiebreaks",
        ORDERED,
        "Tie-breaks",
        "In order, such as direct,buchholz,wins. Those still level share a place.",
        blank="the usual",
        metavar="LIST",
        changes=Changes.ANY_TIME,
    )
    groups: Setting[int | None] = Setting(
        "groups",
        whole_number(1, MAX_PLAYERS // 2),
        "Groups",
        "The seeds are dealt into so many groups, and each plays its own round robin.",
        blank="one field",
        metavar="N",
        changes=Changes.UNTIL_START,
    )
    tiers: Setting[tuple[int, ...] | None] = Setting(
        "tiers",
        Kind(str, "two or more sizes from the top down, such as 4,4,8", _sizes),
        "Tier sizes",
        "From the top, such as 4,4,8.",
        blank="no tiers",
        metavar="4,4,8",
        changes=Changes.UNTIL_START,
    )
    top: Setting[int | None] = Setting(
        "top",
        whole_number(1, MAX_PLAYERS - 1),
        "Top",
        "Two tiers: the best so many, and the rest.",
        blank="no tiers",
        metavar="K",
        changes=Changes.UNTIL_START,
        asked=False,
    )

    def __getitem__(self, setting: Setting[Value]) -> Value:
        value: Value = getattr(self, setting.name)
        return value

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError(f"Settings are frozen. Change one with event.set({name}=...).")

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(vars(self).items()))

    def but(self, **changes: object) -> "Settings":
        return Settings(**vars(self) | changes)

    @property
    def delta(self) -> float:
        """The allowed chance of error. Formats without a guarantee draw their intervals at 95%."""
        return 0.05 if self.confidence is None else 1 - self.confidence


POINTS = (Settings.win_points, Settings.draw_points, Settings.loss_points, Settings.bye_points, Settings.forfeit_points)


def spelled(setting: str) -> str:
    """A setting's name as the command line writes it."""
    return setting.replace("_", "-")
