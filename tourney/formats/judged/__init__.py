"""Judges compare two entries at a time. A few people's opinions certify nothing, so it has estimates alone."""

from dataclasses import replace

import numpy as np

from tourney.domain.arrays import Ints
from tourney.domain.attributes import DESCRIPTION, LINK, LOCATION, TITLE
from tourney.domain.errors import SettingError
from tourney.domain.kinds import SWITCH, one_of, whole_number
from tourney.domain.limits import MAX_VOTES
from tourney.domain.settings import Changes, Setting, Settings
from tourney.formats.entries import EntryRanking
from tourney.formats.format import ANONYMOUS, JudgingFormat, Preset
from tourney.formats.judged import choosing, favourite
from tourney.formats.judged import votes as model
from tourney.formats.judged.choosing import JudgesTurn, Lines
from tourney.formats.judged.votes import Votes
from tourney.scoring.tier_sizes import check_choice, check_sizes, tier_sizes

RULE = "judged/2"  # Its number goes up when the same votes could name another winner.
FAVOURITE = "favourite"
GOAL: Setting[str | None] = Setting(
    "goal",
    one_of("winner", "ranking", FAVOURITE),
    "Goal",
    "Votes go to the front-runners, or to the whole ranking. A favourite is one judge's, by knockout.",
    default="winner",
    changes=Changes.ANY_TIME,
)
VOTES: Setting[int | None] = Setting(
    "votes",
    whole_number(1, MAX_VOTES),
    "Votes",
    "The event ends when so many are in. Five for each entry is a fair start.",
    blank="until you finish it",
    metavar="N",
    changes=Changes.ANY_TIME,
)
FLOOR: Setting[bool | None] = Setting(
    "floor",
    SWITCH,
    "Judges walk a floor",
    "One of each pair is the entry that the judge has just seen.",
    changes=Changes.ANY_TIME,
)


def lines(settings: Settings, entries: int) -> Lines:
    if settings[GOAL] == "ranking":
        return None
    return np.cumsum(tier_sizes(settings, entries) or [1, entries - 1])[:-1].tolist()  # type: ignore[no-any-return]


def next_pair(settings: Settings, votes: Votes, turn: JudgesTurn) -> tuple[int, int] | None:
    """It rests on the seed and on what has happened, so asking again cannot bring another."""
    if settings[GOAL] == FAVOURITE:
        return favourite.choose(votes, turn, np.random.default_rng([settings.seed, 0]).permutation(votes.entries))
    rng = np.random.default_rng([settings.seed, 1, turn.judge, turn.had.shape[1]])
    return choosing.choose(votes, turn, lines(settings, int(turn.staying.sum())), rng)


def rank(settings: Settings, votes: Votes, staying: Ints) -> EntryRanking:
    outcome = model.rank(votes, staying, np.random.default_rng([settings.seed, 2]))
    if settings[GOAL] == FAVOURITE:
        return replace(outcome, order=favourite.in_order(votes, staying, outcome.order), estimates=None)
    return outcome


def _check(settings: Settings) -> None:
    check_choice(settings)
    if settings[GOAL] == FAVOURITE and settings[FLOOR]:
        raise SettingError("A favourite is found by knockout, which cannot follow a floor. Leave out floor, or goal.")


FORMAT = JudgingFormat(
    name="judged",
    title="judging",
    question="Which entry is best, when judges compare two at a time?",
    presets=[Preset("Judges", "There are no matches: judges vote on pairs of entries.", crowns=False)],
    own_settings=(GOAL, VOTES, FLOOR, Settings.tiers, Settings.top, ANONYMOUS),
    attributes=(TITLE, LINK, DESCRIPTION, LOCATION),
    check=_check,
    check_field=check_sizes,
)
