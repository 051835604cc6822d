"""What graders send in from their phones: rankings of their own bundles."""

from collections.abc import Sequence

from tourney.domain.bundle import Entry, HandIn
from tourney.domain.names import printable
from tourney.domain.values import frozen
from tourney.event.ledger import Ledger
from tourney.event.reports import OutOfDateError
from tourney.stages.showing import entry_of
from tourney.store.phones import LinkRow, PhoneRows


@frozen(slots=True)
class OwnBundle:
    entries: list[Entry]  # best first, once it is handed in
    unjudged: list[Entry]
    done: bool
    stamp: str  # goes with a ranking, and is out of date once that is in, even if it is then undone


def own_bundle(ledger: Ledger, holder: LinkRow) -> OwnBundle | None:
    """Reads only this grader's rows, because every phone asks every few seconds."""
    row = ledger.read.bundles.of(holder.player_id)
    if row is None:
        return None
    gradings = [each for each in ledger.read.bundles.gradings_by(row.grader_id) if ledger.roster.staying(each.entry_id)]
    gradings.sort(key=lambda grading: grading.place or 0)
    entries = [_entry(ledger, grading.entry_id) for grading in gradings if grading.place or not row.done]
    unjudged = [_entry(ledger, grading.entry_id) for grading in gradings if row.done and not grading.place]
    return OwnBundle(entries, unjudged, bool(row.done), str(holder.sent))


def take_ranking(
    ledger: Ledger, holder: LinkRow, ranked: Sequence[str], unjudged: Sequence[str], stamp: str
) -> HandIn | None:
    """With names for the codes, or None if sent twice. No refusal names an entrant: grading can be anonymous."""
    bundle = own_bundle(ledger, holder)
    if bundle is not None and bundle.done:
        if [*ranked] == [entry.code for entry in bundle.entries]:
            return None
        raise OutOfDateError("Your ranking is already in. To change it, see the organizer.")
    if bundle is None or not ledger.roster.staying(holder.player_id):
        raise OutOfDateError("You have no bundle to rank. See the organizer.")
    if ledger.read.ending() is not None:
        raise OutOfDateError("The event is finished, so it takes no more rankings. Tell the organizer.")
    names = {entry.code: entry.name for entry in bundle.entries}
    if stamp != bundle.stamp or sorted([*ranked, *unjudged]) != sorted(names):
        raise OutOfDateError("Your page was out of date, so nothing was sent. Rank your bundle as it is now.")
    PhoneRows(ledger.file).put_link(holder._replace(sent=holder.sent + 1))
    grader = ledger.roster.name_of(holder.player_id)
    return HandIn(grader, [names[code] for code in ranked], [names[code] for code in unjudged])


def _entry(ledger: Ledger, entry_id: int) -> Entry:
    row = ledger.read.bundles.of(entry_id)
    return entry_of(ledger.stage, entry_id, printable(row.code) if row else "")
