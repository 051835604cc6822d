"""An entry on a judge's page."""

from collections.abc import Iterable

from tourney.domain.judging import Showing

_AT_A_GLANCE = 200  # characters
_OPENING = 40


def has_much_to_read(sides: Iterable[Showing]) -> bool:
    """A reader moves about with the arrow keys, which then must not vote."""
    return any(len(side.text or "") + len(side.entry.description or "") > _AT_A_GLANCE for side in sides)


def as_a_place(location: str) -> str:
    return f"Table {location}" if location.isdigit() else location


def known_as(showing: Showing, anonymous: bool | None) -> str:
    """A few words by which a judge knows an entry again. An anonymous picture has none."""
    entry = showing.entry
    if entry.title or not anonymous:
        return entry.title or entry.name
    if entry.location:
        return as_a_place(entry.location)
    words = " ".join((showing.text or entry.description or entry.link or "")[: 4 * _OPENING].split())
    if len(words) > _OPENING:
        words = f"{words[:_OPENING].rsplit(' ', 1)[0]}…"
    return f"“{words}”" if words else ""
