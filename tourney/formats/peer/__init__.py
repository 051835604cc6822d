"""Peer grading: each entrant ranks a bundle of the others' entries.

It has no matches, so its protocol is its own: `assign` once, then `rank` whatever has been handed in.
"""

import math

import numpy as np

from tourney.domain.arrays import Ints, Mask
from tourney.domain.errors import SettingError
from tourney.domain.kinds import whole_number
from tourney.domain.limits import MAX_PLAYERS
from tourney.domain.settings import Changes, Setting, Settings
from tourney.domain.wording import count
from tourney.formats.entries import EntryRanking
from tourney.formats.format import ANONYMOUS, GradingFormat, Preset
from tourney.formats.peer.ranking import Rankings, by_model, by_scores
from tourney.scoring.tier_sizes import check_choice, check_sizes

BUNDLE: Setting[int | None] = Setting(
    "bundle",
    whole_number(2, MAX_PLAYERS - 1),
    "Entries to rank, each",
    "More gives a truer ranking. It is fixed once the bundles are assigned.",
    blank="automatic",
    metavar="K",
    changes=Changes.UNTIL_START,
)
_SMALLEST = 2
# People rank a handful reliably. Beyond eight the work grows faster than the accuracy.
_USUAL = range(5, 9)
_MOST_COMPARISONS = 4_000_000
_RULES = {"published": by_scores, "tight": by_model}


def largest_bundle(entries: int, bounds: str | None) -> int:
    """Below 2 if the field is too small for any."""
    return math.isqrt(max(entries - 1, 0)) if bounds == "published" else entries - 1


def default_bundle(entries: int, bounds: str | None) -> int:
    usual = min(max(math.isqrt(entries), _USUAL[0]), _USUAL[-1])
    return min(usual, largest_bundle(entries, bounds))


def bundle_size(settings: Settings, entries: int) -> int:
    """The size that this field gets, or a refusal."""
    size = settings[BUNDLE] or max(default_bundle(entries, settings.bounds), _SMALLEST)
    largest, published = largest_bundle(entries, settings.bounds), settings.bounds == "published"
    if size > largest:
        ways_out = ["Add entries"]
        if largest >= _SMALLEST:
            ways_out.append(f"set bundle to {largest} or less")
        if published and size < entries:
            ways_out.append("use tight bounds (--bounds tight)")
        raise SettingError(
            f"Bundles of {size} need at least {(size * size if published else size) + 1:,} entries"
            f"{' with the published bounds' if published else ', since nobody grades their own'}, "
            f"and the event has {entries:,}. {', or '.join(ways_out)}."
        )
    if size > (affordable := math.isqrt(2 * _MOST_COMPARISONS // entries)):
        raise SettingError(
            f"Bundles of {size} are too much work for {count(entries, 'entry', 'entries')}. "
            f"Set bundle to {affordable} or less."
        )
    return size


def assign(entries: int, size: int, rng: np.random.Generator) -> Ints:
    """Row g holds the entries that entrant g grades: Lin and Lu's section 2, for any size below the field's."""
    bundles = _cut(entries, size, rng)
    return bundles[_match(bundles, rng)]


def _cut(entries: int, size: int, rng: np.random.Generator) -> Ints:
    """`size` shuffles of the field, end to end, in bundles. Each shuffle is one of the paper's rounds."""
    line = rng.permuted(np.tile(np.arange(entries), (size, 1)), axis=1)
    for turn in range(1, size):
        carried = turn * entries % size
        if not carried:
            continue
        # One bundle straddles two shuffles, and must not get an entry from both.
        shuffle, wanted = line[turn], size - carried
        held = np.zeros(entries, bool)
        held[line[turn - 1, -carried:]] = True
        repeats = np.flatnonzero(held[shuffle[:wanted]])
        if len(repeats):
            spare = rng.permutation(np.flatnonzero(~held[shuffle[wanted:]]))[: len(repeats)] + wanted
            shuffle[repeats], shuffle[spare] = shuffle[spare], shuffle[repeats]
    return line.reshape(entries, size)


def _match(bundles: Ints, rng: np.random.Generator) -> Ints:
    """A bundle for each grader, without their own entry.

    Every grader may take n - k bundles and every bundle n - k graders, so by Hall's theorem a full
    matching exists for any k below n. The paper's single exchange is the shortest case of `_make_room`.
    """
    entries, size = bundles.shape
    holding = (np.argsort(bundles, axis=None, kind="stable") // size).reshape(entries, size)
    grader_of = rng.permutation(entries)
    clashing = (bundles == grader_of[:, None]).any(axis=1)
    waiting = grader_of[clashing]
    grader_of[clashing] = -1
    for grader in waiting.tolist():
        _make_room(grader, holding, grader_of, rng)
    return np.argsort(grader_of)


def _make_room(newcomer: int, holding: Ints, grader_of: Ints, rng: np.random.Generator) -> None:
    """Search breadth first for a chain of graders who can each move on to another bundle."""
    unseen: Mask = np.ones(len(grader_of), bool)
    reached_from = np.full(len(grader_of), -1)
    queue = [-1]  # bundles whose graders might move; -1 stands for the newcomer
    for given_up in queue:
        allowed = unseen.copy()
        allowed[holding[newcomer if given_up < 0 else grader_of[given_up]]] = False
        found = rng.permutation(np.flatnonzero(allowed))
        unseen[found], reached_from[found] = False, given_up
        if len(free := found[grader_of[found] < 0]):
            bundle = free[0]
            while (earlier := reached_from[bundle]) >= 0:
                grader_of[bundle], bundle = grader_of[earlier], earlier
            grader_of[bundle] = newcomer
            return
        queue += found.tolist()
    raise AssertionError("A regular bipartite graph has a full matching.")


def rule_name(settings: Settings) -> str:
    """Stored with the ending. Its number goes up when the same rankings could name another winner."""
    return f"peer-{settings.bounds}/2"


def draw_bundles(settings: Settings, entries: int) -> Ints:
    """Row g holds the entries that entrant g grades. It rests on the seed alone, so it cannot be re-rolled."""
    return assign(entries, bundle_size(settings, entries), np.random.default_rng([settings.seed, 1]))


def rank(settings: Settings, entries: int, rankings: Rankings) -> EntryRanking:
    return _RULES[str(settings.bounds)](entries, rankings, np.random.default_rng([settings.seed, 2]))


def _check_field(settings: Settings, entries: int) -> None:
    # The default size fits itself to the field, which may still grow.
    if settings[BUNDLE] is not None:
        bundle_size(settings, entries)
    check_sizes(settings, entries)


FORMAT = GradingFormat(
    name="peer",
    title="peer grading",
    question="How do the entries rank when the entrants judge each other?",
    presets=[Preset("Peer grading", "There are no matches: everyone ranks a few entries.", crowns=False)],
    own_settings=(BUNDLE, Settings.bounds, Settings.tiers, Settings.top, ANONYMOUS),
    check=check_choice,
    check_field=_check_field,
)
