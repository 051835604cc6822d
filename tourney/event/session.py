"""One open event: its transactions, its history, and undo."""

import getpass
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any, Self, TypeVar

from tourney.domain.change import About, Action, Change, Notice
from tourney.domain.errors import EventFileError, TourneyError
from tourney.domain.kinds import whole
from tourney.domain.names import printable
from tourney.domain.settings import POINTS, Settings
from tourney.domain.waiting import without_blocking
from tourney.event.ledger import Ledger
from tourney.store import backups
from tourney.store.database import EventFile
from tourney.store.journal import JournalEntry

Value = TypeVar("Value")
_UNDO_PREFIXES = {"undo": "Undid: ", "redo": "Redid: "}


class Session:
    """Threads may share one: each call holds it until it returns, except while it waits or does slow work."""

    def __init__(self, file: EventFile, via: str) -> None:
        self._ledger = Ledger(file)
        self.lock = threading.RLock()
        # While a write waits for another program, this lets go of the lock, so that other threads can read.
        file.pause = threading.Condition(self.lock).wait
        self._slow_answers: dict[str, Any] = {}
        self._who = f"{_user()} ({via})"
        # With their times, because ids come round again after a rollback or a restore.
        self._own_entries: dict[int, datetime] = {}
        self._outside_writes = 0
        self._backup_owed: tuple[int, bool] | None = None  # the round, and whether the event ended
        try:
            with self.reading() as ledger:
                self._last_at_opening = ledger.write.last()
                ledger.settings_by_stage  # noqa: B018 - unreadable settings are refused on opening
        except BaseException:
            file.close()
            raise

    @classmethod
    def create(cls, path: Path | None, fill: Callable[[Ledger], str], via: str) -> Self:
        """The event is made in memory, so that a refusal leaves no file behind."""
        file = EventFile.in_memory()
        try:
            with file.writing():
                ledger = Ledger(file)
                ledger.write.append("create", fill(ledger), f"{_user()} ({via})")
            if path is None:
                return cls(file, via)
            file.copy_to(path)
            backups.set_aside_earlier(path)
        except BaseException:
            file.close()
            raise
        file.close()
        session = cls(EventFile.open(path), via)
        backups.keep_contents(session.file)
        return session

    @property
    def file(self) -> EventFile:
        return self._ledger.file

    def close(self) -> None:
        """Everything is already saved; this only lets go of the file."""
        with self.lock:
            self._ledger.file.close()

    @contextmanager
    def batch(self) -> Iterator[list[str]]:
        """One transaction for the actions inside, and then the backup that is owed. It gives a list for warnings."""
        warnings: list[str] = []
        with self.lock:
            with self.writing():
                yield warnings
            owed = self._backup_owed
            warnings += self._back_up()
            if warnings:
                self._backup_owed = owed  # The next action tries again, and can say that it failed.

    def history(self, limit: int | None = None) -> list[Action]:
        """Who did what and when, newest first."""
        limit = None if limit is None else whole(limit, "The limit", 0, 10**9)
        with self.reading() as ledger:
            entries = ledger.write.latest(limit)
        return [Action(entry.id, entry.at, printable(entry.who), _titled(entry)) for entry in entries]

    @property
    def revision(self) -> tuple[int, int]:
        """Differs after anyone has changed the event."""
        with self.reading() as ledger:
            return ledger.write.last_id(), ledger.file.outside_version() + self._outside_writes

    def note_outside_write(self) -> None:
        """Something was written for someone else through this connection, and `revision` must show it."""
        self._outside_writes += 1

    @contextmanager
    def acting_for(self, who: str) -> Iterator[None]:
        """As if through another connection: the history names them, and the organizer's undo leaves their work be."""
        with self.lock:
            own = self._who, self._own_entries
            self._who, self._own_entries = who, {}
            try:
                yield
                self.note_outside_write()
            finally:
                self._who, self._own_entries = own

    @contextmanager
    def reading(self) -> Iterator[Ledger]:
        with self.lock, self._ledger.file.reading():
            self._ledger.catch_up()
            yield self._ledger

    @contextmanager
    def writing(self, keep: bool = True) -> Iterator[Ledger]:
        with self.lock:
            ledger, owed, kept = self._ledger, self._backup_owed, False
            try:
                with ledger.file.writing(keep):
                    owed = self._backup_owed  # Another thread may have acted while this one waited.
                    ledger.catch_up()
                    yield ledger
                kept = keep
            finally:
                if not kept:
                    ledger.forget()
                    self._backup_owed = owed

    def look(self, question: Callable[[Ledger], Value]) -> Value:
        with self.reading() as ledger:
            return question(ledger)

    def sharing(self, attempt: Callable[[], Value]) -> Value:
        """Others may read and write during the attempt's slow work. It is one transaction, and may be begun again."""
        with self.lock:
            in_a_batch = self._ledger.file.is_writing
        return attempt() if in_a_batch else without_blocking(attempt, self._slow_answers)

    def rehearse(self, action: Callable[[], Value]) -> Value:
        def rehearsed() -> Value:
            with self.writing(keep=False):
                return action()

        return self.sharing(rehearsed)

    def act(self, action: Callable[[Ledger], str], kind: str = "do") -> Change:
        with self.lock:
            with self.writing() as ledger:
                ledger.write.edits, ledger.remarks = [], []
                reverses = _to_reverse(ledger, kind)
                summary = action(ledger)
                if ledger.write.edits:
                    entry = ledger.write.append(kind, summary, self._who, reverses)
                    self._own_entries[entry.id] = entry.at
                    if kind == "do":
                        self._backup_owed = _backup_after(ledger) or self._backup_owed
                change = Change.of(_UNDO_PREFIXES.get(kind, "") + summary, *ledger.remarks, *_news(ledger))
            return change.with_remarks(*self._back_up())

    def _back_up(self) -> list[str]:
        """Make the backup that is owed, once nothing is left to commit. Returns a warning if it fails."""
        if self._backup_owed is None or self._ledger.file.is_writing:
            return []
        owed, self._backup_owed = self._backup_owed, None
        try:
            backups.back_up(self._ledger.file, *owed)
        except EventFileError as error:
            return [Notice(f"That is saved, but no backup could be made: {error.cause}", About.NO_BACKUP)]
        return []

    def reverse(self, kind: str, own_only: bool) -> Change:
        """`kind` is "undo" or "redo"."""

        def reverse(ledger: Ledger) -> str:
            if (target := _to_reverse(ledger, kind)) is None:
                raise TourneyError(f"There is nothing to {kind}.")
            if own_only:
                self._refuse_if_others_wrote(ledger, ledger.write.last(), target)
            ledger.write.reverse(target)
            ledger.forget()
            ledger.stage.reversed()
            return printable(target.summary)

        return self.act(reverse, kind)

    def _refuse_if_others_wrote(self, ledger: Ledger, *entries: JournalEntry) -> None:
        opening = self._last_at_opening
        known_up_to = opening.id if ledger.write.entry(opening.id) == opening else 0
        for entry in entries:
            if entry.id > known_up_to and self._own_entries.get(entry.id) != entry.at:
                raise OthersWroteError(f"{printable(entry.who)} has changed the event meanwhile: {_titled(entry)}.")


class OthersWroteError(TourneyError):
    title = "Someone else has written since"


def _to_reverse(ledger: Ledger, kind: str) -> JournalEntry | None:
    if kind == "do":
        return None
    last = ledger.write.last()
    return ledger.write.entry(last.next_undo if kind == "undo" else last.next_redo)


def _backup_after(ledger: Ledger) -> tuple[int, bool] | None:
    """A backup is owed when the action has closed a round, changed the bundles, brought a tenth vote or ended it."""
    edits = ledger.write.edits
    closed = any(edit.table == "rounds" and "decided_by" in (edit.after or ()) for edit in edits)
    closed |= any(edit.table in ("bundles", "gradings", "exhibits") for edit in edits)
    closed |= any(edit.table == "votes" for edit in edits) and ledger.read.judging.vote_count() % 10 == 0
    ended = any(edit.table == "ending" and edit.after for edit in edits)
    return (ledger.read.last_decided_round(), ended) if closed or ended else None


def _news(ledger: Ledger) -> list[Notice]:
    edits = ledger.write.edits
    if any(edit.table == "stages" and "first_round" in (edit.after or ()) for edit in edits):
        return []  # One stage's verdicts have given way to another's.
    news = ledger.stage.news()
    if any(edit.table == "ending" for edit in edits) or _may_share_or_part_first(ledger):
        ending = ledger.read.ending()
        news.append(
            Notice(ledger.stage.ending_in_words(ending) if ending else "The event is open again.", About.ENDING)
        )
    return news


def _may_share_or_part_first(ledger: Ledger) -> bool:
    """The ending stores one name, so it does not change when others draw level with them, or fall behind."""
    ranking = {each.name for each in (*POINTS, Settings.tiebreaks)}
    if not any(
        edit.table in ("matches", "adjustments", "votes", "gradings")
        or (edit.table == "settings" and edit.key in ranking)
        or (edit.table == "players" and "status" in (edit.after or ()))
        for edit in ledger.write.edits
    ):
        return False
    ending = ledger.ending()
    return ending is not None and ending.winner_id is not None and not ending.certified


def _titled(entry: JournalEntry) -> str:
    return _UNDO_PREFIXES.get(entry.kind, "") + printable(entry.summary)


def _user() -> str:
    try:
        return printable(getpass.getuser())
    except (OSError, KeyError, ImportError):
        return "someone"
