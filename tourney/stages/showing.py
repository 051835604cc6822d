"""What judges and graders are shown of an entry, and what an anonymous event keeps from them."""

import json
from collections.abc import Collection, Sequence

from tourney.domain.anonymity import Hidden, hidden_in
from tourney.domain.attributes import DESCRIPTION, LOCATION, MEMBERS, attribute_named
from tourney.domain.bundle import Entry
from tourney.domain.errors import TourneyError
from tourney.domain.judging import PICTURE, TEXT, Showing
from tourney.domain.names import printable, printable_lines
from tourney.domain.wording import listing
from tourney.formats.format import ANONYMOUS
from tourney.stages.stage import Stage

_SHOWN_COLUMNS = {"name", "title", "link", "attributes"}
_WHERE_TO_LOOK = "See it all with tourney anonymous, or with v on the app's Hall tab."


def entry_of(stage: Stage, entry_id: int, code: str = "") -> Entry:
    player = stage.roster.rows[stage.roster.seat_of[entry_id]]
    # The file may have been edited by hand.
    title, link = (text and printable(text) for text in (player.title, player.link))
    # Peer grading keeps a roster's description under the header that it had, such as "summary".
    shown = (DESCRIPTION, *stage.format.attributes)
    try:
        about = {
            attribute_named(key, shown): printable(str(value))
            for key, value in json.loads(player.attributes or "{}").items()
        }
    except (ValueError, AttributeError, TourneyError) as error:
        raise stage.file.damaged(f"the attributes of player {entry_id} are unreadable") from error
    name = stage.roster.name_of(entry_id)
    return Entry(entry_id, name, title, link, code, about.get(DESCRIPTION), about.get(LOCATION), about.get(MEMBERS))


def showing_of(stage: Stage, entry_id: int) -> Showing:
    digests = {row.kind: row.digest for row in stage.read.judging.exhibits(entry_id)}
    text = stage.read.judging.content(digests[TEXT]).decode(errors="replace") if TEXT in digests else None
    return Showing(entry_of(stage, entry_id), text and printable_lines(text), digests.get(PICTURE))


def hidden(stage: Stage, among: Collection[int] | None = None) -> list[Hidden]:
    """Whether or not the event is anonymous yet. `among` are the ids of some entries."""
    staying = [row.id for row in stage.roster.rows if stage.roster.staying(row.id)]
    showings = (showing_of(stage, entry_id) for entry_id in staying if among is None or entry_id in among)
    return [each for showing in showings for each in hidden_in(showing.entry, showing.text)]


def what_is_hidden(stage: Stage) -> str | None:
    """A sentence for the organizer, if the event is anonymous and an entry holds its entrant's name."""
    return _in_words(hidden(stage)) if stage.settings[ANONYMOUS] else None


def what_is_newly_hidden(stage: Stage) -> str | None:
    """The same, of only those entries that the running action has changed."""
    if not stage.settings[ANONYMOUS]:
        return None
    edits = [edit for edit in stage.write.edits if edit.after]
    if any((edit.table, edit.key) == ("settings", ANONYMOUS.name) for edit in edits):
        return what_is_hidden(stage)
    changed = {edit.key for edit in edits if edit.table == "players" and _SHOWN_COLUMNS & {*(edit.after or ())}}
    if files := {edit.key for edit in edits if edit.table == "exhibits"}:
        changed |= {row.entry_id for row in stage.read.judging.exhibits() if row.id in files}
    return _in_words(hidden(stage, changed)) if changed else None


def _in_words(found: Sequence[Hidden]) -> str | None:
    fields: dict[str, list[str]] = {}
    for each in found:
        fields.setdefault(each.entry, []).append(each.field)
    if not fields:
        return None
    where = listing([f"{entry} ({listing(own)})" for entry, own in fields.items()], 4)
    return f"The entrant's name is hidden where it stands in the entry of {where}. {_WHERE_TO_LOOK}"
