"""Different names that may be one person's."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import combinations

from tourney.domain.names import name_key, unaccented
from tourney.domain.wording import listing

_SHORTEST_TO_COMPARE = 6  # Ana and Anna are simply two names.
_MOST_COMPARED = 20  # of the names that are alike in one way
_PAIRS_NAMED = 8
_SLIPS = 2  # A mistyped name has no more games than this,
_RIGHTLY_TYPED = 3  # and the right one at least so many times as many.
_PUNCTUATION = re.compile(r"[\s_,;:!?*\"“”()/]")


def loosely(name: str) -> str:
    """Equal for "Müller, Jörg" and "Jorg Muller"."""
    last, comma, first = unaccented(name).partition(",")
    plain = f"{first} {last}" if comma and "," not in first else unaccented(name)
    return " ".join(re.sub(r"[.'’]", "", plain.replace("-", " ")).split()) or name_key(name)


def look_alikes(names: Sequence[str], one_letter: bool = True) -> list[tuple[int, int]]:
    """The places of names that differ in accents, punctuation, the order of their words, or `one_letter`."""
    alike = defaultdict[str, list[int]](list)
    for place, name in enumerate(map(loosely, names)):
        keys = {name, " ".join(sorted(name.split())), _PUNCTUATION.sub("", name) or name}
        keys.add(re.sub(r"(?<=[aou])e", "", name))  # Mueller is Müller.
        if one_letter and len(name) >= _SHORTEST_TO_COMPARE:
            keys |= {name[:at] + name[at + 1 :] for at, letter in enumerate(name) if letter.isalpha()}
        for key in sorted(keys):
            alike[key].append(place)
    return [*dict.fromkeys(pair for places in alike.values() for pair in combinations(places[:_MOST_COMPARED], 2))]


def spelt_twice(names: Sequence[str], games: Sequence[int], are_two: Callable[[int, int], bool]) -> list[str]:
    """A remark on the players of a log who may be one, if there are any. `games` is how many each has."""
    pairs = look_alikes(names, one_letter=False)
    if any(played <= _SLIPS for played in games) and max(games) >= _RIGHTLY_TYPED:
        for a, b in look_alikes(names):
            fewer, more = sorted((games[a], games[b]))
            if fewer <= _SLIPS and more >= _RIGHTLY_TYPED * max(fewer, 1):
                pairs.append((a, b))
    pairs = [pair for pair in dict.fromkeys(pairs) if not are_two(*pair)]
    return _remark(names, pairs, "spell them alike in the file and read it afresh")


def like_those_entered(newcomers: Sequence[str], entered: Sequence[str]) -> list[str]:
    """A remark on the new players of a log who may be in the event already, if there are any."""
    names = [*entered, *newcomers]
    pairs = [(a, b) for a, b in look_alikes(names) if a < len(entered) <= b]
    return _remark(names, pairs, "undo this, and spell the name in the file as the event does")


def _remark(names: Sequence[str], pairs: Sequence[tuple[int, int]], way_out: str) -> list[str]:
    if not pairs:
        return []
    named = listing([f"“{names[a]}” / “{names[b]}”" for a, b in pairs], _PAIRS_NAMED)
    return [f"Counted apart, but possibly the same: {named}. To join two, {way_out}."]
