"""The Python API: an event's actions, together with the files that go in and out."""

import os
from collections.abc import Iterable
from pathlib import Path

from tourney.domain.change import Change
from tourney.domain.limits import MAX_NAME_LENGTH
from tourney.domain.names import printable
from tourney.domain.player import Entrant
from tourney.domain.wording import listing
from tourney.event import creation
from tourney.event.actions import Actions, as_entrants
from tourney.files.roster import Roster, read_roster
from tourney.formats import DEFAULT_FORMAT
from tourney.store import backups
from tourney.store.database import EventFile

PathLike = str | os.PathLike[str]


class Event(Actions):
    """An open event. Get one from `create`, `open` or `import_event`."""

    def import_players(
        self,
        roster: PathLike,
        column: str | None = None,
        *,
        absent: bool = False,
        keep_evidence: bool = False,
    ) -> Change:
        """Enter the players of a roster file. Those already entered are reported and left out."""
        found = read_roster(Path(roster), column)
        change = self.add_new(found.entrants, absent=absent, keep_evidence=keep_evidence)
        return change.with_remarks(*roster_remarks(found))


def create(
    path: PathLike | None,
    format: str = DEFAULT_FORMAT,
    players: Iterable[str | Entrant] = (),
    *,
    roster: PathLike | None = None,
    via: str = "Python",
    **settings: object,
) -> Event:
    """Create an event, in memory if `path` is None. The settings are the flags of `tourney new`."""
    file = None if path is None else Path(path)
    chosen = creation.new_settings(format, _name_for(file), settings)
    entrants = as_entrants([players or (), () if roster is None else read_roster(Path(roster)).entrants])
    return Event._create(file, lambda ledger: creation.begin(ledger, chosen, entrants), via)


def open(path: PathLike, *, via: str = "Python") -> Event:
    """Open an event file. `via` is how the history names this program."""
    return Event(EventFile.open(Path(path)), via)


def restore(path: PathLike, backup: PathLike | None = None) -> Change:
    """Replace an event file with a backup, by default its latest. What was there is kept."""
    restored = backups.restore(Path(path), None if backup is None else Path(backup))
    kept = [f"The file that was there is kept as {restored.replaced}."] if restored.replaced else []
    return Change(f"Restored {path} to round {restored.round}, from {restored.backup}", tuple(kept))


def roster_remarks(roster: Roster) -> list[str]:
    repeats = f"Listed more than once, and entered once: {listing(roster.duplicates)}."
    return [*([repeats] if roster.duplicates else []), *roster.remarks]


def _name_for(path: Path | None) -> str:
    return printable(path.stem if path else "")[:MAX_NAME_LENGTH] or "Tournament"
