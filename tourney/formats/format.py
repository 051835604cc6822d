"""All that the rest of the program knows of a format before it starts: its settings, its presets and its words."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import field
from typing import Any, ClassVar

from tourney.domain.attributes import FIXED_TABLE, LINK, RATING, TITLE, Attribute
from tourney.domain.kinds import SWITCH
from tourney.domain.limits import MAX_ROUNDS
from tourney.domain.offers import Offer
from tourney.domain.particulars import PARTICULARS
from tourney.domain.rounds import Field
from tourney.domain.settings import POINTS, Changes, Setting, Settings
from tourney.domain.values import frozen
from tourney.formats.contest import Contest

# For any format in which people judge each other.
ANONYMOUS: Setting[bool | None] = Setting(
    "anonymous",
    SWITCH,
    "Anonymous",
    "Graders and judges see no names, and no standings until the end.",
    changes=Changes.ANY_TIME,
    about_the_occasion=True,
)


@frozen
class Preset:
    """A way to play a format that makes a different evening. The app and the planner offer each."""

    label: str
    remark: str = ""
    settings: Mapping[str, object] = field(default_factory=dict)
    short: str = ""  # in place of the question, where another preset shares it
    crowns: bool = True  # It looks for one winner, as the plan does.
    effort: Callable[[int], float] = lambda players: 1.0  # of simulating a round, against a race's


@frozen(kw_only=True)
class Format:
    name: str
    question: str
    presets: Sequence[Preset]
    own_settings: Sequence[Setting[Any]] = ()
    needs: Sequence[Setting[Any]] = ()  # what it cannot start without
    check: Callable[[Settings], None] = lambda settings: None  # refuses combinations that cannot work
    usual: Callable[[Settings], Mapping[str, object]] = lambda settings: {}  # defaults that follow from the others
    simulated: Mapping[str, object] = field(default_factory=dict)  # defaults in a simulation, where others are slow
    attributes: Sequence[Attribute] = ()
    entrant: tuple[str, str] = ("player", "players")
    title: str = ""  # for a headline, if not the name
    offers: frozenset[Offer] = frozenset()  # beside those of its stage

    shared_settings: ClassVar[Sequence[Setting[Any]]] = (Settings.name, Settings.seed)

    @property
    def settings(self) -> dict[str, Setting[Any]]:
        return {setting.name: setting for setting in (*self.shared_settings, *self.own_settings)}

    def warning(self, settings: Settings, players: int) -> str | None:
        """What to know before starting with so many players, or 0 if that is unknown. A misfit is refused."""
        return None


@frozen(kw_only=True)
class MatchFormat(Format):
    """It is played in rounds, under a `Contest`."""

    start: Callable[[Settings, Field], Contest]
    most_rounds: Callable[[int], int] = lambda players: MAX_ROUNDS  # before so many players run out of opponents
    attributes: Sequence[Attribute] = (RATING, FIXED_TABLE)

    shared_settings = (
        *Format.shared_settings,
        *(Settings.rounds, Settings.tables, Settings.best_of, Settings.round_minutes, Settings.clock_waits),
        *(Settings.use_ratings, Settings.sides, Settings.paired),
        *POINTS,
        *PARTICULARS,
    )

    def warning(self, settings: Settings, players: int) -> str | None:
        contest = self.start(settings, Field.of(players))
        if players:
            contest.check_field()
        return contest.outlook()


@frozen(kw_only=True)
class BracketFormat(MatchFormat):
    """Each match starts when its players are known. The bracket sets its rounds, and it has no points."""

    shared_settings = tuple(each for each in MatchFormat.shared_settings if each not in (Settings.rounds, *POINTS))


@frozen(kw_only=True)
class GradingFormat(Format):
    """People rank entries."""

    check_field: Callable[[Settings, int], object]
    attributes: Sequence[Attribute] = (TITLE, LINK)
    entrant: tuple[str, str] = ("entry", "entries")

    def warning(self, settings: Settings, players: int) -> str | None:
        if players:
            self.check_field(settings, players)
        return None


@frozen(kw_only=True)
class JudgingFormat(GradingFormat):
    """Judges, who need not be entrants, compare entries in pairs."""
