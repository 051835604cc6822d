"""Cutting long names so that they can still be told apart, as those of models must be."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable

from tourney.views.lettering import WORDS, width_of

_CUTS = re.compile("…+")
_BEFORE_A_CUT = re.compile("[ /_-]+…")
Shorten = Callable[[str, int], str]  # the usual cut of a text to a width


def told_apart(names: Iterable[str], width: int, shorten: Shorten) -> dict[str, str]:
    """Other cuts for those whom the usual one would confuse, and for all that begin as they do."""
    words = {name: WORDS.findall(name) for name in names if name}
    usual = {name: shorten(name, width) for name in words if width_of(name) > width}
    shown = Counter(usual.values())
    beginnings = {words[name][0] for name in usual if shown[usual[name]] > 1}
    family = {name: own for name, own in words.items() if own[0] in beginnings}
    having = defaultdict(set)
    for name, own in family.items():
        for word in own:
            having[word].add(name)
    too_long = [name for name in family if name in usual]
    cut = {name: shorten(_to_its_own_words(words[name], having, len(family), width), width) for name in too_long}
    alike = defaultdict(list)
    for name, label in cut.items():
        alike[label].append(name)
    for others in alike.values():
        if len(others) > 1:
            cut |= _from_where_they_differ(others, width, shorten)
    return cut


def _to_its_own_words(words: list[str], having: dict[str, set[str]], everyone: int, width: int) -> str:
    """The beginning that all share goes. Then the commonest words do, but none that it takes to single the name out."""

    def fitting(places: Iterable[int]) -> int:
        return len(set.intersection(*(having[words[place]] for place in places)))

    def label() -> str:
        return _CUTS.sub("…", "".join(word if place in kept else "…" for place, word in enumerate(words)))

    start = next((place for place, word in enumerate(words) if len(having[word]) < everyone), 0)
    kept = set(range(start, len(words)))
    for place in sorted(kept, key=lambda place: (-len(having[words[place]]), place)):
        if width_of(label()) > width and len(kept) > 1 and fitting(kept - {place}) == fitting(kept):
            kept.remove(place)
    return label() if width_of(label()) <= width else _BEFORE_A_CUT.sub("…", label())


def _from_where_they_differ(names: Collection[str], width: int, shorten: Shorten) -> dict[str, str]:
    """For those that differ only inside a long word."""
    shared = len(os.path.commonprefix([*names]))  # noqa: RUF071 - of texts, not of paths
    return {name: shorten(f"…{name[max(shared - 2, 0) :]}", width) for name in names}
