"""Adding players: typed one after another, or from a roster that is looked at first."""

import asyncio
from collections.abc import Awaitable, Callable, Container, Sequence
from contextlib import suppress
from functools import partial
from itertools import cycle, islice

from textual import events
from textual.content import Content
from textual.widgets import Static

from tourney.domain.attributes import Attribute, attributes_of
from tourney.domain.errors import InputFileError
from tourney.domain.names import name_key
from tourney.domain.player import Entrant
from tourney.domain.wording import count, listing
from tourney.files.read.roster import RosterFile, WhichColumn
from tourney.tui.dialogs.dialog import CANCEL, Dialog, prose
from tourney.tui.dialogs.form import LineInput
from tourney.tui.keys import Key, bind, in_turn
from tourney.tui.widgets.table import Table
from tourney.views.lists import attribute_columns
from tourney.views.sheet import Cell, Column, Sheet

_ADD = Key("enter", "add", "add them")
_NEXT_COLUMN = Key("right,c", "column(1)", "another column", shown="←→")
_CONTACTS = Key("k", "contacts", "keep contact details or not", "contacts")
_ENCODING = Key("e", "encoding", "read the accents another way", "other accents")
_ENCODINGS = {"cp1252": "Western European", "cp1250": "Central European", "mac-roman": "an old Mac's"}
_ENCODINGS |= {"cp1251": "Cyrillic", "cp1253": "Greek", "cp1254": "Turkish", "cp1257": "Baltic", "cp850": "DOS"}


class AddPlayers(Dialog[str]):
    """Only Escape closes it, so that a blank line in a pasted list cannot turn the names into commands."""

    KEYS = (Key("enter", "add", "add"), Key("escape", "close", "done", shown="esc"))
    BINDINGS = bind(KEYS)
    takes_lists = True

    def __init__(
        self, add: Callable[[str], Awaitable[str]], paste: Callable[[str], Awaitable[object]], title: str
    ) -> None:
        """`add` enters one name and says how that went."""
        self._add = add
        self._input = LineInput(placeholder="Name")
        self._outcome = Static(classes="outcome")
        how = prose("Type a name and press Enter, or paste a whole list.")
        super().__init__(title, how, self._input, self._outcome, then=paste)

    async def action_add(self) -> None:
        if name := self._input.value.strip():
            self.refuse("")
            outcome = await self._add(name)
            self._input.value = ""
            self._outcome.update(Content(outcome))

    def on_paste(self, event: events.Paste) -> None:
        event.stop()
        in_turn(self.app, lambda: self.answer(event.text))


class RosterPreview(Dialog[RosterFile]):
    BINDINGS = bind([_ADD, _NEXT_COLUMN, _CONTACTS, _ENCODING, Key("left", "column(-1)")])

    def __init__(
        self,
        read: Callable[..., RosterFile],
        entered: Container[str],
        then: Callable[[RosterFile], Awaitable[None]],
        kept: Sequence[Attribute],
    ) -> None:
        """`entered` holds the keys of the names that the event already has."""
        self._read = partial(read, attributes=kept)
        self._kept = kept
        self._entered = entered
        self._roster: RosterFile | None = None
        self._columns: tuple[str, ...] = ()
        self._column: str | None = None
        self._chosen: str | None = None  # by the organizer
        self._in_doubt = False  # The file does not say how its accents are encoded.
        self._encodings = cycle(_ENCODINGS)
        self._encoding: str | None = None  # that the organizer has turned to
        self._text = prose("")
        self._table: Table[Entrant] = Table(empty="No names in this column.")
        super().__init__("Add these players?", self._text, self._table, then=then)

    async def load(self) -> "RosterPreview":
        """Read before showing anything, so that an unreadable file is refused where it was named."""
        try:
            self._roster = await asyncio.to_thread(self._read, None)
            self._columns, self._column = self._roster.columns, self._roster.column
            self._in_doubt = self._roster.guessed_encoding is not None
        except WhichColumn as doubt:
            if not doubt.columns:
                raise
            self._columns = doubt.columns
        private = self._roster is None or bool(self._roster.private)
        accents = [_ENCODING] if self._in_doubt else []
        self.keys = (_ADD, *[_NEXT_COLUMN] * (len(self._columns) > 1), *[_CONTACTS] * private, *accents, CANCEL)
        self._show("The names could be in more than one column. Press → to look through them.")
        return self

    async def action_column(self, step: int) -> None:
        if len(self._columns) < 2 and self._roster is not None:
            return
        place = self._columns.index(self._column) + step if self._column in self._columns else 0
        self._column, self._roster = self._columns[place % len(self._columns)], None
        self._chosen = self._column
        try:
            self._roster = await asyncio.to_thread(self._read, self._column)
            self._show()
        except InputFileError as refusal:
            self._show(f"Column “{self._column}”: {refusal}")

    async def action_contacts(self) -> None:
        if self._roster is not None and self._roster.private:
            self._read = partial(self._read, contacts=not self._roster.contacts)
            self._roster = await asyncio.to_thread(self._read, self._chosen)
            self._show()

    async def action_encoding(self) -> None:
        """Turn to the next one that gives other names."""
        if self._roster is None or not self._in_doubt:
            return
        for encoding in islice(self._encodings, len(_ENCODINGS)):
            read = partial(self._read, encoding=encoding)
            with suppress(InputFileError):
                roster = await asyncio.to_thread(read, self._chosen)
                if roster.entrants != self._roster.entrants:
                    self._read, self._roster, self._encoding = read, roster, encoding
                    self._show()
                    return

    async def action_add(self) -> None:
        if self._roster is not None:
            await self.answer(self._roster)

    def _show(self, otherwise: str = "") -> None:
        roster, text = self._roster, otherwise
        if roster is not None:
            new = sum(name_key(entrant.name) not in self._entered for entrant in roster.entrants)
            source = f" from the column “{roster.column}”" if roster.column else ""
            kept = [each.words for each in attributes_of(roster.entrants, ())]
            also = [f"Also kept: {listing(kept, 12)}."] * bool(kept)
            if self._encoding is not None:
                also.insert(0, f"The accents are read as {_ENCODINGS[self._encoding]} ({self._encoding}).")
            text = " ".join([f"{count(new, 'new player')}{source}.", *also, *roster.report()[:4]])
        self._text.update(Content(text))
        entrants = roster.entrants if roster else ()
        columns = [Column[Entrant]("Player", name="name", cut="middle"), *attribute_columns(entrants, self._kept)]
        self._table.show(Sheet([*columns, Column(" ", self._note)], entrants))

    def _note(self, entrant: Entrant) -> Cell:
        if name_key(entrant.name) in self._entered:
            return [("already entered", "warning")]
        return [("check the accents", "warning")] if self._in_doubt and not entrant.name.isascii() else ""
