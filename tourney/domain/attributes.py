"""What can be said about a player. Each attribute is declared once, and its field, column and checks follow."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from tourney.domain import kinds
from tourney.domain.contacts import is_contact
from tourney.domain.errors import TourneyError
from tourney.domain.kinds import Kind, whole_number
from tourney.domain.limits import MAX_KEY_LENGTH, MAX_LINK_LENGTH, MAX_NAME_LENGTH, MAX_PLAYERS, MAX_RATING
from tourney.domain.names import name_key, printable
from tourney.domain.player import Entrant, Player
from tourney.domain.values import frozen
from tourney.domain.wording import quoted

RESERVED_KEYS = ("id", "name", "status", "skips", "attributes")  # what every player has


@frozen
class Attribute:
    name: str
    kind: Kind[Any]
    label: str
    help: str = ""
    blank: str = "none"
    listed: bool = True  # as a column of the list of players
    told: Callable[[str, Any], str] | None = None  # the history's words for a player's new value
    # A roster's headers for it besides its name and label: patterns in lower case without spaces, the surest first.
    headers: tuple[str, ...] = ()
    own_column: bool = False  # It is a field of `Player`, and not among its `attributes`.

    def __hash__(self) -> int:
        return hash(self.name)  # quicker than every field's, for a large roster

    @property
    def words(self) -> str:
        """Its label, within a sentence."""
        return self.label[0].lower() + self.label[1:]

    def checked(self, value: object) -> Any:
        """The value in its stored form. Nothing, 0 and empty text are all no value."""
        return None if value is None else self.kind.check(value, f"A {self.words}") or None

    def of(self, player: Player | Entrant) -> Any:
        return getattr(player, self.name, None) if self.own_column else player.attributes.get(self.name)

    def tell(self, name: str, value: object) -> str:
        if self.told is not None:
            return self.told(name, value)
        return f"{'Removed' if value is None else 'Set'} {name}'s {self.words}"


def joined(names: Sequence[str]) -> str:
    return ("; " if any("," in name for name in names) else ", ").join(names)


def line_of_text(what: str, longest: int = MAX_NAME_LENGTH, lenient: bool = False) -> Kind[str]:
    """A `lenient` one takes a number or a list too, as it would be typed."""

    def clean(text: object) -> str:
        if lenient and isinstance(text, list | tuple) and all(isinstance(part, str) for part in text):
            text = joined(text)
        elif lenient and isinstance(text, int | float):
            text = kinds.shown(text)
        if not isinstance(text, str):
            raise TourneyError(f"A {what} must be text, not {quoted(text)}.")
        if len(cleaned := printable(text)) > longest:
            raise TourneyError(
                f"The {what} that starts with “{cleaned[:30]}” has {len(cleaned):,} characters. "
                f"Shorten it to {longest:,} or fewer."
            )
        return cleaned

    return kinds.text(clean)


RATING = Attribute(
    "rating",
    whole_number(0, MAX_RATING),
    "Rating",
    "Informs the estimates and a race's pairings, never the ranking.",
    told=lambda name, rating: f"{name} is unrated" if rating is None else f"Rated {name} {rating}",
    headers=(
        r"(fide|uscf|ecf|national|nat|standard|std|player|current|your)?(rating|rtg|elo)"
        r"(int|nat|i|n|fide|std|standard|optional)?|[in]rtg|dwz|twz|mmr|wertung|рейтинг",
    ),
    own_column=True,
)
FIXED_TABLE = Attribute(
    "fixed_table",
    whole_number(1, MAX_PLAYERS),
    "Fixed table",
    "For a player who needs to stay at one table.",
    blank="any",
    listed=False,
    told=lambda name, table: f"{name} plays at any table" if table is None else f"{name} always plays at table {table}",
    own_column=True,
)
_WORK = r"(your)?(entry|game|project|submission|essay|paper|work)"
TITLE = Attribute(
    "title",
    line_of_text("title"),
    "Title",
    "The title of their entry.",
    headers=(rf"({_WORK})?title|titleof(the)?{_WORK}", rf"{_WORK}(name)?|nameof(the)?{_WORK}"),
    own_column=True,
)
LINK = Attribute(
    "link",
    line_of_text("link", MAX_LINK_LENGTH),
    "Link",
    "Where graders can see it. Only http and https can be clicked.",
    headers=(rf"({_WORK}|demo|video|repo)?(link|url)(to(the)?{_WORK})?|website|repo(sitory)?",),
    own_column=True,
)


def _text(name: str, label: str, help: str = "", *headers: str, longest: int = MAX_NAME_LENGTH) -> Attribute:
    return Attribute(name, line_of_text(label.lower(), longest, lenient=True), label, help, headers=headers)


CLUB = _text(
    "club",
    "Club",
    "Shown beside the name. Clubmates can be kept apart.",
    r"(your|home|chess)?[ck]lub(name|city|team)?|verein(ort)?|клуб|(what|which)club.*",
)
CATEGORY = _text(
    "category",
    "Category",
    "For prizes and filtered standings. Several go between commas: U18, Women.",
    r"(age|prize)?cat(egory)?|[ck]ategori[ae]|typ|agegroup|altersklasse",
)
FEDERATION = _text("federation", "Federation", "For the rating report, such as NOR.", r"fed|verband")
FEDERATION_ID = _text(
    "federation_id",
    "Federation ID",
    "For the rating report, and to know them in a season however the name is spelt.",
    r"fide(id|no|number|code)|idfide",
    r"(fed(eration)?|uscf|ecf|dsb|national|member(ship)?|licen[cs]e)(id|no|number|code)|idn(o|umber)|pkz",
)
MEMBERS = _text(
    "members", "Members", "Of a team, between commas.", r"(team)?members|teammates|lineup", longest=MAX_LINK_LENGTH
)
GROUP = _text("group", "Group", "In a round robin with groups, the one that they play in.", r"gruppe|groupe|grupo|pool")
DESCRIPTION = _text(
    "description",
    "Description",
    "A few sentences for the judges.",
    rf"({_WORK}|short)?(description|summary|abstract|pitch|tagline)",
    longest=MAX_LINK_LENGTH,
)
LOCATION = _text("location", "Location", "Where judges find it, such as table 12.", r"(table|booth|stand)(no|number)?")
SHARED = (CLUB, CATEGORY, FEDERATION, FEDERATION_ID, MEMBERS, GROUP)  # in every format


def attribute_key(text: object) -> str:
    """ "T-shirt size" is t_shirt_size. It is empty if there is no word."""
    kept = (c if c.isalnum() or unicodedata.category(c)[0] == "M" else " " for c in name_key(str(text)[:1000]))
    return "_".join(re.findall(r"\S+", "".join(kept)))[:MAX_KEY_LENGTH].rstrip("_")


def attribute_named(text: object, own: Sequence[Attribute] = ()) -> Attribute:
    """One of the format's `own`, also as a roster heads it; a shared one; or the organizer's, which holds text."""
    attribute = _shared_or_free(str(text))
    plain = attribute.name.replace("_", "")
    called = (e for e in own if not e.own_column and any(re.fullmatch(header, plain) for header in e.headers))
    return next((each for each in own if each.name == attribute.name), None) or next(called, attribute)


@lru_cache(1024)
def _shared_or_free(text: str) -> Attribute:
    if not (key := attribute_key(text)):
        raise TourneyError(f"An attribute is called by a word, such as club, and not {quoted(text)}.")
    if key in RESERVED_KEYS:
        raise TourneyError(f"Every player has their own {key}, so an attribute needs another word, such as my_{key}.")
    declared = next((each for each in SHARED if each.name == key), None)
    return declared or _text(key, key.replace("_", " ").capitalize(), longest=MAX_LINK_LENGTH)


def attributes_of(people: Iterable[Player | Entrant], own: Sequence[Attribute], spare: bool = False) -> list[Attribute]:
    """The format's `own` and those that someone has. With `spare`, also the shared ones that nobody has yet."""
    used = {key for person in people for key in person.attributes}
    declared = {each.name: each for each in (*own, *(each for each in SHARED if spare or each.name in used))}
    return [*declared.values(), *map(attribute_named, sorted(used - declared.keys()))]


def affiliation(attributes: Mapping[str, Any]) -> str:
    """All that a public page says of someone besides their name."""
    values = (attributes.get(each.name) for each in (MEMBERS, CLUB))
    return " · ".join(value for value in values if value and not is_contact("", value))
