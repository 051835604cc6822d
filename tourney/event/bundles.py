"""Peer grading: assigning the bundles, listing them, and what they mean for the roster."""

from collections.abc import Container, Iterator, Sequence

import numpy as np

from tourney.domain.bundle import Bundle, Entry, clean_link, clean_title
from tourney.domain.errors import TourneyError
from tourney.domain.names import name_key, printable
from tourney.domain.player import Status
from tourney.domain.wording import count
from tourney.event.ledger import Ledger
from tourney.formats import peer
from tourney.store.bundles import BundleRow, GradingRow

# No vowels, so that no code is a word or a month; no 0 or 1, which pass for letters.
_LETTERS, _DIGITS = "BCDFGHJKLMNPQRSTVWXZ", "23456789"
_CODES = len(_LETTERS) ** 2 * len(_DIGITS) ** 2


def assign(ledger: Ledger) -> str:
    ledger.need_bundles("assigning bundles")
    if ledger.bundles.assigned():
        return "The bundles were already assigned"
    ledger.refuse_if_finished("assign the bundles")
    ids = ledger.roster.ids[~ledger.roster.field.withdrawn]
    drawn = ids[peer.draw_bundles(ledger.settings, len(ids))].tolist()
    rng, names = np.random.default_rng([ledger.settings.seed, 0]), ledger.roster.by_key
    sheets = [_sheet(number, names) for number in rng.permutation(len(ids)) + 1]
    for grader_id, sheet, code, entry_ids in zip(ids.tolist(), sheets, _codes(rng, names), drawn, strict=False):
        ledger.write.insert("bundles", grader_id=grader_id, sheet=sheet, code=code)
        for entry_id in entry_ids:
            ledger.write.insert("gradings", grader_id=grader_id, entry_id=entry_id)
    return f"Assigned {count(len(ids), 'bundle')} of {len(drawn[0])} entries each"


def listed(ledger: Ledger) -> list[Bundle]:
    """Those handed in and those awaited, in the graders' order of entry."""
    rows, awaited = ledger.bundles.all(), set(ledger.bundles.awaited())
    entries = {row.grader_id: _entry(ledger, row) for row in rows if is_staying(ledger, row.grader_id)}
    gradings: dict[int, list[GradingRow]] = {row.grader_id: [] for row in rows}
    for grading in ledger.bundles.gradings():
        if grading.entry_id in entries:
            gradings[grading.grader_id].append(grading)
    return [
        _bundle(ledger, row, gradings[row.grader_id], entries) for row in rows if row.done or row.grader_id in awaited
    ]


def is_staying(ledger: Ledger, player_id: int) -> bool:
    return ledger.roster.rows[ledger.roster.seat_of[player_id]].status != Status.WITHDRAWN


def describe(ledger: Ledger, name: str, title: str | None, link: str | None) -> str:
    ledger.need_bundles("a title or a link")
    player = ledger.roster.find(name)
    changes = {} if title is None else {"title": clean_title(title)}
    changes |= {} if link is None else {"link": clean_link(link)}
    if not changes:
        raise TourneyError("Give a title, a link or both. An empty one removes it.")
    ledger.write.update("players", player.id, **changes)
    ledger.forget()
    return f"Set the {' and '.join(changes)} of {player.name}'s entry"


def refuse_latecomer(ledger: Ledger, name: str, player_id: int | None = None) -> None:
    if ledger.bundles.assigned() and (player_id is None or ledger.bundles.of(player_id) is None):
        raise TourneyError(
            f"The bundles are already assigned, and {name} is in none of them. Fitting in a late entry would change "
            "bundles that graders may be working on. Undo back to before the assignment, then assign them again. "
            "That discards the rankings handed in so far."
        )


def _entry(ledger: Ledger, row: BundleRow) -> Entry:
    player = ledger.roster.rows[ledger.roster.seat_of[row.grader_id]]
    # The file may have been edited by hand.
    title, link = (text and printable(text) for text in (player.title, player.link))
    return Entry(player.id, ledger.roster.name_of(player.id), title, link, printable(row.code))


def _bundle(ledger: Ledger, row: BundleRow, gradings: Sequence[GradingRow], entries: dict[int, Entry]) -> Bundle:
    placed = sorted((grading.place, grading.entry_id) for grading in gradings if grading.place is not None)
    return Bundle(
        grader=ledger.roster.name_of(row.grader_id),
        grader_id=row.grader_id,
        sheet=printable(row.sheet),
        entries=tuple(entries[grading.entry_id] for grading in gradings),
        done=bool(row.done),
        ranking=tuple(entries[entry_id] for _, entry_id in placed) if row.done else None,
        unjudged=tuple(entries[grading.entry_id] for grading in gradings if row.done and grading.place is None),
    )


def _sheet(number: int, names: Container[str]) -> str:
    sheet = f"S{number}"
    while name_key(sheet) in names:
        sheet = f"S{sheet}"
    return sheet


def _codes(rng: np.random.Generator, names: Container[str]) -> Iterator[str]:
    """Such as KX47, in an order drawn by lot, and never somebody's name."""
    for number in rng.permutation(_CODES).tolist():
        letters, digits = divmod(number, len(_DIGITS) ** 2)
        code = "".join(
            symbols[place]
            for symbols, value in ((_LETTERS, letters), (_DIGITS, digits))
            for place in divmod(value, len(symbols))
        )
        if name_key(code) not in names:
            yield code
