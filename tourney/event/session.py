"""One open event: its transactions, its history, and undo."""

import getpass
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Self

from tourney.domain.change import Action, Change
from tourney.domain.errors import EventFileError, TourneyError
from tourney.domain.names import printable
from tourney.event import consequences
from tourney.event.ledger import Ledger
from tourney.store import backups
from tourney.store.database import EventFile
from tourney.store.journal import Edit, Entry

_UNDO_PREFIXES = {"undo": "Undid: ", "redo": "Redid: "}


class Session:
    """Threads may share one: each call holds it until it returns."""

    def __init__(self, file: EventFile, via: str) -> None:
        self._ledger = Ledger(file)
        self._lock = threading.RLock()
        self._who = f"{_user()} ({via})"
        self._own_entries: set[int] = set()
        try:
            with self._reading() as ledger:
                self._opened_at = ledger.write.last_id()
                ledger.settings  # noqa: B018 - unreadable settings are refused on opening
        except BaseException:
            file.close()
            raise

    @classmethod
    def _create(cls, path: Path | None, fill: Callable[[Ledger], str], via: str) -> Self:
        """The event is made in memory, so that a refusal leaves no file behind."""
        file = EventFile.in_memory()
        try:
            with file.writing():
                ledger = Ledger(file)
                ledger.saving = True
                ledger.write.append("create", fill(ledger), f"{_user()} ({via})")
            if path is None:
                return cls(file, via)
            file.copy_to(path)
        except BaseException:
            file.close()
            raise
        file.close()
        return cls(EventFile.open(path), via)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Everything is already saved; this only lets go of the file."""
        with self._lock:
            self._ledger.file.close()

    @property
    def path(self) -> Path | None:
        return self._ledger.file.path

    @property
    def revision(self) -> tuple[int, int]:
        """Differs after anyone has changed the event."""
        with self._reading() as ledger:
            return ledger.write.last_id(), ledger.file.outside_version()

    @contextmanager
    def batch(self) -> Iterator[None]:
        """Save the actions inside all together, or none of them. Nothing is on disk until it ends."""
        with self._writing():
            yield

    @contextmanager
    def rehearsal(self) -> Iterator[None]:
        """Let the actions inside report what they would change, then take them all back."""
        with self._lock:
            own = set(self._own_entries)
            try:
                with self._writing(keep=False):
                    yield
            finally:
                self._own_entries = own
                self._ledger.forget()

    def history(self, limit: int | None = None) -> list[Action]:
        """Who did what and when, newest first."""
        with self._reading() as ledger:
            return [
                Action(entry.id, datetime.fromisoformat(entry.at), printable(entry.who), _titled(entry))
                for entry in ledger.write.latest(limit)
            ]

    def undo(self, *, own_only: bool = False) -> Change:
        """Take back the last action. With `own_only`, refuse if someone else has written since."""
        return self._reverse("undo", own_only)

    def redo(self, *, own_only: bool = False) -> Change:
        """Put back what was last undone."""
        return self._reverse("redo", own_only)

    @contextmanager
    def _reading(self) -> Iterator[Ledger]:
        with self._lock, self._ledger.file.reading():
            self._ledger.catch_up()
            yield self._ledger

    @contextmanager
    def _writing(self, keep: bool = True) -> Iterator[Ledger]:
        with self._lock:
            ledger, outermost = self._ledger, not self._ledger.file.in_transaction
            try:
                with ledger.file.writing(keep):
                    ledger.catch_up()
                    ledger.saving = True
                    yield ledger
            except BaseException:
                ledger.forget()
                raise
            finally:
                ledger.saving = not outermost

    def _act(self, action: Callable[[Ledger], str], kind: str = "do") -> Change:
        with self._lock:
            with self._writing() as ledger:
                ledger.write.edits, ledger.remarks = [], []
                entry_id = None
                reverses = self._to_reverse(ledger, kind)
                summary = action(ledger)
                if ledger.write.edits:
                    entry_id = ledger.write.append(kind, summary, self._who, reverses)
                change = consequences.describe(ledger, _UNDO_PREFIXES.get(kind, "") + summary)
            if entry_id is not None:
                self._own_entries.add(entry_id)
            return self._backed_up(change, ledger.write.edits) if kind == "do" else change

    def _backed_up(self, change: Change, edits: list[Edit]) -> Change:
        closed = [edit.key for edit in edits if edit.table == "rounds" and "decided_by" in (edit.after or ())]
        ended = any(edit.table == "ending" and edit.after for edit in edits)
        if self.path is None or self._ledger.file.in_transaction or not (closed or ended):
            return change
        try:
            backups.back_up(self._ledger.file, max(closed) if closed else self._last_round(), final=ended)
        except EventFileError as error:
            return change.with_remarks(f"That is saved, but the backup failed. {error}")
        return change

    def _last_round(self) -> int:
        with self._reading() as ledger:
            return ledger.read.last_round()

    def _reverse(self, kind: str, own_only: bool) -> Change:
        def reverse(ledger: Ledger) -> str:
            target, latest = self._to_reverse(ledger, kind), ledger.write.latest(1)[0]
            if target is None:
                raise TourneyError(f"There is nothing to {kind}.")
            for entry in (latest, target) if own_only else ():
                if entry.id > self._opened_at and entry.id not in self._own_entries:
                    raise OthersWroteError(f"{entry.who} has changed the event meanwhile: {_titled(entry)}.")
            decided = ledger.read.last_decided_round()
            ledger.write.reverse(target)
            ledger.cache.forget_from(_earliest_round(ledger, decided + 1))
            ledger.forget()
            ledger.contest  # noqa: B018 - rebuilt now, while its checkpoints can be saved
            return target.summary

        return self._act(reverse, kind)

    @staticmethod
    def _to_reverse(ledger: Ledger, kind: str) -> Entry | None:
        if kind == "do":
            return None
        latest = ledger.write.latest(1)
        if not latest:
            raise ledger.file.damaged("its history is empty")
        return ledger.write.entry(latest[0].next_undo if kind == "undo" else latest[0].next_redo)


class OthersWroteError(TourneyError):
    title = "Someone else has written since"


def _earliest_round(ledger: Ledger, ceiling: int) -> int:
    """The first round whose matches the running action has touched."""
    rounds = [ceiling]
    for edit in ledger.write.edits:
        if edit.table == "matches":
            row = ledger.read.match(edit.key)
            rounds.append(row.round if row is not None else (edit.before or edit.after or {})["round"])
    return min(rounds)


def _titled(entry: Entry) -> str:
    return _UNDO_PREFIXES.get(entry.kind, "") + printable(entry.summary)


def _user() -> str:
    try:
        return printable(getpass.getuser())
    except (OSError, KeyError, ImportError):
        return "someone"
