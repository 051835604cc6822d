"""What anonymity hides, for the organizer to check before anyone judges."""

from collections.abc import Sequence

from tourney.domain.anonymity import Hidden
from tourney.views.records import Record
from tourney.views.sheet import Column, Sheet

_COLUMNS: list[Column[Hidden]] = [
    Column("Entry", name="entry", cut="middle"),
    Column("In its", name="field", tone="muted"),
    Column("Hidden", lambda hidden: ", ".join(hidden.words), cut="end", tone="warning"),
    Column("Shown as", lambda hidden: hidden.shown or "(left out)", cut="end"),
]
_UNSEEN = "Pictures, and the pages that links lead to, are shown as they are: check that they name nobody."


def hidden_sheet(hidden: Sequence[Hidden], anonymous: bool) -> Sheet[Hidden]:
    if not hidden:
        verdict = "No title, link, description, location or text holds its entrant's name."
    elif anonymous:
        verdict = "These names are hidden. If a word here is no name, reword that field or rename the entry."
    else:
        verdict = "The event is not anonymous. These names will be hidden if you make it so."
    return Sheet(_COLUMNS, hidden, verdict=verdict, warnings=[_UNSEEN])


def hidden_record(hidden: Hidden) -> Record:
    return {"entry": hidden.entry, "field": hidden.field, "words": hidden.words, "shown": hidden.shown}
